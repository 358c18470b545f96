#include "server/unary.h"

#include <google/protobuf/arena.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <type_traits>
#include <utility>

#include "lib/commit_stream.h"
#include "lib/rpcs.h"

namespace deltapolicy {
namespace {

using google::protobuf::Arena;

// Enough for the messages of a usual call, which then allocate nothing.
constexpr size_t kArenaStackBytes = 8192;
// Asking a transport about its caller can take a system call.
constexpr auto kBetweenLooks = std::chrono::milliseconds(10);

class Work {
 public:
  Work(Call& call, Exchange& exchange, int64_t held)
      : call_(call), exchange_(exchange), held_(held) {}

  Arena& arena() { return arena_; }

  template <typename Request, typename Response>
  absl::Status Evaluate(absl::Status (Evaluator::*method)(const Request&, Response&) const,
                        const Request& request, Response& response) {
    if constexpr (std::is_same_v<Request, v1::ValidateCommitRequest>) {
      const std::string_view text = CommitTextOf(request).value_or("");
      if (std::ssize(text) > kCommitPieceBytes) return CheckInPieces(request, text, response);
    } else if constexpr (std::is_same_v<Request, v1::BatchRequest> ||
                         std::is_same_v<Request, v1::CheckSqlRequest>) {
      const auto checkpoint = [this](int64_t answer_bytes) {
        const int64_t used = static_cast<int64_t>(arena_.SpaceAllocated()) +
                             2 * exchange_.RequestBytes() + kCopiesOfAnswer * answer_bytes;
        return GoOn(std::max(held_, used));
      };
      return (call_.evaluator().WithCheckpoint(checkpoint).*method)(request, response);
    }
    return (call_.evaluator().*method)(request, response);
  }

 private:
  absl::Status GoOn(int64_t memory) {
    if (const auto now = std::chrono::steady_clock::now(); now >= next_look_) {
      // Short work is never asked, so a caller may close its own side once it has sent a request.
      const bool first = std::exchange(next_look_, now + kBetweenLooks) == decltype(next_look_)();
      if (absl::Status status = first ? absl::OkStatus() : exchange_.CheckAwaited(); !status.ok())
        return status;
    }
    return call_.Reserve(memory);
  }

  absl::Status CheckInPieces(const v1::ValidateCommitRequest& request, std::string_view text,
                             v1::ValidateCommitResponse& response) {
    CommitStream stream(call_.evaluator(), request);
    while (!text.empty()) {
      const std::string_view piece = text.substr(0, kCommitPieceBytes);
      // The flags make sure that a request of the largest size fits an idle server.
      const int64_t needed =
          std::min(held_ + stream.MemoryToAdd(std::ssize(piece)), call_.max_bytes());
      if (absl::Status status = GoOn(needed); !status.ok()) return status;
      stream.Add(piece);
      text.remove_prefix(piece.size());
    }
    return stream.Finish(response);
  }

  Call& call_;
  Exchange& exchange_;
  // What the request alone may take.
  int64_t held_;
  std::chrono::steady_clock::time_point next_look_;
  alignas(8) std::array<char, kArenaStackBytes> block_;
  Arena arena_{block_.data(), block_.size()};
};

template <typename Request, typename Response>
absl::Status Answer(Call& call, Rpc rpc,
                    absl::Status (Evaluator::*method)(const Request&, Response&) const,
                    Exchange& exchange) {
  const int64_t size = exchange.RequestBytes(), held = call.reserved();
  absl::Status status;
  int64_t answer_bytes = 0;
  {
    Work work(call, exchange, held);
    Request& request = *Arena::Create<Request>(&work.arena());
    Response& response = *Arena::Create<Response>(&work.arena());
    status = exchange.Parse(request);
    if (status.ok()) status = work.Evaluate(method, request, response);
    if (status.ok()) answer_bytes = exchange.Serialize(response);
    status = call.Record(rpc, std::move(status), request, response);
  }
  call.Hold(Admission::MemoryFor(0) + size + answer_bytes);
  return status;
}

}  // namespace

absl::Status ReserveForRequest(Call& call, Rpc rpc, const Exchange& exchange) {
  const int64_t size = exchange.RequestBytes();
  const int64_t text =
      rpc == Rpc::kValidateCommit && size > kCommitPieceBytes ? exchange.CommitBytes() : 0;
  return call.Reserve(Admission::MemoryFor(size - text) + 2 * text);
}

absl::Status AnswerUnary(Call& call, Rpc rpc, Exchange& exchange) {
  switch (rpc) {
#define DELTA_POLICY_ANSWER(Name, field) \
  case Rpc::k##Name:                     \
    return Answer(call, rpc, &Evaluator::Name, exchange);
    DELTA_POLICY_FOR_EACH_RPC(DELTA_POLICY_ANSWER)
#undef DELTA_POLICY_ANSWER
    case Rpc::kValidateCommitStream:
      break;
  }
  return absl::UnimplementedError("Only gRPC carries a stream. Call ValidateCommit.");
}

}  // namespace deltapolicy
