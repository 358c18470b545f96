#include "client/log/commit_history.h"

#include <optional>
#include <utility>
#include "absl/strings/str_cat.h"
#include "client/log/ask_about_commit.h"
#include "client/log/file_list.h"
#include "lib/commit/replay.h"
#include "lib/findings/refusal.h"
#include "lib/status_macros.h"

namespace deltapolicy::delta_log {
namespace {

absl::StatusOr<v1::Table> CheckOneCommit(const History& history, v1::Table table, int64_t version,
                                         absl::Status& unanswered) {
  const LogListing& log = history.log;
  const std::string& path = log.commits.at(version);
  ASSIGN_OR_RETURN(const CommitFile commit, log.storage.OpenInPieces(path));
  v1::ValidateCommitRequest header;
  header.set_table_location(history.location);
  if (table.has_protocol() || table.has_metadata()) *header.mutable_current() = table;

  FindingList findings;
  std::optional<v1::Table> after;
  for (const std::string& name : history.names) {
    header.set_table_name(name);
    auto [answer, unread] =
        AskAboutCommit(history.client, header, commit, [&] { return ReadFiles(log, version - 1); });
    RETURN_IF_ERROR(unread);
    const std::optional<v1::Refusal> refusal = RefusalOf(answer.status());
    if (!answer.ok() && !refusal) return unanswered = answer.status();
    findings.MergeFrom(refusal ? refusal->findings() : answer->findings());
    if (answer.ok() && answer->has_table()) after = std::move(*answer->mutable_table());
  }
  bool readable = true;
  if (!after) {
    // It has landed all the same, and later ones build on it.
    ASSIGN_OR_RETURN(const std::string lines, log.storage.Read(path));
    Replayed replayed = ReplayCommit(std::move(table), lines);
    readable = replayed.unreadable_line == 0;
    after = std::move(replayed.table);
  }
  after->set_version(version);
  for (v1::Finding& finding : findings) {
    if (finding.preexisting() || finding.severity() == v1::SEVERITY_NOTE) continue;
    finding.set_message(absl::StrCat(FileName(path), ": ", finding.message()));
    history.on_finding(finding, *after);
  }
  if (!readable) return FaultIn(path, kUnreadableAction);
  return *std::move(after);
}

}  // namespace

HistoryResult CheckCommits(const History& history, v1::Table table, int64_t first, int64_t last) {
  HistoryResult result{std::move(table)};
  for (int64_t version = first; version <= last && result.table.ok(); ++version)
    result.table = CheckOneCommit(history, *std::move(result.table), version, result.unanswered);
  return result;
}

}  // namespace deltapolicy::delta_log
