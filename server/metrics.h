#ifndef SERVER_METRICS_H_
#define SERVER_METRICS_H_

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "server/rpc_names.h"

namespace deltapolicy {

// The server's Prometheus metrics. Every label comes from a fixed list, never from a caller.
// Thread-safe.
class Metrics {
 public:
  Metrics();
  ~Metrics();

  // Starts serving /metrics, and returns the port.
  absl::StatusOr<int> Expose(const std::string& address);

  void CountCall(Rpc rpc, absl::StatusCode status, std::chrono::nanoseconds took);
  void CountVerdict(Rpc rpc, bool allowed);
  // `severity` is a v1::Severity.
  void CountFinding(std::string_view code, int severity);
  // `what` is a fixed name for a group of files.
  void CountReload(const std::string& what, bool succeeded);
  void MarkLoaded(const std::string& what);
  void CountDroppedDecisions(size_t count);

 private:
  struct Series;
  std::unique_ptr<Series> series_;
};

}  // namespace deltapolicy

#endif  // SERVER_METRICS_H_
