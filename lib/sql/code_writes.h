#ifndef LIB_SQL_CODE_WRITES_H_
#define LIB_SQL_CODE_WRITES_H_

#include <optional>
#include <string>
#include <string_view>
#include "absl/container/flat_hash_map.h"
#include "lib/properties/column_list.h"
#include "lib/sql/code_lexer.h"
#include "lib/sql/code_strings.h"

namespace deltapolicy::sql {

// Each is empty for a table that is not known.
ColumnPath TableNamed(const CodeText& name);
ColumnPath TableAtPath(const CodeText& path);

// Finds the calls in a file's code that remove rows or files, and the table of each.
class CodeWrites {
 public:
  struct Removal {
    ColumnPath table;
    bool vacuums = false;
    std::optional<double> retain_hours = std::nullopt;
    // False if it takes the worst case for something that is not a constant.
    bool certain = true;
  };

  // For each name in the code, with `in` just after it. It may read the arguments of a call.
  std::optional<Removal> Read(const CodeToken& name, bool is_member, CodeLexer& in,
                              CodeStrings& strings);

  // `variable` takes the value of the statement that follows, until EndStatement.
  void Assign(std::string_view variable, bool at_margin);
  void EndStatement() { assigned_.clear(); }
  void Forget(std::string_view variable);

 private:
  // What is known of the calls so far in a.b().c().
  struct Chain {
    // Set once it is surely about a table.
    std::optional<ColumnPath> table = std::nullopt;
    bool appends = false, overwrites = false, reported = false;
  };

  void Open(const CodeToken& method, Chain& chain, CodeLexer& in, CodeStrings& strings);
  bool RemovesRows(const CodeToken& method, const Chain& chain, CodeLexer arguments) const;

  // By the depth of brackets.
  absl::flat_hash_map<int, Chain> chains_;
  // The variables that hold a DeltaTable.
  absl::flat_hash_map<std::string, ColumnPath> tables_;
  std::string assigned_;
  bool names_delta_table_ = false;
};

}  // namespace deltapolicy::sql

#endif  // LIB_SQL_CODE_WRITES_H_
