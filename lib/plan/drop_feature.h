#ifndef LIB_PLAN_DROP_FEATURE_H_
#define LIB_PLAN_DROP_FEATURE_H_

#include <string_view>

#include "lib/plan/planner.h"
#include "lib/table/table_state.h"

namespace deltapolicy {

// ALTER TABLE DROP FEATURE. With TRUNCATE HISTORY, the result is the table after the last of the
// runs that the statement takes.
TableState PlanDropFeature(Planner& planner, const TableState& current, std::string_view name,
                           bool truncate_history);

}  // namespace deltapolicy

#endif  // LIB_PLAN_DROP_FEATURE_H_
