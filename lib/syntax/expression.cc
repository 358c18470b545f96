#include "lib/syntax/expression.h"

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <utility>
#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "lib/syntax/lexer.h"
#include "lib/text/text.h"

namespace deltapolicy::sql {
namespace {

using enum Expression::Form;

constexpr int kMaxDepth = 200;

bool IsUnit(Token token) {
  if (token.text.ends_with('s') || token.text.ends_with('S')) token.text.remove_suffix(1);
  return token.IsOneOf({"year", "quarter", "month", "week", "day", "dayofyear", "hour", "minute",
                        "second", "millisecond", "microsecond", "nanosecond"});
}

bool IsOperator(const Token& token) {
  return token.IsOneOf({"=",  "==", "<>", "!=", "<", "<=", ">", ">=", "<=>", "!<",
                        "!>", "+",  "-",  "*",  "/", "%",  "&", "|",  "^",   "||"});
}

bool StartsOperand(const Token& token) {
  return token.kind != Token::kEnd &&
         (token.kind != Token::kSymbol || token.IsOneOf({"(", "-", "+", "~", "!"}));
}

int BracketDepthChange(const Token& token) {
  return static_cast<int>(token.IsOneOf({"(", "["})) - static_cast<int>(token.IsOneOf({")", "]"}));
}

// Nothing is evaluated, so operators need no precedence. After a fault it stays at the end.
class Parser {
 public:
  explicit Parser(std::string_view text) : lexer_(text), token_(lexer_.Next()) {}

  Expression Run() && {
    Any();
    // Spark takes a last word for an alias, even one such as AND.
    Take("AS");
    if (token_.IsName() && Next().kind == Token::kEnd)
      Stop(kUnread, absl::StrCat("it ends with ", Quote(token_.text)));
    if (token_.kind != Token::kEnd) Unexpected("an operator");
    return std::move(out_);
  }

 private:
  Token Next() const { return Lexer(lexer_).Next(); }
  Token Advance() { return last_ = std::exchange(token_, lexer_.Next()); }
  bool Take(std::string_view word) { return token_.Is(word) && (Advance(), true); }
  bool TakeOneOf(std::initializer_list<std::string_view> words) {
    return token_.IsOneOf(words) && (Advance(), true);
  }
  void Expect(std::string_view word) {
    if (!Take(word)) Unexpected(Quote(word));
  }
  // The lexer keeps these apart, for the sake of types such as ARRAY<ARRAY<INT>>.
  bool TakePair(std::string_view first, std::string_view second) {
    if (!token_.Is(first)) return false;
    const Token next = Next();
    return next.Is(second) && next.text.begin() == token_.text.end() && Take(first) && Take(second);
  }

  void Stop(Expression::Form form, std::string fault) {
    if (out_.form != kSound) return;
    out_.form = form;
    out_.fault = std::move(fault);
    lexer_ = Lexer("");
    token_ = {};
  }

  void Unexpected(std::string_view expected, Expression::Form form = kFaulty) {
    if (token_.IsOneOf({"OVER", "FILTER", "WITHIN", "IGNORE", "RESPECT"})) form = kUnread;
    Stop(form, absl::StrCat("expected ", expected, ", and found ",
                            token_.kind == Token::kEnd ? "the end" : Quote(token_.text)));
  }

  std::string Name() {
    if (!token_.IsName()) Unexpected("a name");
    return Advance().Value();
  }

  void Any() {
    if (++depth_ > kMaxDepth) Stop(kUnread, "it is nested too deeply");
    do {
      Arithmetic();
    } while (TakeConnective());
    --depth_;
  }

  void Arithmetic() {
    do {
      Operand();
    } while (TakeOperator());
  }

  bool TakeOperator() {
    if (TakePair(">", ">")) {
      Take(">");
      return true;
    }
    return TakePair("<", "<") || Take("DIV") || (IsOperator(token_) && (Advance(), true));
  }

  // Takes the predicates that are whole in themselves, and then whatever needs another operand.
  bool TakeConnective() {
    while (token_.kind != Token::kEnd && Next().kind != Token::kEnd) {
      if (TakeOneOf({"AND", "OR", "ESCAPE"}) || TakeOperator()) return true;
      if (Take("IS")) {
        TakeOneOf({"NOT", "!"});
        if (TakeOneOf({"NULL", "TRUE", "FALSE", "UNKNOWN"})) continue;
        if (!(Take("DISTINCT") && Take("FROM"))) Unexpected("NULL, TRUE, FALSE or DISTINCT FROM");
        return true;
      }
      if (token_.IsOneOf({"NOT", "!"}) &&
          Next().IsOneOf({"IN", "BETWEEN", "LIKE", "ILIKE", "RLIKE", "REGEXP"}))
        Advance();
      if (Take("BETWEEN")) {
        Arithmetic();
        Expect("AND");
        return true;
      }
      if (TakeOneOf({"LIKE", "ILIKE", "RLIKE", "REGEXP"})) {
        if (Next().Is("(")) TakeOneOf({"ANY", "ALL", "SOME"});
        return true;
      }
      if (!token_.Is("IN") || !Next().Is("(")) break;
      Advance();
      Primary();
    }
    return token_.kind == Token::kSymbol && TakeOperator();
  }

  void Operand() {
    while (TakeOneOf({"+", "-", "~", "!"}) || (StartsOperand(Next()) && Take("NOT"))) continue;
    Primary();
    while (TakeSuffix()) continue;
  }

  bool TakeSuffix() {
    if (Take("[")) {
      if (!Take("*")) Any();
      Expect("]");
    } else if (Take("COLLATE") || Take(".")) {
      if (!Take("*")) Name();
    } else if (TakePair(":", ":")) {
      Type();
    } else if (Take(":")) {
      // A path into JSON or a variant.
      if (!token_.Is("[")) Name();
    } else if (token_.Is("?") && Next().Is(":")) {
      Advance();
    } else {
      return false;
    }
    return true;
  }

  void Type() {
    const bool has_parts = token_.IsOneOf({"ARRAY", "MAP", "STRUCT"}),
               is_interval = token_.Is("INTERVAL");
    Name();
    if (has_parts && !Take("<>")) SkipBetween("<", ">");
    SkipBetween("(", ")");
    while (is_interval && (IsUnit(token_) || token_.Is("TO"))) Advance();
  }

  void SkipBetween(std::string_view open, std::string_view close) {
    if (!Take(open)) return;
    for (int depth = 1; depth > 0; Advance()) {
      if (token_.kind == Token::kEnd) return Unexpected(Quote(close));
      depth += static_cast<int>(token_.Is(open)) - static_cast<int>(token_.Is(close));
    }
  }

  void Primary() {
    if (TakeLambda()) return;
    if (token_.kind == Token::kNumber) {
      Advance();
    } else if (token_.kind == Token::kString) {
      while (token_.kind == Token::kString) Advance();
    } else if (Take("(")) {
      List();
    } else if (!token_.IsName()) {
      const bool is_missing = token_.kind == Token::kEnd || token_.IsOneOf({")", ","});
      Unexpected("a value", is_missing && IsOperator(last_) && !last_.Is("*") ? kBroken : kFaulty);
    } else if (StartsOperand(Next()) && !Next().IsOneOf({"IS", "IN"}) && Take("CASE")) {
      Case();
    } else if (!TakeInterval()) {
      Named();
    }
  }

  // After its parenthesis.
  void List() {
    do {
      if (token_.IsOneOf({"SELECT", "WITH", "VALUES", "TABLE", "FROM"}) && StartsOperand(Next()))
        Stop(kUnread, "it has a subquery");
      Argument();
    } while (Take(","));
    Expect(")");
  }

  void Argument() {
    if (token_.Is("SELECT") && Next().Is("*")) Stop(kUnread, "it has a subquery");
    if (Take("*")) return;
    Any();
    if (Take("AS")) Name();
  }

  void Case() {
    if (!token_.Is("WHEN")) Any();
    Expect("WHEN");
    do {
      Any();
      Expect("THEN");
      Any();
    } while (Take("WHEN"));
    if (Take("ELSE")) Any();
    Expect("END");
  }

  bool TakeInterval() {
    if (!token_.Is("INTERVAL")) return false;
    const auto take_amount = [&](bool needs_unit) {
      Lexer ahead = lexer_;
      const Token amount = token_.IsOneOf({"-", "+"}) ? ahead.Next() : token_;
      const bool is_literal = amount.kind == Token::kNumber || amount.kind == Token::kString;
      if (!is_literal || (!IsUnit(ahead.Next()) && needs_unit)) return false;
      TakeOneOf({"-", "+"});
      Advance();
      while (IsUnit(token_) || token_.Is("TO")) Advance();
      return true;
    };
    Advance();
    if (!take_amount(Next().kind != Token::kString && token_.kind != Token::kString))
      Use({"interval"});
    while (take_amount(true)) continue;
    return true;
  }

  bool TakeLambda() {
    Lexer ahead = lexer_;
    std::vector<Token> names;
    if (token_.Is("(")) {
      Token after;
      do {
        if (!names.emplace_back(ahead.Next()).IsName()) return false;
      } while ((after = ahead.Next()).Is(","));
      if (!after.Is(")")) return false;
    } else if (!names.emplace_back(token_).IsName()) {
      return false;
    }
    const Token minus = ahead.Next(), greater = ahead.Next();
    if (!minus.Is("-") || !greater.Is(">") || minus.text.end() != greater.text.begin())
      return false;
    lexer_ = ahead;
    Advance();
    for (const Token& name : names) ++bound_[absl::AsciiStrToLower(name.Value())];
    Any();
    for (const Token& name : names) --bound_[absl::AsciiStrToLower(name.Value())];
    return true;
  }

  void Named() {
    const Token first = token_;
    ColumnPath path = {Name()};
    while (token_.Is(".") && Next().IsName() && Take(".")) path.push_back(Name());
    if (Take("(")) return Call(first);
    // DATE '2020-01-01', or X'1F'.
    if (token_.kind == Token::kString) {
      Advance();
    } else if (path.size() > 1 || !first.IsOneOf({"NULL", "TRUE", "FALSE"})) {
      Use(std::move(path));
    }
  }

  void Use(ColumnPath path) {
    const auto found = bound_.find(absl::AsciiStrToLower(path[0]));
    if (out_.form == kSound && (found == bound_.end() || found->second == 0))
      out_.columns.push_back(std::move(path));
  }

  // After its parenthesis.
  void Call(const Token& function) {
    if (function.IsOneOf({"EXISTS", "IDENTIFIER"}) &&
        (function.Is("IDENTIFIER") || token_.IsOneOf({"SELECT", "WITH"})))
      return Stop(kUnread, absl::StrCat("it has ", Quote(function.text)));
    if (Take(")")) return;
    if (function.IsOneOf({"CAST", "TRY_CAST"})) {
      Any();
      Expect("AS");
      Type();
      // Such as WITHOUT TIME ZONE, or a collation.
      while (token_.IsName() || token_.Is(".")) Advance();
      return Expect(")");
    }
    const bool takes_unit =
        function.IsOneOf({"timestampadd", "dateadd", "date_add", "timestampdiff", "datediff",
                          "date_diff", "timediff"});
    // date_add(day, 1) has a column there, and may go unchecked.
    if ((function.Is("EXTRACT") && Next().Is("FROM")) ||
        (takes_unit && IsUnit(token_) && Next().Is(","))) {
      Advance();
      Advance();
    }
    if (StartsOperand(Next())) TakeOneOf({"DISTINCT", "ALL"});
    if (function.Is("TRIM")) {
      if (StartsOperand(Next())) TakeOneOf({"BOTH", "LEADING", "TRAILING"});
      Take("FROM");
    }
    do {
      SkipArgumentName();
      Argument();
    } while (TakeOneOf({",", "FROM", "FOR", "PLACING", "IN"}));
    Expect(")");
  }

  void SkipArgumentName() {
    Lexer ahead = lexer_;
    if (!token_.IsName() || !ahead.Next().Is("=") || !ahead.Next().Is(">")) return;
    lexer_ = ahead;
    Advance();
  }

  Lexer lexer_;
  Token token_, last_;
  int depth_ = 0;
  absl::flat_hash_map<std::string, int> bound_;
  Expression out_;
};

std::optional<std::string_view> WhatIsLeftOpen(std::string_view text) {
  Lexer lexer(text);
  int depth = 0;
  for (Token token = lexer.Next(); token.kind != Token::kEnd && depth >= 0; token = lexer.Next()) {
    if (token.kind == Token::kUnclosed) return "a quote or a comment is never closed";
    depth += BracketDepthChange(token);
  }
  return depth == 0 ? std::nullopt : std::optional("its brackets do not match");
}

}  // namespace

Expression ParseExpression(std::string_view text) {
  Expression expression = Parser(text).Run();
  if (const std::optional<std::string_view> open =
          expression.form != kSound ? WhatIsLeftOpen(text) : std::nullopt) {
    expression.form = kBroken;
    expression.fault = *open;
  }
  return expression;
}

}  // namespace deltapolicy::sql
