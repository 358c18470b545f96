#ifndef LIB_PLAN_STATISTICS_H_
#define LIB_PLAN_STATISTICS_H_

#include <span>
#include <string_view>

#include "lib/findings/findings.h"
#include "lib/table/table_state.h"

namespace deltapolicy {

// Checks delta.dataSkippingStatsColumns against the schema.
void CheckStatisticsColumns(const TableState& table, Findings& findings);

// Checks CLUSTER BY: few columns, each once, each in the schema and with statistics.
void CheckClusteringColumns(const TableState& table, std::span<const std::string_view> columns,
                            Findings& findings);

}  // namespace deltapolicy

#endif  // LIB_PLAN_STATISTICS_H_
