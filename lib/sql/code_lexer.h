#ifndef LIB_SQL_CODE_LEXER_H_
#define LIB_SQL_CODE_LEXER_H_

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace deltapolicy::sql {

struct CodeToken {
  enum Kind : uint8_t { kEnd, kNewline, kComment, kName, kString, kSymbol };

  Kind kind = kEnd;
  std::string_view text = {};
  int line = 0;

  bool Is(std::string_view word) const { return kind != kString && text == word; }
  bool IsOneOf(std::initializer_list<std::string_view> words) const {
    return std::ranges::any_of(words, [this](std::string_view word) { return Is(word); });
  }
  // Of a string: whether it has a prefix such as f, and its value without quotes and escapes.
  bool HasPrefix(char letter) const;
  std::string Value() const;
};

// Splits Python or Scala into tokens. There is no kNewline inside brackets. A copy reads on by
// itself.
class CodeLexer {
 public:
  CodeLexer(std::string_view text, bool is_scala, int first_line)
      : rest_(text), is_scala_(is_scala), line_(first_line) {}

  CodeToken Next();
  CodeToken Peek() const { return CodeLexer(*this).Next(); }
  int depth() const { return depth_; }

 private:
  CodeToken Take(CodeToken::Kind kind, size_t length);
  size_t LengthOfString(size_t opening) const;

  std::string_view rest_;
  bool is_scala_;
  int line_;
  int depth_ = 0;
};

}  // namespace deltapolicy::sql

#endif  // LIB_SQL_CODE_LEXER_H_
