#include "lib/commit/file_action_reader.h"

#include <algorithm>
#include <optional>
#include <string>

#include "absl/hash/hash.h"
#include "absl/strings/ascii.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

// Only one set of partition keys can be right, so more than a few add nothing.
constexpr size_t kMaxPartitionKeySets = 8;

// The protocol asks for a string, and Spark reads a number or a boolean as one.
void SkipScalar(json::Value value) {
  if (!value.is_scalar().value()) throw simdjson::simdjson_error(simdjson::INCORRECT_TYPE);
  json::Skip(value);
}

}  // namespace

struct FileActionReader::Fields {
  std::string_view path;
  // Needed only when the count was not seen at their start.
  std::string_view stats;
  bool saw_record_count = false;
  std::optional<bool> changes_data;
  size_t deletion_vector = 0;
  bool has_partition_values = false;
  bool has_size = false;
  bool has_modification_time = false;
  bool has_base_row_id = false;
  bool has_row_commit_version = false;
};

FileActionReader::FileActionReader(ReadContext& context, std::string_view commit)
    : context_(context), paths_(commit) {}

// Flattened, so that the cursor is not copied to the stack for each field.
[[gnu::flatten]] void FileActionReader::Read(Kind kind, simdjson::ondemand::object action) {
  Fields fields;
  partition_keys_.clear();
  json::ForEachPresentField(action, [&](std::string_view key, json::Value value) {
    context_.field = key;
    ReadField(key, value, fields);
  });
  context_.field = {};
  context_.Require(!fields.path.empty(), "path");
  CommitActions& actions = context_.actions;
  if (kind == Kind::kChangeData) {
    actions.change_data.Saw(context_.line);
    return;
  }
  context_.Require(fields.changes_data.has_value(), "dataChange");
  if (kind == Kind::kAdd) {
    RecordAdd(fields);
  } else {
    if (fields.changes_data != false) actions.remove_changing_data.Saw(context_.line);
    if (fields.deletion_vector != 0) actions.remove_with_deletion_vector.Saw(context_.line);
  }
  if (!fields.path.empty()) RecordPath(kind == Kind::kAdd, fields);
}

void FileActionReader::ReadField(std::string_view key, json::Value value, Fields& fields) {
  const auto read_long = [&value](bool& present) {
    value.get_int64().value();
    present = true;
  };
  if (key == "path") {
    fields.path = json::String(value);
  } else if (key == "stats") {
    ReadStats(value, fields);
  } else if (key == "dataChange") {
    fields.changes_data = value.get_bool().value();
  } else if (key == "size") {
    fields.has_size = true;
    if (value.get_int64().value() < 0)
      context_.Refuse(Code::INVALID_ACTION, "size", "has a negative size",
                      "Write the file's size in bytes.");
  } else if (key == "deletionTimestamp") {
    value.get_int64().value();
  } else if (key == "tags") {
    json::ForEachField(value.get_object(),
                       [](std::string_view, json::Value text) { SkipScalar(text); });
  } else if (key == "modificationTime") {
    read_long(fields.has_modification_time);
  } else if (key == "baseRowId") {
    read_long(fields.has_base_row_id);
  } else if (key == "defaultRowCommitVersion") {
    read_long(fields.has_row_commit_version);
  } else if (key == "deletionVector") {
    fields.deletion_vector = ReadDeletionVector(value.get_object());
  } else if (key == "partitionValues") {
    fields.has_partition_values = true;
    partition_keys_.clear();
    json::ForEachField(value.get_object(), [this](std::string_view column, json::Value text) {
      partition_keys_.push_back(column);
      SkipScalar(text);
    });
  } else {
    json::Skip(value);
  }
}

// Statistics are JSON in a string, and most of a commit's bytes. The usual form needs no decoding.
void FileActionReader::ReadStats(json::Value value, Fields& fields) {
  constexpr std::string_view kUsualStart = R"({\"numRecords\":)";
  const std::string_view raw = json::RawString(value);
  fields.saw_record_count = raw.size() > kUsualStart.size() && raw.starts_with(kUsualStart) &&
                            absl::ascii_isdigit(raw[kUsualStart.size()]);
  if (fields.saw_record_count && json::EscapesOnlyQuotes(raw)) {
    json::Pass(value);
  } else {
    fields.stats = json::String(value);
  }
}

size_t FileActionReader::ReadDeletionVector(simdjson::ondemand::object descriptor) {
  std::string_view storage, location;
  std::optional<int64_t> offset, size, cardinality;
  json::ForEachPresentField(descriptor, [&](std::string_view key, json::Value value) {
    if (key == "storageType") {
      storage = json::String(value);
    } else if (key == "pathOrInlineDv") {
      location = json::String(value);
    } else if (key == "offset" || key == "sizeInBytes" || key == "cardinality") {
      (key == "offset"        ? offset
       : key == "sizeInBytes" ? size
                              : cardinality) = value.get_int64().value();
    } else {
      json::Skip(value);
    }
  });
  if ((storage != "u" && storage != "i" && storage != "p") || location.empty() ||
      size.value_or(-1) < 0 || cardinality.value_or(-1) < 0) {
    context_.Refuse(
        Code::INVALID_ACTION, "deletionVector", "has an incomplete deletion vector",
        "Give a storageType of u, i or p, with pathOrInlineDv, sizeInBytes and cardinality.");
  }
  return absl::HashOf(storage, location, offset) | 1;
}

void FileActionReader::RecordAdd(const Fields& fields) {
  CommitActions& actions = context_.actions;
  context_.Require(fields.has_partition_values, "partitionValues");
  context_.Require(fields.has_size, "size");
  context_.Require(fields.has_modification_time, "modificationTime");
  actions.add.Saw(context_.line);
  if (!fields.has_base_row_id || !fields.has_row_commit_version)
    actions.add_without_row_ids.Saw(context_.line);
  if (fields.has_partition_values) RecordPartitionKeys();
  if (fields.deletion_vector != 0) {
    actions.add_with_deletion_vector.Saw(context_.line);
    if (fields.changes_data != false)
      actions.add_changing_data_with_deletion_vector.Saw(context_.line);
  }
  // Once one file lacks a count, only files with deletion vectors need looking at.
  if ((actions.add_without_record_count && fields.deletion_vector == 0) ||
      fields.saw_record_count || HasRecordCount(fields.stats))
    return;
  actions.add_without_record_count.Saw(context_.line);
  if (fields.deletion_vector != 0) {
    context_.Refuse(Code::DELTA_DELETION_VECTOR_MISSING_NUM_RECORDS, "add.stats",
                    "has a deletion vector, but no numRecords statistic",
                    "Write the file's row count.");
  }
}

bool FileActionReader::HasRecordCount(std::string_view stats) {
  if (stats.empty()) return false;
  const simdjson::padded_string padded(stats);
  auto document = stats_parser_.iterate(padded);
  return document["numRecords"].get_int64().error() == simdjson::SUCCESS;
}

void FileActionReader::RecordPartitionKeys() {
  std::vector<PartitionKeys>& sets = context_.actions.partition_keys;
  if (partition_keys_.size() > 1) std::ranges::sort(partition_keys_);
  const auto same = [this](const PartitionKeys& set) {
    return std::ranges::equal(set.sorted_keys, partition_keys_);
  };
  if (std::ranges::any_of(sets, same)) return;
  if (sets.size() == kMaxPartitionKeySets) {
    context_.Refuse(Code::DELTA_INVALID_PARTITIONING_SCHEMA, "add.partitionValues",
                    "has yet another set of partition columns",
                    "Give every file the table's partition columns.");
    return;
  }
  sets.push_back({{partition_keys_.begin(), partition_keys_.end()}, context_.line});
}

void FileActionReader::RecordPath(bool add, const Fields& fields) {
  PathUse& use = paths_[fields.path];
  const bool repeated = std::exchange(add ? use.added : use.removed, true);
  (add ? use.added_vector : use.removed_vector) = fields.deletion_vector;
  use.changes_data |= fields.changes_data != false;
  const bool both = use.added && use.removed;
  if (repeated || (both && use.added_vector == use.removed_vector)) {
    context_.Refuse(Code::DELTA_DUPLICATE_ACTIONS_FOUND, fields.path,
                    absl::StrCat("is for a file that the commit ",
                                 repeated == add ? "adds" : "removes", " already"),
                    "Write one action for each file: readers may apply them in any order.");
  } else if (both && use.added_vector != 0 && use.changes_data) {
    context_.actions.new_deletion_vector.Saw(context_.line);
  }
}

}  // namespace deltapolicy
