#ifndef LIB_SQL_QUERY_COLUMNS_H_
#define LIB_SQL_QUERY_COLUMNS_H_

#include <string>
#include <string_view>
#include <vector>
#include "lib/syntax/lexer.h"

namespace deltapolicy::sql {

// The names of a query's columns. Empty unless its text gives every one, as a name or an alias.
std::vector<std::string> ColumnsOfQuery(Lexer query);

// Whether it ends in one of the usual ways to ask for columns and no rows.
bool GivesNoRows(std::string_view query);

}  // namespace deltapolicy::sql

#endif  // LIB_SQL_QUERY_COLUMNS_H_
