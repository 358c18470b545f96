#include "lib/plan/defined_columns.h"

#include <algorithm>
#include <span>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "lib/releases/quirks.h"
#include "lib/schema/column_finder.h"
#include "lib/table/column_rules.h"

namespace deltapolicy {
namespace {

using enum Severity;

// The column and all that it holds.
std::span<const Column> TreeOf(const Schema& schema, const Column& column) {
  const int at = schema.IndexOf(column);
  return std::span(schema.columns()).subspan(at, column.end - at);
}

bool HasPlainName(const Column& column) {
  return std::ranges::all_of(column.name,
                             [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
}

// Spark keeps such a column's type as SQL text, without backticks, and then parses that text.
void CheckCharColumn(const Schema& schema, const Column& column, Severity severity,
                     Findings& findings) {
  const std::span<const Column> nested = TreeOf(schema, column).subspan(1);
  if (std::ranges::none_of(nested, &DataType::bounds_length, &Column::type)) return;
  const auto odd = std::ranges::find_if_not(nested, HasPlainName);
  if (odd == nested.end()) return;
  ReportColumn(schema, *odd, severity, Code::UNPARSABLE_CHAR_COLUMN,
               "has a name that needs backticks, in a column that holds char or varchar",
               "Rename it, or use string.", findings);
}

bool HasSameType(std::span<const Column> from, std::span<const Column> to) {
  const auto same = [&](const Column& a, const Column& b) {
    const bool is_root = &a == from.data();
    return a.type.kind == b.type.kind && a.type.precision == b.type.precision &&
           a.type.scale == b.type.scale && !b.type.bounds_length() &&
           a.end - from[0].end == b.end - to[0].end &&
           (is_root || (a.name == b.name && (a.Has(kNotNull) || !b.Has(kNotNull))));
  };
  return std::ranges::equal(from, to, same);
}

}  // namespace

void CheckDefinedColumns(const Schema& schema, Release release, Findings& findings) {
  if (!schema.valid()) return;
  for (const Column& column : schema.columns()) {
    if (!column.top_level()) continue;
    if (column.Has(kIdentity) && column.type.kind != TypeKind::kLong) {
      ReportColumn(schema, column, kError, Code::DELTA_IDENTITY_COLUMNS_UNSUPPORTED_DATA_TYPE,
                   absl::StrCat("is an identity column of type ", column.type.name),
                   "Make it a long.", findings);
    }
    CheckCharColumn(schema, column, quirks::kCharColumnsParsedLate.Has(release) ? kWarning : kError,
                    findings);
  }
}

void CheckDefaults(const TableState& table, Findings& findings) {
  const Schema& schema = *table.schema;
  if (!schema.Has(kDefault | kExistsDefault)) return;
  for (const Column& column : schema.columns()) {
    if (!column.top_level() || !column.Has(kDefault)) continue;
    if (!table.protocol.Supports(Feature::kAllowColumnDefaults)) {
      ReportColumn(schema, column, kError,
                   Code::WRONG_COLUMN_DEFAULTS_FOR_DELTA_FEATURE_NOT_ENABLED,
                   "has a default, and the table does not allow them",
                   "Set delta.feature.allowColumnDefaults to 'supported'.", findings);
    } else if (column.type.kind == TypeKind::kGeospatial) {
      ReportColumn(schema, column, kError, Code::INVALID_COLUMN_DEFAULT,
                   "is geospatial, and cannot have a default", "Remove the default.", findings);
    }
  }
}

void CheckNoColumnKept(const Schema& replaced, const Schema& schema, Findings& findings) {
  if (!replaced.valid() || !schema.valid()) return;
  const ColumnFinder finder(replaced);
  std::vector<const Column*> namesakes(schema.columns().size());
  for (const Column& column : schema.columns()) {
    const Column* parent = column.top_level() ? nullptr : namesakes[column.parent];
    if (!column.top_level() && parent == nullptr) continue;
    const Column* old = namesakes[schema.IndexOf(column)] = finder.Find(column.name, parent);
    if (old == nullptr || !column.is_field || (old->id && old->physical_name) ||
        !HasSameType(TreeOf(replaced, *old), TreeOf(schema, column))) {
      continue;
    }
    ReportColumn(schema, column, kError, Code::IMPLICIT_MAPPING_ON_REPLACE,
                 "is kept from a table without column mapping, and Spark would look for its id",
                 "Set delta.columnMapping.mode in the statement itself.", findings);
    return;
  }
}

}  // namespace deltapolicy
