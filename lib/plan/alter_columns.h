#ifndef LIB_PLAN_ALTER_COLUMNS_H_
#define LIB_PLAN_ALTER_COLUMNS_H_

#include <string_view>

#include "lib/plan/planner.h"
#include "lib/table/table_state.h"

namespace deltapolicy {

// ALTER TABLE ADD COLUMNS.
TableState PlanAddColumns(Planner& planner, const TableState& current, const Schema& added);

// ALTER TABLE ADD CONSTRAINT. The expression is not parsed.
TableState PlanAddConstraint(Planner& planner, const TableState& current, std::string_view name,
                             std::string_view expression);

}  // namespace deltapolicy

#endif  // LIB_PLAN_ALTER_COLUMNS_H_
