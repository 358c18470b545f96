#include "lib/plan/drop_columns.h"

#include <algorithm>
#include <utility>
#include <vector>
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "deltapolicy/v1/policy_service.pb.h"
#include "lib/plan/column_edits.h"
#include "lib/plan/stale_clustering.h"
#include "lib/releases/keys.h"
#include "lib/table/column_rules.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

using Paths = absl::flat_hash_set<ColumnPath>;

void CheckLayoutKept(const TableState& table, const Paths& dropped, Findings& findings) {
  for (const std::string_view name : table.partition_columns) {
    if (!dropped.contains(ColumnPath{std::string(name)})) continue;
    findings.Error(Code::DELTA_UNSUPPORTED_DROP_PARTITION_COLUMN, name,
                   absl::StrCat(Quote(name), " is a partition column."),
                   "Replace the table, with other partitioning.");
  }
  for (const std::string& path : table.clustering_columns) {
    if (!dropped.contains(ParsePath(path))) continue;
    findings.Error(Code::DELTA_UNSUPPORTED_DROP_CLUSTERING_COLUMN, path,
                   absl::StrCat(Quote(path), " is a clustering column."),
                   "Take it out of CLUSTER BY first.");
  }
  if (table.clustering_columns.empty() && table.protocol.Supports(Feature::kClustering)) {
    findings.Note(Code::CHECK_SKIPPED, "clustering_columns",
                  "The table names no clustering columns. If it has some, they cannot be dropped.");
  }
}

void DropStatistics(const Planner& planner, const Paths& dropped, TableState& table) {
  std::optional<ColumnList> listed =
      ParseColumnList(table.config.Find(keys::kStatsColumns).value_or(""), planner.release());
  if (!listed || !table.config.Has(keys::kStatsColumns)) return;
  std::erase_if(listed->paths, [&](ColumnPath path) {
    path.resize(std::min<size_t>(path.size(), planner.limits.max_schema_depth));
    while (!path.empty() && !dropped.contains(path)) path.pop_back();
    return !path.empty();
  });
  table.config.Set(keys::kStatsColumns,
                   table.config.Keep(absl::StrJoin(listed->paths, ",",
                                                   [](std::string* out, const ColumnPath& path) {
                                                     *out += LooselyQuoted(path);
                                                   })));
}

// Spark drops them one after the other.
void CheckEachCanGo(const Schema& schema, const std::vector<const Column*>& columns,
                    Findings& findings) {
  // By the parent's index, plus one for the table's own.
  std::vector<int> fields_left(schema.columns().size() + 1);
  for (const Column& column : schema.columns()) ++fields_left[column.parent + 1];
  std::vector<bool> gone(schema.columns().size());
  for (const Column* column : columns) {
    const auto report = [&](Code code, std::string_view what, std::string_view way_out) {
      ReportColumn(schema, *column, Severity::kError, code, what, way_out, findings);
    };
    int at = schema.IndexOf(*column);
    while (at != Column::kTopLevel && !gone[at]) at = schema.columns()[at].parent;
    if (at != Column::kTopLevel) {
      report(Code::DELTA_COLUMN_NOT_FOUND_IN_SCHEMA, "is dropped twice, itself or with its struct",
             "List it once.");
    } else if (!column->is_field) {
      report(Code::DELTA_UNSUPPORTED_DROP_NESTED_COLUMN_FROM_NON_STRUCT_TYPE,
             "is part of an array or a map", "Drop the whole column.");
    } else if (--fields_left[column->parent + 1] == 0) {
      report(Code::DELTA_DROP_COLUMN_ON_SINGLE_FIELD_SCHEMA, "is the last of its table or struct",
             "Add another first, or drop the whole.");
    }
    gone[schema.IndexOf(*column)] = true;
  }
}

void Erase(const absl::flat_hash_set<const Field*>& to_erase, Field& parent) {
  std::vector<Field> kept;
  for (Field& child : parent.children) {
    if (to_erase.contains(&child)) continue;
    Erase(to_erase, child);
    kept.push_back(std::move(child));
  }
  parent.children = std::move(kept);
}

}  // namespace

TableState PlanDropColumns(Planner& planner, const TableState& current,
                           const v1::DropColumns& statement) {
  Findings& findings = planner.findings;
  const Schema& schema = *current.schema;
  if (statement.columns().empty())
    findings.Error(Code::INVALID_REQUEST, "columns", "There is nothing to drop.", "Give a column.");
  const ColumnFinder finder(schema);
  std::vector<const Column*> columns;
  Paths dropped;
  Findings ignored(0);
  for (const std::string& text : statement.columns()) {
    const Column* column =
        schema.known() ? FindColumn(finder, text, statement.if_exists() ? ignored : findings)
                       : nullptr;
    if (column == nullptr && schema.known()) continue;
    if (column != nullptr) columns.push_back(column);
    dropped.insert(column != nullptr ? PathTo(schema, *column) : ParsePath(text));
    planner.changes.made.push_back({ChangeKind::kDropColumn, text});
  }
  if (dropped.empty()) return current;
  RequireMapping(current, Code::DELTA_UNSUPPORTED_DROP_COLUMN, planner.changes.made[0].subject,
                 "dropped", findings);
  CheckClusteringIsFound(current, findings);
  CheckLayoutKept(current, dropped, findings);
  CheckEachCanGo(schema, columns, findings);
  TableState table = current;
  DropStatistics(planner, dropped, table);
  if (!schema.known()) return table;
  Field root = Editable(schema);
  CheckNothingDependsOn(current, root, columns, findings);
  if (findings.has_errors()) return current;
  const std::vector<Field*> fields = FieldsByIndex(root);
  absl::flat_hash_set<const Field*> to_erase;
  for (const Column* column : columns) to_erase.insert(fields[schema.IndexOf(*column)]);
  Erase(to_erase, root);
  return AlterSchema(planner, current, std::move(table), root);
}

}  // namespace deltapolicy
