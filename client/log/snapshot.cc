#include "client/log/snapshot.h"

#include <algorithm>
#include <ranges>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/log/checkpoint_actions.h"
#include "lib/commit/replay.h"
#include "lib/schema/editable.h"
#include "lib/status_macros.h"

namespace deltapolicy::delta_log {
namespace {

constexpr int64_t kMaxCommitInfoBytes = 4 << 20;

absl::Status CheckWhole(const v1::Table& table, std::string_view path) {
  if (!table.has_protocol()) return FaultIn(path, "no protocol action was found");
  if (!table.has_metadata()) return FaultIn(path, "no metaData action was found");
  return absl::OkStatus();
}

absl::StatusOr<v1::Table> ApplyCommits(v1::Table table, const LogListing& log, int64_t first,
                                       int64_t last, const OnProgress& on_progress) {
  for (int64_t version = first; version <= last; ++version) {
    ASSIGN_OR_RETURN(table, ApplyLogFile(std::move(table), log.storage, log.commits.at(version)));
    if (on_progress) on_progress(static_cast<size_t>(last - first + 1));
  }
  table.set_version(last);
  RETURN_IF_ERROR(CheckWhole(table, log.folder));
  return table;
}

}  // namespace

absl::StatusOr<v1::Table> ApplyLogFile(v1::Table table, const Storage& storage,
                                       const std::string& path) {
  ASSIGN_OR_RETURN(const std::string lines, storage.Read(path));
  Replayed next = ReplayCommit(std::move(table), lines);
  if (next.unreadable_line == 0) return std::move(next.table);
  return FaultIn(path, absl::StrCat("line ", next.unreadable_line, ": ", kUnreadableAction));
}

absl::StatusOr<v1::Table> ReadCheckpoint(const LogListing& log, const Checkpoint& checkpoint) {
  ASSIGN_OR_RETURN(const OtherActions actions,
                   ReadCheckpointActions(log, checkpoint, Reading::kTable));
  return TableAt(log, checkpoint, actions);
}

absl::StatusOr<v1::Table> TableAt(const LogListing& log, const Checkpoint& checkpoint,
                                  const OtherActions& actions) {
  v1::Table table = actions.ToTable();
  table.set_version(checkpoint.version);

  // Only the commit holds its in-commit timestamp.
  if (const auto commit = log.commits.find(checkpoint.version); commit != log.commits.end()) {
    // It is the first action, and the rest may be large.
    ASSIGN_OR_RETURN(const CommitFile file, log.storage.OpenInPieces(commit->second));
    ASSIGN_OR_RETURN(const std::string start,
                     file.read(0, std::min(file.size, kMaxCommitInfoBytes)));
    const v1::Table timed = ReplayCommit({}, start.substr(0, start.find('\n'))).table;
    if (timed.has_in_commit_timestamp()) table.set_in_commit_timestamp(timed.in_commit_timestamp());
  }
  return table;
}

absl::StatusOr<Snapshot> ReadSnapshot(const LogListing& log, int64_t version,
                                      const OnProgress& on_progress) {
  if (version > log.latest_version) {
    return FaultIn(log.folder, absl::StrCat("there is no version ", version, "; the latest is ",
                                            log.latest_version));
  }
  // The newest version at or below this one that has no commit, or -1.
  int64_t missing = version;
  while (log.commits.contains(missing)) --missing;

  Snapshot file;
  for (const Checkpoint& checkpoint : std::views::reverse(log.checkpoints)) {
    if (checkpoint.version > version || checkpoint.version < missing) continue;
    absl::StatusOr<v1::Table> start = ReadCheckpoint(log, checkpoint);
    if (start.ok()) {
      ASSIGN_OR_RETURN(file.table, ApplyCommits(*std::move(start), log, checkpoint.version + 1,
                                                version, on_progress));
      return file;
    }
    if (absl::IsUnavailable(start.status())) return start.status();
    file.warnings.push_back(absl::StrCat("skipped ", start.status().message()));
  }
  if (missing >= 0) {
    std::string message = absl::StrCat("version ", version, " cannot be rebuilt: commit ", missing,
                                       " is missing, and no usable checkpoint covers it");
    for (const std::string& warning : file.warnings) absl::StrAppend(&message, "\n", warning);
    return FaultIn(log.folder, message);
  }
  ASSIGN_OR_RETURN(file.table, ApplyCommits({}, log, 0, version, on_progress));
  return file;
}

}  // namespace deltapolicy::delta_log
