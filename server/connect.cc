#include "server/connect.h"

#include <google/protobuf/json/json.h>

#include <algorithm>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "google/rpc/error_details.pb.h"
#include "lib/findings/report.h"
#include "lib/text/json_string.h"
#include "lib/text/text.h"
#include "server/json_nulls.h"
#include "server/runtime/http/gzip.h"
#include "server/status_details.h"
#include "server/unary.h"

namespace deltapolicy {
namespace {

using google::protobuf::Message;

constexpr std::string_view kPathPrefix = "/deltapolicy.v1.PolicyService/";
constexpr std::string_view kJson = "application/json";
constexpr std::string_view kProto = "application/proto";
// Such a request takes less time than handing it to another thread is worth.
constexpr int64_t kMaxInlineBytes = 8192;

std::optional<Rpc> RpcOf(const http::Request& request) {
  std::string_view name = request.path();
  if (!absl::ConsumePrefix(&name, kPathPrefix)) return std::nullopt;
  const auto* found = std::ranges::find(kRpcNames, name);
  if (found == std::end(kRpcNames)) return std::nullopt;
  return static_cast<Rpc>(found - kRpcNames);
}

std::string JsonOf(const Message& message) {
  std::string json;
  // Only a string that is not UTF-8 can fail, and answers hold none.
  if (!google::protobuf::json::MessageToJsonString(message, &json).ok()) json.clear();
  return json;
}

// Connect gives a detail as bytes, and again as JSON for people and for clients without the schema.
void AppendDetail(std::string* out, const google::protobuf::Any& detail) {
  google::rpc::ErrorInfo info;
  v1::Refusal refusal;
  const Message& message = detail.UnpackTo(&refusal) ? static_cast<Message&>(refusal) : info;
  if (&message == &info) detail.UnpackTo(&info);
  std::string bytes = absl::Base64Escape(detail.value());
  std::erase(bytes, '=');
  absl::StrAppend(out, R"({"type":")", message.GetTypeName(), R"(","value":")", bytes,
                  R"(","debug":)", JsonOf(message), "}");
}

int HttpStatusOf(absl::StatusCode code) {
  switch (code) {
    case absl::StatusCode::kInvalidArgument:
      return 400;
    case absl::StatusCode::kUnauthenticated:
      return 401;
    case absl::StatusCode::kResourceExhausted:
      return 429;
    case absl::StatusCode::kCancelled:
      return 499;
    case absl::StatusCode::kUnimplemented:
      return 501;
    case absl::StatusCode::kDeadlineExceeded:
      return 504;
    default:
      return 500;
  }
}

http::Response Failure(int http_status, const absl::Status& status) {
  const google::rpc::Status described = DescribeFailure(status, std::numeric_limits<size_t>::max());
  const std::string code = absl::IsCancelled(status)
                               ? "canceled"
                               : absl::AsciiStrToLower(absl::StatusCodeToString(status.code()));
  http::Response response{
      http_status,
      {{"Content-Type", std::string(kJson)}},
      absl::StrCat(R"({"code":")", code, R"(","message":)", JsonString(described.message()),
                   R"(,"details":[)", absl::StrJoin(described.details(), ",", AppendDetail), "]}")};
  if (http_status == 401) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  if (http_status == 501) response.headers.emplace_back("Accept-Encoding", "gzip");
  if (http_status == 405) response.headers.emplace_back("Allow", "POST");
  if (http_status == 415)
    response.headers.emplace_back("Accept-Post", absl::StrCat(kJson, ", ", kProto));
  return response;
}

absl::Status RefuseRequest(std::string_view subject, std::string message, std::string suggestion) {
  Findings findings;
  findings.Error(Code::INVALID_REQUEST, subject, std::move(message), std::move(suggestion));
  return Refuse(std::move(findings));
}

bool IsCompressed(const http::Request& request) {
  return absl::EqualsIgnoreCase(http::ValueOf(request.headers, "Content-Encoding"), "gzip");
}

int64_t SizeOfMessage(const http::Request& request) {
  return IsCompressed(request) ? http::InflatedSize(request.body) : std::ssize(request.body);
}

class HttpExchange final : public Exchange {
 public:
  HttpExchange(const http::Request& request, bool is_json) : request_(request), is_json_(is_json) {}

  absl::Status ReadHeaders(int64_t max_request_bytes) {
    const std::string_view encoding = http::ValueOf(request_.headers, "Content-Encoding");
    if (!encoding.empty() && encoding != "identity" && !IsCompressed(request_))
      return absl::UnimplementedError("The Content-Encoding may be gzip or identity.");
    if (IsCompressed(request_) && !request_.body.empty() && !request_.body.starts_with("\x1F\x8B"))
      return RefuseRequest("request", "The body is not gzip.", "Leave Content-Encoding out.");
    if (RequestBytes() > max_request_bytes) {
      Findings findings;
      findings.Error(Code::LIMIT_EXCEEDED, "request",
                     absl::StrCat("The body is cut short, or has more than ", max_request_bytes,
                                  " bytes when inflated."),
                     "Send less, or raise --max-request-bytes.");
      return Refuse(std::move(findings));
    }
    const std::string_view timeout = http::ValueOf(request_.headers, "Connect-Timeout-Ms");
    if (timeout.empty()) return absl::OkStatus();
    int64_t milliseconds = 0;
    if (!absl::SimpleAtoi(timeout, &milliseconds) || milliseconds < 0) {
      return RefuseRequest("Connect-Timeout-Ms",
                           "Connect-Timeout-Ms is not a count of milliseconds.",
                           "Give a whole number, or leave the header out.");
    }
    deadline_ = absl::Now() + absl::Milliseconds(milliseconds);
    return absl::OkStatus();
  }

  int64_t RequestBytes() const override { return SizeOfMessage(request_); }

  absl::Status Parse(Message& request) override {
    if (request_.body.empty() || !IsCompressed(request_)) return ParseText(request_.body, request);
    const absl::StatusOr<std::string> text = http::Inflate(request_.body);
    if (text.ok()) return ParseText(*text, request);
    return RefuseRequest("request", std::string(text.status().message()), "Send it whole.");
  }

  absl::Status ParseText(std::string_view text, Message& request) const {
    if (text.empty()) return absl::OkStatus();
    if (!is_json_)
      return request.ParseFromString(text) ? absl::OkStatus() : UnparsedRequestStatus();
    const std::string_view json = absl::StripPrefix(text, "\xEF\xBB\xBF");
    if (const std::optional<std::string> key = NullInMap(json, *request.GetDescriptor())) {
      return RefuseRequest(*key, absl::StrCat("The value of ", Quote(*key), " is null."),
                           "Write a string, or leave the key out.");
    }
    // The legacy mode would take the last of a repeated field, and silently drop the first.
    absl::Status status = google::protobuf::json::JsonStringToMessage(
        json, &request, {.allow_legacy_nonconformant_behavior = false});
    if (status.ok()) return status;
    // The library pads its messages with spaces at random.
    std::string cause = Printable(Clip(status.message(), 600));
    absl::RemoveExtraAsciiWhitespace(&cause);
    return RefuseRequest(
        "request", absl::StrCat("The body is not this RPC's request: ", cause),
        absl::StrCat(
            "Send a ", request.GetTypeName(),
            " as proto3 JSON, in UTF-8. A property's value is a string, such as \"true\"."));
  }

  int64_t Serialize(const Message& response) override {
    body_ = is_json_ ? JsonOf(response) : response.SerializeAsString();
    return std::ssize(body_);
  }

  absl::Status CheckAwaited() const override {
    if (absl::Now() > deadline_)
      return absl::DeadlineExceededError("The call's deadline has passed.");
    return request_.is_abandoned() ? absl::CancelledError("The caller closed the connection.")
                                   : absl::OkStatus();
  }

  http::Response Success() && {
    return {200, {{"Content-Type", std::string(is_json_ ? kJson : kProto)}}, std::move(body_)};
  }

 private:
  const http::Request& request_;
  bool is_json_;
  absl::Time deadline_ = absl::InfiniteFuture();
  std::string body_;
};

}  // namespace

http::Response AnswerOverHttp(ServiceState& state, const http::Request& request) {
  const std::optional<Rpc> rpc = RpcOf(request);
  if (!rpc) {
    return Failure(404,
                   absl::UnimplementedError(absl::StrCat("There is no such RPC. The paths are ",
                                                         kPathPrefix, "NAME and /healthz.")));
  }
  if (request.method != "POST")
    return Failure(405, absl::UnimplementedError("An RPC takes a POST."));
  std::string_view type = http::ValueOf(request.headers, "Content-Type");
  type = Trim(type.substr(0, type.find(';')));
  const bool is_json = absl::EqualsIgnoreCase(type, kJson);
  if (!is_json && !absl::EqualsIgnoreCase(type, kProto))
    return Failure(415, absl::UnimplementedError(
                            "Send 'Content-Type: application/json', or application/proto."));

  auto call = std::make_shared<Call>(state, *rpc);
  HttpExchange exchange(request, is_json);
  absl::Status status = call->Admit(
      KindOf(*rpc, exchange.RequestBytes()),
      [&](std::string_view name) { return http::ValueOf(request.headers, name); },
      [&] { return Peer{request.peer, request.certificate_name}; });
  if (status.ok()) status = exchange.ReadHeaders(state.max_request_bytes);
  if (status.ok()) status = ReserveForRequest(*call, *rpc, exchange);
  if (status.ok()) status = AnswerUnary(*call, *rpc, exchange);
  http::Response response =
      status.ok() ? std::move(exchange).Success() : Failure(HttpStatusOf(status.code()), status);
  call->ForEachHeader([&](const std::string& name, const std::string& value) {
    response.headers.emplace_back(name, value);
  });
  call->End(status.code());
  response.held = std::move(call);
  return response;
}

http::Lane LaneOf(const http::Request& request) {
  const std::optional<Rpc> rpc = RpcOf(request);
  // A large gzip body takes long to inflate, however little it holds.
  const int64_t size = std::max<int64_t>(SizeOfMessage(request), std::ssize(request.body));
  if (rpc && KindOf(*rpc, size) == Admission::Kind::kLong) return http::Lane::kBackground;
  return size <= kMaxInlineBytes ? http::Lane::kInline : http::Lane::kWorker;
}

http::Response RefuseOverHttp(int status, std::string_view message) {
  if (status == 503) return Failure(429, absl::ResourceExhaustedError(message));
  Findings findings;
  findings.Error(status == 413 ? Code::LIMIT_EXCEEDED : Code::INVALID_REQUEST, "request",
                 std::string(message),
                 status == 413 ? "Send less, or raise --max-request-bytes."
                               : "Send gRPC to --listen, and HTTP/1.1 here.");
  return Failure(status, Refuse(std::move(findings)));
}

}  // namespace deltapolicy
