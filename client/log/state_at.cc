#include "client/log/state_at.h"

#include <algorithm>
#include <utility>
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/log/snapshot.h"
#include "lib/status_macros.h"

namespace deltapolicy::delta_log {
namespace {

// About what starting from a checkpoint takes.
constexpr int64_t kMaxCommitsToCatchUp = 16;

absl::StatusOr<v1::Table> CatchUp(const Place& table, v1::Table state, int64_t version,
                                  const Accepted& accepted) {
  for (int64_t next = state.version() + 1; next <= version; ++next) {
    const std::string path = accepted.contains(next) ? accepted.at(next) : CommitPath(table, next);
    ASSIGN_OR_RETURN(state, ApplyLogFile(std::move(state), table.storage, path));
    state.set_version(next);
  }
  return state;
}

absl::StatusOr<LogListing> ListFrom(const Place& table, int64_t first, const Accepted& accepted) {
  const std::string folder = absl::StrCat(table.path, "/", kLogFolder);
  absl::StatusOr<LogListing> log = absl::NotFoundError("");
  if (first <= 0) {
    log = ListLog(table.storage, folder);
  } else {
    ASSIGN_OR_RETURN(const Entries entries,
                     table.storage.List(folder, {absl::StrFormat("%020d", first)}));
    log = ListingOf(table.storage, folder, entries);
  }
  if (!log.ok()) return log;
  for (const auto& [version, path] : accepted) {
    log->commits[version] = path;
    log->latest_version = std::max(log->latest_version, version);
  }
  return log;
}

}  // namespace

std::string CommitPath(const Place& table, int64_t version) {
  return absl::StrFormat("%s/%s/%020d.json", table.path, kLogFolder, version);
}

absl::StatusOr<LogListing> ListUpTo(const Place& table, int64_t version, const Accepted& accepted) {
  absl::StatusOr<LogListing> log = ListFrom(table, version - kRecentVersions, accepted);
  const auto is_usable = [&](const Checkpoint& each) {
    return each.complete() && each.version <= version && log->HasCommits(each.version, version);
  };
  // With two, one may be damaged.
  if (version <= kRecentVersions || absl::IsUnavailable(log.status()) ||
      (log.ok() && std::ranges::count_if(log->checkpoints, is_usable) >= 2))
    return log;
  return ListFrom(table, 0, accepted);
}

bool CanCatchUp(const v1::Table& known, int64_t version) {
  return known.version() <= version && version - known.version() <= kMaxCommitsToCatchUp;
}

absl::StatusOr<v1::Table> ReadStateAt(const Place& table, int64_t version, const Accepted& accepted,
                                      const v1::Table* known) {
  if (known != nullptr && CanCatchUp(*known, version)) {
    absl::StatusOr<v1::Table> state = CatchUp(table, *known, version, accepted);
    // Log cleanup may have taken a commit.
    if (!absl::IsNotFound(state.status())) return state;
  }
  ASSIGN_OR_RETURN(const LogListing log, ListUpTo(table, version, accepted));
  ASSIGN_OR_RETURN(Snapshot snapshot, ReadSnapshot(log, version));
  return std::move(snapshot.table);
}

}  // namespace deltapolicy::delta_log
