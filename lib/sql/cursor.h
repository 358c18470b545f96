#ifndef LIB_SQL_CURSOR_H_
#define LIB_SQL_CURSOR_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include "absl/container/flat_hash_map.h"
#include "lib/findings/findings.h"
#include "lib/limits.h"
#include "lib/properties/column_list.h"
#include "lib/syntax/lexer.h"

namespace deltapolicy::sql {

using Variables = absl::flat_hash_map<std::string, std::string>;

// What the session changes about how text is read.
struct Syntax {
  Release release = kLatestRelease;
  // Databricks and Fabric make Delta tables without USING, and so does spark.sql.sources.default.
  bool delta_by_default = false;
  bool vendor = false;
  bool timestamp_is_ntz = false;
  int max_depth = Limits().max_schema_depth;
  bool databricks = false;
  // The values of :name, and those of DECLARE, by their names in lower case. Both may be null.
  const Variables* parameters = nullptr;
  const Variables* declared = nullptr;
};

inline constexpr std::string_view kHowToReview =
    "If it is right as it is, put the comment `delta-policy: reviewed` on a line above it.";

struct Fault {
  Finding finding;
  int line = 0;
};

// Walks the tokens of one statement. After the first fault it stays at the end, so that a parser
// can run on without checks.
class Cursor {
 public:
  Cursor(std::string_view text, const Syntax& syntax, int first_line = 1);

  const Token& token() const { return token_; }
  const Syntax& syntax() const { return syntax_; }
  bool AtEnd() const { return token_.kind == Token::kEnd; }
  Token Advance();
  // Reads the current token and those after it, and leaves the cursor where it is.
  Lexer Ahead() const { return at_token_; }

  // `words` are keywords or symbols, with one space between them.
  bool At(std::string_view words) const;
  bool Take(std::string_view words);
  void Expect(std::string_view words);
  bool AtOneOf(std::span<const std::string_view> choices) const;
  bool TakeOneOf(std::span<const std::string_view> choices);
  // Takes one token, or a parenthesis and all that it holds.
  void SkipTerm();

  std::string Name();
  // Any part of it may be IDENTIFIER(constant).
  ColumnPath Path();
  // Strings, parameters and declared variables, joined by || or concat.
  std::string Constant();
  std::string String();
  // With any minus sign.
  int64_t Integer();
  // The text from this token to the last one that was taken.
  std::string_view TextFrom(const Token& first) const;

  void Fail(std::string message, std::string suggestion, Code code = Code::SQL_NOT_UNDERSTOOD);
  void Unexpected(std::string_view expected);
  // For what Spark may run, and no plan covers.
  void CannotPlan(std::string_view what);
  void NeedsVendor(std::string_view what);
  // Fails unless the script is for Databricks.
  void OnlyDatabricks(std::string_view what);
  const std::optional<Fault>& fault() const { return fault_; }

  // Records where a column or a key is named, in lower case, for findings about it.
  void Mark(std::string_view subject, int line);
  absl::flat_hash_map<std::string, int>& lines() { return lines_; }
  void NoteCollation() { names_collation_ = true; }
  bool names_collation() const { return names_collation_; }

 private:
  bool AtIdentifierClause() const;
  void AppendConstant(const Token& first, int depth, std::string& out);
  std::string ValueOf(const std::string& name, bool is_parameter);

  Syntax syntax_;
  Lexer at_token_, lexer_;
  Token token_, last_;
  std::optional<Fault> fault_;
  bool names_collation_ = false;
  absl::flat_hash_map<std::string, int> lines_;
};

}  // namespace deltapolicy::sql

#endif  // LIB_SQL_CURSOR_H_
