#include "client/log/file_digest.h"

#include <algorithm>
#include <bitset>
#include <map>
#include <utility>
#include <vector>
#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "lib/status_macros.h"
#include "lib/text/text.h"

namespace deltapolicy::delta_log {
namespace {

constexpr size_t kMaxBucketsRead = 4;

struct Named {
  std::string path;
  FileDigest::Mark mark;
};

// Hashes differ from run to run.
std::vector<std::pair<uint64_t, Named>> ByPath(const std::multimap<uint64_t, Named>& files) {
  std::vector<std::pair<uint64_t, Named>> sorted(files.begin(), files.end());
  std::ranges::sort(sorted, {},
                    [](const auto& each) { return std::string_view(each.second.path); });
  return sorted;
}

std::string DescribeFile(const Named& found, const FileDigest::Mark& log) {
  const std::string file = absl::StrCat("the file ", Quote(found.path));
  if (found.mark.size != log.size)
    return absl::StrCat("gives ", file, " ", found.mark.size, " bytes, and not ", log.size);
  if (found.mark.content != log.content)
    return absl::StrCat("gives ", file, " other partition values, row ids or deleted rows");
  if (found.mark.rows == FileEntry::kBadStatistics && log.rows != FileEntry::kBadStatistics)
    return absl::StrCat("gives ", file, " statistics that are not JSON");
  // A checkpoint may leave statistics out.
  if (found.mark.rows >= 0 && log.rows >= 0 && found.mark.rows != log.rows)
    return absl::StrCat("gives ", file, " ", found.mark.rows, " rows, and not ", log.rows);
  return {};
}

}  // namespace

void FileDigest::Count(const Mark& file, int times) {
  const auto factor = static_cast<uint64_t>(times);
  Bucket& bucket = buckets_[file.key % kBuckets];
  bucket.files += factor * absl::HashOf(file.key, file.content);
  if (file.rows >= 0) {
    bucket.rows += factor * absl::HashOf(file.key, file.rows);
    bucket.counted += times;
  }
  if (file.rows == FileEntry::kBadStatistics) bucket.bad_statistics += times;
  files_ += times;
  bytes_ += factor * static_cast<uint64_t>(file.size);
}

absl::StatusOr<std::string> FileComparison::Describe(const FileSet& found, const FileSet& log) {
  std::bitset<FileDigest::kBuckets> differing;
  // Files that differ are certain, so they come before statistics that may.
  for (const bool statistics : {false, true}) {
    for (size_t at = 0; at < differing.size() && differing.count() < kMaxBucketsRead; ++at) {
      const FileDigest::Bucket &a = found.digest.buckets_[at], &b = log.digest.buckets_[at];
      if (statistics
              ? (a.counted == b.counted && a.rows != b.rows) || a.bad_statistics > b.bad_statistics
              : a.files != b.files)
        differing.set(at);
    }
  }
  if (differing.none()) return "";

  const auto collect = [&](std::multimap<uint64_t, Named>& into) {
    return [&](const FileEntry& file) {
      const FileDigest::Mark mark = FileDigest::Mark::Of(file);
      if (differing[mark.key % differing.size()])
        into.emplace(mark.key, Named{std::string(file.path), mark});
    };
  };
  std::multimap<uint64_t, Named> ours, logs;
  RETURN_IF_ERROR(found.for_each(collect(ours)));
  RETURN_IF_ERROR(log.for_each(collect(logs)));
  const std::string counts = found.digest.files() == log.digest.files()
                                 ? ""
                                 : absl::StrCat(", and has ", found.digest.files(),
                                                " files for the log's ", log.digest.files());
  for (const auto& [key, file] : ByPath(logs)) {
    if (!ours.contains(key)) return absl::StrCat("lacks the file ", Quote(file.path), counts);
  }
  for (const auto& [key, file] : ByPath(ours)) {
    if (ours.count(key) > 1) return absl::StrCat("has the file ", Quote(file.path), " twice");
    if (!logs.contains(key)) return absl::StrCat("has the file ", Quote(file.path), " too", counts);
    if (std::string how = DescribeFile(file, logs.find(key)->second.mark); !how.empty()) return how;
  }
  return "";
}

}  // namespace deltapolicy::delta_log
