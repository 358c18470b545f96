#ifndef LIB_SQL_CATALOG_CLAUSES_H_
#define LIB_SQL_CATALOG_CLAUSES_H_

#include <string>
#include <vector>
#include "lib/sql/cursor.h"

namespace deltapolicy::sql {

// Databricks' clauses on what only its catalog keeps. Each is false, and takes nothing, if the
// cursor is not at one.

struct KeyColumn {
  std::string name;
  bool is_primary = false;
};

// A table's PRIMARY KEY, FOREIGN KEY or UNIQUE, after any CONSTRAINT name. It adds to `columns`.
bool TakeTableKey(Cursor& in, std::vector<KeyColumn>& columns);
// The same among a column's options, with any CONSTRAINT name.
bool TakeColumnKey(Cursor& in, bool& is_primary);
bool TakeMask(Cursor& in);
bool TakeRowFilter(Cursor& in);
// What follows ALTER COLUMN name: masks and tags.
bool TakeColumnMatter(Cursor& in);
// What follows ALTER TABLE name: tags, owners, row filters, schedules, dropped keys and so on.
bool TakeTableMatter(Cursor& in);

}  // namespace deltapolicy::sql

#endif  // LIB_SQL_CATALOG_CLAUSES_H_
