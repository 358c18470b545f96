#ifndef LIB_PLAN_STATISTICS_H_
#define LIB_PLAN_STATISTICS_H_

#include <span>
#include <string_view>

#include "lib/findings/findings.h"
#include "lib/table/table_state.h"

namespace deltapolicy {

// Checks delta.dataSkippingStatsColumns against the schema. While `creating`, char and varchar are
// not strings yet.
void CheckStatisticsColumns(const TableState& table, bool creating, Findings& findings);

// Checks CLUSTER BY: few columns, each once, each in the schema and with statistics.
void CheckClusteringColumns(const TableState& table, std::span<const std::string_view> columns,
                            Findings& findings);

// Spark takes the property clusteringColumns for CLUSTER BY, but adds no feature for it.
void CheckClusteringProperty(const TableState& table, std::string_view json, Findings& findings);

}  // namespace deltapolicy

#endif  // LIB_PLAN_STATISTICS_H_
