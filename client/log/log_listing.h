#ifndef CLIENT_LOG_LOG_LISTING_H_
#define CLIENT_LOG_LOG_LISTING_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/log/storage.h"

namespace deltapolicy::delta_log {

// How far back to list a long log. Checkpoints come every 10 or 100 commits, so this finds two, and
// with checksum files it still fits one page of a listing.
inline constexpr int64_t kRecentVersions = 300;

inline constexpr std::string_view kLogFolder = "_delta_log";

struct Checkpoint {
  int64_t version = 0;
  // Paths, without the sidecars that a V2 checkpoint names.
  std::vector<std::string> files;
  // More than the number of files when a part is missing.
  size_t parts = 1;

  bool complete() const { return files.size() == parts; }
};

struct CompactedLog {
  int64_t first_version = 0, last_version = 0;
  std::string path;
};

// The files of a _delta_log folder.
struct LogListing {
  Storage storage;
  std::string folder;
  // Paths, by version.
  std::map<int64_t, std::string> commits = {};
  // Oldest first.
  std::vector<Checkpoint> checkpoints = {};
  // These two only repeat what the commits say.
  std::map<int64_t, std::string> checksums = {};
  std::vector<CompactedLog> compacted = {};
  // Of the commits and the complete checkpoints.
  int64_t latest_version = -1;
  // True when a catalog may have accepted commits that are not yet published in the log.
  bool has_newer_staged_commits = false;
  // Sorted by name.
  std::vector<Entry> entries = {};

  // Null when it is not listed.
  const Entry* Find(std::string_view name) const;
  // Whether every commit after the one version is there, up to the other.
  bool HasCommits(int64_t after, int64_t last) const;
};

// Takes a table's folder, or its _delta_log, as the storage names it. Fails when there is no
// version to read.
absl::StatusOr<LogListing> ListLog(const Storage& storage, const std::string& folder);

// The same, from entries of the _delta_log that are already listed.
absl::StatusOr<LogListing> ListingOf(const Storage& storage, const std::string& log_folder,
                                     const Entries& entries);

struct CommitPlace {
  std::string log_folder;
  int64_t version = 0;
};

// Where a published or staged commit file belongs, if it lies in a _delta_log.
std::optional<CommitPlace> PlaceOfCommit(const std::string& path);

}  // namespace deltapolicy::delta_log

#endif  // CLIENT_LOG_LOG_LISTING_H_
