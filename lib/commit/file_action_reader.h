#ifndef LIB_COMMIT_FILE_ACTION_READER_H_
#define LIB_COMMIT_FILE_ACTION_READER_H_

#include <cstdint>
#include <memory_resource>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "lib/commit/json_cursor.h"
#include "lib/commit/read_context.h"

namespace deltapolicy {

// Sums up the `add`, `remove` and `cdc` actions of one commit. It keeps only their paths, to find
// actions that would overwrite each other.
class FileActionReader {
 public:
  enum class Kind : uint8_t { kAdd, kRemove, kChangeData };

  // The commit's size is a hint of how many paths there will be.
  FileActionReader(ReadContext& context, size_t commit_bytes);

  void Read(Kind kind, simdjson::ondemand::object action);

 private:
  struct Fields;
  // What the commit does with one path. A deletion vector is known by a hash, and none by zero.
  struct PathUse {
    size_t added_vector = 0;
    size_t removed_vector = 0;
    bool added = false;
    bool removed = false;
    bool changes_data = false;
  };

  void ReadField(std::string_view key, json::Value value, Fields& fields);
  size_t ReadDeletionVector(simdjson::ondemand::object descriptor);
  void RecordAdd(const Fields& fields);
  void RecordPartitionKeys();
  void RecordPath(bool add, const Fields& fields);
  bool HasRecordCount(std::string_view stats);

  ReadContext& context_;
  std::pmr::monotonic_buffer_resource path_storage_;
  absl::flat_hash_map<std::string_view, PathUse> paths_;
  std::vector<std::string_view> partition_keys_;
  simdjson::ondemand::parser stats_parser_;
};

}  // namespace deltapolicy

#endif  // LIB_COMMIT_FILE_ACTION_READER_H_
