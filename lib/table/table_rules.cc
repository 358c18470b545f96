#include "lib/table/table_rules.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "lib/properties/classify.h"
#include "lib/properties/validate.h"
#include "lib/releases/keys.h"
#include "lib/table/column_rules.h"
#include "lib/table/expression_rules.h"
#include "lib/table/feature_uses.h"
#include "lib/table/format_rules.h"
#include "lib/table/mapping_rules.h"
#include "lib/table/protocol_rules.h"
#include "lib/table/stored_type_rules.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

using enum Severity;

void CheckNoProtocolKeys(const Properties& config, Findings& findings) {
  for (const auto& [key, value] : config) {
    if (!IsProtocolKey(key)) continue;
    findings.Error(Code::PROTOCOL_PROPERTY_STORED, key,
                   "This key requests a protocol, and must not be stored. If it is, it changes the "
                   "protocol at Spark's next metadata change.",
                   "Remove it from the configuration, and put what it asks for in the protocol.");
  }
}

void CheckRowTracking(const TableState& table, Findings& findings) {
  if (!table.config.IsOn(keys::kRowTracking)) return;
  if (table.config.IsOn(keys::kRowTrackingSuspended)) {
    findings.Warn(Code::DELTA_ROW_TRACKING_ILLEGAL_PROPERTY_COMBINATION,
                  keys::kRowTrackingSuspended,
                  "Row tracking is both enabled and suspended, so writes will fail.",
                  "Set one of the two to false.");
  }
  if (const auto name = table.config.Find(keys::kRowIdColumn);
      name && name == table.config.Find(keys::kRowCommitVersionColumn)) {
    findings.Error(Code::DELTA_DUPLICATE_COLUMNS_FOUND, keys::kRowCommitVersionColumn,
                   "The row ids and the row commit versions share one column.",
                   "Give each a name of its own.");
  }
  for (const std::string_view key : keys::kRowTrackingColumnKeys) {
    if (table.HasOrWillHave(key)) continue;
    findings.Error(Code::ROW_TRACKING_COLUMN_NAME_MISSING, key,
                   "Row tracking is enabled, and this column has no name.",
                   "Set it to a name that no column will ever have.");
  }
}

void CheckInCommitTimestampSettings(const TableState& table, Findings& findings) {
  if (table.protocol.Supports(Feature::kCatalogManaged) &&
      !table.config.IsOn(keys::kInCommitTimestamps)) {
    findings.Error(Code::CATALOG_MANAGED_VIOLATION, keys::kInCommitTimestamps,
                   "A catalog-managed table needs in-commit timestamps.", "Set it to true.");
  }
  const bool has_time = table.config.Has(keys::kInCommitTimestampsSinceTime);
  if (has_time == table.config.Has(keys::kInCommitTimestampsSinceVersion)) return;
  findings.Warn(
      Code::IN_COMMIT_TIMESTAMP_PROVENANCE,
      has_time ? keys::kInCommitTimestampsSinceVersion : keys::kInCommitTimestampsSinceTime,
      "Only one of the enablement version and time is set, so time travel will fail.",
      "Set both or neither.");
}

void CheckVariantDefaults(const TableState& table, Findings& findings) {
  const Schema& schema = *table.schema;
  if (!schema.Has(kDefault)) return;
  for (const Column& column : schema.columns()) {
    if (column.type.kind != TypeKind::kVariant || !column.Has(kDefault) ||
        absl::EqualsIgnoreCase(Trim(column.default_expression), "null")) {
      continue;
    }
    ReportColumn(schema, column, kWarning, Code::INVALID_COLUMN_DEFAULT,
                 "is a variant, which the protocol lets default only to null",
                 "Remove the default.", findings);
  }
}

void CheckFormatProvider(const TableState& table, Findings& findings) {
  if (table.format_provider.empty() || table.format_provider == "parquet" ||
      !table.protocol.Supports(Feature::kDeletionVectors))
    return;
  findings.Error(Code::INVALID_ACTION, "format.provider",
                 absl::StrCat("The format's provider is ", Quote(table.format_provider),
                              ", so Spark ignores deletion vectors and returns deleted rows."),
                 "Write 'parquet', in lower case.");
}

// Spark commits each of these, though the protocol forbids it.
void WarnOfFeatureClashes(const TableState& table, Findings& findings) {
  if (table.IcebergCompatVersion() == 1 && table.protocol.Supports(Feature::kDeletionVectors) &&
      !table.config.IsOn(keys::kDeletionVectors)) {
    ReportIcebergCompat(table, kWarning, NameOf(Feature::kDeletionVectors),
                        "should not be set together with the feature deletionVectors",
                        "Drop the feature, or use IcebergCompatV2.", findings);
  }
  if (table.protocol.Supports(Feature::kClustering) && !table.partition_columns.empty()) {
    findings.Warn(Code::DELTA_CLUSTER_BY_WITH_PARTITIONED_BY, NameOf(Feature::kClustering),
                  "A partitioned table has the feature clustering.",
                  "Create the table with one or the other.");
  }
}

struct TableRule {
  std::string_view name;
  void (*check)(const TableState&, Findings&);
  // The most that a fault weighs in a commit, and in a plan. A plan's error is what Spark refuses.
  Severity committed;
  Severity planned;
};

constexpr TableRule kRules[] = {
    {.name = "protocol shape",
     .check = [](const TableState& table,
                 Findings& findings) { CheckProtocolShape(table.protocol, findings); },
     .committed = kError,
     .planned = kWarning},
    {.name = "schema parses",
     .check =
         [](const TableState& table, Findings& findings) {
           CheckSchemaParses(*table.schema, !table.protocol.unknown_writer_features.empty(),
                             findings);
         },
     .committed = kError,
     .planned = kWarning},
    {.name = "features supported",
     .check =
         [](const TableState& table, Findings& findings) {
           CheckFeaturesSupported(table, FeatureUses(table), findings);
         },
     .committed = kError,
     .planned = kWarning},
    {.name = "no protocol keys",
     .check = [](const TableState& table,
                 Findings& findings) { CheckNoProtocolKeys(table.config, findings); },
     .committed = kError,
     .planned = kWarning},
    {.name = "stored values",
     .check = [](const TableState& table,
                 Findings& findings) { CheckStoredValues(table.config, table.dialect, findings); },
     .committed = kError,
     .planned = kError},
    {.name = "effective keys",
     .check =
         [](const TableState& table, Findings& findings) {
           WarnOfIneffectiveKeys(table.config, table.dialect, findings);
         },
     .committed = kWarning,
     .planned = kWarning},
    {.name = "column definitions",
     .check = CheckColumnDefinitions,
     .committed = kError,
     .planned = kError},
    {.name = "partition columns",
     .check = CheckPartitionColumns,
     .committed = kError,
     .planned = kWarning},
    {.name = "column mapping",
     .check = CheckColumnMapping,
     .committed = kError,
     .planned = kWarning},
    {.name = "type changes", .check = CheckTypeChanges, .committed = kError, .planned = kWarning},
    {.name = "format", .check = CheckFormatProvider, .committed = kError, .planned = kWarning},
    {.name = "stored types", .check = CheckStoredTypes, .committed = kError, .planned = kWarning},
    {.name = "unmapped names",
     .check = CheckUnmappedNames,
     .committed = kWarning,
     .planned = kError},
    {.name = "change feed names",
     .check =
         [](const TableState& table, Findings& findings) {
           CheckChangeFeedNames(table, Code::RESERVED_CDC_COLUMNS_ON_WRITE, findings);
         },
     .committed = kWarning,
     .planned = kWarning},
    {.name = "variant defaults",
     .check = CheckVariantDefaults,
     .committed = kWarning,
     .planned = kWarning},
    {.name = "expressions",
     .check = CheckStoredExpressions,
     .committed = kError,
     .planned = kWarning},
    {.name = "row tracking", .check = CheckRowTracking, .committed = kError, .planned = kWarning},
    {.name = "in-commit timestamps",
     .check = CheckInCommitTimestampSettings,
     .committed = kError,
     .planned = kWarning},
    {.name = "IcebergCompat", .check = CheckIcebergCompat, .committed = kError, .planned = kError},
    {.name = "other formats", .check = CheckOtherFormats, .committed = kWarning, .planned = kError},
    {.name = "feature clashes",
     .check = WarnOfFeatureClashes,
     .committed = kWarning,
     .planned = kWarning},
};

}  // namespace

void CheckTable(const TableState& table, Findings& findings) {
  for (const TableRule& rule : kRules) {
    const auto check = [&](Findings& into) { rule.check(table, into); };
    rule.committed == kError ? check(findings) : findings.AddAsWarnings(check);
  }
}

void CheckSparkAccepts(const TableState& table, Findings& findings) {
  for (const TableRule& rule : kRules) {
    if (rule.planned == kError)
      findings.AddErrors([&](Findings& into) { rule.check(table, into); });
  }
}

}  // namespace deltapolicy
