#include "lib/sql/alter_table.h"

#include <iterator>
#include <set>
#include <string>
#include <vector>
#include "absl/strings/str_cat.h"
#include "lib/releases/quirks.h"
#include "lib/schema/column_finder.h"
#include "lib/sql/catalog_clauses.h"
#include "lib/sql/clauses.h"
#include "lib/sql/columns.h"
#include "lib/sql/types.h"
#include "lib/text/text.h"

namespace deltapolicy::sql {
namespace {

using Change = v1::PlanTableChangeRequest;

// After ADD.
bool TakeConstraint(Cursor& in, Statement& out) {
  const bool named = in.Take("CONSTRAINT");
  const std::string name = named ? in.Name() : "";
  if (std::vector<KeyColumn> columns; TakeTableKey(in, columns)) {
    out.adds_key = true;
    out.changes.clear();
    // A change that leaves a column where it is only asks that the column exist.
    for (const KeyColumn& column : columns) {
      v1::AlterColumn& change = *out.changes.emplace_back().mutable_alter_column();
      change.set_column(PathText({column.name}));
      change.mutable_position();
    }
  } else if (named) {
    v1::AddConstraint& constraint = *out.changes.back().mutable_add_constraint();
    constraint.set_name(name);
    constraint.set_expression(ParseCheck(in));
  }
  return named || out.adds_key;
}

void ParseAdd(Cursor& in, Statement& out) {
  if (TakeConstraint(in, out)) return;
  const bool says_columns = in.Take("COLUMNS") || in.Take("COLUMN");
  if (in.At("IF NOT EXISTS") || in.At("PARTITION (") || !(says_columns || in.syntax().databricks))
    return in.Unexpected(says_columns ? "a column" : "COLUMNS or CONSTRAINT");
  ParseAddedColumns(in, *out.changes.back().mutable_add_columns());
}

void ParseReplacedColumns(Cursor& in, Statement& out) {
  out.changes.clear();
  in.Expect("(");
  Field& root = out.new_columns.emplace();
  do {
    const Field& field = root.children.emplace_back(ParseColumn(in));
    if (!field.nullable ||
        field.metadata.size() > (field.FindMetadata("comment") != nullptr ? 1U : 0U))
      in.Fail("REPLACE COLUMNS takes only a name, a type and a comment.", "Use ALTER COLUMN.");
  } while (in.Take(","));
  in.Expect(")");
}

bool TakeColumnAction(Cursor& in, v1::AlterColumn& out) {
  if (in.Take("TYPE")) {
    out.set_type(ParseType(in).type);
  } else if (in.Take("COMMENT")) {
    out.set_comment(in.String());
  } else if (in.Take("SET NOT NULL")) {
    out.set_nullable(false);
  } else if (in.Take("DROP NOT NULL")) {
    out.set_nullable(true);
  } else if (in.Take("SET DEFAULT")) {
    out.set_default_expression(ParseDefault(in));
  } else if (in.Take("DROP DEFAULT")) {
    out.set_default_expression("");
  } else if (v1::ColumnPosition position; TakePosition(in, position)) {
    *out.mutable_position() = position;
  } else {
    return false;
  }
  return true;
}

// CHANGE COLUMN name name TYPE, which cannot rename.
void ParseHiveChange(Cursor& in, const ColumnPath& path, v1::AlterColumn& out) {
  const Field column = ParseColumn(in);
  if (!JavaEqualsIgnoreCase(column.name, path.back()))
    in.Fail("CHANGE COLUMN must give the column's name twice, and cannot rename it.",
            "Use RENAME COLUMN, or ALTER COLUMN with TYPE.");
  if (!column.nullable ||
      column.metadata.size() > (column.FindMetadata("comment") != nullptr ? 1U : 0U))
    in.Fail("CHANGE COLUMN takes only a type, a comment and a position.", "Use ALTER COLUMN.");
  out.set_type(column.type);
  if (!column.metadata.empty()) out.set_comment(column.MetadataText("comment"));
  if (v1::ColumnPosition position; TakePosition(in, position)) *out.mutable_position() = position;
}

// False if one of the paths starts with this one, or the other way round.
bool AddApart(const std::string& path, std::set<std::string>& paths) {
  const auto next = paths.lower_bound(path);
  if (next != paths.end() && next->starts_with(path)) return false;
  if (next != paths.begin() && path.starts_with(*std::prev(next))) return false;
  paths.insert(next, path);
  return true;
}

void ParseAlterColumns(Cursor& in, bool may_be_hive, Statement& out) {
  in.Take("COLUMN");
  std::set<std::string> changed;
  for (v1::AlterColumn* change = out.changes.back().mutable_alter_column();;
       change = out.changes.emplace_back().mutable_alter_column()) {
    const int line = in.token().line;
    const ColumnPath path = in.Path();
    change->set_column(PathText(path));
    in.Mark(change->column(), line);
    if (!AddApart(Lowercase(change->column()) + ".", changed))
      in.Fail(
          absl::StrCat(Quote(change->column()), " is changed twice, itself or with its struct."),
          "Use two statements.");
    if (out.changes.size() == 1 && in.Take("SYNC IDENTITY")) {
      // It moves only the high-water mark.
      out.kind = Statement::kSkip;
      return;
    }
    if (TakeColumnMatter(in)) {
      out.changes.pop_back();
    } else if (!TakeColumnAction(in, *change)) {
      if (may_be_hive) return ParseHiveChange(in, path, *change);
      in.Unexpected("TYPE, COMMENT, FIRST, AFTER, or SET or DROP with NOT NULL or DEFAULT");
    }
    if ((quirks::kOneColumnAnAlter.Has(in.syntax().release) && !in.syntax().databricks) ||
        !in.Take(","))
      break;
    may_be_hive = false;
  }
  if (out.changes.empty()) out.kind = Statement::kSkip;
}

bool TakeDrop(Cursor& in, Change& change) {
  const bool says_what = in.At("DROP CONSTRAINT") || in.At("DROP FEATURE") ||
                         in.At("DROP PARTITION") || in.At("DROP IF EXISTS PARTITION") ||
                         in.At("DROP TABLE");
  if (in.Take("DROP COLUMNS") || in.Take("DROP COLUMN") ||
      (in.syntax().databricks && !says_what && in.Take("DROP"))) {
    change.mutable_drop_columns()->set_if_exists(in.Take("IF EXISTS"));
    ParsePaths(in, *change.mutable_drop_columns()->mutable_columns(), /*enclosed=*/false);
  } else if (in.Take("DROP CONSTRAINT")) {
    change.mutable_drop_constraint()->set_if_exists(in.Take("IF EXISTS"));
    change.mutable_drop_constraint()->set_name(in.Name());
    if (in.syntax().databricks && !in.Take("RESTRICT")) in.Take("CASCADE");
  } else if (in.Take("DROP FEATURE")) {
    change.mutable_drop_feature()->set_feature(in.token().IsName() ? in.Name() : in.String());
    change.mutable_drop_feature()->set_truncate_history(in.Take("TRUNCATE HISTORY"));
  } else {
    return false;
  }
  return true;
}

}  // namespace

void ParseAlterTable(Cursor& in, Statement& out) {
  out.kind = Statement::kAlter;
  out.name = in.Path();
  if (TakeTableMatter(in)) {
    out.kind = Statement::kSkip;
    return;
  }
  Change& change = out.changes.emplace_back();
  if (in.Take("SET TBLPROPERTIES")) {
    ParseProperties(in, *change.mutable_set_properties()->mutable_properties());
  } else if (in.Take("UNSET TBLPROPERTIES")) {
    // Delta takes an absent key with or without it.
    in.Take("IF EXISTS");
    ParseKeys(in, *change.mutable_unset_properties()->mutable_keys());
  } else if (in.Take("ADD")) {
    ParseAdd(in, out);
  } else if (in.Take("RENAME TO")) {
    out.kind = Statement::kRename;
    out.new_name = in.Path();
  } else if (in.Take("RENAME COLUMN")) {
    change.mutable_rename_column()->set_column(PathText(in.Path()));
    in.Expect("TO");
    change.mutable_rename_column()->set_new_name(in.Name());
  } else if (in.Take("CLUSTER BY")) {
    StringList& columns = *change.mutable_cluster_by()->mutable_columns();
    change.mutable_cluster_by()->set_automatically(in.Take("AUTO"));
    if (!change.cluster_by().automatically() && !in.Take("NONE"))
      ParsePaths(in, columns, /*enclosed=*/!in.syntax().databricks);
  } else if (!in.At("ALTER TABLE") && (in.At("ALTER") || in.At("CHANGE"))) {
    ParseAlterColumns(in, in.Advance().Is("CHANGE"), out);
  } else if (in.Take("REPLACE COLUMNS")) {
    ParseReplacedColumns(in, out);
  } else if (in.Take("DEFAULT COLLATION")) {
    ParseDefaultCollation(in);
    out.changes.clear();
  } else if (in.At("SET LOCATION") || in.At("SET MANAGED") || in.At("UNSET MANAGED") ||
             in.At("SET EXTERNAL") || in.At("REPLACE PARTITIONED BY")) {
    in.CannotPlan("Moving or rewriting a table's files");
  } else if (!TakeDrop(in, change)) {
    in.Unexpected("a change such as SET TBLPROPERTIES, ADD COLUMNS or ALTER COLUMN");
  }
}

}  // namespace deltapolicy::sql
