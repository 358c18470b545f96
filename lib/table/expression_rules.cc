#include "lib/table/expression_rules.h"

#include <algorithm>
#include <string>
#include <utility>
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "lib/releases/keys.h"
#include "lib/schema/column_finder.h"
#include "lib/syntax/expression.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

using enum Severity;
using sql::Expression;

// Spark calls these when no column has the name.
bool MayBeFunction(const ColumnPath& path) {
  return path.size() == 1 && (absl::StartsWithIgnoreCase(path[0], "current_") ||
                              absl::EqualsIgnoreCase(path[0], "user") ||
                              absl::EqualsIgnoreCase(path[0], "session_user") ||
                              absl::EqualsIgnoreCase(path[0], "localtimestamp"));
}

// One expression of a table.
struct Site {
  std::string_view subject;
  // Such as "The constraint 'positive'".
  std::string title;
  std::string_view text;
  // The weight of a fault that is certain, and of one that only Spark's grammar finds.
  Severity certain = kError, likely = kError;
  bool is_generated = false;
};

Expression Parse(const Site& site, Findings& findings) {
  Expression parsed = sql::ParseExpression(site.text);
  if (parsed.form == Expression::kUnread) {
    findings.Warn(Code::PARSE_SYNTAX_ERROR, site.subject,
                  absl::StrCat(site.title, " could not be checked: ", parsed.fault, "."),
                  "Use a plain expression on the table's columns.");
  } else if (parsed.form != Expression::kSound) {
    findings.Add(parsed.form == Expression::kBroken ? site.certain : site.likely,
                 Code::PARSE_SYNTAX_ERROR, site.subject,
                 absl::StrCat(site.title, " is not a valid expression: ", parsed.fault, "."),
                 "Fix it.");
  }
  if (parsed.form != Expression::kSound) parsed.columns.clear();
  return parsed;
}

void Resolve(const Site& site, const ColumnFinder& finder, const ColumnPath& path,
             Findings& findings) {
  const Code code =
      site.is_generated ? Code::DELTA_INVALID_GENERATED_COLUMN_REFERENCES : Code::UNRESOLVED_COLUMN;
  const auto report = [&](Severity severity, std::string_view what, std::string way_out) {
    const std::string name = PathText(path);
    findings.Add(severity, code, name,
                 absl::StrCat(site.title, " uses ", Quote(name), ", which ", what, "."),
                 std::move(way_out));
  };
  const Column* column = finder.Find(path[0]);
  if (column == nullptr) {
    if (MayBeFunction(path)) return;
    // It may start with the table's name, or be one of Spark's own, such as _metadata.
    const bool in_doubt =
        path[0].starts_with('_') || std::ranges::any_of(path, [&](const std::string& part) {
          return finder.Find(part) != nullptr;
        });
    return report(in_doubt && path.size() > 1 ? kWarning : site.certain, "is not a column",
                  finder.Suggest(path[0]));
  }
  if (site.is_generated && column->Has(kGenerated))
    report(site.likely, "is generated too", "Repeat its expression instead.");
  for (size_t at = 1; at < path.size(); ++at) {
    if (column->type.kind == TypeKind::kArray) ++column;
    if (column->type.kind != TypeKind::kStruct) return;
    const Column* field = finder.Find(path[at], column);
    if (field == nullptr)
      return report(site.certain, "is not a field of its struct", finder.Suggest(path[at], column));
    column = field;
  }
}

void Check(const Site& site, const Schema& schema, const ColumnFinder& finder, Findings& findings) {
  const Expression parsed = Parse(site, findings);
  if (!schema.valid()) return;
  for (const ColumnPath& path : parsed.columns) Resolve(site, finder, path, findings);
}

Site Generated(const Column& column, Severity certain, Severity likely) {
  return {column.name,
          "The generated column " + Quote(column.name),
          column.generation_expression,
          certain,
          likely,
          true};
}

void CheckDefault(std::string_view column, std::string_view text, Severity severity,
                  Findings& findings) {
  const Site site{column, "The default of " + Quote(column), text, severity, severity};
  const Expression parsed = Parse(site, findings);
  const auto used = std::ranges::find_if_not(parsed.columns, MayBeFunction);
  if (used == parsed.columns.end()) return;
  findings.Add(severity, Code::INVALID_COLUMN_DEFAULT, column,
               absl::StrCat(site.title, " uses the name ", Quote(PathText(*used)),
                            ", and may not refer to a column."),
               "Put text in single quotes.");
}

}  // namespace

void CheckStoredExpressions(const TableState& table, Findings& findings) {
  const Schema& schema = *table.schema;
  const auto constraints = table.config.WithPrefix(keys::kConstraintPrefix);
  if (constraints.empty() && !schema.Has(kGenerated | kDefault)) return;
  const ColumnFinder finder(schema);
  for (const auto& [key, text] : constraints) {
    const std::string title = "The constraint " + Quote(key.substr(keys::kConstraintPrefix.size()));
    Check({key, title, text, kError, kWarning}, schema, finder, findings);
  }
  for (const Column* column : schema.ChildrenOf(nullptr)) {
    if (!column->generation_expression.empty() &&
        table.protocol.Supports(Feature::kGeneratedColumns))
      Check(Generated(*column, kError, kWarning), schema, finder, findings);
    // Only a write that leaves the column out needs its default.
    if (!column->default_expression.empty())
      CheckDefault(column->name, column->default_expression, kWarning, findings);
  }
}

void CheckNewConstraint(const Schema& schema, std::string_view name, std::string_view expression,
                        Findings& findings) {
  Check({name, "The constraint " + Quote(name), expression}, schema, ColumnFinder(schema),
        findings);
}

void CheckNewDefault(std::string_view column, std::string_view expression, Findings& findings) {
  if (!expression.empty()) CheckDefault(column, expression, kError, findings);
}

void CheckNewColumnExpressions(const Schema& schema, Findings& findings) {
  if (!schema.valid() || !schema.Has(kGenerated | kDefault)) return;
  const ColumnFinder finder(schema);
  for (const Column* column : schema.ChildrenOf(nullptr)) {
    if (column->Has(kGenerated))
      Check(Generated(*column, kError, kError), schema, finder, findings);
    CheckNewDefault(column->name, column->default_expression, findings);
  }
}

}  // namespace deltapolicy
