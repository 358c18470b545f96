#include "client/log/log_listing.h"

#include <algorithm>
#include <filesystem>
#include <string_view>
#include <tuple>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "lib/status_macros.h"
#include "re2/re2.h"

namespace deltapolicy::delta_log {
namespace {

constexpr std::string_view kStagedFolder = "_staged_commits";

// A version has 20 digits. Asking for two zeros first keeps it clear of overflow.
const LazyRE2 kCommit = {R"((00\d{18})\.json)"};
const LazyRE2 kChecksum = {R"((00\d{18})\.crc)"};
const LazyRE2 kCompacted = {R"((00\d{18})\.(00\d{18})\.compacted\.json)"};
const LazyRE2 kStagedCommit = {R"((00\d{18})\.[^.]+\.json)"};
const LazyRE2 kSingleCheckpoint = {
    R"((00\d{18})\.checkpoint\.(?:parquet|[^.]+\.(?:json|parquet)))"};
const LazyRE2 kCheckpointPart = {R"((00\d{18})\.checkpoint\.(\d{10})\.(\d{10})\.parquet)"};

std::vector<Checkpoint> FindCheckpoints(const std::filesystem::path& log, const Entries& entries) {
  // The parts of a checkpoint share a version and a count. A single file stands under its name.
  std::map<std::tuple<int64_t, size_t, std::string>, Checkpoint> groups;
  for (const auto& [name, size, is_folder, modified, etag] : entries.all) {
    if (!absl::StrContains(name, ".checkpoint.")) continue;
    int64_t version = 0;
    size_t part = 1;
    size_t parts = 1;
    const bool single = RE2::FullMatch(name, *kSingleCheckpoint, &version);
    if (!single && !RE2::FullMatch(name, *kCheckpointPart, &version, &part, &parts)) continue;
    if (part < 1 || part > parts) continue;
    Checkpoint& checkpoint = groups[{version, parts, single ? name : ""}];
    checkpoint.version = version;
    checkpoint.parts = parts;
    checkpoint.files.push_back((log / name).string());
  }
  std::vector<Checkpoint> checkpoints;
  checkpoints.reserve(groups.size());
  for (auto& [key, checkpoint] : groups) checkpoints.push_back(std::move(checkpoint));
  return checkpoints;
}

bool HasStagedCommitAfter(const Storage& storage, const std::filesystem::path& log,
                          int64_t latest) {
  const absl::StatusOr<Entries> staged =
      storage.List(log / kStagedFolder, {absl::StrFormat("%020d", latest)});
  return staged.ok() && std::ranges::any_of(staged->all, [&](const Entry& entry) {
           int64_t version = 0;
           return RE2::FullMatch(entry.name, *kStagedCommit, &version) && version > latest;
         });
}

}  // namespace

const Entry* LogListing::Find(std::string_view name) const {
  const auto found = std::ranges::lower_bound(
      entries, name, {}, [](const Entry& entry) { return std::string_view(entry.name); });
  return found != entries.end() && found->name == name ? &*found : nullptr;
}

bool LogListing::HasCommits(int64_t after, int64_t last) const {
  while (last > after && commits.contains(last)) --last;
  return last <= after;
}

absl::StatusOr<LogListing> ListLog(const Storage& storage, const std::string& folder) {
  const std::filesystem::path given(absl::StripSuffix(folder, "/"));
  const std::filesystem::path log =
      given.filename() == kLogFolder ? given : std::filesystem::path(folder) / kLogFolder;
  const absl::StatusOr<Entries> listed = storage.List(log);
  if (absl::IsNotFound(listed.status())) {
    return absl::InvalidArgumentError(
        absl::StrCat(folder, " is not the folder of a Delta table: it has no _delta_log"));
  }
  RETURN_IF_ERROR(listed.status());
  return ListingOf(storage, log, *listed);
}

absl::StatusOr<LogListing> ListingOf(const Storage& storage, const std::string& log_folder,
                                     const Entries& entries) {
  const std::filesystem::path log(log_folder);
  LogListing listing{storage.Knowing(log_folder, entries), log_folder};
  for (const auto& [name, size, is_folder, modified, etag] : entries.all) {
    if (int64_t version = 0; RE2::FullMatch(name, *kCommit, &version)) {
      listing.commits[version] = absl::StrCat(log_folder, "/", name);
      listing.latest_version = version;
    } else if (RE2::FullMatch(name, *kChecksum, &version)) {
      listing.checksums[version] = absl::StrCat(log_folder, "/", name);
    } else if (int64_t last = 0; RE2::FullMatch(name, *kCompacted, &version, &last)) {
      listing.compacted.push_back({version, last, absl::StrCat(log_folder, "/", name)});
    }
  }
  listing.checkpoints = FindCheckpoints(log, entries);
  for (const Checkpoint& checkpoint : listing.checkpoints) {
    if (checkpoint.files.size() < checkpoint.parts) continue;
    listing.latest_version = std::max(listing.latest_version, checkpoint.version);
  }
  if (listing.latest_version < 0) {
    return absl::InvalidArgumentError(
        absl::StrCat(log.string(), " holds no commit and no complete checkpoint"));
  }
  listing.entries = entries.all;
  listing.has_newer_staged_commits = listing.Find(kStagedFolder) != nullptr &&
                                     HasStagedCommitAfter(storage, log, listing.latest_version);
  return listing;
}

std::optional<CommitPlace> PlaceOfCommit(const std::string& path) {
  const std::filesystem::path file(path);
  const bool staged = file.parent_path().filename() == kStagedFolder;
  const std::filesystem::path log = staged ? file.parent_path().parent_path() : file.parent_path();
  int64_t version = 0;
  if (log.filename() != kLogFolder ||
      !RE2::FullMatch(file.filename().string(), staged ? *kStagedCommit : *kCommit, &version)) {
    return std::nullopt;
  }
  return CommitPlace{log.string(), version};
}

}  // namespace deltapolicy::delta_log
