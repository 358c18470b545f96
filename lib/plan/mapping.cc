#include "lib/plan/mapping.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "lib/plan/protocol_upgrade.h"
#include "lib/releases/keys.h"
#include "lib/releases/quirks.h"
#include "lib/schema/column_finder.h"
#include "lib/schema/editable.h"
#include "lib/schema/rewrite.h"
#include "lib/table/clustering.h"
#include "lib/table/column_rules.h"
#include "lib/table/mapping_rules.h"
#include "lib/text/json_string.h"

namespace deltapolicy {
namespace {

constexpr std::string_view kPhysicalNameKey = "delta.columnMapping.physicalName";

void CheckVersionsHoldMapping(const TableState& table, Findings& findings) {
  const Versions asked = RequestedVersions(table);
  const Versions least = MinimumVersions({Feature::kColumnMapping});
  if (asked.reader >= least.reader && asked.writer >= least.writer) return;
  findings.Error(Code::DELTA_UNSUPPORTED_COLUMN_MAPPING_PROTOCOL, keys::kColumnMappingMode,
                 "This release does not raise the protocol for column mapping by itself.",
                 "Set delta.minReaderVersion to 2 and delta.minWriterVersion to 5 as well.");
}

void CheckModeChange(Planner& planner, const TableState& before, const TableState& table) {
  const std::string_view from = before.MappingMode();
  const std::string_view to = table.MappingMode();
  if (from == to) return;
  if (from == "none" && to == "name") {
    if (planner.In(quirks::kMappingNeedsVersionsFirst))
      CheckVersionsHoldMapping(table, planner.findings);
    return;
  }
  if (to != "none" || !planner.session.IsOn(Switch::kAllowColumnMappingRemoval)) {
    planner.findings.Error(
        Code::DELTA_UNSUPPORTED_COLUMN_MAPPING_MODE_CHANGE, keys::kColumnMappingMode,
        absl::StrCat("ALTER cannot change the mode from ", from, " to ", to, "."),
        "Use REPLACE TABLE, or the mode 'name' on a table that has none.");
  } else if (table.config.Has(keys::kMaxColumnId)) {
    planner.findings.Warn(Code::MAPPING_DISABLED_WITHOUT_REWRITE, keys::kColumnMappingMode,
                          "Spark rewrites the files only for this exact key and value. Spelled "
                          "otherwise, mapping goes off and renamed columns read as null.",
                          "Set 'delta.columnMapping.mode' = 'none'.");
  }
}

void StripMappingMetadata(const Planner& planner, TableState& table) {
  if (table.schema->Has(kMappingMetadata) && table.schema->valid()) {
    SetSchema(planner, WithoutMetadata(*table.schema, kMappingMetadataKeys), table);
  }
}

// The files that are there hold each column under the name that it has now.
void KeepNamesAsPhysical(const Planner& planner, TableState& table) {
  if (!table.schema->valid()) return;
  Field root = Editable(*table.schema);
  const std::vector<Field*> fields = FieldsByIndex(root);
  for (const Column& column : table.schema->columns()) {
    if (column.is_field && !column.physical_name)
      fields[table.schema->IndexOf(column)]->SetMetadata(kPhysicalNameKey, JsonString(column.name));
  }
  SetSchema(planner, root.TypeJson(), table);
}

// Data files leave out void fields, and Parquet has no empty groups.
void CheckFilesCanBeWritten(const TableState& table, Findings& findings) {
  const Schema& schema = *table.schema;
  if (!schema.valid()) return;
  const absl::flat_hash_set<std::string_view> partition_columns(table.partition_columns.begin(),
                                                                table.partition_columns.end());
  const auto is_stored = [&](const Column* field) {
    return field->type.kind != TypeKind::kVoid &&
           !(field->top_level() && partition_columns.contains(field->name));
  };
  if (std::ranges::none_of(schema.ChildrenOf(nullptr), is_stored)) {
    findings.Error(
        Code::DELTA_CANNOT_WRITE_EMPTY_SCHEMA, "schema_string",
        "Spark must rewrite the data files, and the table has no column to store in them.",
        "Add a column first.");
  }
  // Without rows, Spark still writes one file, unless the table is partitioned.
  const Severity of_empty_struct =
      partition_columns.empty() ? Severity::kError : Severity::kWarning;
  for (const Column& column : schema.columns()) {
    if (column.type.kind == TypeKind::kVoid && column.in_collection) {
      ReportColumn(schema, column, Severity::kError,
                   Code::DELTA_COMPLEX_TYPE_COLUMN_CONTAINS_NULL_TYPE,
                   "is void inside an array or a map, so Spark cannot rewrite the data files",
                   "Drop the column first.", findings);
    } else if (column.type.kind == TypeKind::kStruct &&
               std::ranges::none_of(schema.ChildrenOf(&column), is_stored)) {
      ReportColumn(schema, column, of_empty_struct, Code::DELTA_CANNOT_WRITE_EMPTY_SCHEMA,
                   "is a struct with no field to store, so Spark cannot rewrite the data files",
                   "Drop the column first.", findings);
    }
  }
}

}  // namespace

void CheckPhysicalNamesWillDiffer(const Schema& schema, Findings& findings) {
  const ColumnFinder finder(schema);
  for (const Column& column : schema.columns()) {
    const Column* parent = column.top_level() ? nullptr : &schema.columns()[column.parent];
    if (column.Has(kDuplicate) || finder.Find(column.name, parent) == &column) continue;
    ReportColumn(schema, column, Severity::kError, Code::INVALID_COLUMN_MAPPING,
                 "differs from an earlier one only in letter case, and would get its physical name",
                 "Copy the data to a new table that has column mapping.", findings);
  }
}

void UpdateColumnMapping(Planner& planner, const TableState& before, TableState& table,
                         bool creating) {
  if (!creating) CheckModeChange(planner, before, table);
  if (!table.MapsColumns()) {
    if (!before.schema->Has(kMappingMetadata)) StripMappingMetadata(planner, table);
    return;
  }
  if (!before.MapsColumns() && before.schema->Has(kMappingMetadata) &&
      !planner.In(quirks::kLeftoverMappingUnchecked)) {
    planner.findings.Error(
        Code::DELTA_ENABLING_COLUMN_MAPPING_DISALLOWED_WHEN_COLUMN_MAPPING_METADATA_ALREADY_EXISTS,
        keys::kColumnMappingMode,
        "The schema still has ids or physical names from an earlier mapping.",
        "Set the mode to 'none' first, which removes them.");
  }
  if (!creating && !before.MapsColumns()) {
    CheckPhysicalNamesWillDiffer(*before.schema, planner.findings);
    KeepNamesAsPhysical(planner, table);
  }
  if (LacksColumnIds(table)) table.LeaveToEngine(keys::kMaxColumnId);
}

TableState WithoutColumnMapping(Planner& planner, const TableState& before, bool unset_mode) {
  for (const Column& column : before.schema->columns()) {
    if (!column.Has(kNeedsMapping)) continue;
    ReportColumn(*before.schema, column, Severity::kError,
                 Code::DELTA_INVALID_COLUMN_NAMES_WHEN_REMOVING_COLUMN_MAPPING,
                 "has a name that needs column mapping", "Rename it first.", planner.findings);
  }
  CheckFilesCanBeWritten(before, planner.findings);
  TableState table = before;
  StripMappingMetadata(planner, table);
  // Spark leaves the clustering domain as it is, with the physical names.
  for (size_t at = 0; const ColumnPath& path : PhysicalClusteringPaths(before, kLostName))
    table.clustering_columns[at++] = PathText(path);
  table.Unset(keys::kMaxColumnId);
  if (unset_mode) {
    table.Unset(keys::kColumnMappingMode);
  } else {
    table.config.Set(keys::kColumnMappingMode, "none");
  }
  planner.findings.Note(Code::DEPENDS_ON_DATA, keys::kColumnMappingMode,
                        "Spark rewrites every data file to remove column mapping.");
  return table;
}

}  // namespace deltapolicy
