#include "lib/sql/clauses.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "deltapolicy/v1/table.pb.h"
#include "lib/schema/column_finder.h"
#include "lib/text/text.h"

namespace deltapolicy::sql {
namespace {

std::string ParseKey(Cursor& in) {
  const int line = in.token().line;
  // Strings side by side are a key and its value.
  std::string key =
      in.token().kind == Token::kString ? in.Advance().Value() : absl::StrJoin(in.Path(), ".");
  in.Mark(key, line);
  return key;
}

std::string ParseValue(Cursor& in) {
  if (in.At("TRUE") || in.At("FALSE")) return absl::AsciiStrToLower(in.Advance().text);
  if (in.token().kind == Token::kNumber &&
      in.token().text.find_first_not_of("0123456789.") == std::string_view::npos)
    return in.Advance().Value();
  if (in.token().kind != Token::kString && !in.At(":") && !in.AtEnd() && !in.At(",") && !in.At(")"))
    in.Fail(absl::StrCat("Spark takes only a string, a number, true or false as a value, and not ",
                         Quote(in.token().text), "."),
            "Put the value in single quotes.");
  return in.String();
}

}  // namespace

void ParseProperties(Cursor& in, StringMap& out) {
  in.Expect("(");
  do {
    const std::string key = ParseKey(in);
    if (out.contains(key))
      in.Fail(absl::StrCat("The key ", Quote(key), " is given twice."), "Keep one.");
    if (!in.Take("=")) in.Take("==");
    out[key] = ParseValue(in);
  } while (in.Take(","));
  in.Expect(")");
}

void ParseKeys(Cursor& in, StringList& out) {
  in.Expect("(");
  do {
    out.Add(ParseKey(in));
  } while (in.Take(","));
  in.Expect(")");
}

void ParsePaths(Cursor& in, StringList& out, bool enclosed) {
  enclosed |= in.At("(");
  if (enclosed) in.Expect("(");
  do {
    const int line = in.token().line;
    out.Add(PathText(in.Path()));
    in.Mark(*out.rbegin(), line);
  } while (in.Take(","));
  if (enclosed) in.Expect(")");
}

std::string ParseCheck(Cursor& in) {
  in.Expect("CHECK (");
  if (in.At(")")) in.Unexpected("an expression");
  const Token first = in.token();
  // Open-source Delta's parser keeps the tokens, with one space between them.
  std::string spaced;
  for (int depth = 0; !in.AtEnd() && (depth > 0 || !in.At(")"));) {
    depth += static_cast<int>(in.At("(")) - static_cast<int>(in.At(")"));
    absl::StrAppend(&spaced, spaced.empty() ? "" : " ", in.Advance().text);
  }
  const std::string_view written = in.TextFrom(first);
  in.Expect(")");
  if (!in.syntax().databricks) return spaced;
  in.Take("ENFORCED");
  return std::string(written);
}

void ParseDefaultCollation(Cursor& in) {
  in.OnlyDatabricks("default collations on Delta tables");
  if (!absl::EqualsIgnoreCase(in.Advance().Value(), "UTF8_BINARY")) in.NoteCollation();
}

void SkipRest(Cursor& in) {
  for (; !in.AtEnd(); in.Advance()) {
    if (in.At("ALTER TABLE") || in.At("CREATE TABLE") || in.At("CREATE OR REPLACE") ||
        in.At("CREATE EXTERNAL TABLE") || in.At("REPLACE TABLE") || in.At("DROP TABLE") ||
        in.At(";"))
      in.Unexpected("the end of the statement");
  }
}

}  // namespace deltapolicy::sql
