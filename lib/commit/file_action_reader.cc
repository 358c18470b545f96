#include "lib/commit/file_action_reader.h"

#include <algorithm>
#include <limits>
#include <string>

#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "lib/commit/file_path.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

// Only one set of partition keys can be right, so more than a few add nothing.
constexpr size_t kMaxPartitionKeySets = 8;

bool ChangesData(const ParsedAction& action) { return action.Flag(Slot::kDataChange) != false; }

void Count(std::optional<int64_t> records, const std::optional<DeletionVector>& vector, int line,
           Rearranged& files) {
  const int64_t deleted = vector ? vector->cardinality : 0;
  if (records == deleted) return;
  files.line.Saw(line);
  files.all_counted &= records.has_value();
  if (records) files.rows += static_cast<double>(*records) - static_cast<double>(deleted);
}

void KeepEarlier(FirstLine& first, int line) {
  if (!first || line < first.line) first.line = line;
}

}  // namespace

void FileActionReader::ReadAdd(const ParsedAction& action) {
  CommitActions& actions = context_.actions;
  const int line = context_.line;
  CheckPath(action);
  const std::optional<DeletionVector> vector = ReadVector(action);
  const std::optional<int64_t> records = action.Has(Slot::kStats)
                                             ? statistics_.Read(action.Text(Slot::kStats), !vector)
                                             : std::nullopt;
  actions.add.Saw(line);
  if (!records) actions.add_without_record_count.Saw(line);
  if (!vector && records != 0) ++actions.files_written;
  if (ChangesData(action)) {
    actions.add_changing_data.Saw(line);
  } else {
    Count(records, vector, line, actions.rearranged_to);
  }
  if (vector) {
    actions.add_with_deletion_vector.Saw(line);
    CheckCardinality(*vector, records);
  }
  CheckSize(action, records);
  if (action.Has(Slot::kPartitionValues))
    RecordPartitionValues(action.Entries(Slot::kPartitionValues));
  RecordRowIds(action, records);
  RecordPath(true, action, vector, records);
}

void FileActionReader::ReadRemove(const ParsedAction& action) {
  CommitActions& actions = context_.actions;
  CheckPath(action);
  if (!ChangesData(action) && IsDeletionVectorFile(action.Text(Slot::kPath))) return;
  const std::optional<DeletionVector> vector = ReadVector(action);
  actions.remove.Saw(context_.line);
  if (action.Flag(Slot::kExtended) == true &&
      !(action.Has(Slot::kPartitionValues) && action.Has(Slot::kSize))) {
    context_.Warn(Code::INVALID_ACTION, "remove.extendedFileMetadata",
                  "promises partitionValues and size, and lacks one",
                  "Write both, or set extendedFileMetadata to false.");
  }
  if (vector) actions.remove_with_deletion_vector.Saw(context_.line);
  if (ChangesData(action)) {
    actions.remove_changing_data.Saw(context_.line);
  } else {
    const std::optional<int64_t> records = action.Has(Slot::kStats)
                                               ? statistics_.Read(action.Text(Slot::kStats), false)
                                               : std::nullopt;
    Count(records, vector, context_.line, actions.rearranged_from);
  }
  RecordPath(false, action, vector, std::nullopt);
}

void FileActionReader::ReadChangeData(const ParsedAction& action) {
  CheckPath(action);
  context_.actions.change_data.Saw(context_.line);
  if (action.Flag(Slot::kDataChange) == true) {
    context_.Warn(Code::INVALID_ACTION, "cdc.dataChange", "says that it changes the table's data",
                  "Set dataChange to false.");
  }
}

void FileActionReader::CheckPath(const ParsedAction& action) {
  const std::string_view path = action.Text(Slot::kPath);
  if (path.empty()) return context_.ReportMissing("path");
  const std::string_view fault = FaultOfPath(path);
  if (fault.empty()) return;
  context_.Refuse(Code::INVALID_FILE_PATH, path, absl::StrCat("has a path that ", fault),
                  "Write the file's path as a URI, with such characters percent-encoded.");
}

std::optional<DeletionVector> FileActionReader::ReadVector(const ParsedAction& action) {
  if (!action.Has(Slot::kDeletionVector)) return std::nullopt;
  const DeletionVector vector{.storage = action.Text(Slot::kVectorStorage),
                              .location = action.Text(Slot::kVectorLocation),
                              .offset = action.Number(Slot::kVectorOffset),
                              .size = action.Number(Slot::kVectorSize).value_or(-1),
                              .cardinality = action.Number(Slot::kVectorCardinality).value_or(-1)};
  if (!vector.IsComplete()) {
    context_.Refuse(
        Code::INVALID_ACTION, "deletionVector",
        "has a deletion vector with a missing, negative or unknown value",
        "Give a storageType of u, i or p, with pathOrInlineDv, sizeInBytes and cardinality.");
  } else if (const std::string_view fault = vector.Fault(); !fault.empty()) {
    context_.Refuse(Code::INVALID_DELETION_VECTOR, action.Text(Slot::kPath),
                    absl::StrCat("has a deletion vector that ", fault),
                    "Write its descriptor as PROTOCOL.md describes.");
  }
  return vector;
}

void FileActionReader::CheckSize(const ParsedAction& action, std::optional<int64_t> records) {
  if (action.Number(Slot::kSize) != 0) return;
  context_.Report(records.value_or(0) > 0 ? Severity::kError : Severity::kWarning,
                  Code::EMPTY_DATA_FILE, action.Text(Slot::kPath),
                  "has a size of 0, so Spark skips the file and any rows in it",
                  "Write the file's size in bytes.");
}

void FileActionReader::CheckCardinality(const DeletionVector& vector,
                                        std::optional<int64_t> records) {
  if (!records) {
    context_.Refuse(Code::DELTA_DELETION_VECTOR_MISSING_NUM_RECORDS, "add.stats",
                    "has a deletion vector, but no numRecords statistic",
                    "Write the file's row count.");
  } else if (vector.cardinality > *records) {
    context_.Refuse(
        Code::INVALID_DELETION_VECTOR, "cardinality",
        absl::StrCat("deletes ", vector.cardinality, " rows of a file that has ", *records),
        "Count the deleted rows too in numRecords.");
  }
}

void FileActionReader::RecordPartitionValues(std::span<const ParsedAction::Entry> values) {
  for (const auto& [key, value] : values) {
    if (!partition_values_.insert(absl::HashOf(key, value.value_or(""))).second) continue;
    context_.kept_bytes +=
        static_cast<int64_t>(3 * sizeof(PartitionValue) + key.size() + value.value_or("").size());
    context_.actions.partition_values.push_back(
        {std::string(key), std::string(value.value_or("")), {context_.line}});
  }
  std::vector<PartitionKeys>& sets = context_.actions.partition_keys;
  const auto same = [&](const PartitionKeys& set) {
    return std::ranges::equal(set.sorted_keys, values, {}, {}, &ParsedAction::Entry::key);
  };
  if (std::ranges::any_of(sets, same)) return;
  if (sets.size() == kMaxPartitionKeySets) {
    context_.Refuse(Code::DELTA_INVALID_PARTITIONING_SCHEMA, "add.partitionValues",
                    "has a different set of partition columns again",
                    "Give every file the table's partition columns.");
    return;
  }
  sets.push_back({{}, context_.line});
  for (const auto& [key, value] : values) sets.back().sorted_keys.emplace_back(key);
}

void FileActionReader::RecordRowIds(const ParsedAction& action, std::optional<int64_t> records) {
  const std::optional<int64_t> first = action.Number(Slot::kBaseRowId);
  if (!first || !action.Has(Slot::kRowCommitVersion))
    context_.actions.add_without_row_ids.Saw(context_.line);
  RowVersion& highest = action.Has(Slot::kDeletionVector)
                            ? context_.actions.row_version_with_vector
                            : context_.actions.row_version_without_vector;
  if (const int64_t version = action.Number(Slot::kRowCommitVersion).value_or(-1);
      version > highest.version)
    highest = {{context_.line}, version};
  if (!first || *first < 0 || records == 0) return;
  const int64_t room = std::numeric_limits<int64_t>::max() - *first;
  row_ids_.push_back({*first, *first + std::min(records.value_or(1) - 1, room), context_.line});
}

void FileActionReader::RecordPath(bool add, const ParsedAction& action,
                                  const std::optional<DeletionVector>& vector,
                                  std::optional<int64_t> records) {
  const std::string_view path = action.Text(Slot::kPath);
  if (path.empty()) return;
  const PathUse use{.vector = vector ? vector->Id() : 0,
                    .deleted_rows = vector ? vector->cardinality : 0,
                    .line = context_.line,
                    .add = add,
                    .changes_data = ChangesData(action)};
  visit_(
      {add, path, use.vector, action.Number(Slot::kBaseRowId),
       records ? std::optional(*records - std::max<int64_t>(use.deleted_rows, 0)) : std::nullopt});
  const auto [found, fresh] = paths_.try_emplace(PathId(path), use);
  if (fresh) return;
  PathUse& first = found->second;
  const bool repeated = first.paired || first.add == add;
  if (repeated || first.vector == use.vector) {
    context_.Refuse(Code::DELTA_DUPLICATE_ACTIONS_FOUND, path,
                    absl::StrCat("is for a file that the commit ",
                                 repeated == add ? "adds" : "removes", " already"),
                    "Write one action for each file: readers may apply them in any order.");
    return;
  }
  first.paired = true;
  const PathUse &added = add ? use : first, &removed = add ? first : use;
  if (added.vector != 0 && (added.changes_data || removed.changes_data))
    context_.actions.new_deletion_vector.Saw(context_.line);
  if (added.deleted_rows > removed.deleted_rows)
    context_.actions.grown_deletion_vector.Saw(context_.line);
}

void FileActionReader::Finish() {
  CommitActions& actions = context_.actions;
  if (actions.remove || actions.add_with_deletion_vector) {
    for (const auto& [id, use] : paths_) {
      if (use.paired) continue;
      if (!use.add) ++actions.files_removed;
      if (!use.add || use.vector == 0) continue;
      KeepEarlier(actions.lone_deletion_vector, use.line);
      if (use.changes_data) KeepEarlier(actions.lone_deletion_vector_changing_data, use.line);
    }
  }
  std::ranges::stable_sort(row_ids_, {}, &RowIds::first);
  for (const RowIds& ids : row_ids_) {
    if (actions.highest_row_id >= ids.first) KeepEarlier(actions.overlapping_row_ids, ids.line);
    actions.highest_row_id = std::max(actions.highest_row_id.value_or(0), ids.last);
  }
}

}  // namespace deltapolicy
