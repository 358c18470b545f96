#include "server/call.h"

#include <array>
#include <utility>

#include <algorithm>
#include "absl/time/clock.h"
#include "lib/commit_stream.h"
#include "lib/findings/report.h"
#include "lib/version.h"

namespace deltapolicy {

ServiceState::ServiceState(DaemonState& daemon, const ServerOptions& options)
    : daemon(daemon),
      admission(options.max_concurrent_calls, options.BytesForCalls(), options.SpareBytes()),
      max_request_bytes(options.max_request_bytes),
      stream_timeout(options.stream_timeout),
      silence(std::min(options.silence_timeout, options.stream_timeout)),
      background(kMaxLongCallsAtWork, Workers::Priority::kBackground) {}

Admission::Kind KindOf(Rpc rpc, int64_t request_bytes) {
  const bool is_long =
      rpc == Rpc::kBatch || rpc == Rpc::kCheckSql || request_bytes > kCommitPieceBytes;
  return is_long ? Admission::Kind::kLong : Admission::Kind::kShort;
}

Call::Call(ServiceState& state, Rpc rpc)
    : state_(state),
      rpc_(rpc),
      evaluator_(state.evaluator.Get()),
      release_(evaluator_->release()) {}

absl::Status Call::Admit(Admission::Kind kind,
                         absl::FunctionRef<std::string_view(std::string_view)> header,
                         absl::FunctionRef<Peer()> peer) {
  const std::shared_ptr<const Tokens> tokens = state_.daemon.tokens.Get();
  const std::optional<std::string_view> name =
      tokens != nullptr ? tokens->CallerOf(header("authorization")) : "";
  if (!name) {
    return absl::UnauthenticatedError(
        "The call needs the header 'authorization: Bearer TOKEN', with a valid token.");
  }
  if (!place_.emplace(state_.admission, kind).admitted()) {
    place_.reset();
    return absl::ResourceExhaustedError("The server is at --max-concurrent-calls. Try again.");
  }
  const bool has_exceptions = evaluator_->policy().has_exceptions();
  const bool named = has_exceptions || state_.daemon.decision_log != nullptr;
  Peer caller = (named ? peer() : Peer()).WithHeaders(header);
  if (named && !name->empty()) caller.name = *name;
  if (has_exceptions)
    evaluator_ =
        std::make_shared<const Evaluator>(evaluator_->CalledBy({caller.name, DayOf(absl::Now())}));
  recorder_.emplace(state_.daemon, std::move(caller), evaluator_->policy().digest());
  return absl::OkStatus();
}

absl::Status Call::Reserve(int64_t bytes) {
  if (place_->Reserve(bytes)) return absl::OkStatus();
  if (bytes <= state_.admission.max_bytes()) {
    state_.silence.MakeRoom();
    return absl::ResourceExhaustedError("The server is at --max-memory-mib. Try again.");
  }
  Findings findings;
  if (rpc_ == Rpc::kBatch) {
    findings.Error(Code::LIMIT_EXCEEDED, "items",
                   "The batch's answers are too large for the server's memory.",
                   "Split the batch, or raise --max-memory-mib.");
  } else if (rpc_ == Rpc::kCheckSql) {
    findings.Error(Code::LIMIT_EXCEEDED, "files",
                   "The scripts' tables are too large for the server's memory.",
                   "Check fewer at a time, or raise --max-memory-mib.");
  } else {
    findings.Error(Code::LIMIT_EXCEEDED, "commit",
                   "The commit has too many files, or too long a line, for the server's memory.",
                   "Split it into several commits, or raise --max-memory-mib.");
  }
  return Refuse(std::move(findings));
}

void Call::ForEachHeader(
    absl::FunctionRef<void(const std::string&, const std::string&)> add) const {
  static const auto& texts =
      *new std::array<std::string, 4>{"delta-policy-version", std::string(kVersion),
                                      "delta-policy-delta-version", "delta-policy-digest"};
  add(texts[0], texts[1]);
  add(texts[2], std::string(InfoOf(release_).version));
  add(texts[3], evaluator_->policy().digest());
}

void Call::End(absl::StatusCode code) {
  if (place_) place_->EndWork();
  state_.daemon.metrics.CountCall(PositionOf(rpc_), code,
                                  std::chrono::steady_clock::now() - start_);
}

}  // namespace deltapolicy
