#ifndef CLIENT_LOG_STORAGE_H_
#define CLIENT_LOG_STORAGE_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "client/commit_file.h"
#include "lib/cache/lru_cache.h"

namespace arrow {
class Buffer;
namespace fs {
class FileSystem;
}  // namespace fs
namespace io {
class RandomAccessFile;
}  // namespace io
}  // namespace arrow

namespace deltapolicy::delta_log {

struct Entry {
  std::string name;
  int64_t size = 0;
  bool is_folder = false;
  absl::Time modified = {};
  // Of the content, where the store gives one.
  std::string etag = {};

  bool operator==(const Entry&) const = default;
};

// Which part of a folder to list. A store may give more.
struct ListRange {
  // Only names that sort after this one.
  std::string after = {};
  // Stop after the store's first page.
  bool first_page = false;
};

struct Entries {
  // Sorted by name.
  std::vector<Entry> all = {};
  bool truncated = false;
};

// Lists a folder, named as the file system names it. NOT_FOUND when there is none.
using Lister =
    std::function<absl::StatusOr<Entries>(const std::string& folder, const ListRange& range)>;

// Reads from any of Arrow's file systems, and never writes. A failure names the path. It is
// NOT_FOUND when there is no such file or folder, and UNAVAILABLE when the storage did not give it,
// which says nothing about the table. Cheap to copy and safe to share between threads.
class Storage {
 public:
  // Paths start with `uri`, such as "s3://lake", where the file system has `native`, such as
  // "lake". A `lister` takes the place of the file system's own, which cannot list a range.
  explicit Storage(std::shared_ptr<arrow::fs::FileSystem> file_system, std::string uri = {},
                   std::string native = {}, Lister lister = {});
  static Storage Local();

  bool is_local() const { return uri_.empty(); }

  // NOT_FOUND when there is no such folder.
  absl::StatusOr<Entries> List(const std::string& folder, const ListRange& range = {}) const;
  // A copy that opens the listed files without asking the store for their sizes, and fetches small
  // ones only once.
  Storage Knowing(const std::string& folder, const Entries& entries) const;
  // NOT_FOUND when there is no such file.
  absl::StatusOr<int64_t> SizeOf(const std::string& path) const;
  absl::StatusOr<std::shared_ptr<arrow::io::RandomAccessFile>> Open(const std::string& path) const;
  // A whole file, of up to 2000 MiB.
  absl::StatusOr<std::string> Read(const std::string& path) const;
  // A file of any size, to be read in pieces.
  absl::StatusOr<CommitFile> OpenInPieces(const std::string& path) const;

 private:
  std::string Native(const std::string& path) const { return native_ + path.substr(uri_.size()); }

  std::shared_ptr<arrow::fs::FileSystem> file_system_;
  std::string uri_, native_;
  Lister lister_;
  // By path. Either may be null.
  std::shared_ptr<LruCache<std::string, std::shared_ptr<arrow::Buffer>>> fetched_;
  std::shared_ptr<const absl::flat_hash_map<std::string, int64_t>> sizes_;
};

// The payload, in a failed listing's status, with the store's own code, such as "NoSuchBucket".
inline constexpr std::string_view kStoreErrorCode = "deltapolicy/store-error-code";

std::string_view FileName(std::string_view path);

// For what a file holds. INVALID_ARGUMENT, as "<path>: <message>".
absl::Status FaultIn(std::string_view path, std::string_view message);

// Called after each commit of a long job, with how many it has in all. It may be empty.
using OnProgress = std::function<void(size_t total)>;

}  // namespace deltapolicy::delta_log

#endif  // CLIENT_LOG_STORAGE_H_
