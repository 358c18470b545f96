#include "client/log/storage.h"

#include <arrow/filesystem/localfs.h>
#include <arrow/io/interfaces.h>
#include <arrow/io/memory.h>
#include <arrow/result.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include <arrow/util/io_util.h>
#include <cerrno>
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "lib/status_macros.h"

namespace deltapolicy::delta_log {
namespace {

// Protocol Buffers hold no more than 2 GiB.
constexpr int64_t kMaxBytes = int64_t{2000} << 20;
constexpr int64_t kReadAheadBytes = 4 << 20;
// One request for a small Parquet file beats one for each column.
constexpr int64_t kFetchWholeBytes = 1 << 20;
constexpr int64_t kFetchedBytes = 4 << 20;

absl::Status CannotRead(std::string_view path, std::string_view reason,
                        absl::StatusCode code = absl::StatusCode::kUnavailable) {
  return {code, absl::StrCat("cannot read ", path, ": ", reason)};
}

std::string ReasonOf(const arrow::Status& status) {
  return status.detail() != nullptr ? status.detail()->ToString() : status.message();
}

template <typename T>
absl::StatusOr<T> Take(arrow::Result<T> result, std::string_view path) {
  if (result.ok()) return std::move(result).ValueUnsafe();
  const arrow::Status& status = result.status();
  // Opening a file by its listed size, a store finds out only when it is read that it is gone.
  const bool absent = arrow::internal::ErrnoFromStatus(status) == ENOENT ||
                      absl::StrContains(status.message(), "NO_SUCH_KEY");
  return CannotRead(path, ReasonOf(status),
                    absent ? absl::StatusCode::kNotFound : absl::StatusCode::kUnavailable);
}

absl::StatusOr<std::string> ReadRange(arrow::io::RandomAccessFile& file, std::string_view path,
                                      int64_t at, int64_t count) {
  std::string bytes(count, '\0');
  ASSIGN_OR_RETURN(const int64_t read, Take(file.ReadAt(at, count, bytes.data()), path));
  bytes.resize(read);
  return bytes;
}

absl::StatusOr<Entries> ListWhole(arrow::fs::FileSystem& file_system, const std::string& folder) {
  arrow::fs::FileSelector selector;
  selector.base_dir = folder;
  const arrow::Result<arrow::fs::FileInfoVector> files = file_system.GetFileInfo(selector);
  if (!files.ok()) {
    const arrow::Result<arrow::fs::FileInfo> info = file_system.GetFileInfo(folder);
    const bool absent = info.ok() && info->type() == arrow::fs::FileType::NotFound;
    return absl::Status(absent ? absl::StatusCode::kNotFound : absl::StatusCode::kUnknown,
                        ReasonOf(files.status()));
  }
  Entries entries;
  entries.all.reserve(files->size());
  for (const arrow::fs::FileInfo& file : *files)
    entries.all.push_back({file.base_name(), file.size(), file.IsDirectory(),
                           absl::FromUnixNanos(file.mtime().time_since_epoch().count())});
  return entries;
}

}  // namespace

Storage::Storage(std::shared_ptr<arrow::fs::FileSystem> file_system, std::string uri,
                 std::string native, Lister lister)
    : file_system_(std::move(file_system)),
      uri_(std::move(uri)),
      native_(std::move(native)),
      lister_(std::move(lister)) {}

Storage Storage::Local() { return Storage(std::make_shared<arrow::fs::LocalFileSystem>()); }

absl::StatusOr<Entries> Storage::List(const std::string& folder, const ListRange& range) const {
  absl::StatusOr<Entries> entries =
      lister_ ? lister_(Native(folder), range) : ListWhole(*file_system_, Native(folder));
  if (!entries.ok()) {
    absl::Status status = CannotRead(folder, entries.status().message());
    if (absl::IsNotFound(entries.status())) return absl::NotFoundError(status.message());
    if (const auto code = entries.status().GetPayload(kStoreErrorCode))
      status.SetPayload(kStoreErrorCode, *code);
    return status;
  }
  std::ranges::sort(entries->all, {}, &Entry::name);
  return entries;
}

Storage Storage::Knowing(const std::string& folder, const Entries& entries) const {
  auto sizes = std::make_shared<absl::flat_hash_map<std::string, int64_t>>();
  for (const Entry& entry : entries.all) {
    if (!entry.is_folder && entry.size >= 0)
      sizes->emplace(absl::StrCat(folder, "/", entry.name), entry.size);
  }
  Storage knowing = *this;
  knowing.sizes_ = std::move(sizes);
  knowing.fetched_ = std::make_shared<decltype(fetched_)::element_type>(kFetchedBytes);
  return knowing;
}

absl::StatusOr<int64_t> Storage::SizeOf(const std::string& path) const {
  if (sizes_ != nullptr && sizes_->contains(path)) return sizes_->at(path);
  ASSIGN_OR_RETURN(const arrow::fs::FileInfo info,
                   Take(file_system_->GetFileInfo(Native(path)), path));
  if (info.IsFile()) return info.size();
  return absl::NotFoundError(absl::StrCat("there is no file ", path));
}

absl::StatusOr<std::shared_ptr<arrow::io::RandomAccessFile>> Storage::Open(
    const std::string& path) const {
  if (sizes_ == nullptr || !sizes_->contains(path))
    return Take(file_system_->OpenInputFile(Native(path)), path);
  if (const auto bytes = fetched_->Lookup(path))
    return std::make_shared<arrow::io::BufferReader>(*bytes);
  arrow::fs::FileInfo info(Native(path), arrow::fs::FileType::File);
  info.set_size(sizes_->at(path));
  ASSIGN_OR_RETURN(auto file, Take(file_system_->OpenInputFile(info), path));
  // On a local disk, a file may have been replaced since it was listed.
  ASSIGN_OR_RETURN(const int64_t size, Take(file->GetSize(), path));
  if (size > kFetchWholeBytes) return file;
  ASSIGN_OR_RETURN(auto bytes, Take(file->ReadAt(0, size), path));
  fetched_->Insert(path, std::make_shared<const std::shared_ptr<arrow::Buffer>>(bytes),
                   size + std::ssize(path));
  return std::make_shared<arrow::io::BufferReader>(std::move(bytes));
}

absl::StatusOr<std::string> Storage::Read(const std::string& path) const {
  ASSIGN_OR_RETURN(const auto file, Open(path));
  ASSIGN_OR_RETURN(const int64_t size, Take(file->GetSize(), path));
  if (size > kMaxBytes)
    return CannotRead(path, "it is larger than 2000 MiB", absl::StatusCode::kInvalidArgument);
  return ReadRange(*file, path, 0, size);
}

absl::StatusOr<CommitFile> Storage::OpenInPieces(const std::string& path) const {
  ASSIGN_OR_RETURN(const auto file, Open(path));
  ASSIGN_OR_RETURN(const int64_t size, Take(file->GetSize(), path));
  // Each read of an object store is a request, so it reads ahead.
  auto read = [file, path, size, start = int64_t{0}, block = std::string()](
                  int64_t at, int64_t count) mutable -> absl::StatusOr<std::string> {
    if (at < start || at + count > start + std::ssize(block)) {
      ASSIGN_OR_RETURN(
          block, ReadRange(*file, path, at, std::min(std::max(count, kReadAheadBytes), size - at)));
      start = at;
    }
    return block.substr(at - start, count);
  };
  return CommitFile{size, std::move(read)};
}

std::string_view FileName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

absl::Status FaultIn(std::string_view path, std::string_view message) {
  return absl::InvalidArgumentError(absl::StrCat(path, ": ", message));
}

}  // namespace deltapolicy::delta_log
