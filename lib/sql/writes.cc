#include "lib/sql/writes.h"

#include <optional>
#include <string>
#include <utility>
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "lib/sql/clauses.h"
#include "lib/text/text.h"

namespace deltapolicy::sql {
namespace {

// As in INSERT INTO t WITH (mergeSchema = true). `rest` is what follows the key.
bool SwitchesOn(const Token& key, std::string_view option, Lexer rest) {
  if (!absl::EqualsIgnoreCase(key.Value(), option)) return false;
  Token value = rest.Next();
  if (value.Is("=")) value = rest.Next();
  return !value.IsOneOf({",", ")"}) && !absl::EqualsIgnoreCase(value.Value(), "false");
}

// The name that follows. Empty for one that is not known.
ColumnPath NameAfter(const Cursor& statement, const Lexer& rest) {
  // A name that is cut short here is too long anyway.
  constexpr size_t kMaxBytes = 8192;
  Cursor in(rest.rest().substr(0, kMaxBytes), statement.syntax());
  in.Take("TABLE");
  const Token first = in.token();
  ColumnPath name = first.kind == Token::kString ? ColumnPath{"delta", in.String()} : in.Path();
  const bool known = !in.fault() && !in.At("$") && !absl::StrContains(in.TextFrom(first), "${");
  return known ? name : ColumnPath();
}

// The folder that INSERT OVERWRITE DIRECTORY empties, which may be a table's. Empty where an option
// gives it.
std::optional<ColumnPath> DirectoryAfter(Lexer ahead) {
  Token token = ahead.Next();
  if (token.Is("LOCAL")) token = ahead.Next();
  if (!token.Is("DIRECTORY")) return std::nullopt;
  token = ahead.Next();
  if (token.kind == Token::kString) return ColumnPath{"delta", token.Value()};
  return token.Is("USING") ? std::optional(ColumnPath()) : std::nullopt;
}

// Follows a write's words outside parentheses.
class WriteScan {
 public:
  WriteScan(const Cursor& in, Statement& out) : in_(in), out_(out) {}

  void Take(const Token& last, const Token& token, const Lexer& rest) {
    const bool is_first = last.kind == Token::kEnd;
    if (token.Is("INTO")) {
      into_ = out_.gaining_rows.emplace_back(NameAfter(in_, rest));
      // A pipeline applies a feed of changes.
      if (last.IsOneOf({"CHANGES", "CDC"})) out_.losing_rows.push_back(*into_);
      out_.kind = Statement::kWrite;
    } else if (last.Is("INSERT") && token.Is("OVERWRITE")) {
      out_.kind = Statement::kWrite;
      if (const std::optional<ColumnPath> folder = DirectoryAfter(rest)) {
        out_.losing_rows.push_back(*folder);
      } else {
        out_.losing_rows.push_back(out_.gaining_rows.emplace_back(NameAfter(in_, rest)));
      }
    } else if ((last.Is("THEN") && (token.Is("UPDATE") || token.Is("DELETE"))) ||
               (last.Is("REPLACE") && (token.Is("WHERE") || token.Is("USING") || token.Is("ON")))) {
      if (into_) out_.losing_rows.push_back(*std::exchange(into_, std::nullopt));
    } else if ((token.Is("UPDATE") && (is_first || last.Is(")"))) ||
               (token.Is("FROM") && last.Is("DELETE") && starts_statement_) ||
               (token.Is("TRUNCATE") && is_first) || (token.Is("REPAIR") && last.Is("FSCK"))) {
      if (token.Is("UPDATE")) out_.kind = Statement::kWrite;
      out_.losing_rows.push_back(NameAfter(in_, rest));
    } else if (last.Is("DRY") && token.Is("RUN")) {
      out_.losing_rows.clear();
    }
    starts_statement_ = is_first || last.Is(")");
  }

 private:
  const Cursor& in_;
  Statement& out_;
  std::optional<ColumnPath> into_;
  // Whether the last token stands where a statement starts, also after WITH.
  bool starts_statement_ = false;
};

}  // namespace

void ParseWrite(Cursor& in, Statement& out) {
  WriteScan scan(in, out);
  Lexer ahead = in.Ahead();
  int depth = 0;
  bool in_format_options = false;
  for (Token last, token = ahead.Next(); token.kind != Token::kEnd;
       last = std::exchange(token, ahead.Next())) {
    out.merges_schema |= last.Is("SCHEMA") && token.Is("EVOLUTION");
    if (out.kind == Statement::kWrite && depth > 0 && last.IsOneOf({"(", ","})) {
      if (!in_format_options) out.merges_schema |= SwitchesOn(token, "mergeSchema", ahead);
      out.overwrites_schema |= SwitchesOn(token, "overwriteSchema", ahead);
    }
    // There, mergeSchema is about the source's files.
    if (depth == 0) in_format_options = last.Is("FORMAT_OPTIONS");
    depth += token.DepthChange();
    if (depth == 0) scan.Take(last, token, ahead);
  }
  SkipRest(in);
}

void CheckNoWriteFollows(Cursor& in) {
  // These lead up to a write of their own.
  if (in.token().IsOneOf({"WITH", "FROM", "EXPLAIN"}) || in.At("CREATE FLOW")) return;
  for (Token last = in.Advance(); !in.AtEnd(); last = in.Advance()) {
    if (in.token().line == last.line ||
        last.IsOneOf({"THEN", "ON", ",", "(", "SELECT", "AS", "BY", "GRANT", "REVOKE", "DENY"}))
      continue;
    Lexer ahead = in.Ahead();
    const bool takes_name = ahead.Next().IsOneOf({"UPDATE", "VACUUM", "RESTORE"});
    const Token next = ahead.Next();
    if (in.At("DELETE FROM") || in.At("TRUNCATE TABLE") || in.At("MERGE INTO") ||
        in.At("INSERT OVERWRITE") ||
        (takes_name && next.IsName() && !next.IsOneOf({"FROM", "AS", "ON", "SET"})))
      in.Fail(absl::StrCat("Another statement starts at ", Quote(in.token().text), "."),
              "End the statement before it with a semicolon.");
  }
}

void ParseVacuum(Cursor& in, Statement& out) {
  out.kind = Statement::kVacuum;
  in.Advance();
  out.name = NameAfter(in, in.Ahead());
  Lexer ahead = in.Ahead();
  for (Token last, token = ahead.Next(); token.kind != Token::kEnd;
       last = std::exchange(token, ahead.Next())) {
    // A number that cannot be read may be any.
    if (double hours = 0; last.Is("RETAIN"))
      out.retain_hours = absl::SimpleAtod(token.text, &hours) ? hours : 0;
    if (last.Is("DRY") && token.Is("RUN")) out.kind = Statement::kSkip;
  }
  SkipRest(in);
}

}  // namespace deltapolicy::sql
