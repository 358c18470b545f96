#ifndef LIB_SQL_WRITTEN_FILES_H_
#define LIB_SQL_WRITTEN_FILES_H_

#include "lib/findings/findings.h"
#include "lib/plan/plan.h"
#include "lib/sql/settings.h"
#include "lib/sql/statement.h"

namespace deltapolicy::sql {

// What Spark refuses of a statement that brings data files, and so no plan shows. False if it does.
bool CheckWrittenFiles(const Statement& statement, const Plan& plan, const Settings& settings,
                       Findings& findings);

}  // namespace deltapolicy::sql

#endif  // LIB_SQL_WRITTEN_FILES_H_
