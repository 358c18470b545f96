#include "lib/commit/partition_rules.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "lib/commit/partition_value.h"
#include "lib/table/stored_columns.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

void CheckKeys(const Transition& commit, const std::vector<std::string_view>& expected,
               const StoredColumns& columns, const PartitionKeys& given, Findings& findings) {
  std::vector<std::string_view> missing, extra;
  const std::vector<std::string_view> keys(given.sorted_keys.begin(), given.sorted_keys.end());
  std::ranges::set_difference(expected, keys, std::back_inserter(missing));
  std::ranges::set_difference(keys, expected, std::back_inserter(extra));
  const std::string suggestion = commit.after.MapsColumns()
                                     ? "Key partition values by the columns' physical names."
                                     : "Give one value, or null, for each partition column.";
  if (!missing.empty()) {
    findings.Add(commit.FaultSeverity(), Code::DELTA_INVALID_PARTITIONING_SCHEMA, missing.front(),
                 FirstLine{given.line}.Says(
                     absl::StrCat("adds a file with no value for ", Quote(missing.front()))),
                 suggestion);
  } else if (!extra.empty()) {
    // Readers look for that column in the data file, where writers leave it out.
    const auto lost = std::ranges::find_if(
        extra, [&](std::string_view name) { return columns.Find(name) != nullptr; });
    const std::string_view key = lost != extra.end() ? *lost : extra.front();
    findings.Add(lost != extra.end() ? commit.FaultSeverity() : Severity::kWarning,
                 Code::DELTA_INVALID_PARTITIONING_SCHEMA, key,
                 FirstLine{given.line}.Says(absl::StrCat("has a value for ", Quote(key),
                                                         ", which is not a partition column")),
                 suggestion);
  }
}

void CheckValue(const Transition& commit, const Column& column, const PartitionValue& given,
                Findings& findings) {
  const auto report = [&](Severity severity, std::string_view what, std::string suggestion) {
    const std::string path = commit.after.schema->PathOf(column);
    findings.Add({.code = Code::INVALID_PARTITION_VALUE,
                  .severity = severity,
                  .subject = path,
                  .message = given.line.Says(
                      absl::StrCat("has ", given.value.empty() ? "null" : Quote(given.value),
                                   " for ", Quote(path), ", ", what)),
                  .suggestion = std::move(suggestion),
                  .variant = absl::HashOf(given.value)});
  };
  if (given.value.empty()) {
    if (column.Has(kNotNull))
      report(commit.FaultSeverity(), "which is NOT NULL", "Give it a value.");
    return;
  }
  const Serialization form = SerializationOf(given.value, column.type);
  if (form == Serialization::kExact) return;
  report(form == Serialization::kWrong ? commit.FaultSeverity() : Severity::kWarning,
         form == Serialization::kWrong ? absl::StrCat("which is not a valid ", column.type.name)
                                       : "in a form that Spark reads and other engines may not",
         absl::StrCat("Write ", ExpectedSerialization(column.type.kind), "."));
}

}  // namespace

void CheckPartitionValues(const Transition& commit, const CommitActions& actions,
                          Findings& findings) {
  // A caller without the schema may not have the partition columns either.
  if (!commit.after.schema->known()) return;
  const auto partitions = commit.after.PhysicalPartitionColumns();
  if (!partitions) return;
  const StoredColumns columns(commit.after);
  for (const PartitionKeys& given : actions.partition_keys)
    CheckKeys(commit, *partitions, columns, given, findings);
  for (const PartitionValue& given : actions.partition_values) {
    const Column* column = columns.Find(given.key);
    if (column != nullptr && std::ranges::binary_search(*partitions, given.key))
      CheckValue(commit, *column, given, findings);
  }
}

}  // namespace deltapolicy
