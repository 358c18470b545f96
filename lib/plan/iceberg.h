#ifndef LIB_PLAN_ICEBERG_H_
#define LIB_PLAN_ICEBERG_H_

#include "lib/plan/planner.h"
#include "lib/table/table_state.h"

namespace deltapolicy {

// UniversalFormat.enforceInvariantsAndDependencies: sets the properties that IcebergCompat needs,
// where Spark does, and checks the table for it and for UniForm.
void EnforceUniversalFormat(Planner& planner, const TableState& before, TableState& table,
                            Operation operation);

}  // namespace deltapolicy

#endif  // LIB_PLAN_ICEBERG_H_
