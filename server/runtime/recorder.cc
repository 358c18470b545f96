#include "server/runtime/recorder.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <set>
#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "deltapolicy/v1/finding.pb.h"

namespace deltapolicy {
namespace {

constexpr size_t kMaxCauses = 10;

// Azure's URIs name a container where others have a user.
bool NamesContainer(std::string_view scheme) {
  return std::ranges::any_of(std::array{"abfs", "abfss", "wasb", "wasbs"}, [&](const char* each) {
    return absl::EndsWithIgnoreCase(scheme, each);
  });
}

// A URI may carry credentials: s3://key:secret@bucket/path?signature=... or https://TOKEN@host.
std::string WithoutCredentials(std::string_view text) {
  std::string safe(text);
  if (const size_t scheme_end = safe.find("://"); scheme_end != std::string::npos) {
    const size_t start = scheme_end + 3;
    const size_t path = safe.find('/', start);
    // A password may have any character, a slash too.
    const bool has_password = safe.find(':', start) < path;
    const size_t host = safe.rfind('@', has_password ? std::string::npos : path);
    if (host != std::string::npos && host >= start &&
        (has_password || !NamesContainer(text.substr(0, scheme_end))))
      safe.erase(start, host + 1 - start);
  }
  return safe.substr(0, safe.find('?'));
}

void AddOnce(std::string_view item, std::vector<std::string_view>& items) {
  if (!item.empty() && std::ranges::count(items, item) == 0) items.push_back(item);
}

}  // namespace

Recorder::Recorder(DaemonState& state, Peer peer, std::string_view policy_digest)
    : state_(state), policy_digest_(policy_digest), peer_(std::move(peer)) {}

void Recorder::Decided(size_t operation, Table table, Outcome outcome,
                       const FindingList& findings) {
  state_.metrics.CountVerdict(operation, outcome);
  Count(findings);
  if (outcome == Outcome::kDenied) {
    std::set<std::string_view> rules;
    for (const v1::Finding& finding : findings) {
      if (finding.severity() == v1::SEVERITY_ERROR) rules.insert(finding.rule());
    }
    for (const std::string_view rule : rules) state_.metrics.CountDenial(rule, peer_.only_reports);
  }
  Log(operation, table, NameOf(outcome), findings);
}

void Recorder::Refused(size_t operation, Table table, const FindingList& findings) {
  Count(findings);
  Log(operation, table, "refused", findings);
}

void Recorder::Count(const FindingList& findings) {
  for (const v1::Finding& finding : findings)
    state_.metrics.CountFinding(finding.code(), finding.severity());
}

void Recorder::Log(size_t operation, Table table, std::string_view verdict,
                   const FindingList& findings) {
  if (state_.decision_log == nullptr) return;
  const std::string location = WithoutCredentials(table.location);
  // A table may be named by its path.
  const std::string name = absl::StrContains(table.name, "://") ? WithoutCredentials(table.name)
                                                                : std::string(table.name);
  Decision decision{absl::Now(), state_.operations[operation],
                    name,        location,
                    peer_.name,  peer_.address,
                    verdict,     {},
                    {},          policy_digest_};
  decision.version = table.version;
  decision.operation = table.operation;
  decision.job = peer_.job;
  decision.only_reports = peer_.only_reports;
  for (const v1::Finding& finding : findings) {
    std::vector<Decision::Cause>& causes =
        finding.waived_for().empty() ? decision.errors : decision.waived;
    if ((finding.severity() == v1::SEVERITY_ERROR || !finding.waived_for().empty()) &&
        causes.size() < kMaxCauses)
      causes.push_back({finding.code(), finding.rule(), finding.subject(), finding.waived_for()});
    AddOnce(finding.code(), decision.codes);
    AddOnce(finding.rule(), decision.rules);
  }
  state_.decision_log->Write(decision);
}

}  // namespace deltapolicy
