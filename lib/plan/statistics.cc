#include "lib/plan/statistics.h"

#include <algorithm>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "lib/properties/column_list.h"
#include "lib/properties/json_values.h"
#include "lib/properties/scalars.h"
#include "lib/properties/values.h"
#include "lib/releases/keys.h"
#include "lib/releases/quirks.h"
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

// Spark finds a listed column in any letter case, but checks it only when it is spelled exactly.
bool IsSpelledExactly(const Schema& schema, const Column& column, const ColumnPath& path) {
  size_t part = path.size();
  for (int at = schema.IndexOf(column); at != Column::kTopLevel; at = schema.columns()[at].parent) {
    if (schema.columns()[at].name != path[--part]) return false;
  }
  return column.is_field;
}

// Tells whether a listed column stands for a field that an earlier one did: itself, or a struct's.
class LeafMarks {
 public:
  explicit LeafMarks(const Schema& schema) : schema_(schema), marked_(schema.columns().size()) {}

  // False if one was marked already.
  bool Mark(const Column& column) {
    const auto [listed, is_new] = has_leaf_.emplace(&column, false);
    if (!is_new) return !listed->second;
    for (int at = schema_.IndexOf(column); at < column.end;) {
      const Column& part = schema_.columns()[at];
      if (part.type.kind == TypeKind::kStruct) {
        ++at;
        continue;
      }
      listed->second = true;
      if (marked_[at]) return false;
      marked_[at] = true;
      at = part.end;
    }
    return true;
  }
  bool Saw(const Column& column) const { return has_leaf_.contains(&column); }

 private:
  const Schema& schema_;
  std::vector<bool> marked_;
  // Of each column so far, so that none is walked twice.
  absl::flat_hash_map<const Column*, bool> has_leaf_;
};

bool HoldsVariant(const Schema& schema, const Column& column) {
  const std::vector<Column>& columns = schema.columns();
  int top = schema.IndexOf(column);
  while (!columns[top].top_level()) top = columns[top].parent;
  return std::any_of(columns.begin() + top, columns.begin() + columns[top].end,
                     [](const Column& part) {
                       return part.type.kind == TypeKind::kVariant && !part.in_collection;
                     });
}

// Whether Spark collects statistics for a leaf: it is listed, or else among the first columns.
bool IsIndexed(const TableState& table, const ColumnFinder& finder, const Column& leaf) {
  const Schema& schema = *table.schema;
  const int at = schema.IndexOf(leaf);
  if (const auto listed = table.config.Find(keys::kStatsColumns)) {
    Findings ignored(0);
    const ColumnList list = ParseColumnList(*listed, table.dialect.release).value_or(ColumnList());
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

void CheckStatisticsColumns(const TableState& table, bool creating, Findings& findings) {
  const Schema& schema = *table.schema;
  const std::optional<std::string_view> listed = table.config.Find(keys::kStatsColumns);
  const std::optional<ColumnList> list =
      listed ? ParseColumnList(*listed, table.dialect.release) : std::nullopt;
  if (!list || !schema.valid()) return;
  const ColumnFinder finder(schema);
  const absl::flat_hash_set<std::string_view> partition_columns(table.partition_columns.begin(),
                                                                table.partition_columns.end());
  LeafMarks leaves(schema);

  for (const ColumnPath& path : list->paths) {
    const Column* column = finder.Resolve(path, findings);
    if (column == nullptr) continue;
    const auto report = [&](Code code, std::string_view what) {
      ReportColumn(schema, *column, kError, code, what,
                   absl::StrCat("Remove it from ", keys::kStatsColumns, "."), findings);
    };
    if (column->top_level() && partition_columns.contains(column->name)) {
      // Spark knows a partition column by its lower case, and seeks other names among the rest.
      report(Lowercase(path.front()) == Lowercase(column->name)
                 ? Code::DELTA_COLUMN_DATA_SKIPPING_NOT_SUPPORTED_PARTITIONED_COLUMN
                 : Code::DELTA_COLUMN_NOT_FOUND_IN_SCHEMA,
             "is a partition column, and gets no statistics");
    }
    if (!IsSpelledExactly(schema, *column, path)) continue;
    const bool nested_too = quirks::kNestedStatisticsColumnsChecked.Has(table.dialect.release);
    const int end = nested_too ? column->end : schema.IndexOf(*column) + 1;
    for (int at = leaves.Saw(*column) ? end : schema.IndexOf(*column); at < end; ++at) {
      const Column& part = schema.columns()[at];
      const bool eligible = HasStatistics(part.type.kind) &&
                            !(creating && part.type.bounds_length()) &&
                            (part.type.kind != TypeKind::kVariant ||
                             quirks::kVariantStatistics.Has(table.dialect.release));
      const bool checked =
          part.top_level() || quirks::kListedStatisticsFieldsChecked.Has(table.dialect.release);
      if (!checked || !IsLeaf(part) || eligible) continue;
      report(Code::DELTA_COLUMN_DATA_SKIPPING_NOT_SUPPORTED_TYPE,
             absl::StrCat("has the type ", part.type.name, ", which gets no statistics"));
    }
    if (!leaves.Mark(*column)) {
      report(Code::DELTA_DUPLICATE_DATA_SKIPPING_COLUMNS, "is listed twice, itself or in a struct");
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
  if (columns.empty() || !schema.valid()) return;
  const ColumnFinder finder(schema);
  absl::flat_hash_set<const Column*> seen;
  for (const std::string_view text : columns) {
    const ColumnPath path = ParsePath(text);
    const Column* column = finder.Resolve(path, findings);
    if (column == nullptr) continue;
    if (!column->in_collection && !IsSpelledExactly(schema, *column, path)) {
      findings.Error(Code::DELTA_COLUMN_NOT_FOUND_IN_SCHEMA, PathText(path),
                     "CLUSTER BY needs a column's name in the schema's letter case.",
                     absl::StrCat("Did you mean ", schema.PathOf(*column), "?"));
    }
    if (!seen.insert(column).second) {
      ReportColumn(schema, *column, kError, Code::DELTA_DUPLICATE_COLUMNS_FOUND,
                   "is a clustering column twice", "List it once.", findings);
    } else if (column->in_collection) {
      ReportColumn(schema, *column, kError, Code::DELTA_COLUMN_NOT_FOUND_IN_SCHEMA,
                   "is a clustering column inside an array or a map",
                   "Cluster by a top-level column, or a field nested only in structs.", findings);
    } else if (seen.size() <= kMaxClusteringColumns && HoldsVariant(schema, *column)) {
      ReportColumn(schema, *column, kError, Code::DELTA_CLUSTERING_COLUMNS_DATATYPE_NOT_SUPPORTED,
                   "is a clustering column that is a variant, or shares a struct with one",
                   "Cluster by another column.", findings);
    } else if (!HasStatistics(column->type.kind)) {
      ReportColumn(schema, *column, kError,
                   quirks::kClusteringTypesUnchecked.Has(table.dialect.release)
                       ? Code::DELTA_CLUSTERING_COLUMN_MISSING_STATS
                       : Code::DELTA_CLUSTERING_COLUMNS_DATATYPE_NOT_SUPPORTED,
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

void CheckClusteringProperty(const TableState& table, std::string_view json, Findings& findings) {
  const std::optional<std::vector<ColumnPath>> paths = ParseJsonPaths(json);
  if (!paths) {
    findings.Error(Code::INVALID_PROPERTY_VALUE, keys::kClusteringColumns,
                   "This is not a JSON list of column paths.", "Use CLUSTER BY.");
    return;
  }
  // Unlike CLUSTER BY, the property takes names in any letter case.
  const ColumnFinder finder(*table.schema);
  Findings reported_below(0);
  std::vector<std::string> texts;
  for (const ColumnPath& path : *paths) {
    const Column* column = finder.Resolve(path, reported_below);
    texts.push_back(column != nullptr ? table.schema->PathOf(*column) : PathText(path));
  }
  CheckClusteringColumns(table, std::vector<std::string_view>(texts.begin(), texts.end()),
                         findings);
  if (!table.protocol.Supports(Feature::kDomainMetadata)) {
    findings.Error(
        Code::DELTA_DOMAIN_METADATA_NOT_SUPPORTED, keys::kClusteringColumns,
        "Spark stores this property as domain metadata, which the table does not support.",
        "Use CLUSTER BY.");
  }
}

}  // namespace deltapolicy
