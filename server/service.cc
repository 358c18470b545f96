#include "server/service.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>
#include <grpcpp/support/proto_buffer_reader.h>

#include <chrono>

#include <optional>
#include "deltapolicy/v1/policy_service.grpc.pb.h"
#include "lib/rpcs.h"
#include "server/commit_stream_reactor.h"
#include "server/grpc_call.h"
#include "server/unary.h"

namespace deltapolicy {
namespace {

using grpc::ByteBuffer;
using grpc::CallbackServerContext;

int64_t CommitBytesIn(ByteBuffer request) {
  using Wire = google::protobuf::internal::WireFormatLite;
  grpc::ProtoBufferReader reader(&request);
  google::protobuf::io::CodedInputStream input(&reader);
  int64_t bytes = 0;
  for (uint32_t tag = input.ReadTag(); tag != 0; tag = input.ReadTag()) {
    const int start = input.CurrentPosition();
    if (!Wire::SkipField(&input, tag)) break;
    const int field = Wire::GetTagFieldNumber(tag);
    if (Wire::GetTagWireType(tag) == Wire::WIRETYPE_LENGTH_DELIMITED &&
        (field == v1::ValidateCommitRequest::kCommitJsonFieldNumber ||
         field == v1::ValidateCommitRequest::kCommitBytesFieldNumber))
      bytes += input.CurrentPosition() - start;
  }
  return bytes;
}

class GrpcExchange final : public Exchange {
 public:
  GrpcExchange(const CallbackServerContext& context, const ByteBuffer& in, ByteBuffer& out)
      : context_(context), in_(in), out_(out) {}

  int64_t RequestBytes() const override { return static_cast<int64_t>(in_.Length()); }
  int64_t CommitBytes() const override { return CommitBytesIn(in_); }
  absl::Status Parse(google::protobuf::Message& request) override {
    return deltapolicy::Parse(in_, request);
  }
  int64_t Serialize(const google::protobuf::Message& response) override {
    out_ = deltapolicy::Serialize(response);
    return static_cast<int64_t>(out_.Length());
  }
  absl::Status CheckAwaited() const override {
    if (std::chrono::system_clock::now() > context_.deadline())
      return absl::DeadlineExceededError("The call's deadline has passed.");
    return context_.IsCancelled() ? absl::CancelledError("The call was cancelled.")
                                  : absl::OkStatus();
  }

 private:
  const CallbackServerContext& context_;
  const ByteBuffer& in_;
  ByteBuffer& out_;
};

// Holds a call's memory until its response has left, so that slow readers count too.
class UnaryCall final : public grpc::ServerUnaryReactor {
 public:
  UnaryCall(ServiceState& state, Rpc rpc, CallbackServerContext& context, const ByteBuffer& in,
            ByteBuffer& out)
      : state_(state),
        rpc_(rpc),
        context_(context),
        call_(state, rpc),
        exchange_(context, in, out) {
    const Admission::Kind kind = KindOf(rpc, exchange_.RequestBytes());
    absl::Status status = Admit(call_, kind, context);
    if (status.ok()) status = ReserveForRequest(call_, rpc, exchange_);
    if (!status.ok()) {
      Respond(status);
    } else if (kind == Admission::Kind::kShort) {
      Answer();
    } else {
      state.background.Run([this] { Answer(); });
    }
  }

 private:
  void Answer() { Respond(AnswerUnary(call_, rpc_, exchange_)); }

  void Respond(const absl::Status& status) {
    unread_.emplace(state_.silence, [this](const absl::Status&) { context_.TryCancel(); });
    Finish(End(call_, status, context_));
  }

  void OnDone() override { delete this; }

  ServiceState& state_;
  Rpc rpc_;
  CallbackServerContext& context_;
  Call call_;
  GrpcExchange exchange_;
  std::optional<SilenceWatch::Wait> unread_;
};

#define DELTA_POLICY_OPEN(Name, field) v1::PolicyService::WithRawCallbackMethod_##Name <
#define DELTA_POLICY_CLOSE(Name, field) >
using UnaryService = DELTA_POLICY_FOR_EACH_RPC(DELTA_POLICY_OPEN) v1::PolicyService::Service
    DELTA_POLICY_FOR_EACH_RPC(DELTA_POLICY_CLOSE);
#undef DELTA_POLICY_OPEN
#undef DELTA_POLICY_CLOSE

class PolicyService final
    : public v1::PolicyService::WithRawCallbackMethod_ValidateCommitStream<UnaryService> {
 public:
  explicit PolicyService(ServiceState& state) : state_(state) {}

#define DELTA_POLICY_HANDLE(Name, field)                                               \
  grpc::ServerUnaryReactor* Name(CallbackServerContext* context, const ByteBuffer* in, \
                                 ByteBuffer* out) override {                           \
    return new UnaryCall(state_, Rpc::k##Name, *context, *in, *out);                   \
  }
  DELTA_POLICY_FOR_EACH_RPC(DELTA_POLICY_HANDLE)
#undef DELTA_POLICY_HANDLE

  grpc::ServerReadReactor<ByteBuffer>* ValidateCommitStream(CallbackServerContext* context,
                                                            ByteBuffer* out) override {
    return StartCommitStream(state_, *context, *out);
  }

 private:
  ServiceState& state_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakePolicyService(ServiceState& state) {
  return std::make_unique<PolicyService>(state);
}

}  // namespace deltapolicy
