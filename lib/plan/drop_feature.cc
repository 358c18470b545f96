#include "lib/plan/drop_feature.h"

#include <algorithm>
#include <span>
#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/plan/mapping.h"
#include "lib/plan/transaction.h"
#include "lib/plan/unnormalized_protocol.h"
#include "lib/properties/classify.h"
#include "lib/properties/foreign.h"
#include "lib/properties/values.h"
#include "lib/releases/keys.h"
#include "lib/releases/properties.h"
#include "lib/releases/quirks.h"
#include "lib/schema/rewrite.h"
#include "lib/table/feature_uses.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

using enum Feature;

// The feature, unless Spark refuses the name.
std::optional<Feature> FindDroppable(const TableState& table, std::string_view name,
                                     Findings& findings) {
  const TableProtocol& protocol = table.protocol;
  const Release release = table.dialect.release;
  const std::optional<Feature> feature = FindFeature(name, release);
  const bool feature_first = quirks::kDropLooksAtFeatureFirst.Has(release);
  if (const PropertyInfo* property = FindProperty(name, table.dialect)) {
    const std::optional<Feature> switched = FeatureSwitchedBy(property->key);
    findings.Error(feature_first ? Code::DELTA_FEATURE_DROP_UNSUPPORTED_CLIENT_FEATURE
                                 : Code::DELTA_FEATURE_DROP_FEATURE_IS_DELTA_PROPERTY,
                   name, "This is a property, not a feature.",
                   DidYouMean(switched ? NameOf(*switched) : "", "Use UNSET TBLPROPERTIES."));
  } else if (const std::optional<Foreign> foreign = ForeignFeature(name, {.release = release})) {
    findings.Error(
        Code::DELTA_FEATURE_DROP_UNSUPPORTED_CLIENT_FEATURE, name,
        foreign->Describe(name, table.dialect),
        foreign->releases ? foreign->Suggestion() : "Drop it with the engine that added it.");
  } else if (!feature) {
    const std::optional<Feature> likely = LikelyFeature(name.substr(name.rfind('.') + 1), release);
    findings.Error(Code::DELTA_FEATURE_DROP_UNSUPPORTED_CLIENT_FEATURE, name,
                   absl::StrCat("Delta Spark has no feature named ", Quote(name), "."),
                   DidYouMean(likely ? NameOf(*likely) : "", "Name one of the table's features."));
  } else if ((!protocol.Supports(*feature) || NameOf(*feature) != name) &&
             (!feature_first || InfoOf(*feature).RemovableIn(release))) {
    findings.Error(Code::DELTA_FEATURE_DROP_FEATURE_NOT_PRESENT, name,
                   absl::StrCat("The table has no feature ", Quote(name), "."),
                   DidYouMean(protocol.Supports(*feature) ? NameOf(*feature) : "",
                              "There is nothing to drop."));
  } else if (!InfoOf(*feature).drop) {
    findings.Error(Code::DELTA_FEATURE_DROP_NONREMOVABLE_FEATURE, name,
                   absl::StrCat(name, " can never be dropped."),
                   "Copy the data to a new table without it.");
  } else if (!InfoOf(*feature).RemovableIn(release)) {
    findings.Error(Code::DELTA_FEATURE_DROP_NONREMOVABLE_FEATURE, name,
                   absl::StrCat("Delta ", NameOf(release), " cannot drop ", name, "."),
                   absl::StrCat("That needs ", InfoOf(*feature).drop->releases.Describe(), "."));
  } else {
    return feature;
  }
  return std::nullopt;
}

void CheckPreconditions(const TableState& table, Feature feature, bool truncate_history,
                        Findings& findings) {
  const std::string_view name = NameOf(feature);
  const Drop& drop = *InfoOf(feature).drop;
  if (truncate_history && !InfoOf(feature).reader_writer() && !drop.needs_truncation) {
    findings.Error(Code::DELTA_FEATURE_DROP_HISTORY_TRUNCATION_NOT_ALLOWED, name,
                   "A writer-only feature leaves nothing in the history for readers.",
                   "Leave out TRUNCATE HISTORY.");
  }
  if (!truncate_history && drop.needs_truncation) {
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
  if (!drop.refusal.empty()) {
    findings.Error(Code::DELTA_FEATURE_DROP_UNSUPPORTED_CLIENT_FEATURE, name,
                   std::string(drop.refusal), "Copy the data to a new table.");
  } else if (drop.blocked_while_used && uses.Find(feature) != nullptr) {
    findings.Error(*drop.blocked_while_used, name,
                   absl::StrCat("The table still has ", uses.Describe(feature), "."),
                   absl::StrCat("Drop ", drop.first_drop, " first."));
  }
}

// Spark's pre-downgrade commands, which switch the feature off and clean up after it.
TableState RemoveTraces(Planner& planner, const TableState& before, Feature feature) {
  const Drop& drop = *InfoOf(feature).drop;
  TableState table = before;
  const auto note = [&](std::string_view work) {
    planner.findings.Note(Code::DEPENDS_ON_DATA, NameOf(feature), std::string(work));
  };
  if (!drop.work.empty()) note(drop.work);
  for (const std::string_view key : drop.unsets) {
    if (!key.empty()) table.Unset(key);
  }
  const std::string_view key = InfoOf(StableOf(feature)).used_by.keys[0];
  const std::optional<std::string_view> value = table.config.Find(key);
  const bool on = !key.empty() && value && SwitchesOn(*FindPropertyOfAnyone(key), *value);
  switch (drop.cleanup) {
    case Cleanup::kNone:
      break;
    case Cleanup::kUnsetSwitch:
      if (on) table.Unset(key);
      break;
    case Cleanup::kResetSwitch:
      if (on) table.config.Set(key, *FindPropertyOfAnyone(key)->default_value);
      break;
    case Cleanup::kOwnCommit:
      return Alter(planner, before, std::move(table));
    case Cleanup::kColumnMapping:
      if (!on && !table.schema->Has(kMappingMetadata)) break;
      return Alter(planner, before, WithoutColumnMapping(planner, before, true));
    case Cleanup::kTypeChanges:
      if (on || table.schema->Has(kTypeChanges)) table.Unset(key);
      if (!table.schema->Has(kTypeChanges)) break;
      SetSchema(planner, WithoutMetadata(*table.schema, kTypeChangeKeys), table);
      note("Spark first rewrites every file that has a narrower type than the table.");
      break;
  }
  return table;
}

}  // namespace

TableState PlanDropFeature(Planner& planner, const TableState& current, std::string_view name,
                           bool truncate_history) {
  const std::optional<Feature> feature = FindDroppable(current, name, planner.findings);
  if (feature) CheckPreconditions(current, *feature, truncate_history, planner.findings);
  if (!feature || planner.findings.has_errors()) return current;

  const TableState cleaned = RemoveTraces(planner, current, *feature);
  TableState table = cleaned;
  const bool in_history = InfoOf(*feature).reader_writer();
  if (in_history && !truncate_history &&
      (planner.session.IsOn(Switch::kFastDropFeature) ||
       planner.session.IsOn(Switch::kFastDropFeatureDev))) {
    table.protocol = table.protocol.With({kCheckpointProtection});
    table.LeaveToEngine(keys::kCheckpointProtectionVersion);
    planner.operation_features.Add(kCheckpointProtection);
    planner.operation = "DROP FEATURE";
    planner.findings.Warn(
        Code::RESULT_DIFFERS_FROM_REQUEST, NameOf(kCheckpointProtection),
        "The drop leaves checkpointProtection behind, which many writers do not support.",
        "To avoid that, add TRUNCATE HISTORY, or drop checkpointProtection later.");
  } else if (in_history || truncate_history) {
    planner.findings.Note(
        Code::DEPENDS_ON_DATA, "history",
        "While the history still uses the feature, the statement cleans up and fails.",
        "Run it again once that history has expired: by default after 24 hours with "
        "TRUNCATE HISTORY, and after the log's retention without.");
  }
  table.protocol = planner.In(quirks::kUnnormalizedProtocols)
                       ? unnormalized::Without(table.protocol, *feature)
                       : table.protocol.Without(*feature);
  return Alter(planner, cleaned, std::move(table));
}

}  // namespace deltapolicy
