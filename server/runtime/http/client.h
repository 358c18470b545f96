#ifndef SERVER_RUNTIME_HTTP_CLIENT_H_
#define SERVER_RUNTIME_HTTP_CLIENT_H_

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <span>
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/runtime/http/message.h"

namespace deltapolicy::http {

// Sends requests to one server. Cheap to copy and safe to share between threads.
class Client {
 public:
  // `url` is http:// or https://, a host, and perhaps a port. No proxy is used.
  static absl::StatusOr<Client> Make(std::string_view url, const std::string& roots_file,
                                     absl::Duration timeout);

  // UNAVAILABLE when there is no whole response in time, the look-up of the host's name included.
  // Connections are kept for later requests, so one may break just as it is used. A request that
  // is `repeatable` is then sent again, and any other fails, since the server may have acted on it.
  absl::StatusOr<Response> Send(const Request& request, bool repeatable) const;

  // Passes a request on, with its `host`, and the response to `out`, both as their bytes come. The
  // body has `request.length` bytes. It fails once either side has been silent for the timeout.
  // The result has no body.
  using Body = absl::FunctionRef<absl::StatusOr<size_t>(std::span<char> into)>;
  absl::StatusOr<Response> Relay(const Request& request, Body body, Stream& out) const;

  // HOST:PORT.
  std::string address() const;
  bool uses_tls() const;

 private:
  struct Target;
  explicit Client(std::shared_ptr<Target> target) : target_(std::move(target)) {}

  std::shared_ptr<Target> target_;
};

}  // namespace deltapolicy::http

#endif  // SERVER_RUNTIME_HTTP_CLIENT_H_
