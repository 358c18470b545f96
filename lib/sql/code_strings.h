#ifndef LIB_SQL_CODE_STRINGS_H_
#define LIB_SQL_CODE_STRINGS_H_

#include <optional>
#include <string>
#include <string_view>
#include "absl/container/flat_hash_map.h"
#include "lib/sql/code_lexer.h"

namespace deltapolicy::sql {

// The text of an expression in Python or Scala, with ${name} for each part that is not known.
struct CodeText {
  std::string text;
  // Of its first literal. 0 if it has none.
  int line = 0;
  // Whether it calls a function, whose arguments were skipped.
  bool calls = false;

  bool known() const { return text.find("${") == std::string::npos; }
};

// Follows the strings that a file's code assigns and joins.
class CodeStrings {
 public:
  struct Value {
    CodeText text;
    // False if it was assigned in a branch or a function. It is then no part of another string.
    bool certain = false;
    bool used = false;
  };

  // Reads literals and names that are joined by +, with any format(), % or strip().
  CodeText Read(CodeLexer& in);
  // Reads the bracket or the comma before an argument, and that argument.
  CodeText ReadArgument(CodeLexer& in);

  // Each gives back the name's old value.
  std::optional<Value> Assign(std::string_view name, Value value);
  std::optional<Value> Forget(std::string_view name);
  const absl::flat_hash_map<std::string, Value>& values() const { return values_; }

 private:
  void ReadSum(CodeLexer& in, int depth, CodeText& out);
  void ReadTerm(CodeLexer& in, int depth, CodeText& out);
  std::string Fill(std::string_view format, bool from_names);
  std::string TextOf(std::string_view name, bool is_whole);

  absl::flat_hash_map<std::string, Value> values_;
  // A string could otherwise double on each line.
  size_t bytes_left_ = 16 << 20;
};

}  // namespace deltapolicy::sql

#endif  // LIB_SQL_CODE_STRINGS_H_
