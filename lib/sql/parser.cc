#include "lib/sql/parser.h"

#include <re2/re2.h>
#include <algorithm>
#include <optional>
#include <utility>
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "lib/releases/keys.h"
#include "lib/sql/alter_table.h"
#include "lib/sql/clauses.h"
#include "lib/sql/create_table.h"
#include "lib/sql/scripting.h"
#include "lib/sql/writes.h"
#include "lib/text/text.h"

namespace deltapolicy::sql {
namespace {

constexpr std::string_view kHarmless[] = {
    "(",        "ADD",      "ANALYZE",  "CACHE",  "CLEAR",    "CLOSE",  "COMMIT",   "DESC",
    "DESCRIBE", "END",      "GENERATE", "GET",    "ITERATE",  "LEAVE",  "LIST",     "MSCK",
    "OPEN",     "OPTIMIZE", "REFRESH",  "REPAIR", "RESIGNAL", "SELECT", "SET ROLE", "SET TIME ZONE",
    "SIGNAL",   "TABLE",    "UNCACHE",  "UNTIL",  "VALUES"};
constexpr std::string_view kHarmlessOnDatabricks[] = {
    "PUT",        "REMOVE", "SET QUERY_TAGS", "SET RECIPIENT",
    "SET TAG ON", "SYNC",   "UNSET TAG ON",   "USE CONNECTION"};
constexpr std::string_view kDeclarations[] = {"DECLARE OR REPLACE VARIABLE",
                                              "DECLARE OR REPLACE VAR",
                                              "DECLARE OR REPLACE",
                                              "DECLARE VARIABLE",
                                              "DECLARE VAR",
                                              "DECLARE",
                                              "SET VARIABLE",
                                              "SET VAR"};
constexpr std::string_view kWrites[] = {"APPLY CHANGES INTO",
                                        "AUTO CDC INTO",
                                        "COPY INTO",
                                        "CREATE FLOW",
                                        "DELETE",
                                        "FROM",
                                        "FSCK",
                                        "INSERT",
                                        "LOAD DATA",
                                        "MERGE",
                                        "TRUNCATE",
                                        "UPDATE",
                                        "WITH"};
constexpr std::string_view kPrivileges[] = {"DENY", "GRANT", "REVOKE"};
constexpr std::string_view kSchemas[] = {"DATABASE", "NAMESPACE", "SCHEMA"};
constexpr std::string_view kOtherObjects[] = {"CATALOG",  "FUNCTION", "PROCEDURE", "RECURSIVE VIEW",
                                              "VARIABLE", "VIEW",     "VOLUME",    "WIDGET"};
constexpr std::string_view kDatabricksObjects[] = {"BLOOMFILTER INDEX",
                                                   "CONNECTION",
                                                   "CREDENTIAL",
                                                   "EXTERNAL LOCATION",
                                                   "EXTERNAL VOLUME",
                                                   "FOREIGN CATALOG",
                                                   "GOVERNED TAG",
                                                   "GROUP",
                                                   "LIVE VIEW",
                                                   "INCREMENTAL LIVE VIEW",
                                                   "MODEL",
                                                   "POLICY",
                                                   "PROVIDER",
                                                   "RECIPIENT",
                                                   "SERVER",
                                                   "SERVICE CREDENTIAL",
                                                   "SHARE",
                                                   "STORAGE CREDENTIAL",
                                                   "STREAMING LIVE VIEW",
                                                   "STREAMING VIEW",
                                                   "USER"};
// Each is a Delta table that a pipeline keeps.
constexpr std::string_view kPipelineTables[] = {"INCREMENTAL LIVE TABLE", "LIVE TABLE",
                                                "MATERIALIZED LAKE VIEW", "MATERIALIZED VIEW",
                                                "STREAMING LIVE TABLE",   "STREAMING TABLE"};
constexpr LazyRE2 kSetting = {R"((?s)(?:`((?:[^`]|``)+)`|([\w.:\\]+))\s*(=?)\s*(.*))"};
constexpr LazyRE2 kAssignment = {R"((?s)\w+\s*=\s*\(.*\))"};
constexpr LazyRE2 kQuotedValue = {R"((?s)`((?:[^`]|``)*)`)"};

void ParseSetting(Cursor& in, Statement::Kind kind, Statement& out) {
  const Token first = in.token();
  SkipRest(in);
  const std::string_view text = in.TextFrom(first);
  std::string quoted_key, equals, value, quoted_value;
  if (text.empty() || text == "-v") {
    if (kind == Statement::kReset) out.kind = kind;
    return;
  }
  // In a compound statement, this assigns a variable.
  if (kind == Statement::kSet && RE2::FullMatch(text, *kAssignment)) {
    out.kind = Statement::kDeclare;
    return;
  }
  const bool parsed = RE2::FullMatch(text, *kSetting, &quoted_key, &out.key, &equals, &value);
  if (!parsed || (equals.empty() ? !value.empty() : kind == Statement::kReset) ||
      absl::StrContains(value, '\n'))
    return in.Fail("Expected SET key = value, or RESET key, on one line.",
                   "Put a key with a hyphen in backticks, and end the statement with a semicolon.");
  out.key += quoted_key;
  if (RE2::FullMatch(value, *kQuotedValue, &quoted_value)) value = quoted_value;
  out.value = value;
  // SET with only a key shows its value.
  if (kind == Statement::kReset || !equals.empty()) out.kind = kind;
}

void ParseUse(Cursor& in, Statement::Kind kind, Statement& out) {
  out.kind = kind;
  out.name = kind == Statement::kUseCatalog && (in.token().kind == Token::kString || in.At(":"))
                 ? ColumnPath{in.String()}
                 : in.Path();
}

void ParseComment(Cursor& in, Statement& out) {
  const bool on_column = in.Take("COLUMN");
  if (!on_column && !in.Take("TABLE") && !in.TakeOneOf(kPipelineTables)) return SkipRest(in);
  out.kind = Statement::kAlter;
  out.name = in.Path();
  in.Expect("IS");
  const std::string text = in.Take("NULL") ? "" : in.String();
  v1::PlanTableChangeRequest& change = out.changes.emplace_back();
  if (!on_column) {
    (*change.mutable_set_properties()->mutable_properties())[keys::kComment] = text;
  } else if (!in.syntax().vendor) {
    in.NeedsVendor("COMMENT ON COLUMN");
  } else if (out.name.size() < 2) {
    in.CannotPlan("COMMENT ON COLUMN");
  } else {
    change.mutable_alter_column()->set_column(QuoteColumnName(out.name.back()));
    change.mutable_alter_column()->set_comment(text);
    out.name.pop_back();
  }
}

void ParseDrop(Cursor& in, Statement::Kind kind, Statement& out) {
  out.conditional = in.Take("IF EXISTS");
  out.name = in.Path();
  if (kind == Statement::kDrop) {
    in.Take("PURGE");
  } else if (!in.Take("CASCADE")) {
    in.Take("RESTRICT");
    return;
  }
  out.kind = kind;
}

// It lasts for a session or a pipeline, and nobody else reads it.
void ParseTemporaryTable(Cursor& in, Statement& out) {
  if (!in.syntax().vendor) in.CannotPlan("A temporary table");
  out.kind = Statement::kDefine;
  out.conditional = true;
  out.format = "temporary";
  in.Take("IF NOT EXISTS");
  out.name = in.Path();
  SkipRest(in);
}

// After CREATE, REPLACE, ALTER or DROP, as `verb`.
void ParseDefinition(Cursor& in, const Token& verb, bool too_long, Statement& out) {
  const bool drops = verb.Is("DROP");
  out.may_create = verb.Is("CREATE");
  out.may_replace = verb.Is("REPLACE") || (out.may_create && in.Take("OR REPLACE"));
  if (out.may_create) in.Take("OR REFRESH");
  in.Take("GLOBAL");
  const bool is_temporary = in.Take("TEMPORARY") || in.Take("TEMP") || in.Take("PRIVATE");
  if (out.may_create && in.At("EXTERNAL TABLE")) in.Advance();
  if (in.TakeOneOf(kPipelineTables)) {
    if (!in.syntax().vendor)
      in.NeedsVendor("streaming tables or materialized views that are Delta tables");
    out.origin = Statement::kPipeline;
  }
  if (out.origin == Statement::kPipeline || in.Take("TABLE")) {
    if (too_long) in.Fail("The statement is longer than 1 MiB.", "Split it.", Code::LIMIT_EXCEEDED);
    if (verb.Is("ALTER")) return ParseAlterTable(in, out);
    if (is_temporary && !drops) return ParseTemporaryTable(in, out);
    return drops ? ParseDrop(in, Statement::kDrop, out) : ParseCreateTable(in, out);
  }
  if (drops && in.TakeOneOf(kSchemas)) return ParseDrop(in, Statement::kDropSchema, out);
  if (drops && in.Take("CATALOG")) return ParseDrop(in, Statement::kDropCatalog, out);
  if (in.AtOneOf(kDatabricksObjects)) {
    in.OnlyDatabricks(Quote(absl::StrCat(verb.text, " ", in.token().text)));
  } else if (!in.TakeOneOf(kSchemas) && !in.TakeOneOf(kOtherObjects)) {
    in.CannotPlan(Quote(absl::StrCat(verb.text, " ", in.token().text)));
  }
  SkipRest(in);
}

// RESTORE or UNDROP, after that word.
void ParseReturn(Cursor& in, Statement::Kind kind, Statement& out) {
  out.kind = kind;
  if (!in.Take("TABLE")) in.TakeOneOf(kPipelineTables);
  if (!in.At("WITH ID")) out.name = in.Path();
  SkipRest(in);
}

void Parse(Cursor& in, bool too_long, Statement& out) {
  SkipControl(in);
  if (in.AtOneOf(kWrites)) return ParseWrite(in, out);
  if (in.token().IsOneOf({"CREATE", "REPLACE", "ALTER", "DROP"}))
    return ParseDefinition(in, in.Advance(), too_long, out);
  if (in.TakeOneOf(kHarmless) || (in.syntax().databricks && in.TakeOneOf(kHarmlessOnDatabricks)))
    return SkipRest(in);
  if (!in.At("SET VAR =") && in.TakeOneOf(kDeclarations)) return ParseDeclaration(in, out);
  if (in.At("VACUUM")) return ParseVacuum(in, out);
  if (in.Take("CONVERT TO DELTA")) return ParseConversion(in, out);
  if (in.Take("RESTORE")) return ParseReturn(in, Statement::kRestore, out);
  if (in.syntax().databricks && in.Take("UNDROP")) return ParseReturn(in, Statement::kUndrop, out);
  if (in.Take("USE CATALOG") || (!in.At("SET CATALOG =") && in.Take("SET CATALOG")))
    return ParseUse(in, Statement::kUseCatalog, out);
  if (in.Take("SET")) return ParseSetting(in, Statement::kSet, out);
  if (in.Take("RESET")) return ParseSetting(in, Statement::kReset, out);
  if (in.Take("COMMENT ON")) return ParseComment(in, out);
  if (in.Take("USE")) {
    in.TakeOneOf(kSchemas);
    return ParseUse(in, Statement::kUse, out);
  }
  // These may name a statement without running it.
  if (in.Take("SHOW") || in.Take("EXPLAIN")) {
    while (in.Take("EXTENDED") || in.Take("FORMATTED")) continue;
    in.Advance();
  } else if (in.TakeOneOf(kPrivileges)) {
    while (!in.AtEnd() && !in.At("ON") && !in.At("TO") && !in.At("FROM")) in.Advance();
  } else if (in.Take("REORG")) {
    while (!in.AtEnd() && !in.At("APPLY")) in.Advance();
    if (!in.At("APPLY ( PURGE )")) in.CannotPlan("REORG without PURGE");
  } else if (!in.AtEnd()) {
    in.Fail(absl::StrCat("A statement that starts with ", Quote(in.token().text),
                         " could change a Delta table, and is not understood."),
            absl::StrCat("Fix it. ", kHowToReview));
  }
  SkipRest(in);
}

// Databricks keeps a collated column as a string, and adds the feature.
void AskForCollations(Statement& statement) {
  const bool creates = !statement.changes.empty() && statement.changes.front().has_create();
  v1::PlanTableChangeRequest& change =
      creates ? statement.changes.front() : *statement.changes.emplace(statement.changes.begin());
  StringMap& properties = creates ? *change.mutable_create()->mutable_properties()
                                  : *change.mutable_set_properties()->mutable_properties();
  properties.try_emplace("delta.feature.collations", "supported");
}

// The statement that EXECUTE IMMEDIATE runs, if that is a constant and sets no variable.
std::optional<std::string> ImmediateText(Cursor in) {
  if (!in.Take("EXECUTE IMMEDIATE")) return std::nullopt;
  std::string text = in.Constant();
  return in.AtEnd() && !in.fault() ? std::optional(std::move(text)) : std::nullopt;
}

void CheckForMissingSemicolon(Cursor in, Statement& statement) {
  if (statement.fault) {
    Cursor rest = in;
    rest.Advance();
    SkipRest(rest);
    statement.runs_on = rest.fault().has_value();
  }
  CheckNoWriteFollows(in);
  statement.runs_on |= in.fault().has_value();
  if (!statement.fault) statement.fault = in.fault();
}

}  // namespace

Statement ParseStatement(std::string_view text, const Syntax& syntax, int first_line) {
  Cursor in(text, syntax, first_line);
  Cursor start = in;
  SkipControl(start);
  const std::optional<std::string> inner = ImmediateText(start);
  if (inner) in = Cursor(*inner, syntax, first_line);
  Statement statement;
  Parse(in, text.size() > kMaxStatementBytes, statement);
  if (!in.AtEnd()) in.Unexpected("the end of the statement");
  statement.fault = in.fault();
  if (!inner) CheckForMissingSemicolon(start, statement);
  if (in.names_collation()) AskForCollations(statement);
  if (!inner) statement.lines = std::move(in.lines());
  return statement;
}

}  // namespace deltapolicy::sql
