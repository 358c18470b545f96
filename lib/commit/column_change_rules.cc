#include "lib/commit/column_change_rules.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>
#include "absl/strings/str_cat.h"
#include "lib/commit/identity_rules.h"
#include "lib/commit/risk_to_files.h"
#include "lib/commit/type_widening_rules.h"
#include "lib/properties/scalars.h"
#include "lib/releases/keys.h"
#include "lib/schema/column_finder.h"
#include "lib/table/column_changes.h"
#include "lib/table/column_rules.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

using enum Severity;

std::optional<int64_t> MaxColumnId(const TableState& table) {
  if (!table.MapsColumns()) return std::nullopt;
  return ParseLong(table.config.Find(keys::kMaxColumnId).value_or(""));
}

// Spark's RESTORE takes the value back, so this is a warning.
void WarnIfMaxColumnIdFalls(const Transition& commit, Findings& findings) {
  const std::optional<int64_t> highest = MaxColumnId(commit.after);
  if (!highest || highest >= MaxColumnId(*commit.before)) return;
  findings.Warn(Code::DELTA_COLUMN_MAPPING_MAX_COLUMN_ID_NOT_SET_CORRECTLY, keys::kMaxColumnId,
                "The highest column id goes down, so a new column could take the id of an old one.",
                "Keep the value that it had.");
}

void CheckNewColumns(const Transition& commit, std::span<const ColumnPair> pairs, Severity severity,
                     Findings& findings) {
  const Schema& schema = *commit.after.schema;
  const Severity mild = std::max(severity, kWarning);
  // Spark's mergeSchema brings a default along with its column, and only this statement refuses.
  const bool adds_columns = commit.actions != nullptr && commit.actions->OperationIs("ADD COLUMNS");
  const bool has_defaults = commit.after.protocol.Supports(Feature::kAllowColumnDefaults);
  const std::optional<int64_t> highest = MaxColumnId(*commit.before);
  for (const auto [old_column, column] : pairs) {
    if (old_column != nullptr) continue;
    if (has_defaults && column->top_level() && column->Has(kDefault)) {
      ReportColumn(schema, *column, adds_columns ? kError : mild,
                   adds_columns
                       ? Code::WRONG_COLUMN_DEFAULTS_FOR_DELTA_ALTER_TABLE_ADD_COLUMN_NOT_SUPPORTED
                       : Code::INVALID_COLUMN_DEFAULT,
                   "is added with a default, which the rows already there do not get",
                   "Add it without one, and set the default in a later commit.", findings);
    }
    if (commit.after.MapsColumns() && column->id && highest && *column->id <= *highest) {
      ReportColumn(schema, *column, mild, Code::INVALID_COLUMN_MAPPING,
                   "is new, and has an id that was given out before",
                   absl::StrCat("Give it an id above ", *highest, "."), findings);
    }
  }
}

}  // namespace

void CheckColumnChanges(const Transition& commit, Findings& findings) {
  WarnIfMaxColumnIdFalls(commit, findings);
  const Schema &before = *commit.before->schema, &after = *commit.after.schema;
  if (!before.valid() || !after.valid() || before.columns().empty() ||
      before.json() == after.json())
    return;

  const std::optional<Severity> severity = SeverityUnlessTableRestarts(commit);
  if (!severity) return;
  const std::vector<ColumnPair> pairs = PairColumns(*commit.before, commit.after);
  CheckTypeWidening(commit, pairs, *severity, findings);
  CheckIdentityColumns(commit, pairs, *severity, findings);
  CheckNewColumns(commit, pairs, *severity, findings);
}

}  // namespace deltapolicy
