#include "lib/sql/query_columns.h"

#include <utility>
#include "absl/strings/match.h"
#include "re2/re2.h"

namespace deltapolicy::sql {
namespace {

bool EndsSelectList(const Token& token) {
  return token.kind == Token::kEnd ||
         token.IsOneOf({")", "FROM", "WHERE", "UNION", "EXCEPT", "INTERSECT", "MINUS", "LIMIT",
                        "ORDER", "GROUP"});
}

// Reads one item, up to what ends it, which it leaves in `token`. Empty if it has no name.
std::string NameOfItem(Lexer& query, Token& token) {
  Token before, last;
  bool is_path = true;
  for (int depth = 0, count = 0;
       token.kind != Token::kEnd && (depth > 0 || !(token.Is(",") || EndsSelectList(token)));
       ++count) {
    depth += token.DepthChange();
    is_path &= count % 2 == 0 ? token.IsName() : token.Is(".");
    before = std::exchange(last, std::exchange(token, query.Next()));
  }
  const bool is_keyword = last.IsOneOf({"NULL", "TRUE", "FALSE", "END", "USER", "SESSION_USER"}) ||
                          absl::StartsWithIgnoreCase(last.text, "current_");
  return last.IsName() && (before.Is("AS") || (!is_keyword && (is_path || before.Is(")"))))
             ? last.Value()
             : "";
}

}  // namespace

bool GivesNoRows(std::string_view query) {
  static constexpr LazyRE2 kEnding = {
      R"((?i)\b(?:LIMIT\s+0|WHERE\s+(?:false|1\s*=\s*[02]|0\s*=\s*1))[\s)]*$)"};
  return RE2::PartialMatch(query, *kEnding);
}

std::vector<std::string> ColumnsOfQuery(Lexer query) {
  Token token = query.Next();
  while (token.IsOneOf({"AS", "("})) token = query.Next();
  if (token.Is("WITH")) {
    for (int depth = 0; token.kind != Token::kEnd && (depth != 0 || !token.Is("SELECT"));
         token = query.Next())
      depth += token.DepthChange();
  }
  if (!token.Is("SELECT")) return {};
  std::vector<std::string> names;
  do {
    token = query.Next();
    if (names.empty() && token.IsOneOf({"DISTINCT", "ALL"})) token = query.Next();
    if (names.emplace_back(NameOfItem(query, token)).empty()) return {};
  } while (token.Is(","));
  // A pipe operator may choose other columns.
  for (Token last; token.kind != Token::kEnd; last = std::exchange(token, query.Next())) {
    if (last.Is("|") && token.Is(">")) return {};
  }
  return names;
}

}  // namespace deltapolicy::sql
