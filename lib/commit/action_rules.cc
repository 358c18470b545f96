#include "lib/commit/action_rules.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "lib/properties/keys.h"
#include "lib/table/column_rules.h"
#include "lib/table/format_rules.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

using enum Feature;
using enum Severity;

std::string At(FirstLine first, std::string_view what) {
  return absl::StrCat("Line ", first.line, " ", what, ".");
}

// What RESTORE and CLONE bring back was valid when it was written.
Severity Gravity(const CommitActions& actions) {
  return actions.RestoresOrClones() ? kWarning : kError;
}

void CheckAppendOnly(const Transition& commit, const CommitActions& actions, Findings& findings) {
  const FirstLine removal =
      actions.remove_changing_data ? actions.remove_changing_data : actions.new_deletion_vector;
  if (!removal || !commit.WasOn(keys::kAppendOnly)) return;
  findings.Add(Gravity(actions), Code::DELTA_CANNOT_MODIFY_APPEND_ONLY, keys::kAppendOnly,
               At(removal, "removes data from an append-only table"),
               "Set delta.appendOnly to false in an earlier commit.");
}

void CheckFeaturesOfActions(const Transition& commit, const CommitActions& actions,
                            Findings& findings) {
  // An action that removes something needs only the protocol under which that was written.
  const auto require = [&](FirstLine first, bool removes, Feature feature, Code code,
                           std::string_view what) {
    if (!first || commit.after.protocol.Supports(feature) ||
        (removes && commit.SupportedBefore(feature)))
      return;
    findings.Error(
        code, NameOf(feature),
        At(first, absl::StrCat("has ", what, ", and the protocol lacks ", NameOf(feature))),
        absl::StrCat("Add ", NameOf(feature), " to the protocol."));
  };
  require(actions.add_with_deletion_vector, false, kDeletionVectors, Code::ACTION_NEEDS_FEATURE,
          "a deletion vector");
  require(actions.remove_with_deletion_vector, true, kDeletionVectors, Code::ACTION_NEEDS_FEATURE,
          "a deletion vector");
  require(actions.change_data, false, kChangeDataFeed, Code::ACTION_NEEDS_FEATURE,
          "a change data file");
  require(actions.live_domain, false, kDomainMetadata, Code::DELTA_DOMAIN_METADATA_NOT_SUPPORTED,
          "domain metadata");
  require(actions.removed_domain, true, kDomainMetadata, Code::DELTA_DOMAIN_METADATA_NOT_SUPPORTED,
          "domain metadata");
}

void CheckNewDeletionVectors(const Transition& commit, const CommitActions& actions,
                             Findings& findings) {
  // Without the removal beside it, the vector may be an old one that is committed again.
  const bool surely_new = static_cast<bool>(actions.new_deletion_vector);
  const FirstLine line =
      surely_new ? actions.new_deletion_vector : actions.add_changing_data_with_deletion_vector;
  if (!line || actions.RestoresOrClones() || !commit.after.protocol.Supports(kDeletionVectors) ||
      commit.after.config.IsOn(keys::kDeletionVectors) || commit.WasOn(keys::kDeletionVectors)) {
    return;
  }
  findings.Add(surely_new ? kError : kWarning, Code::DELTA_ADDING_DELETION_VECTORS_DISALLOWED,
               keys::kDeletionVectors,
               At(line, "deletes rows with a deletion vector, and those are switched off"),
               "Rewrite the file, or set delta.enableDeletionVectors to true.");
}

void CheckRowIds(const Transition& commit, const CommitActions& actions, Findings& findings) {
  if (!actions.add_without_row_ids || !commit.after.protocol.Supports(kRowTracking) ||
      commit.after.config.IsOn(keys::kRowTrackingSuspended) ||
      commit.WasOn(keys::kRowTrackingSuspended)) {
    return;
  }
  findings.Add(
      Gravity(actions), Code::ROW_IDS_MISSING, NameOf(kRowTracking),
      At(actions.add_without_row_ids, "adds a file without row ids to a table with row tracking"),
      "Write baseRowId and defaultRowCommitVersion on every added file.");
}

// Sorted. Empty when they cannot be told.
std::optional<std::vector<std::string_view>> PhysicalPartitionColumns(const TableState& table) {
  std::vector<std::string_view> names = table.partition_columns;
  if (!names.empty() && table.MapsColumns()) {
    const absl::flat_hash_set<std::string_view> logical(names.begin(), names.end());
    names.clear();
    for (const Column& column : table.schema->columns()) {
      if (column.top_level() && column.physical_name && logical.contains(column.name))
        names.push_back(*column.physical_name);
    }
    if (names.size() != logical.size()) return std::nullopt;
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

void CheckPartitionValues(const TableState& table, const CommitActions& actions,
                          Findings& findings) {
  // A caller without the schema may not have the partition columns either.
  if (!table.schema->known()) return;
  const auto expected = PhysicalPartitionColumns(table);
  if (!expected) return;
  for (const PartitionKeys& given : actions.partition_keys) {
    std::vector<std::string_view> missing, extra;
    const std::vector<std::string_view> keys(given.sorted_keys.begin(), given.sorted_keys.end());
    std::ranges::set_difference(*expected, keys, std::back_inserter(missing));
    std::ranges::set_difference(keys, *expected, std::back_inserter(extra));
    const std::string suggestion = table.MapsColumns()
                                       ? "Key partition values by the columns' physical names."
                                       : "Give one value, or null, for each partition column.";
    if (!missing.empty()) {
      findings.Add(
          Gravity(actions), Code::DELTA_INVALID_PARTITIONING_SCHEMA, missing.front(),
          At({given.line}, absl::StrCat("adds a file with no value for ", Quote(missing.front()))),
          suggestion);
    } else if (!extra.empty()) {
      findings.Warn(Code::DELTA_INVALID_PARTITIONING_SCHEMA, extra.front(),
                    At({given.line}, absl::StrCat("has a value for ", Quote(extra.front()),
                                                  ", which is no partition column")),
                    suggestion);
    }
  }
}

// Older releases of Spark wrote such files, so this is a warning.
void WarnOfUnwritableVoid(const Schema& schema, Findings& findings) {
  if (!schema.Has(TypeKinds{TypeKind::kVoid})) return;
  // Slot 0 is the top level's.
  std::vector<bool> has_stored_child(schema.columns().size() + 1);
  for (const Column& column : schema.columns()) {
    if (column.type.kind != TypeKind::kVoid) has_stored_child[column.parent + 1] = true;
  }
  for (const Column& column : schema.columns()) {
    if (column.type.kind != TypeKind::kVoid ||
        (!column.in_collection && has_stored_child[column.parent + 1]))
      continue;
    ReportColumn(schema, column, kWarning, Code::UNWRITABLE_VOID_COLUMN,
                 "is void where a data file cannot leave it out", "Give it a type first.",
                 findings);
  }
}

void CheckClustering(const Transition& commit, const CommitActions& actions, Findings& findings) {
  if (actions.has_clustering_columns && !commit.after.partition_columns.empty()) {
    // Without the feature the domain does nothing. Spark writes it for `clusteringColumns`.
    findings.Add(commit.after.protocol.Supports(kClustering) ? Gravity(actions) : kWarning,
                 Code::DELTA_CLUSTER_BY_WITH_PARTITIONED_BY, NameOf(kClustering),
                 At(actions.clustering_domain, "gives clustering columns to a partitioned table"),
                 "Choose one of the two.");
  }
  if (commit.after.protocol.Supports(kClustering) && !commit.SupportedBefore(kClustering) &&
      !actions.clustering_domain) {
    findings.Warn(Code::CLUSTERING_DOMAIN_MISSING, NameOf(kClustering),
                  "The table gains clustering, and the commit does not name its columns.",
                  "Write the domain delta.clustering, as CLUSTER BY does.");
  }
}

}  // namespace

void CheckActions(const Transition& commit, const CommitActions& actions, Findings& findings) {
  CheckAppendOnly(commit, actions, findings);
  CheckFeaturesOfActions(commit, actions, findings);
  CheckClustering(commit, actions, findings);
  if (!actions.add) return;
  CheckNewDeletionVectors(commit, actions, findings);
  CheckRowIds(commit, actions, findings);
  CheckPartitionValues(commit.after, actions, findings);
  WarnOfUnwritableVoid(*commit.after.schema, findings);
  if (actions.add_without_record_count && commit.after.IcebergCompatVersion() > 0) {
    ReportIcebergCompat(commit.after, Gravity(actions), "add.stats",
                        absl::StrCat("needs the statistic numRecords, which line ",
                                     actions.add_without_record_count.line, " lacks"),
                        "Write every added file's row count.", findings);
  }
}

}  // namespace deltapolicy
