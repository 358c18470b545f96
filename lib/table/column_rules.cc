#include "lib/table/column_rules.h"

#include <algorithm>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "lib/properties/column_list.h"
#include "lib/properties/json_values.h"
#include "lib/releases/keys.h"
#include "lib/schema/column_finder.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

using enum Severity;

constexpr std::string_view kChangeFeedColumns[] = {"_change_type", "_commit_timestamp",
                                                   "_commit_version"};
constexpr TypeKinds kUnpartitionable = {
    TypeKind::kStruct,     TypeKind::kArray, TypeKind::kMap,        TypeKind::kVariant,
    TypeKind::kGeospatial, TypeKind::kVoid,  TypeKind::kUserDefined};
// Up to this many partition columns, scanning the schema for each beats indexing it.
constexpr size_t kScannedPartitionColumns = 8;

void CheckDefinition(const Schema& schema, const Column& column, Findings& findings) {
  if (column.Has(kDuplicate)) {
    ReportColumn(schema, column, kError, Code::DELTA_DUPLICATE_COLUMNS_FOUND,
                 "has the name of another, ignoring case", "Rename one of them.", findings);
  }
  if (column.top_level() && column.Has(kIdentity) && (column.marks & kIdentity) != kIdentity) {
    ReportColumn(schema, column, kError, Code::DELTA_IDENTITY_COLUMN_INCONSISTENT_METADATA,
                 "has only part of an identity column's metadata",
                 "Give delta.identity.start, step and allowExplicitInsert together.", findings);
  }
  if (column.top_level() && column.Has(kIdentityStepIsZero)) {
    ReportColumn(schema, column, kError, Code::DELTA_IDENTITY_COLUMNS_ILLEGAL_STEP,
                 "is an identity column with a step of 0", "Use any other step.", findings);
  }
  if (column.top_level() && column.Has(kIdentity) && column.Has(kGenerated)) {
    ReportColumn(schema, column, kError, Code::INVALID_COLUMN_METADATA,
                 "is both an identity column and a generated one", "Keep one of the two.",
                 findings);
  }
  if (column.top_level() && column.Has(kGenerated) && column.type.kind == TypeKind::kVariant) {
    ReportColumn(schema, column, kError, Code::INVALID_COLUMN_METADATA,
                 "is a generated variant, which no writer can compare with its expression",
                 "Generate a value of another type.", findings);
  }
  // Spark does not read the invariant of a column that is NOT NULL.
  if (column.Has(kInvariant) && !column.Has(kNotNull) && !column.in_collection &&
      !IsInvariantJson(column.invariant)) {
    ReportColumn(schema, column, kError, Code::DELTA_UNRECOGNIZED_INVARIANT,
                 "has an invariant without an expression",
                 R"(Write it as the JSON string {"expression":{"expression":"..."}}.)", findings);
  }
}

void CheckRowTrackingNames(const TableState& table, Findings& findings) {
  for (const std::string_view key : keys::kRowTrackingColumnKeys) {
    const std::optional<std::string_view> name = table.config.Find(key);
    if (!name) continue;
    for (const Column& column : table.schema->columns()) {
      if (!column.top_level() || (column.name != *name && column.physical_name != name)) continue;
      ReportColumn(*table.schema, column, kError,
                   Code::DELTA_ADDING_COLUMN_WITH_INTERNAL_NAME_FAILED,
                   absl::StrCat("has the name in ", key), "Rename the column.", findings);
    }
  }
}

}  // namespace

void ReportColumn(const Schema& schema, const Column& column, Severity severity, Code code,
                  std::string_view what, std::string_view suggestion, Findings& findings) {
  const std::string path = schema.PathOf(column);
  findings.Add({.code = code,
                .severity = severity,
                .subject = path,
                .message = absl::StrCat("Column ", Quote(path), " ", what, "."),
                .suggestion = std::string(suggestion),
                .variant = absl::HashOf(what, column.path_hash)});
}

void CheckSchemaParses(const Schema& schema, bool has_unknown_features, Findings& findings) {
  // A malformed schema hides other faults, so only the very same one counts as an old fault.
  const size_t variant = schema.faults().empty() ? 0 : absl::HashOf(schema.json());
  for (const Schema::Fault& fault : schema.faults()) {
    findings.Add({.code = Code::MALFORMED_SCHEMA,
                  .subject = fault.path.empty() ? "schema_string" : fault.path,
                  .message = fault.message,
                  .suggestion = "Serialize the schema as PROTOCOL.md describes.",
                  .variant = variant});
  }
  if (!schema.Has(TypeKinds{TypeKind::kUnknown})) return;
  for (const Column& column : schema.columns()) {
    if (column.type.kind != TypeKind::kUnknown || column.type.name.empty()) continue;
    ReportColumn(schema, column, has_unknown_features ? kWarning : kError, Code::MALFORMED_SCHEMA,
                 absl::StrCat("has the unknown type ", Quote(column.type.name)),
                 "Use a name such as string, long, integer, decimal(10,2) or timestamp_ntz.",
                 findings);
  }
}

void CheckColumnDefinitions(const TableState& table, Findings& findings) {
  const Schema& schema = *table.schema;
  if (schema.Has(kDuplicate | kGenerated | kIdentity | kInvariant)) {
    for (const Column& column : schema.columns()) CheckDefinition(schema, column, findings);
  }
  for (const Schema::MetadataFault& fault : schema.metadata_faults()) {
    ReportColumn(schema, schema.columns()[fault.column], kError, Code::INVALID_COLUMN_METADATA,
                 fault.what, "Write the key as Spark does, or leave it out.", findings);
  }
  CheckRowTrackingNames(table, findings);
}

void CheckStorableTypes(const Schema& schema, Severity severity, Findings& findings) {
  if (!schema.Has(TypeKinds{TypeKind::kSparkOnly})) return;
  for (const Column& column : schema.columns()) {
    if (column.type.kind != TypeKind::kSparkOnly) continue;
    ReportColumn(
        schema, column, severity, Code::DELTA_UNSUPPORTED_DATA_TYPES,
        absl::StrCat("has the type ", Quote(column.type.name), ", which Delta does not store"),
        "Store it as a number or a string.", findings);
  }
}

void CheckUnmappedNames(const TableState& table, Findings& findings) {
  if (!table.schema->Has(kNeedsMapping) || table.MapsColumns()) return;
  const absl::flat_hash_set<std::string_view> partition_columns(table.partition_columns.begin(),
                                                                table.partition_columns.end());
  for (const Column& column : table.schema->columns()) {
    if (!column.Has(kNeedsMapping)) continue;
    const bool partitions = column.top_level() && partition_columns.contains(column.name);
    ReportColumn(*table.schema, column, kError,
                 partitions ? Code::DELTA_INVALID_PARTITION_COLUMN_NAME
                            : Code::DELTA_INVALID_CHARACTERS_IN_COLUMN_NAMES,
                 "has a space, a tab, a line break or one of ,;{}()= in its name",
                 "Rename it, or set delta.columnMapping.mode to 'name'.", findings);
  }
}

void CheckChangeFeedNames(const TableState& table, Code code, Findings& findings) {
  if (!table.ChangeFeedIsOn()) return;
  for (const Column& column : table.schema->columns()) {
    if (!column.top_level() || std::ranges::count(kChangeFeedColumns, column.name) == 0) continue;
    ReportColumn(*table.schema, column, kError, code, "has a name that the change feed reserves",
                 "Rename it, or leave delta.enableChangeDataFeed off.", findings);
  }
}

void CheckPartitionColumns(const TableState& table, Findings& findings) {
  const Schema& schema = *table.schema;
  if (table.partition_columns.empty() || !schema.valid()) return;
  std::optional<ColumnFinder> finder;
  const auto indexed = [&]() -> const ColumnFinder& {
    return finder ? *finder : finder.emplace(schema);
  };
  const auto find = [&](std::string_view name) -> const Column* {
    if (table.partition_columns.size() > kScannedPartitionColumns)
      return indexed().FindExactly(name);
    const auto found = std::ranges::find_if(schema.columns(), [name](const Column& column) {
      return column.top_level() && column.name == name;
    });
    return found != schema.columns().end() ? &*found : nullptr;
  };
  absl::flat_hash_set<const Column*> seen;
  for (const std::string_view name : table.partition_columns) {
    const Column* column = find(name);
    if (column == nullptr) {
      findings.Error(Code::DELTA_PARTITION_COLUMN_NOT_FOUND, QuoteColumnName(name),
                     absl::StrCat("The schema has no column ", Quote(name), " to partition by."),
                     indexed().Suggest(name));
    } else if (!seen.insert(column).second) {
      ReportColumn(schema, *column, kError, Code::DELTA_DUPLICATE_COLUMNS_FOUND,
                   "is a partition column twice", "List it once.", findings);
    } else if (kUnpartitionable.Has(column->type.kind)) {
      ReportColumn(schema, *column, kError, Code::DELTA_INVALID_PARTITION_COLUMN_TYPE,
                   absl::StrCat("is a partition column of type ", column->type.name),
                   "Partition by a column of a primitive type.", findings);
    }
  }
}

void CheckTypeChanges(const TableState& table, Findings& findings) {
  const Schema& schema = *table.schema;
  for (const Schema::TypeChange& change : schema.type_changes()) {
    if (IsWidening(change.from, change.to)) continue;
    const bool from_preview = IsPreviewWidening(change.from, change.to) &&
                              table.protocol.Supports(Feature::kTypeWideningPreview) &&
                              !table.protocol.Supports(Feature::kTypeWidening);
    ReportColumn(
        schema, schema.columns()[change.column], from_preview ? kWarning : kError,
        Code::DELTA_UNSUPPORTED_TYPE_CHANGE_IN_SCHEMA,
        absl::StrCat("records a change from ", Quote(change.from.name), " to ",
                     Quote(change.to.name), ", which Delta Spark does not read as a widening"),
        "Rewrite the data with the new type instead.", findings);
  }
}

}  // namespace deltapolicy
