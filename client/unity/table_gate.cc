#include "client/unity/table_gate.h"

#include <string>
#include <utility>

#include <vector>
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "client/log/file_list.h"
#include "client/log/snapshot.h"
#include "client/log/state_at.h"
#include "client/unity/claims.h"
#include "lib/text/text.h"
#include "re2/re2.h"

namespace deltapolicy::unity {
namespace {

using delta_log::LogListing, delta_log::Place;
using gateway::Allow, gateway::Deny, gateway::FromStorage, gateway::OrDeny;

const LazyRE2 kStagedName = {R"((\d{20})\.[0-9A-Za-z-]{1,64}\.json)"};

std::string Padded(int64_t version) { return absl::StrFormat("%020d", version); }

absl::StatusOr<std::string> StagedPath(const Place& table, const StagedCommit& commit) {
  if (std::string version;
      RE2::FullMatch(commit.file_name, *kStagedName, &version) && version == Padded(commit.version))
    return absl::StrCat(table.path, "/_delta_log/_staged_commits/", commit.file_name);
  return absl::InvalidArgumentError(absl::StrCat("The file name ", Quote(commit.file_name),
                                                 " is not ", Padded(commit.version),
                                                 ".UUID.json."));
}

absl::StatusOr<delta_log::Accepted> AcceptedOf(const Place& place, const CatalogTable& table) {
  delta_log::Accepted accepted;
  for (const StagedCommit& commit : table.commits) {
    ASSIGN_OR_RETURN(accepted[commit.version], StagedPath(place, commit));
  }
  return accepted;
}

// Empty when the log lacks that version.
RulingOr<std::optional<int64_t>> PublishedSize(const Place& place, int64_t version) {
  const absl::StatusOr<int64_t> size = place.storage.SizeOf(delta_log::CommitPath(place, version));
  if (!size.ok() && !absl::IsNotFound(size.status())) return FromStorage(size.status());
  return size.ok() ? std::optional(*size) : std::nullopt;
}

// A publisher copies a commit line by line, and ends each line in its own way.
absl::StatusOr<bool> HasSameLines(const Place& place, const StagedCommit& commit,
                                  const std::string& other_path) {
  ASSIGN_OR_RETURN(const std::string path, StagedPath(place, commit));
  ASSIGN_OR_RETURN(const std::string staged, place.storage.Read(path));
  ASSIGN_OR_RETURN(const std::string other, place.storage.Read(other_path));
  const auto lines = [](std::string_view text) -> std::vector<std::string_view> {
    return absl::StrSplit(text, absl::ByAnyChar("\r\n"), absl::SkipWhitespace());
  };
  return lines(staged) == lines(other);
}

}  // namespace

RulingOr<v1::Table> TableGate::ReadState(const CatalogTable& table, std::optional<int64_t> version,
                                         const v1::Table* known) const {
  ASSIGN_OR_STOP(const Place place, storage_.Locate(table.location));
  if (table.managed) {
    ASSIGN_OR_STOP(const delta_log::Accepted accepted, OrDeny(AcceptedOf(place, table)));
    return FromStorage(delta_log::ReadStateAt(place, table.latest_version, accepted, known));
  }
  ASSIGN_OR_STOP(const LogListing log, FromStorage(delta_log::ListLog(place.storage, place.path)));
  ASSIGN_OR_STOP(delta_log::Snapshot snapshot,
                 FromStorage(delta_log::ReadSnapshot(log, version.value_or(log.latest_version))));
  return std::move(snapshot.table);
}

RulingOr<std::optional<v1::Table>> TableGate::ReadStateIfWritten(const CatalogTable& table) const {
  ASSIGN_OR_STOP(const Place place, storage_.Locate(table.location));
  if (absl::IsNotFound(
          place.storage.List(place.path + "/_delta_log", {.first_page = true}).status()))
    return std::optional<v1::Table>();
  ASSIGN_OR_STOP(v1::Table state, ReadState(table));
  return std::optional(std::move(state));
}

Ruling TableGate::CheckCreation(const Creation& creation) const {
  const CatalogTable table{creation.name, "", creation.location, creation.managed, 0, {}};
  if (!creation.managed)
    return checks_.CheckRegistration(RefOf(table), [&] { return ReadStateIfWritten(table); });
  ASSIGN_OR_STOP(const Place place, storage_.Locate(creation.location));
  ASSIGN_OR_STOP(const LogListing log, FromStorage(delta_log::ListLog(place.storage, place.path)));
  if (log.latest_version != 0 || !log.checkpoints.empty())
    return Deny("A new table's log must have version 0, and nothing else.");
  ASSIGN_OR_STOP(const CommitFile commit,
                 FromStorage(place.storage.OpenInPieces(delta_log::CommitPath(place, 0))));
  ASSIGN_OR_STOP(const v1::Table after, checks_.CheckFirstCommit(RefOf(table), commit));
  return CheckClaims(creation.claims, after, checks_);
}

RulingOr<v1::Table> TableGate::CheckCommit(const CatalogTable& table, const Update& update,
                                           const v1::Table* known) const {
  const StagedCommit& staged = *update.commit;
  if (staged.version != table.latest_version + 1) {
    return Deny(absl::StrCat("The table is at version ", table.latest_version,
                             ", so its next is not ", staged.version, "."));
  }
  ASSIGN_OR_STOP(const Place place, storage_.Locate(table.location));
  ASSIGN_OR_STOP(const std::string path, OrDeny(StagedPath(place, staged)));
  ASSIGN_OR_STOP(const std::optional<int64_t> published, PublishedSize(place, staged.version));
  if (published) return Deny("The log has this version, and the catalog never accepted it.");
  ASSIGN_OR_STOP(const CommitFile commit, FromStorage(place.storage.OpenInPieces(path)));
  // Readers trust the catalog's size, and would read only that much.
  if (commit.size != staged.size) {
    return Deny(
        absl::StrCat("The staged file has ", commit.size, " bytes, and not ", staged.size, "."));
  }

  ASSIGN_OR_STOP(v1::Table current, ReadState(table, std::nullopt, known));
  const auto list_files = [&]() -> absl::StatusOr<LiveFiles> {
    ASSIGN_OR_RETURN(const delta_log::Accepted accepted, AcceptedOf(place, table));
    ASSIGN_OR_RETURN(const LogListing log,
                     delta_log::ListUpTo(place, table.latest_version, accepted));
    return delta_log::ReadFiles(log, table.latest_version);
  };
  ASSIGN_OR_STOP(v1::Table after,
                 checks_.CheckCommit(RefOf(table), std::move(current), commit, list_files));
  if (after.has_in_commit_timestamp() && after.in_commit_timestamp() != staged.timestamp)
    return Deny("The request and the staged file differ on the timestamp.");
  RETURN_UNLESS_ALLOWED(CheckClaims(update.claims, after, checks_));
  return after;
}

RulingOr<bool> TableGate::HasLanded(const CatalogTable& table, const StagedCommit& commit) const {
  if (commit.version > table.latest_version) return false;
  ASSIGN_OR_STOP(const Place place, storage_.Locate(table.location));
  std::string taken = delta_log::CommitPath(place, commit.version);
  for (const StagedCommit& held : table.commits) {
    if (held.version != commit.version) continue;
    if (held.size != commit.size) return false;
    ASSIGN_OR_STOP(taken, OrDeny(StagedPath(place, held)));
  }
  return FromStorage(HasSameLines(place, commit, taken));
}

Ruling TableGate::CheckPublished(const CatalogTable& table, int64_t version) const {
  if (version > table.latest_version) {
    return Deny(absl::StrCat("The table is at version ", table.latest_version, ", so ", version,
                             " cannot be published."));
  }
  for (const StagedCommit& commit : table.commits) {
    if (commit.version > version) continue;
    ASSIGN_OR_STOP(const Place place, storage_.Locate(table.location));
    ASSIGN_OR_STOP(const std::optional<int64_t> size, PublishedSize(place, commit.version));
    if (size == commit.size) continue;
    if (size) {
      ASSIGN_OR_STOP(
          const bool same,
          FromStorage(HasSameLines(place, commit, delta_log::CommitPath(place, commit.version))));
      if (same) continue;
    }
    return Deny(absl::StrCat("Version ", commit.version,
                             " is said to be published, and the log lacks that commit."));
  }
  return Allow();
}

Ruling TableGate::CheckExternalUpdate(const CatalogTable& table, const Update& update) const {
  if (update.commit || update.published_version)
    return Deny("The catalog takes no commits of an external table.");
  ASSIGN_OR_STOP(const v1::Table state, ReadState(table, update.snapshot_version));
  return CheckClaims(update.claims, state, checks_);
}

Ruling TableGate::CheckRename(const CatalogTable& table, const TableName& to) const {
  return checks_.CheckRename(RefOf(table), to.Full(), [&] { return ReadStateIfWritten(table); });
}

}  // namespace deltapolicy::unity
