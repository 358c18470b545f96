#include "lib/plan/drop_feature.h"

#include <algorithm>
#include <span>
#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/plan/mapping.h"
#include "lib/plan/transaction.h"
#include "lib/properties/classify.h"
#include "lib/properties/keys.h"
#include "lib/properties/registry.h"
#include "lib/schema/rewrite.h"
#include "lib/table/feature_uses.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

using enum Feature;

// The feature, unless Spark refuses the name.
std::optional<Feature> FindDroppable(const TableProtocol& protocol, std::string_view name,
                                     Findings& findings) {
  const std::optional<Feature> feature = FindFeature(name);
  if (const PropertyInfo* property = FindProperty(name)) {
    findings.Error(Code::DELTA_FEATURE_DROP_FEATURE_IS_DELTA_PROPERTY, name,
                   "This is a property, not a feature.",
                   DidYouMean(property->feature ? NameOf(*property->feature) : "",
                              "Use UNSET TBLPROPERTIES."));
  } else if (!feature) {
    const std::optional<Feature> likely = LikelyFeature(name.substr(name.rfind('.') + 1));
    findings.Error(Code::DELTA_FEATURE_DROP_UNSUPPORTED_CLIENT_FEATURE, name,
                   absl::StrCat("Delta Spark knows no feature named ", Quote(name), "."),
                   DidYouMean(likely ? NameOf(*likely) : "", "Name one of the table's features."));
  } else if (!protocol.Supports(*feature) || NameOf(*feature) != name) {
    findings.Error(Code::DELTA_FEATURE_DROP_FEATURE_NOT_PRESENT, name,
                   absl::StrCat("The table has no feature ", Quote(name), "."),
                   DidYouMean(protocol.Supports(*feature) ? NameOf(*feature) : "",
                              "There is nothing to drop."));
  } else if (!InfoOf(*feature).removable) {
    findings.Error(Code::DELTA_FEATURE_DROP_NONREMOVABLE_FEATURE, name,
                   absl::StrCat(name, " can never be dropped."),
                   "Copy the data to a new table without it.");
  } else {
    return feature;
  }
  return std::nullopt;
}

void CheckPreconditions(const TableState& table, Feature feature, bool truncate_history,
                        Findings& findings) {
  const std::string_view name = NameOf(feature);
  if (truncate_history && !InfoOf(feature).reader_writer() && feature != kCheckpointProtection) {
    findings.Error(Code::DELTA_FEATURE_DROP_HISTORY_TRUNCATION_NOT_ALLOWED, name,
                   "A writer-only feature leaves nothing in the history for readers.",
                   "Leave out TRUNCATE HISTORY.");
  }
  if (!truncate_history && feature == kCheckpointProtection) {
    findings.Error(Code::DELTA_FEATURE_CAN_ONLY_DROP_CHECKPOINT_PROTECTION_WITH_HISTORY_TRUNCATION,
                   name, "The history that it protects must go with it.", "Add TRUNCATE HISTORY.");
  }
  if (const FeatureSet dependents = DependentsOf(feature, table.protocol.Supported());
      !dependents.empty()) {
    findings.Error(Code::DELTA_FEATURE_DROP_DEPENDENT_FEATURE, name,
                   absl::StrCat(name, " is needed by ", NamesOf(dependents), "."),
                   absl::StrCat("Drop ", NamesOf(dependents), " first, where that is possible."));
  }
  const FeatureUses uses(table);
  const bool used = uses.Find(feature) != nullptr;
  if (feature == kCatalogManaged) {
    findings.Error(Code::DELTA_FEATURE_DROP_UNSUPPORTED_CLIENT_FEATURE, name,
                   "Delta Spark cannot take a table out of its catalog.",
                   "Copy the data to a new table.");
  } else if (used && feature == kCheckConstraints) {
    findings.Error(Code::DELTA_CANNOT_DROP_CHECK_CONSTRAINT_FEATURE, name,
                   absl::StrCat("The table still has ", uses.Describe(feature), "."),
                   "Drop every constraint first.");
  } else if (used && (feature == kGeospatial || feature == kGeospatialPreview)) {
    findings.Error(Code::DELTA_CANNOT_DROP_GEOSPATIAL_FEATURE, name,
                   absl::StrCat("The table still has ", uses.Describe(feature), "."),
                   "Drop every geospatial column first.");
  }
}

// Spark's pre-downgrade commands, which switch the feature off and clean up after it.
TableState RemoveTraces(Planner& planner, const TableState& before, Feature feature) {
  TableState table = before;
  const auto note = [&](std::string_view work) {
    planner.findings.Note(Code::DEPENDS_ON_DATA, NameOf(feature), std::string(work));
  };
  switch (feature) {
    case kCheckpointProtection:
      table.Unset(keys::kCheckpointProtectionVersion);
      break;
    case kColumnMapping:
      if (!table.MapsColumns() && !table.schema->Has(kMappingMetadata)) break;
      return Alter(planner, before, WithoutColumnMapping(planner, before, true));
    case kCoordinatedCommits:
      for (const std::string_view key : keys::kCoordinatorKeys) table.Unset(key);
      break;
    case kDeletionVectors:
      if (table.config.IsOn(keys::kDeletionVectors)) table.Unset(keys::kDeletionVectors);
      note("Spark first rewrites every file that has a deletion vector.");
      break;
    case kInCommitTimestamp:
      if (table.config.IsOn(keys::kInCommitTimestamps))
        table.config.Set(keys::kInCommitTimestamps, "false");
      table.Unset(keys::kInCommitTimestampsSinceTime);
      table.Unset(keys::kInCommitTimestampsSinceVersion);
      break;
    case kMaterializePartitionColumns:
      table.Unset(keys::kMaterializePartitionColumns);
      break;
    case kRowTracking:
      table.Unset(keys::kRowTracking);
      table.Unset(keys::kRowTrackingSuspended);
      note("Spark first removes the row ids from every file's entry in the log.");
      return Alter(planner, before, std::move(table));
    case kTypeWidening:
    case kTypeWideningPreview:
      if (table.config.IsOn(keys::kTypeWidening) || table.schema->Has(kTypeChanges))
        table.Unset(keys::kTypeWidening);
      if (!table.schema->Has(kTypeChanges)) break;
      SetSchema(planner, WithoutMetadata(*table.schema, kTypeChangeKeys), table);
      note("Spark first rewrites every file that has a narrower type than the table.");
      break;
    case kV2Checkpoint:
      if (table.config.Find(keys::kCheckpointPolicy) == "v2")
        table.config.Set(keys::kCheckpointPolicy, "classic");
      break;
    default:
      break;
  }
  return table;
}

}  // namespace

TableState PlanDropFeature(Planner& planner, const TableState& current, std::string_view name,
                           bool truncate_history) {
  const std::optional<Feature> feature = FindDroppable(current.protocol, name, planner.findings);
  if (feature) CheckPreconditions(current, *feature, truncate_history, planner.findings);
  if (!feature || planner.findings.has_errors()) return current;

  const TableState cleaned = RemoveTraces(planner, current, *feature);
  TableState table = cleaned;
  const bool in_history = InfoOf(*feature).reader_writer();
  if (in_history && !truncate_history && planner.session.IsOn(Switch::kFastDropFeature)) {
    table.protocol = table.protocol.With({kCheckpointProtection});
    table.LeaveToEngine(keys::kCheckpointProtectionVersion);
    planner.operation_features.Add(kCheckpointProtection);
    planner.operation = "DROP FEATURE";
    planner.findings.Warn(
        Code::RESULT_DIFFERS_FROM_REQUEST, NameOf(kCheckpointProtection),
        "The drop leaves checkpointProtection behind, which many writers do not support.",
        "Drop it later with TRUNCATE HISTORY, or use TRUNCATE HISTORY now.");
  } else if (in_history || truncate_history) {
    planner.findings.Note(
        Code::DEPENDS_ON_DATA, "history",
        "While the history holds traces of the feature, the statement cleans up and fails.",
        "Run it again once that history has expired: by default after 24 hours with "
        "TRUNCATE HISTORY, and after the log's retention without.");
  }
  table.protocol = table.protocol.Without(*feature);
  return Alter(planner, cleaned, std::move(table));
}

}  // namespace deltapolicy
