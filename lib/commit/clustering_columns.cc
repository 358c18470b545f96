#include "lib/commit/clustering_columns.h"

#include <optional>
#include <utility>
#include "lib/commit/domains.h"
#include "lib/schema/column_finder.h"
#include "lib/table/clustering.h"
#include "lib/table/stored_columns.h"
#include "lib/text/text.h"

namespace deltapolicy {

std::vector<std::string> ClusteringAfter(const TableState* before, const TableState& after,
                                         const CommitActions* actions) {
  std::vector<ColumnPath> paths;
  const bool written = actions != nullptr && actions->clustering.line;
  if (written) {
    if (!actions->clustering.removed)
      paths = ParseClusteringColumns(actions->clustering.configuration)
                  .value_or(ClusteringColumns())
                  .paths;
  } else if (before == nullptr || before->clustering_columns.empty()) {
    return {};
  } else if (before == &after || !before->MapsColumns() || !after.schema->valid() ||
             (!after.MapsColumns() && after.schema->Has(kMappingMetadata))) {
    return before->clustering_columns;
  } else {
    paths = PhysicalClusteringPaths(*before);
  }
  const StoredColumns stored(after);
  std::optional<ColumnFinder> logical;
  std::vector<std::string> columns;
  for (ColumnPath& path : paths) {
    const Column* column = nullptr;
    for (std::string& name : path) {
      const Column* parent = std::exchange(column, stored.Find(name, column));
      if (column == nullptr) {
        if (written && !logical) logical.emplace(*after.schema);
        const Column* namesake = written ? logical->Find(name, parent) : nullptr;
        if (namesake != nullptr && !JavaEqualsIgnoreCase(stored.NameOf(*namesake), name))
          name = kLostName;
        break;
      }
      name = column->name;
    }
    columns.push_back(PathText(path));
  }
  return columns;
}

}  // namespace deltapolicy
