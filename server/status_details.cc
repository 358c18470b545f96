#include "server/status_details.h"

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "google/rpc/error_details.pb.h"
#include "lib/findings/refusal.h"
#include "lib/findings/report.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

// Base64 adds a third, and the message travels twice, once percent-encoded.
constexpr size_t kMaxRefusalBytes = 3800;

void Shrink(v1::Refusal& refusal, size_t max_bytes) {
  int kept = 0;
  for (size_t bytes = 0; kept < refusal.findings_size(); ++kept) {
    bytes += refusal.findings(kept).ByteSizeLong() + 3;
    if (bytes > max_bytes && kept > 0) break;
  }
  refusal.set_omitted(refusal.omitted() + refusal.findings_size() - kept);
  refusal.mutable_findings()->DeleteSubrange(kept, refusal.findings_size() - kept);
}

std::string_view ReasonOfCallFailure(absl::StatusCode code) {
  if (code == absl::StatusCode::kUnauthenticated) return "TOKEN_REQUIRED";
  if (code == absl::StatusCode::kUnimplemented) return "UNSUPPORTED_CALL";
  return code == absl::StatusCode::kResourceExhausted ? "SERVER_BUSY" : "CALL_ENDED";
}

}  // namespace

google::rpc::Status DescribeFailure(const absl::Status& status, size_t max_refusal_bytes) {
  google::rpc::Status described;
  described.set_code(status.raw_code());
  described.set_message(Printable(Clip(status.message(), 300)));
  std::optional<v1::Refusal> refusal = RefusalOf(status);
  google::rpc::ErrorInfo info;
  info.set_domain("deltapolicy.v1");
  if (!refusal) {
    info.set_reason(ReasonOfCallFailure(status.code()));
  } else if (!refusal->findings().empty()) {
    Shrink(*refusal, max_refusal_bytes);
    info.set_reason(refusal->findings(0).code());
  }
  described.add_details()->PackFrom(info);
  if (refusal) described.add_details()->PackFrom(*refusal);
  return described;
}

grpc::Status FailureToGrpc(const absl::Status& status) {
  const google::rpc::Status described = DescribeFailure(status, kMaxRefusalBytes);
  return {static_cast<grpc::StatusCode>(described.code()), described.message(),
          described.SerializeAsString()};
}

absl::Status UnparsedRequestStatus() {
  Findings findings;
  findings.Error(Code::INVALID_REQUEST, "request",
                 "The request is not a valid message, or has a string that is not UTF-8.",
                 "Send a commit that may not be UTF-8 as commit_bytes.");
  return Refuse(std::move(findings));
}

}  // namespace deltapolicy
