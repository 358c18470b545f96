#ifndef LIB_PLAN_DEFINE_TABLE_H_
#define LIB_PLAN_DEFINE_TABLE_H_

#include <memory>
#include <string_view>
#include <vector>

#include "lib/plan/planner.h"
#include "lib/table/table_state.h"

namespace deltapolicy {

struct TableDefinition {
  Properties properties;
  std::shared_ptr<const Schema> schema;
  std::vector<std::string_view> partition_columns;
  std::vector<std::string_view> clustering_columns;
  bool clusters_automatically = false;

  bool clustered() const { return clusters_automatically || !clustering_columns.empty(); }
};

// REPLACE takes "option.x" for a write option, and "x" too unless that is one of Delta's keys.
Properties WithoutWriteOptions(const Properties& given);

// CREATE TABLE, or REPLACE TABLE where `replaced` is not null.
TableState PlanDefinition(Planner& planner, const TableState* replaced, TableDefinition definition);

}  // namespace deltapolicy

#endif  // LIB_PLAN_DEFINE_TABLE_H_
