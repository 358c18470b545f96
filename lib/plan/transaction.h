#ifndef LIB_PLAN_TRANSACTION_H_
#define LIB_PLAN_TRANSACTION_H_

#include "lib/plan/planner.h"
#include "lib/table/table_state.h"

// What Spark's OptimisticTransaction does to the metadata and protocol that a statement proposes.
// `before` is the table that the transaction read. For CREATE it is EmptyTable().

namespace deltapolicy {

// The table that Spark imagines before the first commit: no columns, and the session's defaults.
TableState EmptyTable(const Session& session);

// updateMetadata: applies defaults, works out the protocol and strips its keys from `table`.
void UpdateMetadata(Planner& planner, const TableState& before, TableState& table,
                    Operation operation);

// commit: adds the properties and features that others depend on, and checks the result.
void Commit(Planner& planner, const TableState& before, TableState& table, Operation operation);

// Both, for a statement that alters a table.
TableState Alter(Planner& planner, const TableState& before, TableState table,
                 Operation operation = Operation::kOther);

}  // namespace deltapolicy

#endif  // LIB_PLAN_TRANSACTION_H_
