#include "lib/plan/transaction.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/plan/coordination.h"
#include "lib/plan/iceberg.h"
#include "lib/plan/mapping.h"
#include "lib/plan/protocol_upgrade.h"
#include "lib/plan/statistics.h"
#include "lib/plan/timestamps.h"
#include "lib/properties/classify.h"
#include "lib/properties/feature_keys.h"
#include "lib/releases/keys.h"
#include "lib/releases/properties.h"
#include "lib/releases/quirks.h"
#include "lib/schema/rewrite.h"
#include "lib/table/column_rules.h"
#include "lib/table/format_rules.h"
#include "lib/table/table_rules.h"

namespace deltapolicy {
namespace {

using enum Severity;

void CheckFeatureDefaults(Planner& planner, const Properties& defaults) {
  for (const auto& [key, status] : defaults.WithPrefix(keys::kFeaturePrefix)) {
    CheckFeatureRequest(SessionKeyFor(key), key.substr(keys::kFeaturePrefix.size()), status, kError,
                        planner.session.dialect(), planner.findings);
  }
}

void CheckRowTrackingUsable(const TableState& before, const TableState& table, Findings& findings) {
  if (!table.protocol.Supports(Feature::kRowTracking) || !before.config.IsOn(keys::kRowTracking) ||
      !before.config.IsOn(keys::kRowTrackingSuspended)) {
    return;
  }
  findings.Error(
      Code::DELTA_ROW_TRACKING_ILLEGAL_PROPERTY_COMBINATION, keys::kRowTrackingSuspended,
      "Row tracking is both enabled and suspended already, so Spark commits nothing.",
      "Set one of the two to false: in the session, or on the table with another engine.");
}

void ApplySessionDefaults(Planner& planner, TableState& table, Operation operation) {
  if (planner.session.settings().empty()) return;
  const bool ignore = IgnoresProtocolDefaults(planner.session, table.config, planner.findings);
  SessionDefaults defaults = ReadSessionDefaults(planner.session, ignore, planner.findings);
  if (operation == Operation::kReplace && DefaultsToCatalogManaged(planner.session)) {
    defaults.values.Erase(FeatureKey(Feature::kCatalogManaged));
  }
  DropOverriddenDefaults(table.config, defaults, planner.findings);
  CheckFeatureDefaults(planner, defaults.values);
  WarnOfOverridingSettings(planner.session, defaults.values, planner.findings);
  table.config.SetAll(defaults.values);
  // The sources' keys are kept by the values.
  planner.default_sources = std::move(defaults.values);
  planner.default_sources.SetAll(defaults.sources);
  planner.default_sources.EraseIf([&](std::string_view key) { return !defaults.sources.Has(key); });
}

// Spark accepts NOT NULL on the element of a field's own array, or the value of its own map.
bool IsUnenforceable(const Schema& schema, const Column& column) {
  if (!column.Has(kNotNull) || !column.in_collection) return false;
  if (column.is_field) return true;
  const Column& collection = schema.columns()[column.parent];
  if (collection.is_field) return collection.in_collection;
  if (collection.type.kind == TypeKind::kArray) return schema.columns()[collection.parent].is_field;
  return column.type.kind == TypeKind::kStruct && schema.columns()[collection.parent].is_field;
}

void CheckNestedNotNull(Planner& planner, TableState& table) {
  const Schema& schema = *table.schema;
  if (!schema.Has(kNotNull) || !schema.Has(TypeKinds{TypeKind::kArray, TypeKind::kMap})) return;
  for (const Column& column : schema.columns()) {
    if (!IsUnenforceable(schema, column)) continue;
    if (planner.session.IsOn(Switch::kAllowUnenforcedNotNull)) {
      if (schema.valid()) SetSchema(planner, WithoutUnenforceableNotNull(schema), table);
      return;
    }
    ReportColumn(schema, column, kError, Code::DELTA_NESTED_NOT_NULL_CONSTRAINT,
                 "is NOT NULL inside an array or a map", "Make it nullable.", planner.findings);
  }
}

// Spark strips these from a table whose protocol does not enforce them, rather than upgrade it.
void DropUnenforcedExpressions(const Planner& planner, const TableProtocol& protocol,
                               TableState& table) {
  static constexpr std::string_view kGeneratedKeys[] = {"delta.generationExpression"};
  static constexpr std::string_view kIdentityKeys[] = {
      "delta.identity.allowExplicitInsert", "delta.identity.highWaterMark", "delta.identity.start",
      "delta.identity.step"};
  if (!table.schema->valid()) return;
  if (table.schema->Has(kGenerated) && !protocol.Supports(Feature::kGeneratedColumns)) {
    SetSchema(planner, WithoutMetadata(*table.schema, kGeneratedKeys), table);
  }
  if (table.schema->Has(kIdentity) && !protocol.Supports(Feature::kIdentityColumns)) {
    SetSchema(planner, WithoutMetadata(*table.schema, kIdentityKeys), table);
  }
}

void NameRowTrackingColumns(const TableState& before, TableState& table) {
  for (const std::string_view key : keys::kRowTrackingColumnKeys) {
    if (!table.protocol.Supports(Feature::kRowTracking)) {
      table.Unset(key);
    } else if (const std::optional<std::string_view> name = before.config.Find(key)) {
      table.config.Set(key, *name);
    } else {
      table.LeaveToEngine(key);
    }
  }
}

void CheckGeospatialPreview(Planner& planner, const Schema& schema) {
  if (!schema.Has(TypeKinds{TypeKind::kGeospatial}) ||
      !planner.In(InfoOf(Feature::kGeospatial).releases) ||
      planner.session.IsOn(Switch::kGeospatialPreview)) {
    return;
  }
  for (const Column& column : schema.columns()) {
    if (column.type.kind != TypeKind::kGeospatial) continue;
    ReportColumn(schema, column, kError, Code::DELTA_GEOSPATIAL_NOT_SUPPORTED,
                 "has a geospatial type, which is in preview",
                 absl::StrCat("Set ", InfoOf(Switch::kGeospatialPreview).key, " to true."),
                 planner.findings);
  }
}

void RefuseNewerType(Planner& planner, const Schema& schema, TypeKind kind, Releases having) {
  if (planner.In(having) || !schema.Has(TypeKinds{kind})) return;
  for (const Column& column : schema.columns()) {
    if (column.type.kind != kind) continue;
    ReportColumn(schema, column, kError, Code::DELTA_UNSUPPORTED_DATA_TYPES,
                 absl::StrCat("has the type ", column.type.name, ", which this release lacks"),
                 absl::StrCat("It needs ", having.Describe(), "."), planner.findings);
  }
}

void CheckTypes(Planner& planner, const Schema& schema) {
  const bool checked = planner.session.IsOn(Switch::kCheckTypes);
  RefuseNewerType(planner, schema, TypeKind::kVariant, quirks::After(quirks::kNoVariantColumns));
  if (checked || planner.In(quirks::kNoGeospatialSyntax))
    RefuseNewerType(planner, schema, TypeKind::kGeospatial, InfoOf(Feature::kGeospatial).releases);
  CheckStorableTypes(schema, checked ? kError : kWarning, planner.findings);
  if (checked) return;
  for (const Column& column : schema.columns()) {
    if (column.type.name != "interval") continue;
    ReportColumn(schema, column, kError, Code::DELTA_UNSUPPORTED_DATA_TYPES,
                 "is an interval with no unit, which Spark allows in no table",
                 "Store it as a number or a string.", planner.findings);
  }
}

}  // namespace

TableState EmptyTable(const Session& session) {
  TableState table{.protocol = {1, 2},
                   .config = {},
                   .schema = Schema::Parse("", 0),
                   .partition_columns = {},
                   .dialect = session.dialect()};
  if (session.settings().empty()) return table;
  // UpdateMetadata reports the defaults' faults.
  Findings ignored(0);
  table.config =
      ReadSessionDefaults(session, IgnoresProtocolDefaults(session, {}, ignored), ignored).values;
  table.protocol = ProtocolOfNewTable(session, table);
  return table;
}

void UpdateMetadata(Planner& planner, const TableState& before, TableState& table,
                    Operation operation) {
  const bool creating = operation == Operation::kCreate || operation == Operation::kReplace;
  CheckStatisticsColumns(table, creating, planner.findings);
  // The imagined table has the session's features, even those that the statement overrides.
  if (operation == Operation::kCreate) CheckFeatureDefaults(planner, before.config);
  if (creating) ApplySessionDefaults(planner, table, operation);
  EnableAdaptiveMetadataDependencies(planner, before, table, creating);
  if (operation == Operation::kCreate) EnableCatalogManagedExtras(planner, table);
  UpdateColumnMapping(planner, before, table, creating);
  if (table.schema != before.schema) CheckNestedNotNull(planner, table);
  if (!creating) DropUnenforcedExpressions(planner, table.protocol, table);

  const bool any_protocol = operation == Operation::kCreate ||
                            (operation == Operation::kReplace &&
                             planner.session.IsOn(Switch::kAllowProtocolDowngradeOnReplace));
  if (any_protocol) {
    table.protocol = ProtocolOfNewTable(planner.session, table);
  } else {
    UpgradeAsRequested(planner, table, creating);
    UpgradeForMetadata(planner, table);
  }
  if (const TableProtocol vendors = ProtocolOfVendorFeatures(table.config, table.dialect);
      vendors.lists_writer_features())
    table.protocol = table.protocol.MergedWith(vendors);
  table.config.EraseIf(IsProtocolKey);
  NameRowTrackingColumns(before, table);
  CheckChangeFeedNames(table,
                       before.ChangeFeedIsOn() ? Code::RESERVED_CDC_COLUMNS_ON_WRITE
                                               : Code::DELTA_TABLE_ALREADY_CONTAINS_CDC_COLUMNS,
                       planner.findings);
}

void Commit(Planner& planner, const TableState& before, TableState& table, Operation operation) {
  CheckTypes(planner, *table.schema);
  CheckGeospatialPreview(planner, *table.schema);
  EnableTimestampsForCoordination(planner, before, table, operation == Operation::kCreate);
  UpgradeForMetadata(planner, table);
  EnforceUniversalFormat(planner, before, table, operation);
  CheckSparkAccepts(table, planner.findings);
  CheckRowTrackingUsable(before, table, planner.findings);
  RecordTimestampOrigin(planner, before, table, operation);
}

TableState Alter(Planner& planner, const TableState& before, TableState table,
                 Operation operation) {
  UpdateMetadata(planner, before, table, operation);
  Commit(planner, before, table, operation);
  return table;
}

}  // namespace deltapolicy
