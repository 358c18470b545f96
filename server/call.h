#ifndef SERVER_CALL_H_
#define SERVER_CALL_H_

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/time/time.h"
#include "lib/evaluator.h"
#include "lib/findings/refusal.h"
#include "server/options.h"
#include "server/record_rpc.h"
#include "server/runtime/admission.h"
#include "server/runtime/daemon_state.h"
#include "server/runtime/recorder.h"
#include "server/runtime/silence_watch.h"
#include "server/runtime/threads/current.h"
#include "server/runtime/threads/workers.h"

namespace deltapolicy {

// What calls share. It must outlive them.
struct ServiceState {
  ServiceState(DaemonState& daemon, const ServerOptions& options);

  DaemonState& daemon;
  Admission admission;
  const int64_t max_request_bytes;
  const absl::Duration stream_timeout;
  Current<Evaluator> evaluator;
  SilenceWatch silence;
  // For the long work of gRPC, whose own threads are few.
  Workers background;
};

inline constexpr int kMaxLongCallsAtWork = 64;

// Whether a call may take over a few milliseconds.
Admission::Kind KindOf(Rpc rpc, int64_t request_bytes);

// One call, whatever carries it: its caller, its share of the server, and its record. A failed
// status without a refusal is about the call, and not about its request. Not thread-safe.
class Call {
 public:
  Call(ServiceState& state, Rpc rpc);

  // Checks the token, and takes a place. It comes first. `peer` gives the address and the
  // certificate's name, which are asked for only when they are needed.
  absl::Status Admit(Admission::Kind kind,
                     absl::FunctionRef<std::string_view(std::string_view)> header,
                     absl::FunctionRef<Peer()> peer);
  // Makes its share of the memory this much, unless the server is busy or could never spare it.
  absl::Status Reserve(int64_t bytes);
  int64_t reserved() const { return place_->bytes(); }
  // The share of an admitted call that has its answer, and waits for that to be read.
  void Hold(int64_t bytes) { place_->Hold(bytes); }

  // Counts and logs an answer or a refusal, and gives the status back.
  template <typename Request, typename Response>
  absl::Status Record(Rpc rpc, absl::Status status, const Request& request,
                      const Response& response) {
    if (!request.delta_version().empty())
      release_ = ParseRelease(request.delta_version()).value_or(release_);
    if (status.ok()) {
      RecordAnswer(*recorder_, rpc, request, response);
    } else if (const std::optional<v1::Refusal> refusal = RefusalOf(status)) {
      RecordRefusal(*recorder_, rpc, request, *refusal);
    }
    return status;
  }

  // Counts the call, and frees its place. It comes last.
  void End(absl::StatusCode code);

  const Evaluator& evaluator() const { return *evaluator_; }
  int64_t max_bytes() const { return state_.admission.max_bytes(); }
  // Gives each header that names what answered.
  void ForEachHeader(
      absl::FunctionRef<void(const std::string& name, const std::string& value)> add) const;

 private:
  ServiceState& state_;
  Rpc rpc_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::shared_ptr<const Evaluator> evaluator_;
  Release release_;
  std::optional<Admission::Place> place_;
  std::optional<Recorder> recorder_;
};

}  // namespace deltapolicy

#endif  // SERVER_CALL_H_
