#include "lib/plan/statistics.h"

#include <algorithm>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "lib/properties/column_list.h"
#include "lib/properties/keys.h"
#include "lib/properties/scalars.h"
#include "lib/properties/values.h"
#include "lib/schema/column_finder.h"
#include "lib/table/column_rules.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

using enum Severity;

constexpr size_t kMaxClusteringColumns = 4;

bool IsLeaf(const Column& column) {
  return !column.in_collection && column.type.kind != TypeKind::kStruct;
}

// Spark checks a listed column's type only where the struct around it is spelled exactly.
bool ParentsSpelledExactly(const Schema& schema, const Column& column, const ColumnPath& path) {
  size_t part = path.size() - 1;
  for (int at = column.parent; at != Column::kTopLevel; at = schema.columns()[at].parent) {
    if (schema.columns()[at].name != path[--part]) return false;
  }
  return column.is_field;
}

// Whether Spark collects statistics for a leaf: it is listed, or else among the first columns.
bool IsIndexed(const TableState& table, const ColumnFinder& finder, const Column& leaf) {
  const Schema& schema = *table.schema;
  const int at = schema.IndexOf(leaf);
  if (const auto listed = table.config.Find(keys::kStatsColumns)) {
    Findings ignored(0);
    const ColumnList list = ParseColumnList(*listed).value_or(ColumnList());
    return std::ranges::any_of(list.paths, [&](const ColumnPath& path) {
      const Column* column = finder.Resolve(path, ignored);
      return column != nullptr && schema.IndexOf(*column) <= at && at < column->end;
    });
  }
  const int count =
      ParseInteger(EffectiveValue(table.config, keys::kIndexedColumnCount).value_or(""))
          .value_or(-1);
  return count < 0 ||
         std::count_if(schema.columns().begin(), schema.columns().begin() + at, IsLeaf) < count;
}

}  // namespace

void CheckStatisticsColumns(const TableState& table, Findings& findings) {
  const Schema& schema = *table.schema;
  const std::optional<std::string_view> listed = table.config.Find(keys::kStatsColumns);
  const std::optional<ColumnList> list = listed ? ParseColumnList(*listed) : std::nullopt;
  if (!list || !schema.sound()) return;
  const ColumnFinder finder(schema);
  absl::flat_hash_set<const Column*> partition_columns;
  for (const std::string_view name : table.partition_columns)
    partition_columns.insert(finder.Find(name));
  std::vector<bool> visited(schema.columns().size());

  for (const ColumnPath& path : list->paths) {
    const Column* column = finder.Resolve(path, findings);
    if (column == nullptr) continue;
    const auto report = [&](Code code, std::string_view what) {
      ReportColumn(schema, *column, kError, code, what,
                   absl::StrCat("Remove it from ", keys::kStatsColumns, "."), findings);
    };
    if (partition_columns.contains(column)) {
      report(Code::DELTA_COLUMN_DATA_SKIPPING_NOT_SUPPORTED_PARTITIONED_COLUMN,
             "is a partition column, and gets no statistics");
    }
    if (!ParentsSpelledExactly(schema, *column, path)) continue;
    if (column->name != path.back()) {
      findings.Error(Code::DELTA_COLUMN_NOT_FOUND_IN_SCHEMA, PathText(path),
                     "Spark needs a statistics column's name in the schema's letter case.",
                     absl::StrCat("Did you mean ", schema.PathOf(*column), "?"));
    }
    if (column->top_level() && IsLeaf(*column) && !HasStatistics(column->type.kind)) {
      report(Code::DELTA_COLUMN_DATA_SKIPPING_NOT_SUPPORTED_TYPE,
             absl::StrCat("has the type ", column->type.name, ", which gets no statistics"));
    }
    for (int at = schema.IndexOf(*column); at < column->end; ++at) {
      if (visited[at]) {
        report(Code::DELTA_DUPLICATE_DATA_SKIPPING_COLUMNS,
               "is listed twice, itself or in a struct");
        break;
      }
      visited[at] = true;
    }
  }
}

void CheckClusteringColumns(const TableState& table, std::span<const std::string_view> columns,
                            Findings& findings) {
  const Schema& schema = *table.schema;
  if (columns.size() > kMaxClusteringColumns) {
    findings.Error(Code::DELTA_CLUSTER_BY_INVALID_NUM_COLUMNS, "clustering_columns",
                   absl::StrCat("There are ", columns.size(), " clustering columns."),
                   absl::StrCat("Cluster by at most ", kMaxClusteringColumns, "."));
  }
  if (columns.empty() || !schema.sound()) return;
  const ColumnFinder finder(schema);
  absl::flat_hash_set<const Column*> seen;
  for (const std::string_view text : columns) {
    // A name that is no valid path, such as "order id", is taken as it is.
    const std::optional<ColumnList> parsed = ParseColumnList(text);
    const bool is_path = parsed && parsed->paths.size() == 1 && parsed->ignored.empty();
    const Column* column =
        finder.Resolve(is_path ? parsed->paths[0] : ColumnPath{std::string(text)}, findings);
    if (column == nullptr) continue;
    if (!seen.insert(column).second) {
      ReportColumn(schema, *column, kError, Code::DELTA_DUPLICATE_COLUMNS_FOUND,
                   "is a clustering column twice", "List it once.", findings);
    } else if (!HasStatistics(column->type.kind)) {
      ReportColumn(schema, *column, kError, Code::DELTA_CLUSTERING_COLUMNS_DATATYPE_NOT_SUPPORTED,
                   absl::StrCat("is a clustering column of type ", column->type.name),
                   "Cluster by a number, a string, a date or a timestamp.", findings);
    } else if (seen.size() <= kMaxClusteringColumns &&
               (!IsLeaf(*column) || !IsIndexed(table, finder, *column))) {
      ReportColumn(schema, *column, kError, Code::DELTA_CLUSTERING_COLUMN_MISSING_STATS,
                   "is a clustering column without statistics",
                   absl::StrCat("List it in ", keys::kStatsColumns, "."), findings);
    }
  }
}

}  // namespace deltapolicy
