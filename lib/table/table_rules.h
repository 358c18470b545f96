#ifndef LIB_TABLE_TABLE_RULES_H_
#define LIB_TABLE_TABLE_RULES_H_

#include "lib/findings/findings.h"
#include "lib/table/feature_uses.h"
#include "lib/table/table_state.h"

namespace deltapolicy {

// Every rule that one committed state of a table can break. An error is what the protocol forbids
// or what stops Spark from using the table. What Spark itself commits is a warning at most.
void CheckTable(const TableState& table, Findings& findings);

}  // namespace deltapolicy

#endif  // LIB_TABLE_TABLE_RULES_H_
