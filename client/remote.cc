// A Client that asks a server.

#include <grpcpp/grpcpp.h>

#include <algorithm>
#include <fstream>
#include <optional>
#include <sstream>
#include <type_traits>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/random/random.h"
#include "absl/strings/ascii.h"
#include "absl/time/clock.h"
#include "client/backend.h"
#include "client/client.h"
#include "client/system_roots.h"
#include "deltapolicy/v1/policy_service.grpc.pb.h"
#include "google/rpc/error_details.pb.h"
#include "google/rpc/status.pb.h"
#include "lib/commit_stream.h"
#include "lib/rpcs.h"
#include "lib/status_macros.h"
#include "lib/text/address.h"

namespace deltapolicy {
namespace {

using Stub = v1::PolicyService::Stub;

constexpr int kMaxResponseBytes = 256 << 20;
constexpr int64_t kCommitBytesASecond = 8 << 20;
constexpr absl::Duration kFirstPause = absl::Milliseconds(20), kLongestPause = absl::Seconds(1);
constexpr const char* kServiceConfig = R"({
  "loadBalancingConfig": [{"round_robin": {}}],
  "methodConfig": [{
    "name": [{"service": "deltapolicy.v1.PolicyService"}],
    "retryPolicy": {"maxAttempts": 5, "initialBackoff": "0.02s", "maxBackoff": "0.5s",
                    "backoffMultiplier": 2, "retryableStatusCodes": ["UNAVAILABLE"]}
  }]
})";

std::string SystemRoots() {
  std::ostringstream text;
  text << std::ifstream(SystemRootsFile()).rdbuf();
  return text.str();
}

bool UsesTls(const ClientOptions& options) {
  return options.tls || !options.ca_pem.empty() || !options.certificate_pem.empty() ||
         !options.server_name.empty();
}

absl::Status Check(const ClientOptions& options) {
  if (options.target.empty()) return absl::InvalidArgumentError("the server's address is empty");
  if (options.target.starts_with("http://") || options.target.starts_with("https://"))
    return absl::InvalidArgumentError(
        "the server's address is HOST:PORT, with no http:// or https://");
  if (options.deadline <= absl::ZeroDuration())
    return absl::InvalidArgumentError("the deadline must be positive");
  if (options.certificate_pem.empty() != options.private_key_pem.empty()) {
    return absl::InvalidArgumentError("a client certificate and its key go together");
  }
  if (!std::ranges::all_of(options.token, absl::ascii_isgraph)) {
    return absl::InvalidArgumentError("a token is one word of printable ASCII");
  }
  if (!options.token.empty() && !UsesTls(options) && !options.allow_plaintext_token &&
      !IsLoopback(options.target)) {
    return absl::InvalidArgumentError("a token would leave this machine in plaintext: use TLS");
  }
  return absl::OkStatus();
}

absl::Status FromGrpc(const grpc::Status& status) {
  const auto code = static_cast<absl::StatusCode>(status.error_code());
  google::rpc::Status details;
  if (details.ParseFromString(status.error_details())) {
    for (const google::protobuf::Any& detail : details.details()) {
      if (v1::Refusal refusal; detail.UnpackTo(&refusal)) return RefusalStatus(code, refusal);
    }
  }
  return {code, status.error_message()};
}

bool IsBusy(const grpc::Status& status) {
  google::rpc::Status details;
  return status.error_code() == grpc::RESOURCE_EXHAUSTED &&
         details.ParseFromString(status.error_details()) &&
         std::ranges::any_of(details.details(), [](const google::protobuf::Any& detail) {
           google::rpc::ErrorInfo info;
           return detail.UnpackTo(&info) && info.reason() == "SERVER_BUSY";
         });
}

}  // namespace

class Client::Remote final : public Client::Backend {
 public:
  Remote(const std::shared_ptr<grpc::Channel>& channel, const ClientOptions& options)
      : stub_(channel),
        deadline_(options.deadline),
        authorization_(options.token.empty() ? "" : "Bearer " + options.token) {}

#define DELTA_POLICY_ASK(Name, field)                                               \
  absl::Status Name(const v1::Name##Request& request, v1::Name##Response& response) \
      const override {                                                              \
    return Ask(&Stub::Name, request, response);                                     \
  }
  DELTA_POLICY_FOR_EACH_RPC(DELTA_POLICY_ASK)
#undef DELTA_POLICY_ASK

  absl::StatusOr<v1::ValidateCommitResponse> Stream(const v1::ValidateCommitRequest& header,
                                                    const CommitFile& commit) const override {
    v1::ValidateCommitStreamResponse response;
    absl::Status reading;
    const auto send = [&](grpc::ClientContext& context) {
      const auto writer = stub_.ValidateCommitStream(&context, &response);
      v1::ValidateCommitStreamRequest message;
      *message.mutable_header() = header;
      // A write fails once the server has answered.
      for (int64_t at = 0; writer->Write(message) && at < commit.size; at += kCommitPieceBytes) {
        message.Clear();
        absl::StatusOr<std::string> piece = ReadPiece(commit, at, kCommitPieceBytes);
        if (!piece.ok()) {
          reading = piece.status();
          context.TryCancel();
          break;
        }
        message.set_piece(*std::move(piece));
        if (at + kCommitPieceBytes >= commit.size) message.set_total_bytes(commit.size);
      }
      writer->WritesDone();
      return writer->Finish();
    };
    const absl::Status status =
        Try(deadline_ + absl::Seconds(commit.size / kCommitBytesASecond), send);
    RETURN_IF_ERROR(reading);
    RETURN_IF_ERROR(status);
    return std::move(*response.mutable_result());
  }

 private:
  template <typename Method, typename Request, typename Response>
  absl::Status Ask(Method method, const Request& request, Response& response) const {
    if constexpr (std::is_same_v<Request, v1::ValidateCommitRequest>) {
      if (const std::string_view text = CommitTextOf(request).value_or("");
          std::ssize(text) > kMaxUnaryCommitBytes) {
        Request header = request;
        header.clear_commit();
        ASSIGN_OR_RETURN(response, Stream(header, CommitFile::Of(text)));
        return absl::OkStatus();
      }
    }
    return Try(deadline_, [&](grpc::ClientContext& context) {
      return (stub_.*method)(&context, request, &response);
    });
  }

  // Repeats a call for as long as the server is busy and there is time.
  absl::Status Try(absl::Duration time,
                   absl::FunctionRef<grpc::Status(grpc::ClientContext&)> attempt) const {
    const absl::Time end = absl::Now() + time;
    for (absl::Duration longest = kFirstPause;; longest = std::min(2 * longest, kLongestPause)) {
      grpc::ClientContext context;
      context.set_deadline(absl::ToChronoTime(end));
      if (!authorization_.empty()) context.AddMetadata("authorization", authorization_);
      const grpc::Status status = attempt(context);
      if (status.ok()) return absl::OkStatus();
      // At random, so that those who were turned away together do not come back together.
      const absl::Duration pause = longest * absl::Uniform(absl::BitGen(), 0.5, 1.0);
      if (!IsBusy(status) || absl::Now() + pause >= end) return FromGrpc(status);
      absl::SleepFor(pause);
    }
  }

  mutable Stub stub_;
  absl::Duration deadline_;
  std::string authorization_;
};

absl::StatusOr<Client> Client::Connect(const ClientOptions& options) {
  if (absl::Status status = Check(options); !status.ok()) return status;
  grpc::ChannelArguments arguments;
  arguments.SetServiceConfigJSON(kServiceConfig);
  arguments.SetMaxReceiveMessageSize(kMaxResponseBytes);
  // gRPC's default waits up to two minutes before it tries a restarted server again.
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 2000);
  // A load balancer drops an idle connection without a word, commonly after a minute.
  arguments.SetInt(GRPC_ARG_CLIENT_IDLE_TIMEOUT_MS, 10'000);
  if (!options.server_name.empty()) arguments.SetSslTargetNameOverride(options.server_name);
  const std::shared_ptr<grpc::ChannelCredentials> credentials =
      UsesTls(options)
          ? grpc::SslCredentials({options.ca_pem.empty() ? SystemRoots() : options.ca_pem,
                                  options.private_key_pem, options.certificate_pem})
          : grpc::InsecureChannelCredentials();
  return Client(std::make_shared<const Remote>(
      grpc::CreateCustomChannel(options.target, credentials, arguments), options));
}

}  // namespace deltapolicy
