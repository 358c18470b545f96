#ifndef LIB_COMMIT_FILE_ACTION_READER_H_
#define LIB_COMMIT_FILE_ACTION_READER_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "lib/commit/json_cursor.h"
#include "lib/commit/path_uses.h"
#include "lib/commit/read_context.h"

namespace deltapolicy {

// Sums up the `add`, `remove` and `cdc` actions of one commit. It keeps only their paths, to find
// actions that would overwrite each other.
class FileActionReader {
 public:
  enum class Kind : uint8_t { kAdd, kRemove, kChangeData };

  FileActionReader(ReadContext& context, std::string_view commit);

  void Read(Kind kind, simdjson::ondemand::object action);

 private:
  struct Fields;

  void ReadField(std::string_view key, json::Value value, Fields& fields);
  static void ReadStats(json::Value value, Fields& fields);
  size_t ReadDeletionVector(simdjson::ondemand::object descriptor);
  void RecordAdd(const Fields& fields);
  void RecordPartitionKeys();
  void RecordPath(bool add, const Fields& fields);
  bool HasRecordCount(std::string_view stats);

  ReadContext& context_;
  PathUses paths_;
  std::vector<std::string_view> partition_keys_;
  simdjson::ondemand::parser stats_parser_;
};

}  // namespace deltapolicy

#endif  // LIB_COMMIT_FILE_ACTION_READER_H_
