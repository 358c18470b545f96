#include "lib/plan/alter_column.h"

#include <optional>
#include <utility>
#include <vector>
#include "absl/strings/str_cat.h"
#include "deltapolicy/v1/policy_service.pb.h"
#include "lib/plan/column_edits.h"
#include "lib/plan/defined_columns.h"
#include "lib/plan/stale_clustering.h"
#include "lib/plan/type_change.h"
#include "lib/releases/quirks.h"
#include "lib/schema/rewrite.h"
#include "lib/table/column_rules.h"
#include "lib/table/expression_rules.h"
#include "lib/text/json_string.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

DataType ParseNewType(std::string_view name) {
  if (name == "struct") return {TypeKind::kStruct, name};
  if (name == "array") return {TypeKind::kArray, name};
  return name == "map" ? DataType{TypeKind::kMap, name} : ParseSqlType(name);
}

void CheckAllowed(const TableState& table, const Column& column, const v1::AlterColumn& statement,
                  Findings& findings) {
  const auto refuse = [&](Code code, std::string_view what, std::string_view way_out) {
    ReportColumn(*table.schema, column, Severity::kError, code, what, way_out, findings);
  };
  // A map's key is never null, though the schema does not say so.
  const bool is_key = !column.is_field && column.name == "key";
  const bool flips =
      statement.has_nullable() && statement.nullable() == column.Has(kNotNull) && !is_key;
  if (column.Has(kIdentity) && (!statement.type().empty() || statement.has_nullable() ||
                                statement.has_default_expression())) {
    refuse(Code::DELTA_IDENTITY_COLUMNS_ALTER_COLUMN_NOT_SUPPORTED, "is an identity column",
           "Change only its name, comment or position.");
  }
  if (flips && !statement.nullable() && table.dialect.vendor == Vendor::kDatabricks &&
      !column.in_collection) {
    ReportColumn(*table.schema, column, Severity::kNote, Code::DEPENDS_ON_DATA,
                 "becomes NOT NULL only if no row has a null there", "", findings);
  } else if (flips && !statement.nullable()) {
    refuse(Code::NOT_SUPPORTED_CHANGE_COLUMN, "cannot become NOT NULL",
           "Add a constraint: CHECK (column IS NOT NULL).");
  } else if (flips && !column.is_field) {
    refuse(Code::DELTA_UNSUPPORTED_ALTER_TABLE_CHANGE_COL_OP,
           "is part of an array or a map, and cannot become nullable", "Replace the table.");
  }
  if (!column.top_level() && !statement.default_expression().empty() &&
      !table.protocol.Supports(Feature::kAllowColumnDefaults)) {
    refuse(Code::WRONG_COLUMN_DEFAULTS_FOR_DELTA_FEATURE_NOT_ENABLED,
           "would have a default, and the table does not allow them",
           "Set delta.feature.allowColumnDefaults to 'supported'.");
  }
  if (statement.has_comment() && !column.is_field)
    refuse(Code::DELTA_UNSUPPORTED_COMMENT_MAP_ARRAY,
           "is part of an array or a map, and takes no comment", "Comment on the whole column.");
}

}  // namespace

TableState PlanAlterColumn(Planner& planner, const TableState& current,
                           const v1::AlterColumn& statement) {
  Findings& findings = planner.findings;
  const bool retypes = !statement.type().empty();
  const DataType type = ParseNewType(statement.type());
  if (!retypes && !statement.has_nullable() && !statement.has_comment() &&
      !statement.has_default_expression() && !statement.has_position()) {
    findings.Error(Code::INVALID_REQUEST, "alter_column", "There is nothing to change.",
                   "Give a type, nullable, a comment, a default or a position.");
  } else if (retypes && type.kind == TypeKind::kUnknown) {
    findings.Error(Code::DELTA_UNSUPPORTED_DATA_TYPES, statement.column(),
                   absl::StrCat(Quote(statement.type()), " is not a type."),
                   "Use one such as long or decimal(12,2).");
  }
  CheckNewDefault(statement.column(), statement.default_expression(), findings);
  const Schema& schema = *current.schema;
  const auto record = [&](ChangeKind kind) {
    planner.changes.made.push_back({kind, statement.column()});
  };
  if (!schema.known()) {
    if (retypes) record(ChangeKind::kChangeType);
    if (statement.nullable()) record(ChangeKind::kLoosenNullability);
    return current;
  }
  const Column* column = FindColumn(ColumnFinder(schema), statement.column(), findings);
  if (column == nullptr || findings.has_errors()) return current;
  CheckAllowed(current, *column, statement, findings);
  if (planner.In(quirks::kColumnEditsReadClustering)) CheckClusteringIsFound(current, findings);

  Field root = Editable(schema);
  const std::vector<Field*> fields = FieldsByIndex(root);
  Field& field = *fields[schema.IndexOf(*column)];
  CheckReleaseCanEdit(current, *column, field, findings);
  if (retypes && ChangeType(planner, current, *column, type, fields)) {
    CheckNothingDependsOn(current, root, {&column, 1}, findings);
    if (column->Has(kGenerated))
      ReportColumn(
          schema, *column, Severity::kError, Code::DELTA_GENERATED_COLUMNS_EXPR_TYPE_MISMATCH,
          "is generated, and keeps the type of its expression", "Replace the table.", findings);
    record(ChangeKind::kChangeType);
  }
  if (!retypes && planner.In(quirks::kEditsForgetCharLength)) field.EraseMetadata(kCharTypeKey);
  if (statement.nullable() && !std::exchange(field.nullable, true))
    record(ChangeKind::kLoosenNullability);
  if (statement.has_nullable() && !statement.nullable()) field.nullable = false;
  if (statement.has_comment()) field.SetMetadata("comment", JsonString(statement.comment()));
  if (statement.has_default_expression()) field.EraseMetadata("CURRENT_DEFAULT");
  if (!statement.default_expression().empty())
    field.SetMetadata("CURRENT_DEFAULT", JsonString(statement.default_expression()));
  if (column->is_field) {
    std::vector<Field>& siblings = (column->top_level() ? root : *fields[column->parent]).children;
    MoveField(siblings, &field - siblings.data(), statement.position(), findings);
  }
  if (findings.has_errors()) return current;
  TableState table = AlterSchema(planner, current, current, root);
  CheckDefaults(table, findings);
  return table;
}

}  // namespace deltapolicy
