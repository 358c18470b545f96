#include "lib/table/clustering.h"

#include <algorithm>

namespace deltapolicy {

std::vector<ColumnPath> PhysicalClusteringPaths(const TableState& table,
                                                std::string_view unassigned) {
  const ColumnFinder finder(*table.schema);
  const bool assigns = !unassigned.empty() && table.MapsColumns();
  std::vector<ColumnPath> paths;
  for (const std::string& text : table.clustering_columns) {
    const Column* column = nullptr;
    for (std::string& name : paths.emplace_back(ParsePath(text))) {
      column = finder.Find(name, column);
      if (column == nullptr) break;
      // Spark goes by a physical name even where mapping is off.
      name = column->physical_name.value_or(assigns ? unassigned : column->name);
    }
  }
  return paths;
}

std::vector<std::string> StaleClusteringColumns(const TableState& table) {
  std::vector<std::string> stale;
  if (table.clustering_columns.empty() || !table.schema->valid() ||
      !table.protocol.Supports(Feature::kClustering))
    return stale;
  const ColumnFinder finder(*table.schema);
  for (const std::string& text : table.clustering_columns) {
    const Column* column = nullptr;
    const auto step = [&](const std::string& name) {
      return (column = finder.Find(name, column)) != nullptr;
    };
    if (!std::ranges::all_of(ParsePath(text), step)) stale.push_back(text);
  }
  return stale;
}

}  // namespace deltapolicy
