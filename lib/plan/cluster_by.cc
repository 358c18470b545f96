#include "lib/plan/cluster_by.h"

#include <vector>
#include "absl/strings/str_cat.h"
#include "lib/plan/alter_properties.h"
#include "lib/plan/platform_defaults.h"
#include "lib/plan/stale_clustering.h"
#include "lib/plan/statistics.h"
#include "lib/plan/transaction.h"
#include "lib/properties/feature_keys.h"
#include "lib/releases/quirks.h"
#include "lib/schema/column_finder.h"

namespace deltapolicy {

TableState PlanClusterBy(Planner& planner, const TableState& current,
                         std::span<const std::string_view> columns, bool automatically) {
  if (!current.partition_columns.empty()) {
    planner.findings.Error(Code::DELTA_ALTER_TABLE_CLUSTER_BY_ON_PARTITIONED_TABLE_NOT_ALLOWED,
                           "clustering_columns", "The table is partitioned.",
                           "Replace it with one that has CLUSTER BY.");
  }
  const bool clustered = current.protocol.Supports(Feature::kClustering);
  if (!clustered && planner.In(quirks::kClusteringOnlyAtCreate)) {
    planner.findings.Error(
        Code::DELTA_ALTER_TABLE_CLUSTER_BY_NOT_ALLOWED, "clustering_columns",
        "The table was not created with CLUSTER BY.",
        absl::StrCat("Clustering it now needs ",
                     quirks::After(quirks::kClusteringOnlyAtCreate).Describe(), "."));
  }
  if (automatically ? clustered : columns.empty() && !clustered) return current;
  CheckClusteringIsFound(current, planner.findings);
  TableState table = current;
  table.clustering_columns.clear();
  // Unlike CREATE, this statement finds a column whatever its letter case.
  const ColumnFinder finder(*current.schema);
  Findings ignored(0);
  for (const std::string_view text : columns) {
    const Column* column = finder.Resolve(ParsePath(text), ignored);
    table.clustering_columns.push_back(
        PathText(column != nullptr ? PathTo(*current.schema, *column) : ParsePath(text)));
  }
  const std::vector<std::string_view> spelled(table.clustering_columns.begin(),
                                              table.clustering_columns.end());
  CheckClusteringColumns(current, spelled, planner.findings);
  if (!clustered) {
    table.config.Set(kClusteringFeatureKey, kSupportedStatus);
    planner.operation_features.Add(Feature::kClustering);
    planner.operation = "CLUSTER BY";
    UpdateMetadata(planner, current, table, Operation::kOther);
  }
  Commit(planner, current, table, Operation::kOther);
  if (clustered || planner.findings.has_errors()) return table;
  const Properties defaults = PlatformDefaultsOfClustering(table, planner.findings);
  if (defaults.empty()) return table;
  return PlanSetProperties(planner, table, defaults);
}

}  // namespace deltapolicy
