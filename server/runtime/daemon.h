#ifndef SERVER_RUNTIME_DAEMON_H_
#define SERVER_RUNTIME_DAEMON_H_

#include <atomic>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "server/runtime/daemon_options.h"
#include "server/runtime/daemon_state.h"
#include "server/runtime/grpc_listener.h"
#include "server/runtime/http/server.h"
#include "server/runtime/reloading.h"
#include "server/runtime/tls.h"

namespace deltapolicy {

struct HttpFront {
  std::string address;
  http::ServerOptions options;
  http::Server::Handler handler;
};

// What a daemon serves: one front or both.
struct Fronts {
  // The program, for the line that says where it listens.
  std::string name;
  std::optional<HttpFront> http = std::nullopt;
  std::optional<GrpcFront> grpc = std::nullopt;
  // Updates the metrics that are not counted as they change. Calls do not overlap.
  std::function<void()> before_scrape = [] {};
  // If set, it gets the address, and the daemon serves until it returns. It then has the signals,
  // and no file is reloaded.
  std::function<void(const std::string& address)> job = nullptr;
};

// All of a long-running program but its own calls: listeners, TLS, tokens, reloading, health,
// metrics, the decision log and the drain. Make it before any thread, since it takes over signals.
class Daemon {
 public:
  // Both must outlive it. `operations` are as for DaemonState.
  Daemon(const DaemonOptions& options, std::span<const std::string_view> operations);

  DaemonState& state() { return state_; }

  // Loads the files at the start, on SIGHUP and when they change. Empty paths are left out. `what`
  // names them in logs and metrics.
  void Watch(const std::string& what, std::vector<std::string> paths, WatchedFiles::Loader loader);

  // Serves until SIGTERM or SIGINT, and drains. A failed status says why it could not start. No
  // handler runs once it has returned.
  absl::Status Run(Fronts fronts);

 private:
  absl::Status LoadTokens(const WatchedFiles::Contents& files);
  absl::Status LoadCertificates(const WatchedFiles::Contents& files);
  absl::Status OpenDecisionLog();
  absl::Status ListenForScrapes(std::function<void()> before_scrape);
  absl::StatusOr<std::string> ListenForHttp(HttpFront front);
  // Gives the address.
  absl::StatusOr<std::string> Start(Fronts fronts);
  void Drain();

  const DaemonOptions& options_;
  Reloader reloader_;
  DaemonState state_;
  TlsIdentity tls_;
  std::atomic<bool> serving_ = false;
  std::optional<http::Server> scrapes_;
  std::optional<http::Server> http_;
  std::optional<GrpcListener> grpc_;
};

// A daemon's main(): parses the command line, serves, and gives the code to exit with.
int DaemonMain(int argc, const char* const* argv, Flags& flags,
               absl::FunctionRef<absl::Status()> serve);

}  // namespace deltapolicy

#endif  // SERVER_RUNTIME_DAEMON_H_
