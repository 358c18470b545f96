#include "client/log/recent_commits.h"

#include <algorithm>
#include <utility>
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "client/log/snapshot.h"
#include "lib/findings/report.h"

namespace deltapolicy::delta_log {
namespace {

constexpr int kMaxFindings = 100;

// One past the latest version if no commit is that recent.
int64_t FirstVersionSince(const LogListing& log, absl::Time since) {
  for (const auto& [version, path] : log.commits) {
    const Entry* file = log.Find(FileName(path));
    if (file == nullptr || file->modified >= since) return version;
  }
  return log.latest_version + 1;
}

}  // namespace

HistoryResult CheckCommitsSince(History history, absl::Time since, FindingList& findings) {
  const LogListing& log = history.log;
  const int64_t wanted = FirstVersionSince(log, since);
  int64_t unbroken = log.latest_version + 1;
  while (log.commits.contains(unbroken - 1)) --unbroken;
  int64_t first = std::max(wanted, unbroken);
  // Log cleanup leaves a checkpoint at the oldest commit, and so no state before that commit.
  if (unbroken > 0) {
    const auto start = std::ranges::find_if(log.checkpoints, [&](const Checkpoint& each) {
      return each.complete() && each.version + 1 >= unbroken;
    });
    if (start != log.checkpoints.end()) first = std::max(first, start->version + 1);
  }
  if (first > wanted) {
    Findings gone;
    gone.Warn(Code::AUDIT_LOG_GAP, "since",
              absl::StrCat("Commits before version ", first,
                           " were not replayed: the state before them is gone."));
    Report(std::move(gone), findings);
  }
  if (first > log.latest_version) return {v1::Table()};

  absl::StatusOr<Snapshot> before = first == 0 ? Snapshot() : ReadSnapshot(log, first - 1);
  if (!before.ok()) return {before.status()};
  absl::flat_hash_set<std::string> known;
  for (const v1::Finding& finding : findings) {
    if (finding.severity() == v1::SEVERITY_ERROR) known.insert(finding.message());
  }
  int errors = 0, warnings = 0;
  history.on_finding = [&](const v1::Finding& finding, const v1::Table& after) {
    const bool is_error = finding.severity() == v1::SEVERITY_ERROR;
    if ((after.has_in_commit_timestamp() &&
         absl::FromUnixMillis(after.in_commit_timestamp()) < since) ||
        (!is_error && finding.rule().empty()) || !known.insert(finding.message()).second)
      return;
    if (++(is_error ? errors : warnings) <= kMaxFindings) *findings.Add() = finding;
  };
  return CheckCommits(history, std::move(before->table), first, log.latest_version);
}

}  // namespace deltapolicy::delta_log
