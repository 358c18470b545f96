#include "client/s3/gateway.h"

#include <functional>
#include <memory>
#include <utility>
#include "absl/log/log.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "client/s3/commit_body.h"
#include "lib/text/text.h"

namespace deltapolicy::s3 {
namespace {

using gateway::Ruling;

constexpr size_t kCommitOperation = 1;

}  // namespace

http::Response Error(int status, std::string_view code, std::string_view message) {
  const std::string text =
      absl::StrReplaceAll(Printable(message), {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}});
  return {status,
          {{"Content-Type", "application/xml"}},
          absl::StrCat("<Error><Code>", code, "</Code><Message>", text, "</Message></Error>")};
}

Gateway::Gateway(http::Client store, const Endpoint& endpoint, bool only_reports)
    : store_(std::move(store)), is_aws_(endpoint.is_aws), only_reports_(only_reports) {
  hosts_.Set(std::make_shared<const Hosts>(endpoint.hosts));
}

void Gateway::SetAddress(const std::string& address) {
  Hosts hosts = *hosts_.Get();
  hosts.gate_address = address;
  hosts_.Set(std::make_shared<const Hosts>(std::move(hosts)));
}

http::Response Gateway::Handle(gateway::Call& call, http::Request request) {
  const absl::StatusOr<std::string> bucket = AddressToStore(*hosts_.Get(), request);
  if (!bucket.ok()) {
    ++counts_.misdirected;
    if (request.method == "CONNECT") {
      // Clients show nothing of the answer, and repeat the request.
      LOG_FIRST_N(WARNING, 3) << bucket.status().message();
    } else {
      LOG(WARNING) << bucket.status().message();
    }
    return Error(403, "DeltaPolicyWrongHost", bucket.status().message());
  }
  http::Remove(kTokenHeader, request.headers);
  // A signature may cover the length of a body that is not there.
  if (request.length == 0 &&
      absl::StrContains(http::ValueOf(request.headers, "Authorization"), "content-length"))
    request.headers.emplace_back("Content-Length", "0");
  const absl::StatusOr<std::optional<Commit>> commit = CommitOf(request, *bucket);
  if (!commit.ok() || commit->has_value()) call.SetOperation(kCommitOperation);
  if (!commit.ok()) {
    call.SetSubject({}, "the request for " + Printable(Clip(request.path(), 300)));
    if (std::optional<http::Response> stop = Conclude(call, gateway::OrDeny(commit.status())))
      return *std::move(stop);
  } else if (const std::optional<Commit>& found = *commit) {
    return HandleCommit(call, request, *found, !bucket->empty());
  }
  return PassOn(call, request, std::bind_front(&http::Stream::Read, request.stream));
}

http::Response Gateway::HandleCommit(gateway::Call& call, http::Request& request,
                                     const Commit& commit, bool bucket_in_host) {
  call.SetSubject({"", commit.Location()},
                  absl::StrCat("version ", commit.version, " of ", Printable(commit.Location())),
                  commit.version);
  CommitBody body;
  if (const absl::Status received = body.Receive(*request.stream, commit.decoded_size);
      !received.ok()) {
    const bool may_pass = absl::IsUnavailable(received) || absl::IsDeadlineExceeded(received);
    return Error(may_pass ? 503 : 400, may_pass ? "ServiceUnavailable" : "IncompleteBody",
                 received.message());
  }
  const auto check = [&]() -> gateway::RulingOr<std::optional<v1::Table>> {
    ASSIGN_OR_STOP(const CommitFile file, gateway::OrDeny(body.File()));
    if (bucket_in_host) {
      RETURN_UNLESS_ALLOWED(CheckBucketInHost(call, commit));
    }
    return gate_.Check(call, commit, file);
  };
  gateway::RulingOr<std::optional<v1::Table>> after = check();
  if (after.has_value() && !after->has_value()) {
    if (!only_reports_)
      return Error(412, "PreconditionFailed",
                   absl::StrCat("The log has ", call.subject(), " already."));
  } else if (std::optional<http::Response> stop = Conclude(call, after.ruling())) {
    return *std::move(stop);
  }
  // Its writer has given the commit up, and may be about to make it again.
  if (request.is_abandoned()) return Error(503, "ServiceUnavailable", "The writer hung up.");
  // A signature need not cover this header, so it holds even writers that send none to a race's
  // end.
  if (!only_reports_ && http::ValueOf(request.headers, "If-None-Match").empty())
    request.headers.emplace_back("If-None-Match", "*");
  int64_t offset = 0;
  http::Response reply = PassOn(call, request, [&](std::span<char> into) {
    absl::StatusOr<size_t> read = body.sent().Read(offset, into);
    offset += static_cast<int64_t>(read.value_or(0));
    return read;
  });
  if (reply.status == 200 && after.has_value()) {
    if (std::optional<v1::Table> state = *std::move(after))
      gate_.Remember(commit, *std::move(state), std::string(http::ValueOf(reply.headers, "ETag")));
  }
  return reply;
}

// A store that ignores host names would take the key's first part for the bucket.
Ruling Gateway::CheckBucketInHost(gateway::Call& call, const Commit& commit) const {
  if (is_aws_ || commit.table.empty()) return gateway::Allow();
  const std::string other = "s3://" + commit.table;
  Ruling ambiguous = gateway::Deny(absl::StrCat("The store may read this as a request for ",
                                                Printable(other), ". Use path-style requests."));
  // A bucket that the gateway may not read can still exist.
  if (!call.storage().IsBelowRoot(other)) return ambiguous;
  const gateway::RulingOr<delta_log::Place> place = call.storage().Locate(other);
  // A denial here means that no bucket can have this name.
  if (!place.has_value())
    return place.ruling().outcome == Outcome::kDenied ? gateway::Allow() : place.ruling();
  const absl::Status listed =
      place->storage.List(place->path + "/_delta_log", {.first_page = true}).status();
  const auto code = listed.GetPayload(delta_log::kStoreErrorCode);
  if (code == "NoSuchBucket" || code == "InvalidBucketName") return gateway::Allow();
  if (absl::IsUnavailable(listed) && code != "AccessDenied") return gateway::FromStorage(listed);
  return ambiguous;
}

std::optional<http::Response> Gateway::Conclude(gateway::Call& call, const Ruling& ruling) {
  const bool denied = ruling.outcome == Outcome::kDenied;
  ++(ruling.allowed() ? counts_.allowed : denied ? counts_.denied : counts_.could_not_ask);
  const std::string message = call.Record(ruling);
  if (ruling.allowed() || only_reports_) return std::nullopt;
  http::Response response =
      denied ? Error(400, "DeltaPolicyDenied", message) : Error(503, "ServiceUnavailable", message);
  response.headers.emplace_back("delta-policy-outcome", NameOf(ruling.outcome));
  return response;
}

http::Response Gateway::PassOn(gateway::Call& call, const http::Request& request,
                               http::Client::Body body) const {
  absl::StatusOr<http::Response> reply = store_.Relay(request, body, *request.stream);
  if (reply.ok()) return *std::move(reply);
  call.RecordUnreachable();
  if (!absl::IsCancelled(reply.status()))
    LOG_EVERY_N_SEC(WARNING, 1) << "a request was interrupted: "
                                << Printable(reply.status().message());
  return Error(503, "ServiceUnavailable",
               absl::StrCat("The request was interrupted: ", reply.status().message()));
}

}  // namespace deltapolicy::s3
