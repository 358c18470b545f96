#include "lib/sql/written_files.h"

#include "absl/strings/match.h"
#include "lib/releases/keys.h"
#include "lib/releases/properties.h"

namespace deltapolicy::sql {
namespace {

// Before its first commit, Spark takes a table to have the session's defaults, and not the
// policy's.
bool MapsByDefault(const Settings& settings) {
  const auto mode = settings.delta_settings().find(SessionKeyFor(keys::kColumnMappingMode));
  return mode != settings.delta_settings().end() && !absl::EqualsIgnoreCase(mode->second, "none");
}

}  // namespace

bool CheckWrittenFiles(const Statement& statement, const Plan& plan, const Settings& settings,
                       Findings& findings) {
  if (!plan.after.MapsColumns() || (plan.before && plan.before->MapsColumns())) return true;
  const bool converts_parquet = statement.origin == Statement::kConversion &&
                                !absl::EqualsIgnoreCase(statement.name.front(), "iceberg");
  const bool writes_rows = statement.origin == Statement::kOwn && statement.has_query &&
                           !statement.query_is_empty && (plan.before || !MapsByDefault(settings));
  if (!converts_parquet && !(writes_rows && plan.after.config.IsOn(keys::kChangeDataFeed)))
    return true;
  // Only open-source Spark was seen to refuse them.
  const Severity severity = HasOwnSpark(plan.after.dialect) ? Severity::kWarning : Severity::kError;
  if (converts_parquet) {
    findings.Add(severity, Code::DELTA_CONVERSION_UNSUPPORTED_COLUMN_MAPPING,
                 keys::kColumnMappingMode,
                 "Delta Spark converts Parquet only to a table without column mapping.",
                 "Set the session's default for it to none, and turn it on afterwards.");
  } else {
    findings.Add(severity, Code::DELTA_BLOCK_COLUMN_MAPPING_AND_CDC_OPERATION,
                 keys::kColumnMappingMode,
                 "Delta Spark writes no rows in the commit that turns column mapping on, if the "
                 "change data feed is on.",
                 "Create the table with LIMIT 0 or with its columns, and fill it with INSERT.");
  }
  return severity != Severity::kError;
}

}  // namespace deltapolicy::sql
