#include "lib/sql/create_table.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>
#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "lib/plan/alter_properties.h"
#include "lib/plan/define_table.h"
#include "lib/releases/keys.h"
#include "lib/sql/catalog_clauses.h"
#include "lib/sql/clauses.h"
#include "lib/sql/columns.h"
#include "lib/sql/query_columns.h"
#include "lib/text/text.h"
#include "re2/re2.h"

namespace deltapolicy::sql {
namespace {

constexpr std::string_view kClauses[] = {
    "TBLPROPERTIES", "OPTIONS",           "PARTITIONED BY", "CLUSTER BY",      "COMMENT",
    "LOCATION",      "DEFAULT COLLATION", "COLLATION",      "WITH ROW FILTER", "ROW FILTER"};
// Of a streaming table or a materialized view. Each runs on to the next clause.
constexpr std::string_view kPipelineClauses[] = {"SCHEDULE", "TRIGGER ON UPDATE", "REFRESH POLICY"};
constexpr std::string_view kQueryStarts[] = {"AS",   "SELECT", "WITH",    "VALUES",
                                             "FROM", "TABLE",  "( SELECT"};
// Looked for first, since tables of other formats have clauses that are not read here. Empty if the
// statement names none.
std::string FormatOf(const Cursor& in) {
  Lexer ahead = in.Ahead();
  int depth = 0;
  for (Token last, token = ahead.Next(); token.kind != Token::kEnd;
       last = std::exchange(token, ahead.Next())) {
    depth += token.DepthChange();
    if (depth > 0) continue;
    if (token.Is("USING")) {
      std::string provider = ahead.Next().Value();
      while (ahead.Next().Is(".")) absl::StrAppend(&provider, ".", ahead.Next().Value());
      return IsDeltaProvider(provider) ? "delta" : absl::AsciiStrToLower(provider);
    }
    if ((last.Is("STORED") && token.IsOneOf({"AS", "BY"})) ||
        (last.Is("ROW") && token.Is("FORMAT")))
      return "hive";
    if (token.IsOneOf({"AS", "SELECT"})) break;
  }
  return "";
}

// A column may be named "constraint" too.
bool AtNamedConstraint(const Cursor& in) {
  Lexer ahead = in.Ahead();
  return ahead.Next().Is("CONSTRAINT") && ahead.Next().IsName() &&
         ahead.Next().IsOneOf({"PRIMARY", "FOREIGN", "UNIQUE", "CHECK", "EXPECT"});
}

// A pipeline's table may leave a column's type to its query.
bool AtUntypedColumn(const Cursor& in) {
  Lexer ahead = in.Ahead();
  ahead.Next();
  return ahead.Next().IsOneOf({",", ")", "COMMENT", "MASK", "NOT", "PRIMARY"});
}

void ParseColumns(Cursor& in, Field& root, Statement& out) {
  std::vector<KeyColumn> keyed;
  const bool in_pipeline = out.origin == Statement::kPipeline;
  bool all_typed = true;
  do {
    const std::string name = AtNamedConstraint(in) && in.Take("CONSTRAINT") ? in.Name() : "";
    if (TakeTableKey(in, keyed)) {
      out.adds_key = true;
    } else if (in_pipeline && (in.At("EXPECT") || AtUntypedColumn(in))) {
      all_typed &= !name.empty();
      while (!in.AtEnd() && !in.At(",") && !in.At(")")) in.SkipTerm();
    } else if (!name.empty() || in.At("CHECK (")) {
      in.Fail("Delta does not allow a CHECK constraint inside CREATE TABLE.",
              "Use ALTER TABLE ADD CONSTRAINT.");
    } else {
      root.children.push_back(ParseColumn(in, &out.adds_key));
    }
  } while (in.Take(","));
  in.Expect(")");

  if (!all_typed) root.children.clear();
  absl::flat_hash_map<std::string, Field*> fields;
  for (Field& field : root.children) fields[Lowercase(field.name)] = &field;
  for (const auto& [name, is_primary] : keyed) {
    if (const auto found = fields.find(Lowercase(name)); found != fields.end()) {
      found->second->nullable &= !is_primary;
    } else if (!fields.empty()) {
      in.Fail(absl::StrCat("A key names ", Quote(name), ", which is not a column."),
              "Fix the name.", Code::UNRESOLVED_COLUMN);
    }
  }
}

// In Hive's form the columns are declared here, and go last.
void ParsePartitioning(Cursor& in, Field& root, v1::TableDefinition& definition) {
  in.Expect("(");
  Lexer ahead = in.Ahead();
  ahead.Next();
  const bool declares = ahead.Next().kind == Token::kWord;
  do {
    definition.add_partition_columns(declares ? root.children.emplace_back(ParseColumn(in)).name
                                              : in.Name());
    if (in.At("(") || in.At("."))
      in.Fail("Delta partitions only by whole top-level columns.",
              "Add a generated column, and partition by that.");
  } while (in.Take(","));
  in.Expect(")");
}

// Spark hands each option to Delta twice: as it is, and under "option.".
void ParseTableOptions(Cursor& in, StringMap& options, Statement& out) {
  StringMap given;
  ParseProperties(in, given);
  for (const auto& [key, value] : given) {
    if (absl::EqualsIgnoreCase(key, "path")) {
      out.location = value;
    } else {
      options["option." + key] = options[key] = value;
    }
  }
}

void ParseClauses(Cursor& in, Field& root, v1::TableDefinition& definition, Statement& out) {
  std::set<std::string> seen;
  StringMap others;
  while (in.AtOneOf(kClauses) ||
         (out.origin == Statement::kPipeline && in.AtOneOf(kPipelineClauses))) {
    if (!seen.insert(absl::AsciiStrToUpper(in.token().text)).second)
      in.Fail(absl::StrCat(Quote(in.token().text), " is given twice."), "Keep one.");
    if (in.Take("TBLPROPERTIES")) {
      ParseProperties(in, *definition.mutable_properties());
    } else if (in.Take("OPTIONS")) {
      ParseTableOptions(in, others, out);
    } else if (in.Take("PARTITIONED BY")) {
      ParsePartitioning(in, root, definition);
    } else if (in.Take("CLUSTER BY")) {
      definition.set_cluster_automatically(in.Take("AUTO"));
      if (!definition.cluster_automatically() && !(in.syntax().databricks && in.Take("NONE")))
        ParsePaths(in, *definition.mutable_clustering_columns(),
                   /*enclosed=*/!in.syntax().databricks);
    } else if (in.Take("COMMENT")) {
      others[keys::kComment] = in.String();
    } else if (in.Take("LOCATION")) {
      out.location = in.String();
      if (in.At("WITH ( CREDENTIAL") && in.Take("WITH")) in.SkipTerm();
    } else if (in.Take("DEFAULT COLLATION") || in.Take("COLLATION")) {
      ParseDefaultCollation(in);
    } else if (!TakeRowFilter(in)) {
      do {
        in.SkipTerm();
      } while (!in.AtEnd() && !in.At("AS") && !in.AtOneOf(kClauses));
    }
  }
  for (const auto& [key, value] : others) (*definition.mutable_properties())[key] = value;
}

// Spark does this for CREATE OR REPLACE also where there is no table to replace.
void DropWriteOptions(StringMap& properties) {
  const Properties stored = WithoutWriteOptions(Properties::Of(properties));
  StringMap kept;
  for (const auto& [key, value] : properties) {
    // The plan refuses a reserved key, also as an option.
    if (stored.Has(key) || IsReservedKey(key)) kept[key] = value;
  }
  properties = std::move(kept);
}

// Without USING, a statement with Delta's keys is surely meant for Delta.
void SkipOtherFormat(Cursor& in, const Statement& out) {
  Lexer ahead = in.Ahead();
  for (Token last, token = ahead.Next(); out.format.empty() && token.kind != Token::kEnd;
       last = std::exchange(token, ahead.Next())) {
    if (last.Is("AS") || last.Is("SELECT")) break;
    if ((last.Is("delta") && token.Is(".")) ||
        HasPrefixInAnyCase(token.Value(), keys::kDeltaPrefix)) {
      return in.Fail(
          "The table has Delta's properties and no USING, so Spark makes it in another format.",
          "Add USING delta. If Delta is your default, set spark.sql.sources.default, or name your "
          "vendor.",
          Code::SQL_TABLE_NOT_DELTA);
    }
  }
  SkipRest(in);
}

void ParseSource(Cursor& in, Statement& out) {
  constexpr std::string_view kClones[] = {"CLONE", "SHALLOW CLONE", "DEEP CLONE"};
  if (in.Take("LIKE")) {
    out.origin = Statement::kLike;
    if (out.may_replace) in.OnlyDatabricks("REPLACE with LIKE");
  } else if (in.AtOneOf(kClones)) {
    if (!in.At("SHALLOW") && !in.syntax().vendor) in.NeedsVendor("CLONE without SHALLOW");
    in.TakeOneOf(kClones);
    out.origin = Statement::kClone;
  } else {
    return;
  }
  out.source = in.Path();
  out.source_as_of_past =
      in.token().IsOneOf({"@", "FOR", "VERSION", "TIMESTAMP", "SYSTEM_VERSION", "SYSTEM_TIME"});
  while (out.source_as_of_past && !in.AtEnd() && !in.AtOneOf(kClauses)) in.SkipTerm();
}

}  // namespace

void ParseCreateTable(Cursor& in, Statement& out) {
  out.kind = Statement::kDefine;
  out.conditional = !out.may_replace && in.Take("IF NOT EXISTS");
  out.name = in.Path();
  out.format = FormatOf(in);
  out.names_format = !out.format.empty();
  ParseSource(in, out);
  // A copy takes the format of its source.
  if (out.format.empty() && (in.syntax().delta_by_default || out.origin != Statement::kOwn))
    out.format = "delta";
  if (out.format != "delta") return SkipOtherFormat(in, out);

  v1::TableDefinition& definition = *out.changes.emplace_back().mutable_create();
  Field root;
  if (in.syntax().databricks) in.Take("( )");
  const bool copies = !out.source.empty();
  if (!copies && !in.At("( SELECT") && !in.At("( WITH") && in.Take("("))
    ParseColumns(in, root, out);
  if (in.Take("USING")) in.Path();
  ParseClauses(in, root, definition, out);
  // SHOW CREATE TABLE prints the feature beside its clause.
  if (in.syntax().databricks &&
      (definition.cluster_automatically() || !definition.clustering_columns().empty()))
    definition.mutable_properties()->erase("delta.feature.clustering");
  out.has_columns = copies || !root.children.empty();
  if (copies) return;
  if (out.may_replace) DropWriteOptions(*definition.mutable_properties());
  const bool in_pipeline = out.origin == Statement::kPipeline;
  out.has_query = in.AtOneOf(kQueryStarts) || in.At("( WITH") ||
                  (in_pipeline && (in.At("FLOW") || !out.has_columns));
  definition.set_as_select(out.has_query);
  out.query_is_empty = out.has_query && GivesNoRows(in.Ahead().rest());
  if (out.has_columns || !out.has_query) definition.set_schema_string(root.TypeJson());
  if (out.has_query && out.has_columns && !in_pipeline)
    in.Fail("Spark does not allow a list of columns with AS SELECT.",
            "Leave them out, or fill the table with INSERT.");
  if (!out.has_query) return;
  if (!in_pipeline) out.query_columns = ColumnsOfQuery(in.Ahead());
  SkipRest(in);
}

void ParseConversion(Cursor& in, Statement& out) {
  out.kind = Statement::kDefine;
  out.origin = Statement::kConversion;
  out.format = "delta";
  out.may_create = out.has_query = true;
  out.name = in.Path();
  if (IsPath(out.name)) out.name = {"delta", out.name.back()};
  in.Take("NO STATISTICS");
  v1::TableDefinition& definition = *out.changes.emplace_back().mutable_create();
  if (Field declared; in.Take("PARTITIONED BY")) ParsePartitioning(in, declared, definition);
}

bool IsDeltaProvider(std::string_view provider) {
  static constexpr LazyRE2 kDelta = {
      R"((?i)delta|(?:.*\.)?(?:delta|tahoe)(?:\.sources)?(?:\.\w*(?:DeltaData|Default)Source)?|.*\.DeltaDataSource)"};
  return RE2::FullMatch(provider, *kDelta);
}

}  // namespace deltapolicy::sql
