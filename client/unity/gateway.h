#ifndef CLIENT_UNITY_GATEWAY_H_
#define CLIENT_UNITY_GATEWAY_H_

#include <string>
#include <string_view>
#include <utility>

#include "absl/time/time.h"
#include "client/gateway/call.h"
#include "client/unity/route.h"
#include "lib/cache/lru_cache.h"
#include "server/runtime/http/client.h"

namespace deltapolicy::unity {

inline constexpr std::string_view kOperations[] = {"Other", "Create", "Update", "Rename", "Drop"};

// Passes requests on to the catalog, once any change in them is allowed. Thread-safe.
class Gateway {
 public:
  explicit Gateway(http::Client catalog) : catalog_(std::move(catalog)) {}

  http::Response Handle(gateway::Call& call, http::Request request);

 private:
  class Exchange;

  struct Denial {
    http::Response response;
    absl::Time until;
  };

  http::Client catalog_;
  // Kernel repeats a failed creation 200 times. By the request's hash, within a count.
  LruCache<size_t, Denial> denied_creations_{256};
  // By table id, within a count.
  LruCache<std::string, TableName> names_{1 << 16};
  // The state after the last commit that the catalog accepted, by table id, within a count of
  // bytes.
  LruCache<std::string, v1::Table> states_{32 << 20};
};

}  // namespace deltapolicy::unity

#endif  // CLIENT_UNITY_GATEWAY_H_
