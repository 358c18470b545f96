#include "lib/plan/column_edits.h"

#include <algorithm>
#include <utility>
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "deltapolicy/v1/policy_service.pb.h"
#include "lib/plan/transaction.h"
#include "lib/releases/keys.h"
#include "lib/releases/quirks.h"
#include "lib/schema/rewrite.h"
#include "lib/syntax/expression.h"
#include "lib/table/column_rules.h"
#include "lib/text/text.h"

namespace deltapolicy {

const Column* FindColumn(const ColumnFinder& finder, std::string_view path, Findings& findings) {
  Findings missing;
  const Column* column = finder.Resolve(ParsePath(path), missing);
  for (Finding finding : missing.all()) {
    finding.code = Code::UNRESOLVED_COLUMN;
    findings.Add(std::move(finding));
  }
  return column;
}

void CheckNothingDependsOn(const TableState& table, const Field& root,
                           std::span<const Column* const> columns, Findings& findings) {
  const Schema& schema = *table.schema;
  // For each column, a changed one that it is, holds or lies in.
  std::vector<const Column*> changed(schema.columns().size()), holding(changed.size());
  for (const Column* column : columns) {
    changed[schema.IndexOf(*column)] = column;
    for (int at = column->parent; at != Column::kTopLevel; at = schema.columns()[at].parent)
      holding[at] = column;
  }
  const ColumnFinder finder(schema);
  const auto check = [&](std::string_view expression, Code code, const std::string& user,
                         std::string_view way_out) {
    const sql::Expression parsed = sql::ParseExpression(expression);
    for (const ColumnPath& path : parsed.columns) {
      const Column *column = nullptr, *hit = nullptr;
      for (const std::string& name : path) {
        // A field of an array's elements is named without "element".
        while (column != nullptr && column->type.kind == TypeKind::kArray) ++column;
        const Column* child = finder.Find(name, column);
        if (child == nullptr) break;
        column = child;
        if (hit == nullptr) hit = changed[schema.IndexOf(*column)];
      }
      if (hit == nullptr && column != nullptr &&
          !quirks::kDependenciesStopAtPath.Has(table.dialect.release))
        hit = holding[schema.IndexOf(*column)];
      if (hit != nullptr)
        ReportColumn(schema, *hit, Severity::kError, code, "is used by " + user, way_out, findings);
    }
  };
  for (const auto& [key, expression] : table.config) {
    if (!HasPrefixInAnyCase(key, keys::kConstraintPrefix)) continue;
    check(expression, Code::DELTA_CONSTRAINT_DEPENDENT_COLUMN_CHANGE,
          "the constraint " + Quote(key.substr(keys::kConstraintPrefix.size())),
          "Drop the constraint first, and add it again afterwards.");
  }
  if (!schema.Has(kGenerated) || !table.protocol.Supports(Feature::kGeneratedColumns)) return;
  for (const Field& field : root.children) {
    check(field.MetadataText("delta.generationExpression"),
          Code::DELTA_GENERATED_COLUMNS_DEPENDENT_COLUMN_CHANGE,
          "the generated column " + Quote(field.name), "Drop the generated column first.");
  }
}

void CheckReleaseCanEdit(const TableState& table, const Column& column, const Field& field,
                         Findings& findings) {
  if (!quirks::kCharHoldersAreFixed.Has(table.dialect.release) || field.children.empty() ||
      field.FindMetadata(kCharTypeKey) == nullptr)
    return;
  ReportColumn(
      *table.schema, column, Severity::kError, Code::CANNOT_UPDATE_FIELD,
      "holds a char or a varchar, so this release treats any change as a change of type",
      absl::StrCat("That needs ", quirks::After(quirks::kCharHoldersAreFixed).Describe(), "."),
      findings);
}

void RequireMapping(const TableState& table, Code code, std::string_view column,
                    std::string_view verb, Findings& findings) {
  if (table.MapsColumns()) return;
  findings.Error(code, column,
                 absl::StrCat("A column can be ", verb, " only under column mapping."),
                 "First set 'delta.columnMapping.mode' = 'name', which some engines cannot read.");
}

void MoveField(std::vector<Field>& siblings, size_t from, const v1::ColumnPosition& position,
               Findings& findings) {
  if (!position.first() && !position.has_after()) return;
  const auto moved = siblings.begin() + static_cast<ptrdiff_t>(from);
  auto to = siblings.begin();
  if (position.has_after()) {
    to = std::ranges::find_if(siblings, [&](const Field& each) {
      return JavaEqualsIgnoreCase(each.name, position.after());
    });
    if (to == siblings.end()) {
      findings.Error(Code::FIELD_NOT_FOUND, position.after(),
                     absl::StrCat(Quote(position.after()), " is not in the same struct as ",
                                  Quote(moved->name), "."),
                     "Name a field of the same struct.");
      return;
    }
    ++to;
  }
  if (to <= moved) {
    std::rotate(to, moved, moved + 1);
  } else {
    std::rotate(moved, moved + 1, to);
  }
}

std::string LooselyQuoted(const ColumnPath& path) {
  return absl::StrJoin(path, ".", [](std::string* out, const std::string& name) {
    *out += absl::StrContains(name, '.') ? absl::StrCat("`", name, "`") : name;
  });
}

TableState AlterSchema(Planner& planner, const TableState& before, TableState table,
                       const Field& root) {
  SetSchema(planner, root.TypeJson(), table);
  if (table.schema->too_deep()) {
    planner.findings.Error(Code::LIMIT_EXCEEDED, "schema_string", "The schema would be too deep.",
                           "Flatten it.");
    return table;
  }
  return Alter(planner, before, std::move(table));
}

}  // namespace deltapolicy
