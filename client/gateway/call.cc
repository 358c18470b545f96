#include "client/gateway/call.h"

#include <utility>

#include "absl/log/log.h"
#include "absl/strings/str_cat.h"
#include "lib/text/text.h"

namespace deltapolicy::gateway {

Call::Call(DaemonState& daemon, std::shared_ptr<const Rules> rules, StorageAccess& storage,
           Peer peer)
    : daemon_(daemon),
      rules_(std::move(rules)),
      storage_(storage),
      client_(rules_->client->CalledBy({peer.name})),
      checks_(client_),
      only_reports_(peer.only_reports),
      recorder_(daemon, std::move(peer), rules_->policy_digest) {}

Call::~Call() {
  daemon_.metrics.CountCall(operation_, status_, std::chrono::steady_clock::now() - start_);
}

void Call::SetSubject(TableRef table, std::string words, std::optional<int64_t> version) {
  version_ = version;
  table_ = std::move(table);
  subject_ = std::move(words);
}

std::string Call::Record(const Ruling& ruling) {
  recorder_.Decided(operation_, {table_.name, table_.location, version_, checks_.operation()},
                    ruling.outcome, checks_.findings());
  const std::string_view subject = subject_.empty() ? std::string_view("the request") : subject_;
  if (ruling.allowed()) {
    for (const v1::Finding& finding : checks_.findings()) {
      LOG_IF(WARNING, finding.severity() == v1::SEVERITY_WARNING)
          << subject << ": " << finding.code() << ": " << Printable(finding.message());
    }
    LOG(INFO) << "allowed " << subject;
    return absl::StrCat("Delta Policy allowed ", subject);
  }
  const bool denied = ruling.outcome == Outcome::kDenied;
  if (!denied) status_ = absl::StatusCode::kUnavailable;
  LOG(WARNING) << (!denied         ? "could not ask about "
                   : only_reports_ ? "would have denied "
                                   : "denied ")
               << subject << ": " << Printable(Clip(ruling.reason, 2000));
  return absl::StrCat(denied ? "Delta Policy denied " : "Could not ask Delta Policy about ",
                      subject, ": ", ruling.reason);
}

}  // namespace deltapolicy::gateway
