#ifndef LIB_SYNTAX_LEXER_H_
#define LIB_SYNTAX_LEXER_H_

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include "lib/releases/release.h"

namespace deltapolicy::sql {

struct Token {
  // kUnclosed is a string, a quoted name or a comment that runs to the end of the text.
  enum Kind : uint8_t { kEnd, kWord, kQuotedName, kString, kNumber, kSymbol, kUnclosed };
  Kind kind = kEnd;
  // As written, with any quotes.
  std::string_view text = {};
  int line = 0;

  // Whether it is this keyword, in any letter case, or this symbol.
  bool Is(std::string_view word) const;
  bool IsOneOf(std::initializer_list<std::string_view> words) const;
  bool IsName() const { return kind == kWord || kind == kQuotedName; }
  // 1 for an opening parenthesis, -1 for a closing one, and otherwise 0.
  int DepthChange() const { return static_cast<int>(Is("(")) - static_cast<int>(Is(")")); }
  // Without quotes and escapes.
  std::string Value() const;
};

// Splits Spark SQL into tokens, and skips blanks and comments. A copy reads on by itself.
class Lexer {
 public:
  explicit Lexer(std::string_view text, Release release = kLatestRelease, int first_line = 1)
      : rest_(text), release_(release), line_(first_line) {}

  Token Next();
  std::string_view rest() const { return rest_; }

 private:
  Token Take(Token::Kind kind, size_t length);
  // False at a comment that is never closed.
  bool SkipBlanks();
  size_t LengthOfWord(size_t from) const;
  Token TakeQuoted(size_t opening);

  std::string_view rest_;
  Release release_;
  int line_;
};

}  // namespace deltapolicy::sql

#endif  // LIB_SYNTAX_LEXER_H_
