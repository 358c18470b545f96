#ifndef LIB_COMMIT_FILE_ACTION_READER_H_
#define LIB_COMMIT_FILE_ACTION_READER_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "lib/commit/action_parser.h"
#include "lib/commit/deletion_vector.h"
#include "lib/commit/file_action.h"
#include "lib/commit/read_context.h"
#include "lib/commit/statistics_reader.h"

namespace deltapolicy {

// Sums up the `add`, `remove` and `cdc` actions of one commit, in a few dozen bytes a file.
class FileActionReader {
 public:
  FileActionReader(ReadContext& context, FileVisitor visit)
      : context_(context), visit_(visit), statistics_(context) {}

  void Reserve(size_t files) { paths_.reserve(files); }
  void ReadAdd(const ParsedAction& action);
  void ReadRemove(const ParsedAction& action);
  void ReadChangeData(const ParsedAction& action);
  // Draws the conclusions that need every action.
  void Finish();

 private:
  // The first action on a path, and whether the other kind followed.
  struct PathUse {
    size_t vector;
    int64_t deleted_rows;
    int line;
    bool add;
    bool changes_data;
    bool paired = false;
  };
  struct RowIds {
    int64_t first, last;
    int line;
  };

  void CheckPath(const ParsedAction& action);
  std::optional<DeletionVector> ReadVector(const ParsedAction& action);
  void CheckSize(const ParsedAction& action, std::optional<int64_t> records);
  void CheckCardinality(const DeletionVector& vector, std::optional<int64_t> records);
  void RecordPartitionValues(std::span<const ParsedAction::Entry> values);
  void RecordRowIds(const ParsedAction& action, std::optional<int64_t> records);
  void RecordPath(bool add, const ParsedAction& action, const std::optional<DeletionVector>& vector,
                  std::optional<int64_t> records);

  ReadContext& context_;
  FileVisitor visit_;
  StatisticsReader statistics_;
  // By PathId().
  absl::flat_hash_map<size_t, PathUse> paths_;
  absl::flat_hash_set<size_t> partition_values_;
  std::vector<RowIds> row_ids_;
};

}  // namespace deltapolicy

#endif  // LIB_COMMIT_FILE_ACTION_READER_H_
