#include "lib/sql/cursor.h"

#include <algorithm>
#include <utility>
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "lib/releases/quirks.h"
#include "lib/text/text.h"

namespace deltapolicy::sql {

// USE repeats its name in every later one.
constexpr size_t kMaxNameBytes = 4096;
// A variable could otherwise double at each statement.
constexpr size_t kMaxBytesFromVariables = 1024;
constexpr int kMaxConstantDepth = 50;

Cursor::Cursor(std::string_view text, const Syntax& syntax, int first_line)
    : syntax_(syntax),
      at_token_(text, syntax.release, first_line),
      lexer_(at_token_),
      token_(lexer_.Next()),
      last_(token_) {}

Token Cursor::Advance() {
  if (AtEnd()) return token_;
  at_token_ = lexer_;
  return last_ = std::exchange(token_, lexer_.Next());
}

bool Cursor::At(std::string_view words) const {
  const size_t space = words.find(' ');
  if (!token_.Is(words.substr(0, space))) return false;
  if (space == std::string_view::npos) return true;
  Lexer ahead = lexer_;
  for (const std::string_view word : absl::StrSplit(words.substr(space + 1), ' ')) {
    if (!ahead.Next().Is(word)) return false;
  }
  return true;
}

bool Cursor::Take(std::string_view words) {
  if (!At(words)) return false;
  for (auto left = std::ranges::count(words, ' '); left >= 0; --left) Advance();
  return true;
}

void Cursor::Expect(std::string_view words) {
  if (!Take(words)) Unexpected(Quote(words));
}

std::string Cursor::Name() {
  if (!token_.IsName()) Unexpected("a name");
  return Advance().Value();
}

bool Cursor::AtOneOf(std::span<const std::string_view> choices) const {
  return std::ranges::any_of(choices, [this](std::string_view words) { return At(words); });
}

bool Cursor::TakeOneOf(std::span<const std::string_view> choices) {
  return std::ranges::any_of(choices, [this](std::string_view words) { return Take(words); });
}

void Cursor::SkipTerm() {
  int depth = 0;
  do {
    if (AtEnd()) return Unexpected(depth > 0 ? "')'" : "an expression");
    depth += static_cast<int>(At("(")) - static_cast<int>(At(")"));
    Advance();
  } while (depth > 0);
}

std::string Cursor::ValueOf(const std::string& name, bool is_parameter) {
  for (const auto& [variables, key] :
       {std::pair{is_parameter ? nullptr : syntax_.declared, Lowercase(name)},
        {syntax_.parameters, name}}) {
    if (variables == nullptr) continue;
    if (const auto found = variables->find(key); found != variables->end()) return found->second;
  }
  Fail(absl::StrCat(Quote(is_parameter ? ":" + name : name), " has no value."),
       "Give it one, such as with --var NAME=VALUE.", Code::SQL_VARIABLE_UNDEFINED);
  return "";
}

void Cursor::AppendConstant(const Token& first, int depth, std::string& out) {
  do {
    if (token_.kind == Token::kString || At(":")) {
      out += String();
    } else if (token_.kind == Token::kNumber) {
      out += Advance().text;
    } else if (depth < kMaxConstantDepth && (Take("CONCAT (") || Take("("))) {
      do {
        AppendConstant(first, depth + 1, out);
      } while (Take(","));
      Expect(")");
    } else {
      std::string name = Name();
      while (Take(".")) name = Name();
      if (At("(")) CannotPlan("A name that a function computes");
      out += ValueOf(name, /*is_parameter=*/false);
    }
    if (out.size() > TextFrom(first).size() + kMaxBytesFromVariables)
      Fail("Variables add more than 1,024 bytes to a constant.", "Write it out.");
  } while (Take("||"));
}

std::string Cursor::Constant() {
  std::string value;
  AppendConstant(Token(token_), 0, value);
  return value;
}

// A table may be named "identifier", and have columns.
bool Cursor::AtIdentifierClause() const {
  if (!At("IDENTIFIER (")) return false;
  Lexer ahead = lexer_;
  ahead.Next();
  return !ahead.Next().IsName() || !ahead.Next().IsName();
}

ColumnPath Cursor::Path() {
  ColumnPath path;
  size_t bytes = 0;
  do {
    if (!AtIdentifierClause()) {
      bytes += path.emplace_back(Name()).size() + 1;
      continue;
    }
    Take("IDENTIFIER (");
    const std::string text = Constant();
    Cursor inner(text, {.release = syntax_.release});
    do {
      path.push_back(inner.Name());
    } while (inner.Take("."));
    if (inner.fault() || !inner.AtEnd())
      Fail(absl::StrCat("IDENTIFIER() gives ", Quote(text), ", which is not a valid name."),
           "Put a part with other characters in backticks.");
    bytes += text.size() + 1;
    Expect(")");
  } while (bytes <= kMaxNameBytes && Take("."));
  if (bytes <= kMaxNameBytes + 1 && !At(".")) return path;
  Fail("A name is longer than 4,096 bytes.", "Shorten it.", Code::LIMIT_EXCEEDED);
  path = {""};
  return path;
}

std::string Cursor::String() {
  if (Take(":")) return ValueOf(Name(), /*is_parameter=*/true);
  if (token_.kind != Token::kString) Unexpected("a string in quotes");
  std::string value = Advance().Value();
  while (token_.kind == Token::kString && !quirks::kDoubledQuoteEndsString.Has(syntax_.release))
    value += Advance().Value();
  return value;
}

int64_t Cursor::Integer() {
  const std::string_view sign = Take("-") ? "-" : "";
  int64_t number = 0;
  if (token_.kind != Token::kNumber || !absl::SimpleAtoi(absl::StrCat(sign, token_.text), &number))
    Unexpected("a whole number");
  Advance();
  return number;
}

std::string_view Cursor::TextFrom(const Token& first) const {
  if (fault_ || last_.text.data() < first.text.data()) return {};
  return {first.text.begin(), last_.text.end()};
}

void Cursor::Fail(std::string message, std::string suggestion, Code code) {
  if (fault_) return;
  fault_ = {{.code = code, .message = std::move(message), .suggestion = std::move(suggestion)},
            AtEnd() ? last_.line : token_.line};
  at_token_ = lexer_ = Lexer("");
  token_ = {};
}

void Cursor::Unexpected(std::string_view expected) {
  const bool starts_another = At("ALTER TABLE") || At("CREATE") || At("DROP TABLE") || At("INSERT");
  Fail(absl::StrCat("Expected ", expected, ", and found ",
                    AtEnd() ? "the end of the statement" : Quote(token_.text), "."),
       starts_another ? "End the statement before it with a semicolon."
                      : absl::StrCat("Fix the statement. ", kHowToReview));
}

void Cursor::CannotPlan(std::string_view what) {
  Fail(absl::StrCat(what, " could change a Delta table, and cannot be planned."),
       absl::StrCat("Use CREATE TABLE or ALTER TABLE. ", kHowToReview));
}

void Cursor::NeedsVendor(std::string_view what) {
  Fail(absl::StrCat("Open-source Spark has no ", what, "."),
       "If the script is for a vendor's Spark, name it, such as with --vendor databricks.");
}

void Cursor::OnlyDatabricks(std::string_view what) {
  if (syntax_.databricks) return;
  Fail(absl::StrCat("Only Databricks has ", what, "."),
       "If the script is for Databricks, say so, such as with --vendor databricks.");
}

void Cursor::Mark(std::string_view subject, int line) {
  lines_.try_emplace(Lowercase(subject), line);
}

}  // namespace deltapolicy::sql
