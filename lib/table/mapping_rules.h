#ifndef LIB_TABLE_MAPPING_RULES_H_
#define LIB_TABLE_MAPPING_RULES_H_

#include "lib/findings/findings.h"
#include "lib/table/table_state.h"

namespace deltapolicy {

// Where column mapping is on: every field has an id and a physical name of its own, the highest id
// is recorded, and under IcebergCompatV2 and later the parts of arrays and maps have ids too.
void CheckColumnMapping(const TableState& table, Findings& findings);

// Whether an engine would have to give out ids before it could commit this table.
bool LacksColumnIds(const TableState& table);

}  // namespace deltapolicy

#endif  // LIB_TABLE_MAPPING_RULES_H_
