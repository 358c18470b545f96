#include "lib/plan/add_columns.h"

#include <algorithm>
#include <utility>
#include "absl/strings/str_cat.h"
#include "deltapolicy/v1/policy_service.pb.h"
#include "lib/plan/column_edits.h"
#include "lib/plan/stale_clustering.h"
#include "lib/releases/keys.h"
#include "lib/releases/quirks.h"
#include "lib/table/column_rules.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

// Each placed column costs a pass over its siblings.
constexpr size_t kMaxPlacedTimesColumns = 10'000'000;

void CheckAddedColumns(const Schema& added, Findings& findings) {
  for (const Column& column : added.columns()) {
    const auto report = [&](Code code, std::string_view what, std::string_view suggestion) {
      ReportColumn(added, column, Severity::kError, code, what, suggestion, findings);
    };
    if (column.is_field && column.Has(kNotNull)) {
      report(Code::DELTA_OPERATION_NOT_ALLOWED, "is NOT NULL, which existing rows are not",
             "Add it as nullable.");
    }
    if (!column.top_level()) continue;
    if (column.Has(kDefault)) {
      report(Code::WRONG_COLUMN_DEFAULTS_FOR_DELTA_ALTER_TABLE_ADD_COLUMN_NOT_SUPPORTED,
             "is added with a default", "Add it without one, then use ALTER COLUMN SET DEFAULT.");
    }
    if (column.Has(kGenerated | kIdentity)) {
      report(Code::DELTA_OPERATION_NOT_ALLOWED, "is a generated or identity column",
             "Define it in CREATE TABLE or REPLACE TABLE.");
    }
  }
}

void ReportTaken(const Field& field, Findings& findings) {
  const std::string name = QuoteColumnName(field.name);
  findings.Error(Code::FIELD_ALREADY_EXISTS, name,
                 absl::StrCat("Column ", Quote(name), " is already in the table."),
                 "Choose another name.");
}

Field* ChildOf(Field& parent, std::string_view name) {
  const auto found = std::ranges::find_if(parent.children, [&](const Field& each) {
    return parent.type == "struct" ? JavaEqualsIgnoreCase(each.name, name) : each.name == name;
  });
  return found != parent.children.end() ? &*found : nullptr;
}

void Place(Field field, const v1::ColumnPlacement& placement, Field& root, Findings& findings) {
  Field* parent = &root;
  const std::string& path = placement.parent();
  for (const std::string& name : path.empty() ? ColumnPath() : ParsePath(path)) {
    parent = ChildOf(*parent, name);
    if (parent == nullptr)
      return findings.Error(Code::UNRESOLVED_COLUMN, path,
                            absl::StrCat("The schema has no column ", Quote(path), "."),
                            "Name a struct of the schema.");
  }
  if (parent->type != "struct") {
    return findings.Error(
        Code::DELTA_ADD_COLUMN_PARENT_NOT_STRUCT, path,
        absl::StrCat("Column ", Quote(path), " is not a struct."),
        "Name a struct, with .element, .key or .value for one in an array or a map.");
  }
  if (ChildOf(*parent, field.name) != nullptr) return ReportTaken(field, findings);
  if (placement.position().has_after() && ChildOf(*parent, placement.position().after()) == nullptr)
    return findings.Error(Code::FIELD_NOT_FOUND, placement.position().after(),
                          "AFTER names no field of the struct.", "Name one that it has.");
  parent->children.push_back(std::move(field));
  MoveField(parent->children, parent->children.size() - 1, placement.position(), findings);
}

}  // namespace

TableState PlanAddColumns(Planner& planner, const TableState& current, const Schema& added,
                          const v1::AddColumns& statement) {
  Findings& findings = planner.findings;
  CheckSchemaParses(added, false, findings);
  if (added.faults().empty() && added.columns().empty()) {
    findings.Error(Code::INVALID_REQUEST, "schema_string", "There are no columns to add.",
                   "Give a struct with at least one field.");
  }
  if (!added.valid()) return current;
  CheckAddedColumns(added, findings);
  if (planner.In(quirks::kColumnEditsReadClustering)) CheckClusteringIsFound(current, findings);
  Field fields = Editable(added);
  const size_t placed = statement.placements().size();
  if (placed != 0 && placed != fields.children.size()) {
    findings.Error(Code::INVALID_REQUEST, "placements",
                   "There is not one placement for each column.", "Give one each, or none.");
    return current;
  }
  if (placed * (placed + current.schema->columns().size()) > kMaxPlacedTimesColumns) {
    findings.Error(Code::LIMIT_EXCEEDED, "placements",
                   "Too many columns are placed in so wide a table.", "Use several statements.");
    return current;
  }
  // New columns get new ids, whatever their metadata says.
  fields.ForEach([](Field& field) {
    for (const std::string_view key : kMappingMetadataKeys) field.EraseMetadata(key);
  });
  Field root = Editable(*current.schema);
  const ColumnFinder existing(*current.schema);
  for (int at = 0; Field& field : fields.children) {
    if (placed != 0 && current.schema->known()) {
      Place(std::move(field), statement.placements(at++), root, findings);
    } else {
      if (existing.Find(field.name) != nullptr) ReportTaken(field, findings);
      root.children.push_back(std::move(field));
    }
  }
  TableState before = current;
  // The other columns are not known, so the rules that name them cannot be checked.
  const std::optional<std::string_view> stats_columns = current.config.Find(keys::kStatsColumns);
  if (!current.schema->known()) before.config.Erase(keys::kStatsColumns);
  TableState table = AlterSchema(planner, before, before, root);
  if (stats_columns) table.config.Set(keys::kStatsColumns, *stats_columns);
  return table;
}

}  // namespace deltapolicy
