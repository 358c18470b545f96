#include "lib/commit/action_rules.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "lib/commit/append_only_rules.h"
#include "lib/commit/clustering_rules.h"
#include "lib/commit/deletion_vector_rules.h"
#include "lib/commit/partition_rules.h"
#include "lib/commit/row_tracking_rules.h"
#include "lib/commit/statistics_rules.h"
#include "lib/releases/keys.h"
#include "lib/releases/properties.h"
#include "lib/table/column_rules.h"
#include "lib/table/format_rules.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

using enum Severity;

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
        first.Says(absl::StrCat("has ", what, ", and the protocol lacks ", NameOf(feature))),
        absl::StrCat("Add ", NameOf(feature), " to the protocol."));
  };
  require(actions.add_with_deletion_vector, false, Feature::kDeletionVectors,
          Code::ACTION_NEEDS_FEATURE, "a deletion vector");
  require(actions.remove_with_deletion_vector, true, Feature::kDeletionVectors,
          Code::ACTION_NEEDS_FEATURE, "a deletion vector");
  require(actions.change_data, false, Feature::kChangeDataFeed, Code::ACTION_NEEDS_FEATURE,
          "a change data file");
  require(actions.live_domain, false, Feature::kDomainMetadata,
          Code::DELTA_DOMAIN_METADATA_NOT_SUPPORTED, "domain metadata");
  require(actions.removed_domain, true, Feature::kDomainMetadata,
          Code::DELTA_DOMAIN_METADATA_NOT_SUPPORTED, "domain metadata");
  require(actions.manifest_checkpoint, false, Feature::kAdaptiveMetadata,
          Code::ACTION_NEEDS_FEATURE, "a checkpoint action");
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
                 "is void in a place where a data file must store it", "Give it a type first.",
                 findings);
  }
}

// Spark keeps a null, and parses it as it would any value. Only a setting with no default takes it.
void CheckNullProperties(const CommitActions& actions, Findings& findings) {
  for (const std::string& key : actions.null_properties) {
    const PropertyInfo* property = FindProperty(key);
    const bool parsed = (property != nullptr && property->key == key && property->default_value) ||
                        HasPrefixInAnyCase(key, keys::kConstraintPrefix);
    findings.Add(parsed ? kError : kWarning,
                 parsed ? Code::INVALID_PROPERTY_VALUE : Code::NULL_PROPERTY_DROPPED, key,
                 parsed ? "This value is null, which Spark keeps and then fails to parse."
                        : "This value is null. Spark keeps it, engines on the Rust kernel refuse "
                          "the table, and the table in this answer leaves it out.",
                 "Write a string, or leave the key out.");
  }
}

// Streams and the change feed pass over such a commit. A file may have been empty, so it is a
// warning.
void WarnOfRowsLostInRearranging(const Transition& commit, const CommitActions& actions,
                                 Findings& findings) {
  if (commit.WasOn(keys::kAppendOnly) || commit.file_actions_omitted || actions.add_changing_data ||
      !actions.LosesRearrangedRows())
    return;
  findings.Warn(Code::INVALID_ACTION, "remove.dataChange",
                actions.rearranged_from.line.Says(
                    "removes a file with dataChange false, and no new files take all its rows"),
                "Set dataChange to true where rows leave the table.");
}

}  // namespace

void CheckActions(const Transition& commit, const CommitActions& actions, Findings& findings) {
  CheckNullProperties(actions, findings);
  CheckAppendOnly(commit, actions, findings);
  WarnOfRowsLostInRearranging(commit, actions, findings);
  CheckFeaturesOfActions(commit, actions, findings);
  CheckClustering(commit, actions, findings);
  CheckRowTracking(commit, actions, findings);
  if (!actions.add) return;
  CheckDeletionVectors(commit, actions, findings);
  CheckPartitionValues(commit, actions, findings);
  CheckStatistics(commit, actions, findings);
  WarnOfUnwritableVoid(*commit.after.schema, findings);
  if (actions.add_without_record_count && commit.after.IcebergCompatVersion() > 0) {
    ReportIcebergCompat(commit.after, commit.FaultSeverity(), "add.stats",
                        absl::StrCat("needs the statistic numRecords, which line ",
                                     actions.add_without_record_count.line, " lacks"),
                        "Write every added file's row count.", findings);
  }
}

}  // namespace deltapolicy
