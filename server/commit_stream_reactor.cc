#include "server/commit_stream_reactor.h"

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "lib/commit_stream.h"
#include "lib/findings/report.h"
#include "server/grpc_call.h"
#include "server/runtime/grpc_listener.h"

namespace deltapolicy {
namespace {

absl::Status RefuseStream(std::string_view field, std::string message) {
  Findings findings;
  findings.Error(Code::INVALID_REQUEST, field, std::move(message),
                 "Send a header without a commit, then the pieces, then total_bytes.");
  return Refuse(std::move(findings));
}

class CommitStreamReactor final : public grpc::ServerReadReactor<grpc::ByteBuffer> {
 public:
  CommitStreamReactor(ServiceState& state, grpc::CallbackServerContext& context,
                      grpc::ByteBuffer& out)
      : state_(state),
        call_(state, Rpc::kValidateCommitStream),
        context_(context),
        out_(out),
        deadline_(absl::Now() + state.stream_timeout) {
    absl::Status status = Admit(call_, Admission::Kind::kWaiting, context);
    if (status.ok()) status = call_.Reserve(Admission::MemoryFor(0));
    status.ok() ? AwaitMessage() : Respond(status);
  }

 private:
  void AwaitMessage() {
    const auto is_reading = std::make_shared<std::atomic<bool>>(false);
    wait_.emplace(state_.silence, [this, is_reading](const absl::Status& reason) {
      // With no read pending, Finish() would delete this before StartRead().
      if (!*is_reading) return context_.TryCancel();
      gave_up_ = true;
      Finish(End(call_, reason, context_));
    });
    StartRead(&in_);
    *is_reading = true;
  }

  void Respond(const absl::Status& status) {
    wait_.emplace(state_.silence, [this](const absl::Status&) { context_.TryCancel(); });
    Finish(End(call_, status, context_));
  }

  void OnReadDone(bool has_message) override {
    wait_.reset();
    if (gave_up_) return;
    // A caller who never spoke takes no thread.
    if (!has_message && !stream_) return Conclude(CheckWhole());
    const auto size = static_cast<int64_t>(in_.Length());
    // It counts while it waits for a thread.
    absl::Status status =
        call_.Reserve(kStreamWindowBytes +
                      (stream_ ? held_ + stream_->MemoryToAdd(size) : Admission::MemoryFor(size)));
    if (absl::Now() > deadline_)
      status = absl::CancelledError("The stream has exceeded --stream-timeout.");
    state_.background.Run([this, has_message, status]() mutable {
      if (status.ok()) status = has_message ? TakeMessage() : CheckWhole();
      if (has_message && status.ok() && !stream_->refused()) return AwaitMessage();
      Conclude(status);
    });
  }

  void Conclude(absl::Status status) {
    v1::ValidateCommitStreamResponse response;
    if (status.ok()) status = stream_->Finish(*response.mutable_result());
    stream_.reset();
    if (status.ok()) out_ = Serialize(response);
    call_.Hold(held_ + static_cast<int64_t>(out_.Length()));
    // A verdict counts alike whichever way its commit came.
    Respond(call_.Record(Rpc::kValidateCommit, std::move(status), header_, response.result()));
  }

  void OnDone() override { delete this; }

  absl::Status TakeMessage() {
    const auto size = static_cast<int64_t>(in_.Length());
    v1::ValidateCommitStreamRequest message;
    if (absl::Status status = Parse(in_, message); !status.ok()) return status;
    in_.Clear();
    if (total_bytes_) return RefuseStream("total_bytes", "A message follows the last one.");
    if (message.has_header() == stream_.has_value())
      return RefuseStream("header", "The first message must have the header, and no other may.");
    if (message.has_header()) {
      header_ = std::move(*message.mutable_header());
      if (header_.commit_case() != v1::ValidateCommitRequest::COMMIT_NOT_SET)
        return RefuseStream("header", "The header has a commit of its own.");
      held_ = Admission::MemoryFor(size - std::ssize(message.piece()));
      stream_.emplace(call_.evaluator(), header_);
    }
    stream_->Add(message.piece());
    bytes_received_ += std::ssize(message.piece());
    if (message.has_total_bytes()) total_bytes_ = message.total_bytes();
    call_.Hold(kStreamWindowBytes + held_ + stream_->MemoryToAdd(0));
    return absl::OkStatus();
  }

  absl::Status CheckWhole() const {
    if (context_.IsCancelled()) return absl::CancelledError("The call was cancelled.");
    if (total_bytes_ == bytes_received_) return absl::OkStatus();
    return RefuseStream("total_bytes",
                        absl::StrCat("The stream ended after ", bytes_received_, " bytes, ",
                                     total_bytes_ ? absl::StrCat("of ", *total_bytes_, ".")
                                                  : "without total_bytes."));
  }

  ServiceState& state_;
  Call call_;
  grpc::CallbackServerContext& context_;
  grpc::ByteBuffer& out_;
  absl::Time deadline_;
  std::optional<SilenceWatch::Wait> wait_;
  // Set while `wait_` lasts, and read once it has ended.
  bool gave_up_ = false;
  grpc::ByteBuffer in_;
  v1::ValidateCommitRequest header_;
  std::optional<CommitStream> stream_;
  // The header's memory.
  int64_t held_ = 0;
  int64_t bytes_received_ = 0;
  std::optional<int64_t> total_bytes_;
};

}  // namespace

grpc::ServerReadReactor<grpc::ByteBuffer>* StartCommitStream(ServiceState& state,
                                                             grpc::CallbackServerContext& context,
                                                             grpc::ByteBuffer& response) {
  return new CommitStreamReactor(state, context, response);
}

}  // namespace deltapolicy
