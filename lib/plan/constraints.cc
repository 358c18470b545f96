#include "lib/plan/constraints.h"

#include "absl/strings/str_cat.h"
#include "lib/plan/transaction.h"
#include "lib/releases/keys.h"
#include "lib/table/expression_rules.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

constexpr std::string_view kReservedConstraintName = "__CHAR_VARCHAR_STRING_LENGTH_CHECK__";

}  // namespace

TableState PlanAddConstraint(Planner& planner, const TableState& current, std::string_view name,
                             std::string_view expression) {
  Findings& findings = planner.findings;
  if (name.empty() || Trim(expression).empty()) {
    findings.Error(Code::INVALID_REQUEST, "add_constraint",
                   "A constraint needs a name and an expression.", "Give both.");
  }
  if (name == kReservedConstraintName) {
    findings.Error(Code::DELTA_INVALID_CONSTRAINT_NAME, name, "Spark reserves this name.",
                   "Choose another.");
  }
  if (!findings.has_errors()) CheckNewConstraint(*current.schema, name, expression, findings);
  TableState table = current;
  const std::string_view key =
      table.config.Keep(absl::StrCat(keys::kConstraintPrefix, Lowercase(name)));
  if (table.config.Has(key)) {
    findings.Error(Code::DELTA_CONSTRAINT_ALREADY_EXISTS, name,
                   absl::StrCat("The table already has a constraint ", Quote(name), "."),
                   "Drop it first, or choose another name.");
  }
  table.config.Set(key, expression);
  findings.Note(Code::DEPENDS_ON_DATA, name,
                "Spark checks the expression's types, and every row; the plan does neither.");
  Commit(planner, current, table, Operation::kOther);
  return table;
}

TableState PlanDropConstraint(Planner& planner, const TableState& current, std::string_view name,
                              bool if_exists) {
  const std::string key = absl::StrCat(keys::kConstraintPrefix, Lowercase(name));
  if (!current.config.Has(key) && !if_exists) {
    planner.findings.Error(Code::DELTA_CONSTRAINT_DOES_NOT_EXIST, name,
                           absl::StrCat("The table has no constraint ", Quote(name), "."),
                           "Add IF EXISTS, or fix the name.");
  }
  TableState table = current;
  table.config.Erase(key);
  Commit(planner, current, table, Operation::kOther);
  return table;
}

}  // namespace deltapolicy
