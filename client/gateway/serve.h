#ifndef CLIENT_GATEWAY_SERVE_H_
#define CLIENT_GATEWAY_SERVE_H_

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "client/gateway/call.h"
#include "client/gateway/options.h"
#include "server/runtime/http/message.h"

namespace deltapolicy::gateway {

// One protocol's part of a gateway.
struct Routes {
  std::string program;
  // The names of its kinds of request, for metrics and the decision log.
  std::span<const std::string_view> operations;
  // Called from many threads.
  std::function<http::Response(Call&, http::Request)> handle;
  // With --token-file: a request's token, as "Bearer TOKEN", and the answer to one without.
  std::function<std::string(const http::Request&)> authorization_of = nullptr;
  http::Response unauthorized = {};
  // As for Fronts.
  std::function<void(const std::string& address)> job = nullptr;
};

// Serves as Daemon::Run() does. Call it before any thread exists.
absl::Status Serve(const Options& options, const Routes& routes);

}  // namespace deltapolicy::gateway

#endif  // CLIENT_GATEWAY_SERVE_H_
