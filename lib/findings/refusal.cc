#include "lib/findings/refusal.h"

#include <string>
#include <string_view>

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

constexpr std::string_view kPayloadUrl = "type.googleapis.com/deltapolicy.v1.Refusal";
// The message travels percent-encoded in gRPC's trailers, which clients cap at 8 KiB.
constexpr size_t kMaxMessageBytes = 400;

}  // namespace

absl::Status RefusalStatus(absl::StatusCode code, const v1::Refusal& refusal) {
  std::string message;
  if (!refusal.findings().empty()) {
    const v1::Finding& first = refusal.findings(0);
    message = Clip(absl::StrCat("[", first.code(), "] ", first.message()), kMaxMessageBytes);
  }
  absl::Status status(code, message);
  // Not a temporary: clang, which builds the fuzzers, names that constructor otherwise than gcc.
  const std::string payload = refusal.SerializeAsString();
  status.SetPayload(kPayloadUrl, absl::Cord(payload));
  return status;
}

std::optional<v1::Refusal> RefusalOf(const absl::Status& status) {
  const std::optional<absl::Cord> payload = status.GetPayload(kPayloadUrl);
  v1::Refusal refusal;
  if (!payload || !refusal.ParseFromString(std::string(*payload))) return std::nullopt;
  return refusal;
}

}  // namespace deltapolicy
