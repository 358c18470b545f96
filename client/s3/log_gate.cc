#include "client/s3/log_gate.h"

#include <utility>
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/log/file_list.h"
#include "client/log/state_at.h"
#include "lib/commit/live_files.h"
#include "lib/status_macros.h"

namespace deltapolicy::s3 {
namespace {

using gateway::FromStorage;

std::string NameOfCommit(int64_t version) { return absl::StrFormat("%020d.json", version); }

// The log's first page from a version on. Empty if it has no version from there.
absl::StatusOr<std::optional<delta_log::LogListing>> ListFrom(const delta_log::Place& table,
                                                              int64_t version) {
  const std::string folder = absl::StrCat(table.path, "/", delta_log::kLogFolder);
  const absl::StatusOr<delta_log::Entries> entries = table.storage.List(
      folder, {version < 0 ? "" : absl::StrFormat("%020d", version), /*first_page=*/true});
  if (absl::IsNotFound(entries.status())) return std::nullopt;
  RETURN_IF_ERROR(entries.status());
  absl::StatusOr<delta_log::LogListing> log = delta_log::ListingOf(table.storage, folder, *entries);
  // Only a commit that is late, or a folder full of other files, gets this far.
  if (!log.ok() && entries->truncated) return delta_log::ListLog(table.storage, folder);
  return log.ok() ? std::optional(*std::move(log)) : std::nullopt;
}

std::string EtagOf(const delta_log::LogListing& log, int64_t version) {
  const delta_log::Entry* entry = log.Find(NameOfCommit(version));
  return entry != nullptr ? entry->etag : "";
}

}  // namespace

gateway::RulingOr<std::optional<v1::Table>> LogGate::Check(gateway::Call& call,
                                                           const Commit& commit,
                                                           const CommitFile& file) {
  const gateway::TableRef table{"", commit.Location()};
  const int64_t before = commit.version - 1;
  ASSIGN_OR_STOP(delta_log::Place place, call.storage().Locate(table.location));
  std::shared_ptr<const Known> known = known_.Lookup(table.location);
  if (known != nullptr && !delta_log::CanCatchUp(known->state, before)) known = nullptr;
  ASSIGN_OR_STOP(const std::optional<delta_log::LogListing> end,
                 FromStorage(ListFrom(place, known != nullptr ? known->state.version() : before)));
  if (end && end->latest_version >= commit.version) return std::optional<v1::Table>();
  if (commit.version == 0) {
    ASSIGN_OR_STOP(v1::Table after, call.checks().CheckFirstCommit(table, file));
    return std::optional(std::move(after));
  }
  if (!end || end->latest_version != before)
    return gateway::Deny(
        absl::StrCat("The log lacks version ", before, ", so this one skips a version."));
  if (known != nullptr && known->etag != EtagOf(*end, known->state.version())) known = nullptr;
  place.storage = end->storage;
  ASSIGN_OR_STOP(v1::Table current,
                 FromStorage(delta_log::ReadStateAt(place, before, {},
                                                    known != nullptr ? &known->state : nullptr)));
  if (known == nullptr || known->state.version() != before)
    Remember(commit, current, EtagOf(*end, before));
  const auto list_files = [&]() -> absl::StatusOr<LiveFiles> {
    ASSIGN_OR_RETURN(const delta_log::LogListing log, delta_log::ListUpTo(place, before, {}));
    return delta_log::ReadFiles(log, before);
  };
  ASSIGN_OR_STOP(v1::Table after,
                 call.checks().CheckCommit(table, std::move(current), file, list_files));
  return std::optional(std::move(after));
}

void LogGate::Remember(const Commit& commit, v1::Table state, std::string etag) {
  if (etag.empty()) return;
  const auto bytes = static_cast<int64_t>(state.SpaceUsedLong());
  known_.Insert(commit.Location(),
                std::make_shared<const Known>(Known{std::move(state), std::move(etag)}), bytes);
}

}  // namespace deltapolicy::s3
