#include "lib/table/mapping_rules.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "lib/properties/scalars.h"
#include "lib/releases/keys.h"
#include "lib/table/column_rules.h"
#include "lib/text/repeat_filter.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

// The fields that have fewer nested ids than their arrays and maps have parts.
std::vector<const Column*> FieldsLackingNestedIds(const Schema& schema) {
  std::vector<const Column*> lacking;
  if (!schema.Has(TypeKinds{TypeKind::kArray, TypeKind::kMap})) return lacking;
  const std::vector<Column>& columns = schema.columns();
  std::vector<int> owner(columns.size());
  std::vector<int> shortfall(columns.size());
  for (int at = 0; std::cmp_less(at, columns.size()); ++at) {
    owner[at] = columns[at].is_field ? at : owner[columns[at].parent];
    if (!columns[at].is_field) ++shortfall[owner[at]];
  }
  for (const Schema::NestedId& nested : schema.nested_ids()) --shortfall[nested.column];
  for (size_t at = 0; at < columns.size(); ++at) {
    if (shortfall[at] > 0) lacking.push_back(&columns[at]);
  }
  return lacking;
}

// Whether the key is the field's physical name, and then the way to a part of its arrays and maps.
bool NamesPart(const Schema& schema, const Schema::NestedId& nested) {
  const std::vector<Column>& columns = schema.columns();
  std::string_view rest = nested.path;
  int at = nested.column;
  if (!absl::ConsumePrefix(&rest, columns[at].physical_name.value_or(columns[at].name)))
    return false;
  while (absl::ConsumePrefix(&rest, ".")) {
    const int end = columns[at].end;
    for (++at; at < end && !columns[at].is_field && !absl::ConsumePrefix(&rest, columns[at].name);)
      at = columns[at].end;
    if (at == end || columns[at].is_field) return false;
  }
  return rest.empty() && at != nested.column;
}

// Empty unless each field has an id and a physical name that are surely its own.
std::optional<int64_t> HighestIdIfPlainlySound(const Schema& schema) {
  RepeatFilter seen;
  seen.Reset(2 * schema.columns().size());
  int64_t highest = 0;
  for (const Column& column : schema.columns()) {
    if (!column.is_field) continue;
    if (!column.id || !column.physical_name || !std::in_range<int32_t>(*column.id) ||
        !seen.Add(*column.id) || !seen.Add(absl::HashOf(*column.physical_name, column.parent)))
      return std::nullopt;
    highest = std::max(highest, *column.id);
  }
  return highest;
}

void CheckMaxColumnId(const TableState& table, int64_t highest_id, int64_t highest_of_fields,
                      Findings& findings) {
  const std::optional<std::string_view> recorded = table.config.Find(keys::kMaxColumnId);
  if (recorded && ParseLong(*recorded).value_or(highest_id) >= highest_id) return;
  // Delta 3.2 overlooks the nested ids when it works the value out again.
  const bool covers_fields = recorded && ParseLong(*recorded) >= highest_of_fields;
  findings.Add({.code = recorded ? Code::DELTA_COLUMN_MAPPING_MAX_COLUMN_ID_NOT_SET_CORRECTLY
                                 : Code::DELTA_COLUMN_MAPPING_MAX_COLUMN_ID_NOT_SET,
                .severity = covers_fields ? Severity::kWarning : Severity::kError,
                .subject = std::string(keys::kMaxColumnId),
                .message = absl::StrCat("The highest column id is ", highest_id,
                                        ", and the table does not record it."),
                .suggestion = absl::StrCat("Set it to ", highest_id, " or more."),
                .variant = static_cast<size_t>(highest_id)});
}

}  // namespace

void CheckColumnMapping(const TableState& table, Findings& findings) {
  const Schema& schema = *table.schema;
  if (!table.MapsColumns() || !schema.valid()) return;
  // A planned table has no ids yet.
  if (std::ranges::count(table.engine_assigned_keys, keys::kMaxColumnId) > 0) return;
  if (const std::optional<int64_t> highest =
          table.IcebergCompatVersion() < 2 ? HighestIdIfPlainlySound(schema) : std::nullopt)
    return CheckMaxColumnId(table, *highest, *highest, findings);
  const auto report = [&](const Column& column, std::string_view what) {
    ReportColumn(schema, column, Severity::kError, Code::INVALID_COLUMN_MAPPING, what,
                 "Give every field its own delta.columnMapping.id and physicalName.", findings);
  };
  absl::flat_hash_set<int64_t> ids(schema.columns().size());
  absl::flat_hash_set<std::pair<int, std::string_view>> names(schema.columns().size());
  int64_t highest_id = 0;
  const auto check_id = [&](const Column& column, int64_t id) {
    if (!std::in_range<int32_t>(id)) report(column, "has an id that does not fit 32 bits");
    if (!ids.insert(id).second) report(column, absl::StrCat("shares the id ", id));
    highest_id = std::max(highest_id, id);
  };
  for (const Column& column : schema.columns()) {
    if (!column.is_field) continue;
    if (column.id) {
      check_id(column, *column.id);
    } else {
      report(column, "has no column id");
    }
    if (!column.physical_name) {
      report(column, "has no physical name");
    } else if (!names.emplace(column.parent, *column.physical_name).second) {
      report(column, absl::StrCat("shares the physical name ", Quote(*column.physical_name)));
    }
  }
  const int64_t highest_of_fields = highest_id;
  if (table.IcebergCompatVersion() >= 2) {
    for (const Schema::NestedId& nested : schema.nested_ids()) {
      const Column& column = schema.columns()[nested.column];
      check_id(column, nested.id);
      if (NamesPart(schema, nested)) continue;
      ReportColumn(
          schema, column, Severity::kWarning, Code::DELTA_ICEBERG_COMPAT_VIOLATION,
          absl::StrCat("has a nested id under ", Quote(nested.path), ", which is not part of it"),
          "Start each key with the physical name, and go on with element, key or value.", findings);
    }
    for (const Column* column : FieldsLackingNestedIds(schema)) {
      ReportColumn(schema, *column, Severity::kError, Code::DELTA_ICEBERG_COMPAT_VIOLATION,
                   "lacks ids for the parts of its arrays and maps",
                   "Record them in delta.columnMapping.nested.ids.", findings);
    }
  }
  CheckMaxColumnId(table, highest_id, highest_of_fields, findings);
}

bool LacksColumnIds(const TableState& table) {
  const auto lacks_id = [](const Column& column) { return column.is_field && !column.id; };
  return !table.config.Has(keys::kMaxColumnId) ||
         std::ranges::any_of(table.schema->columns(), lacks_id) ||
         (table.IcebergCompatVersion() >= 2 && !FieldsLackingNestedIds(*table.schema).empty());
}

}  // namespace deltapolicy
