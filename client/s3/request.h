#ifndef CLIENT_S3_REQUEST_H_
#define CLIENT_S3_REQUEST_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "absl/status/statusor.h"
#include "server/runtime/http/message.h"

namespace deltapolicy::s3 {

// The names under which a request may address the store.
struct Hosts {
  // The store's own, in lower case and without a port. BUCKET.NAME is a bucket's.
  std::vector<std::string> store;
  // The store's port, where its URL has one.
  std::string store_port = {};
  // The gate's own, besides localhost and IP addresses.
  std::vector<std::string> gate = {};
  // HOST:PORT, for a client that has the gate as both its endpoint and its proxy.
  std::string gate_address = {};
};

// Takes a proxy's form of request, http://HOST/PATH, to the store's. PERMISSION_DENIED when the
// request is for another host. Gives the bucket, if the host names one.
absl::StatusOr<std::string> AddressToStore(const Hosts& hosts, http::Request& request);

struct Commit {
  std::string bucket;
  // The table's key, with no "/" at its ends. Empty at the bucket's root.
  std::string table;
  int64_t version = 0;
  // Set for a body in aws-chunked encoding: its size once decoded.
  std::optional<int64_t> decoded_size = std::nullopt;

  std::string Location() const { return "s3://" + bucket + (table.empty() ? "" : "/") + table; }
};

// Empty for a request that surely writes no commit. A failure says why one that may cannot be
// checked. `bucket` is as AddressToStore() gave it.
absl::StatusOr<std::optional<Commit>> CommitOf(const http::Request& request, std::string bucket);

inline constexpr std::string_view kTokenHeader = "delta-policy-token";

// Its token, as "Bearer TOKEN". A proxy's URL carries one as its password.
std::string AuthorizationOf(const http::Request& request);

}  // namespace deltapolicy::s3

#endif  // CLIENT_S3_REQUEST_H_
