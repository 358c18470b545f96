#ifndef LIB_SQL_CODE_H_
#define LIB_SQL_CODE_H_

#include <memory>
#include <string>
#include "absl/functional/function_ref.h"
#include "lib/sql/code_strings.h"
#include "lib/sql/code_writes.h"
#include "lib/sql/notebook.h"
#include "lib/sql/statement.h"

namespace deltapolicy::sql {

// What a cell of Python or Scala asks of Spark: SQL, or else a statement that is already parsed.
struct Embedded {
  int line = 0;
  bool reviewed = false;
  // The SQL. For a `statement`, the code to show.
  std::string text = {};
  std::unique_ptr<Statement> statement = nullptr;
};

// Reads the code of one file, cell by cell. It does not run it, and follows no branch or call.
class CodeReader {
 public:
  using Take = absl::FunctionRef<void(Embedded)>;

  void Read(const Cell& cell, Take take);
  // After the last cell: the DDL in variables that never reached spark.sql.
  void Finish(Take take);

 private:
  CodeStrings strings_;
  CodeWrites writes_;
};

}  // namespace deltapolicy::sql

#endif  // LIB_SQL_CODE_H_
