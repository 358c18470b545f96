#include "lib/plan/alter_properties.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "lib/plan/coordination.h"
#include "lib/plan/mapping.h"
#include "lib/plan/redirect.h"
#include "lib/plan/transaction.h"
#include "lib/properties/classify.h"
#include "lib/properties/feature_keys.h"
#include "lib/properties/validate.h"
#include "lib/releases/keys.h"
#include "lib/releases/quirks.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

constexpr std::string_view kReservedKeys[] = {
    "collation", "external", "is_managed_location", "location", "owner", "provider", "table_type"};

void RefuseUnsettableKeys(Planner& planner, const Properties& properties) {
  Findings& findings = planner.findings;
  for (const auto& [key, value] : properties) {
    if (HasPrefixInAnyCase(key, keys::kConstraintPrefix)) {
      findings.Error(Code::DELTA_ADD_CONSTRAINTS, key, "A constraint cannot be set as a property.",
                     "Use ALTER TABLE ADD CONSTRAINT.");
    } else if (key == kClusteringFeatureKey) {
      findings.Error(Code::DELTA_ALTER_TABLE_SET_CLUSTERING_TABLE_FEATURE_NOT_ALLOWED, key,
                     "A property cannot turn on clustering.", "Use ALTER TABLE CLUSTER BY.");
    } else if (key == keys::kClusteringColumns && !planner.In(quirks::kClusteringKeyCanBeSet)) {
      findings.Error(Code::DELTA_CANNOT_MODIFY_TABLE_PROPERTY, key,
                     "Clustering columns cannot be set as a property.",
                     "Use ALTER TABLE CLUSTER BY.");
    }
  }
}

// Spark adds the feature and backfills row ids in commits of their own, before it sets anything.
void PrepareRowTracking(Planner& planner, const Properties& properties, TableState& table) {
  if (!properties.Has(keys::kRowTracking) && !properties.Has(keys::kRowTrackingSuspended)) return;
  const auto will_be_on = [&](std::string_view key) {
    return (properties.Has(key) ? properties : table.config).IsOn(key);
  };
  if (will_be_on(keys::kRowTracking) && will_be_on(keys::kRowTrackingSuspended)) {
    planner.findings.Error(
        Code::DELTA_ROW_TRACKING_ILLEGAL_PROPERTY_COMBINATION, keys::kRowTrackingSuspended,
        "Row tracking cannot be both enabled and suspended.", "Set one of the two to false.");
  }
  if (!properties.IsOn(keys::kRowTracking)) return;
  if (planner.In(quirks::kNoRowTrackingBackfill)) {
    planner.findings.Error(
        Code::STATEMENT_NOT_IN_RELEASE, keys::kRowTracking,
        absl::StrCat("Delta ", NameOf(planner.release()),
                     " enables row tracking only on a new table."),
        absl::StrCat("It needs ", quirks::After(quirks::kNoRowTrackingBackfill).Describe(), "."));
    return;
  }
  if (!table.protocol.Supports(Feature::kRowTracking)) {
    table.protocol = table.protocol.With({Feature::kRowTracking});
  }
  if (table.config.IsOn(keys::kRowTracking)) return;
  planner.findings.Note(Code::DEPENDS_ON_DATA, keys::kRowTracking,
                        "Spark first gives row ids to every file that lacks them.");
}

// Spark's command behind SET TBLPROPERTIES, whose keys are taken as they are.
TableState Set(Planner& planner, TableState before, const Properties& properties) {
  PrepareRowTracking(planner, properties, before);
  if (properties.Find(keys::kColumnMappingMode) == "none" &&
      planner.session.IsOn(Switch::kAllowColumnMappingRemoval)) {
    before = Alter(planner, before, WithoutColumnMapping(planner, before, false));
    if (properties.size() == 1) return before;
  }
  RefuseUnsettableKeys(planner, properties);
  if (!planner.In(quirks::kRedirectsUnchecked))
    CheckRedirectOfSet(before, properties, planner.findings);
  CheckCoordinationOfSet(before, properties, planner.findings);
  TableState table = before;
  table.config.SetAll(properties);
  if (properties.Has(keys::kComment)) table.config.Erase(keys::kComment);
  return Alter(planner, before, std::move(table), Operation::kSetProperties);
}

std::string HowToLower(std::string_view key, Dialect dialect) {
  const std::optional<Feature> feature = ClassifyKey(key, dialect).feature;
  if (!feature || InfoOf(*feature).RemovableIn(dialect.release))
    return "Use ALTER TABLE DROP FEATURE.";
  const std::optional<Drop>& drop = InfoOf(*feature).drop;
  return drop ? absl::StrCat("Dropping the feature needs ", drop->releases.Describe(), ".")
              : "The feature can never be dropped.";
}

void ReportAbsentKey(std::string_view key, bool must_exist, Dialect dialect, Findings& findings) {
  const std::string normalized = NormalizeKey(key, dialect);
  const bool protocol = IsProtocolKey(normalized);
  const std::string likely = LikelyTableKey(key, dialect);
  if (!must_exist && !protocol && (likely.empty() || likely == normalized)) return;
  findings.Add(must_exist ? Severity::kError : Severity::kWarning,
               Code::DELTA_UNSET_NON_EXISTENT_PROPERTY, key,
               protocol ? "This key shows the protocol, which UNSET does not change."
                        : "The table does not have this key.",
               protocol ? HowToLower(key, dialect) : DidYouMean(likely, "Leave it out."));
}

}  // namespace

TableState PlanSetProperties(Planner& planner, const TableState& current,
                             const Properties& properties) {
  if (properties.empty()) {
    planner.findings.Error(Code::INVALID_REQUEST, "properties", "There is nothing to set.",
                           "Give a property.");
  }
  RefuseReservedKeys(planner, properties);
  planner.asked =
      ValidateConfiguration(properties, planner.session, Severity::kError, planner.findings);
  planner.SetAsideUnread(planner.asked);
  return Set(planner, current, planner.asked);
}

TableState PlanUnsetProperties(Planner& planner, const TableState& current,
                               std::span<const std::string_view> keys, bool must_exist) {
  if (keys.empty()) {
    planner.findings.Error(Code::INVALID_REQUEST, "keys", "There is nothing to unset.",
                           "Give a key.");
  }
  TableState before = current;
  if (std::ranges::count(keys, keys::kColumnMappingMode) > 0 &&
      planner.session.IsOn(Switch::kAllowColumnMappingRemoval)) {
    before = Alter(planner, before, WithoutColumnMapping(planner, before, true));
    if (keys.size() == 1) return before;
  }
  Properties unset;
  std::vector<Properties::Entry> entries;
  for (const std::string_view key : keys) {
    entries.push_back({unset.Keep(NormalizeKey(key, current.dialect)), {}});
    if (!before.config.Has(entries.back().key) && !planner.unread.Has(entries.back().key))
      ReportAbsentKey(key, must_exist, current.dialect, planner.findings);
  }
  unset.Assign(std::move(entries));
  RefuseReservedKeys(planner, unset);
  CheckCoordinationOfUnset(before, unset, planner.findings);
  TableState table = before;
  table.config.EraseIf([&unset](std::string_view key) { return unset.Has(key); });
  planner.unread.EraseIf([&unset](std::string_view key) { return unset.Has(key); });
  table = Alter(planner, before, std::move(table));
  for (const auto& [key, value] : unset) {
    if (!table.HasOrWillHave(key)) continue;
    planner.findings.Warn(Code::RESULT_DIFFERS_FROM_REQUEST, key,
                          "Spark puts this key back, because the table depends on it.",
                          "Leave it out.");
  }
  return table;
}

TableState PlanAddFeature(Planner& planner, const TableState& current, std::string_view name) {
  Properties properties;
  properties.Set(properties.Keep(absl::StrCat(keys::kFeaturePrefix, name)), kSupportedStatus);
  if (const auto feature = CheckFeatureRequest(name, name, kSupportedStatus, Severity::kError,
                                               current.dialect, planner.findings)) {
    planner.operation_features.Add(*feature);
    planner.operation = "ADD FEATURE";
  }
  return Set(planner, current, properties);
}

bool IsReservedKey(std::string_view key) { return std::ranges::count(kReservedKeys, key) > 0; }

void RefuseReservedKeys(Planner& planner, const Properties& properties) {
  for (const std::string_view key : kReservedKeys) {
    if (!properties.Has(key) || (key == "collation" && planner.In(quirks::kCollationKeyIsFree)) ||
        (key == "table_type" && planner.In(quirks::kTableTypeKeyIsFree)))
      continue;
    planner.findings.Error(Code::UNSUPPORTED_FEATURE, key, "Spark SQL reserves this key.",
                           "Leave it out, or choose another name.");
  }
}

}  // namespace deltapolicy
