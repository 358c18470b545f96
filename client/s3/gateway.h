#ifndef CLIENT_S3_GATEWAY_H_
#define CLIENT_S3_GATEWAY_H_

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include "client/gateway/call.h"
#include "client/s3/endpoint.h"
#include "client/s3/log_gate.h"
#include "client/s3/request.h"
#include "server/runtime/http/client.h"
#include "server/runtime/threads/current.h"

namespace deltapolicy::s3 {

inline constexpr std::string_view kOperations[] = {"Other", "Commit"};

// An S3 error. Engines take a 400 as final and show its message, and try again on a 503.
http::Response Error(int status, std::string_view code, std::string_view message);

// Passes requests on to the store, once any commit in them is allowed. Thread-safe.
class Gateway {
 public:
  struct Counts {
    std::atomic<int64_t> allowed = 0, denied = 0, could_not_ask = 0;
    // Of any kind, that were for another host.
    std::atomic<int64_t> misdirected = 0;
  };

  Gateway(http::Client store, const Endpoint& endpoint, bool only_reports);

  // Takes requests for the gate's own HOST:PORT in a proxy's form too.
  void SetAddress(const std::string& address);

  // The request has a stream.
  http::Response Handle(gateway::Call& call, http::Request request);

  const Counts& counts() const { return counts_; }

 private:
  http::Response HandleCommit(gateway::Call& call, http::Request& request, const Commit& commit,
                              bool bucket_in_host);
  gateway::Ruling CheckBucketInHost(gateway::Call& call, const Commit& commit) const;
  // Counts and logs it. Gives the answer, unless the request goes on.
  std::optional<http::Response> Conclude(gateway::Call& call, const gateway::Ruling& ruling);
  http::Response PassOn(gateway::Call& call, const http::Request& request,
                        http::Client::Body body) const;

  http::Client store_;
  bool is_aws_, only_reports_;
  Current<Hosts> hosts_;
  LogGate gate_;
  Counts counts_;
};

}  // namespace deltapolicy::s3

#endif  // CLIENT_S3_GATEWAY_H_
