#ifndef SERVER_RUNTIME_HTTP_SERVER_H_
#define SERVER_RUNTIME_HTTP_SERVER_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include <optional>
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/runtime/http/message.h"

namespace deltapolicy::http {

// Where a request's handler runs.
enum class Lane : uint8_t {
  // On the network's thread, which saves two switches of thread.
  kInline,
  kWorker,
  // On other workers, which give way to the rest.
  kBackground,
};

struct ServerOptions {
  int64_t max_body_bytes = 16 << 20;
  // Of all the bodies being read or answered. Past it, the largest unfinished one gets 503.
  int64_t max_buffered_bytes = 256 << 20;
  // Past it, the connection whose client has been silent longest is closed.
  int max_connections = 1024;
  // For a request's head, for its body, and for writing its response. In a stream, for each step.
  absl::Duration timeout = absl::Seconds(30);
  // Handlers that may run at once, in each lane.
  int workers = 32;
  // Handlers get the head alone, with a Stream for the rest.
  bool streams = false;
  // These are asked on the network's thread, so that busy workers cannot fail a probe.
  std::function<bool()> is_healthy = [] { return true; };
  // Given a request's head, it may answer before the body is read or a worker is taken.
  std::function<std::optional<Response>(const Request&)> screen = [](const Request&) {
    return std::nullopt;
  };
  std::function<Lane(const Request&)> lane_of = [](const Request&) { return Lane::kWorker; };
  // Words the refusals that the server makes itself: 400, 413 and 503.
  std::function<Response(int status, std::string_view message)> refuse = Plain;
};

// Serves HTTP/1.1, and /healthz by itself. An idle or slow connection costs no thread.
class Server {
 public:
  using Handler = std::function<Response(Request)>;

  Server(ServerOptions options, Handler handler);
  // Waits for the handlers that are running.
  ~Server();

  // New connections use TLS with these PEM texts. With roots, clients must show a certificate. A
  // failure changes nothing. Thread-safe.
  absl::Status SetTls(const std::string& certificate, const std::string& key,
                      const std::string& client_roots);

  // Starts serving on HOST:PORT, and gives the port.
  absl::StatusOr<int> Listen(const std::string& address);

  // Stops listening, and closes each connection after its next response or a second of silence.
  // False if some are left at the deadline. It may be called again.
  bool Drain(absl::Time deadline);

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace deltapolicy::http

#endif  // SERVER_RUNTIME_HTTP_SERVER_H_
