#include "lib/plan/iceberg.h"

#include <algorithm>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "lib/properties/scalars.h"
#include "lib/properties/values.h"
#include "lib/releases/keys.h"
#include "lib/releases/quirks.h"
#include "lib/table/column_rules.h"
#include "lib/table/format_rules.h"

namespace deltapolicy {
namespace {

using enum Severity;

// Switching IcebergCompat off takes UniForm's Iceberg format with it.
void DisableIcebergFormat(Planner& planner, TableState& table) {
  std::vector<std::string_view> formats =
      SplitList(table.config.Find(keys::kUniFormFormats).value_or(""));
  std::erase(formats, "iceberg");
  if (formats.empty()) {
    table.Unset(keys::kUniFormFormats);
  } else {
    table.config.Set(keys::kUniFormFormats, table.config.Keep(absl::StrJoin(formats, ",")));
  }
  planner.findings.Warn(Code::RESULT_DIFFERS_FROM_REQUEST, keys::kUniFormFormats,
                        "Without IcebergCompat, Spark stops writing Iceberg metadata too.",
                        "Keep IcebergCompat on if Iceberg engines read the table.");
}

void SetRequiredProperties(Planner& planner, const TableState& before, TableState& table,
                           bool creating) {
  const int version = table.IcebergCompatVersion();
  const auto set_if_absent = [&](std::string_view key, std::string_view value) {
    if (table.config.Has(key)) return false;
    table.config.Set(key, value);
    planner.induced.push_back({key, IcebergCompatFeature(version)});
    return true;
  };
  if (version == 3) set_if_absent(keys::kRowTracking, "true");
  if (!creating) return;
  if (set_if_absent(keys::kColumnMappingMode, "name")) table.LeaveToEngine(keys::kMaxColumnId);
  if (!planner.In(FindProperty(keys::kIcebergAtomicConversion)->releases)) return;
  set_if_absent(keys::kIcebergAtomicConversion,
                before.config.Find(keys::kIcebergAtomicConversion).value_or("true"));
}

// Whether Iceberg could hold the default. Of a date or a time, only the quoting is checked.
bool HasLiteralDefault(const Column& column) {
  std::string_view text = column.default_expression;
  double number = 0;
  switch (column.type.kind) {
    case TypeKind::kString:
    case TypeKind::kDate:
    case TypeKind::kTimestamp:
    case TypeKind::kTimestampNtz:
      return text.size() > 1 && text.front() == text.back() && (text[0] == '\'' || text[0] == '"');
    case TypeKind::kLong:
      if (text.ends_with('l') || text.ends_with('L')) text.remove_suffix(1);
      return ParseLong(text).has_value();
    case TypeKind::kByte:
    case TypeKind::kShort:
    case TypeKind::kInteger:
      return ParseInteger(text).has_value();
    case TypeKind::kFloat:
    case TypeKind::kDouble:
      if (!text.empty() && absl::StrContains("fFdD", text.back())) text.remove_suffix(1);
      return absl::SimpleAtod(text, &number);
    case TypeKind::kDecimal:
      return absl::SimpleAtod(text, &number);
    default:
      return column.type.kind == TypeKind::kBoolean || column.type.kind == TypeKind::kBinary;
  }
}

// The rules on columns that Spark has beyond the protocol's.
void CheckColumns(const TableState& table, int version, Findings& findings) {
  const absl::flat_hash_set<std::string_view> partition_columns(table.partition_columns.begin(),
                                                                table.partition_columns.end());
  for (const Column& column : table.schema->columns()) {
    if (!column.top_level()) continue;
    if (version >= 2 && quirks::kIcebergChecksPartitionTypes.Has(table.dialect.release) &&
        column.type.kind == TypeKind::kDecimal && partition_columns.contains(column.name)) {
      ReportColumn(*table.schema, column, kError, Code::DELTA_ICEBERG_COMPAT_VIOLATION,
                   "is a decimal partition column, which Spark refuses under IcebergCompat",
                   "Partition by another column.", findings);
    }
    if (version == 3 && column.Has(kDefault) && !HasLiteralDefault(column)) {
      ReportColumn(*table.schema, column, kError, Code::DELTA_ICEBERG_COMPAT_VIOLATION,
                   "has a default that is not a literal, which IcebergCompatV3 does not allow",
                   "Use a plain value.", findings);
    }
  }
}

void CheckTransition(Planner& planner, const TableState& before, const TableState& table,
                     Operation operation) {
  const int version = table.IcebergCompatVersion();
  if (planner.In(quirks::kIcebergV2NeedsRewrite) && version == 2 &&
      before.IcebergCompatVersion() < 2 && operation != Operation::kCreate &&
      operation != Operation::kReplace) {
    ReportIcebergCompat(table, kError, keys::kIcebergCompatV2,
                        "cannot be enabled on an existing table in this release",
                        "Use REORG TABLE APPLY (UPGRADE UNIFORM (ICEBERG_COMPAT_VERSION = 2)).",
                        planner.findings);
  }
  if (version < 3 && planner.In(quirks::kIcebergChecksEarlierVectors) &&
      before.config.IsOn(keys::kDeletionVectors) &&
      before.protocol.Supports(Feature::kDeletionVectors) &&
      table.protocol.Supports(Feature::kDeletionVectors)) {
    ReportIcebergCompat(
        table, kError, keys::kDeletionVectors,
        "cannot be enabled while deletion vectors are on, on the table or by default",
        "Switch them off first, and purge them with REORG TABLE.", planner.findings);
  }
  CheckIcebergPartitioningKept(before, table, kError, planner.findings);
  if (version < 3) return;
  if (operation == Operation::kSetProperties && before.IcebergCompatVersion() < 3 &&
      before.config.IsOn(keys::kRowTracking)) {
    ReportIcebergCompat(table, kError, keys::kRowTracking,
                        "cannot be enabled while row tracking is on",
                        "Set delta.enableRowTracking to false first.", planner.findings);
  }
  if (!planner.session.IsOn(Switch::kIcebergV3)) {
    ReportIcebergCompat(table, kError, keys::kIcebergCompatV3, "is switched off in this session",
                        absl::StrCat("Set ", InfoOf(Switch::kIcebergV3).key, " to true."),
                        planner.findings);
  }
}

}  // namespace

void EnforceUniversalFormat(Planner& planner, const TableState& before, TableState& table,
                            Operation operation) {
  const int version = table.IcebergCompatVersion();
  if (version == 0 && before.IcebergCompatVersion() > 0 && table.HasUniForm("iceberg")) {
    DisableIcebergFormat(planner, table);
  }
  if (version < 3 && before.IcebergCompatVersion() == 3 && operation != Operation::kCreate) {
    ReportIcebergCompat(before, kError, keys::kIcebergCompatV3, "cannot be switched off",
                        "Keep it true, or copy the data to a new table.", planner.findings);
  }
  if (version == 0) return;
  SetRequiredProperties(planner, before, table,
                        operation == Operation::kCreate || operation == Operation::kReplace);
  CheckColumns(table, version, planner.findings);
  CheckTransition(planner, before, table, operation);
}

}  // namespace deltapolicy
