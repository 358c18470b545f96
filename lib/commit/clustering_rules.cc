#include "lib/commit/clustering_rules.h"

#include <algorithm>
#include <optional>
#include <string>

#include <string_view>
#include <utility>
#include <vector>
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "lib/commit/clustering_columns.h"
#include "lib/commit/domains.h"
#include "lib/schema/column_finder.h"
#include "lib/table/clustering.h"
#include "lib/table/column_rules.h"
#include "lib/table/stored_columns.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

constexpr std::string_view kForm =
    R"(Write each column as a list of physical names: {"clusteringColumns":[["a"],["b","c"]]}.)";

bool HoldsVariant(const Schema& schema, const Column& column) {
  const auto first = schema.columns().begin();
  return std::any_of(first + schema.IndexOf(column), first + column.end,
                     [](const Column& part) { return part.type.kind == TypeKind::kVariant; });
}

void CheckColumns(const TableState& table, const ClusteringColumns& columns, FirstLine line,
                  Severity severity, Findings& findings) {
  if (columns.flat) {
    findings.Warn(
        Code::INVALID_DOMAIN, kClusteringDomain,
        line.Says("gives a clustering column as a string, on which Spark's OPTIMIZE fails"),
        std::string(kForm));
  }
  const Schema& schema = *table.schema;
  if (!schema.valid()) return;
  const StoredColumns stored(table);
  absl::flat_hash_set<const Column*> seen;
  for (const ColumnPath& path : columns.paths) {
    const Column* column = nullptr;
    const auto step = [&](const std::string& name) {
      return (column = stored.Find(name, column)) != nullptr;
    };
    // Spark's own CREATE can record a wrong name, and only OPTIMIZE and ALTER fail on it.
    if (!std::ranges::all_of(path, step)) {
      findings.Warn(Code::INVALID_DOMAIN, PathText(path),
                    line.Says(absl::StrCat(
                        "clusters by ", Quote(PathText(path)),
                        ", which is not the physical name of a column, so Spark's OPTIMIZE fails")),
                    std::string(kForm));
    } else if (seen.insert(column).second && HoldsVariant(schema, *column)) {
      ReportColumn(schema, *column, severity, Code::DELTA_CLUSTERING_COLUMNS_DATATYPE_NOT_SUPPORTED,
                   "is a clustering column, and variants have no order",
                   "Cluster by another column.", findings);
    }
  }
}

void CheckDomain(const Transition& commit, const SystemDomain& domain, Findings& findings) {
  // Without the feature the domain does nothing. Spark writes it for `clusteringColumns`.
  const Severity severity = commit.after.protocol.Supports(Feature::kClustering)
                                ? commit.FaultSeverity()
                                : Severity::kWarning;
  const std::optional<ClusteringColumns> columns = ParseClusteringColumns(domain.configuration);
  if (!columns) {
    findings.Add(severity, Code::INVALID_DOMAIN, kClusteringDomain,
                 domain.line.Says("has no list of clustering columns"), std::string(kForm));
    return;
  }
  if (!columns->paths.empty() && !commit.after.partition_columns.empty()) {
    findings.Add(severity, Code::DELTA_CLUSTER_BY_WITH_PARTITIONED_BY, NameOf(Feature::kClustering),
                 domain.line.Says("gives clustering columns to a partitioned table"),
                 "Choose one of the two.");
  }
  CheckColumns(commit.after, *columns, domain.line, severity, findings);
}

// Spark commits this when it removes column mapping.
void WarnOfColumnsLost(const TableState& before, const TableState& after, Findings& findings) {
  if (!StaleClusteringColumns(before).empty()) return;
  for (const std::string& path : StaleClusteringColumns(after)) {
    findings.Warn(
        Code::INVALID_DOMAIN, path,
        absl::StrCat("The clustering domain still names ", Quote(path),
                     ", which the schema loses, so Spark's OPTIMIZE and ALTER will fail."),
        "Write the domain delta.clustering again in the same commit.");
  }
}

// Spark leaves them out for a column that is no longer among the indexed ones, so it is a warning.
void WarnOfMissingStatistics(const TableState& table, const CommitActions& actions,
                             Findings& findings) {
  absl::flat_hash_map<std::pair<int, std::string_view>, int> index;
  for (int at = 0; const StatisticsKey& key : actions.statistics_keys)
    index.emplace(std::pair<int, std::string_view>(key.parent, key.name), at++);
  const std::vector<ColumnPath> paths = PhysicalClusteringPaths(table);
  for (size_t at = 0; at < paths.size(); ++at) {
    int key = StatisticsKey::kTopLevel;
    const auto step = [&](std::string_view name) {
      const auto found = index.find(std::pair(key, name));
      if (found != index.end()) key = found->second;
      return found != index.end();
    };
    if (std::ranges::all_of(paths[at], step) &&
        actions.statistics_keys[key].files >= actions.files_written)
      continue;
    findings.Warn(Code::DELTA_CLUSTERING_COLUMN_MISSING_STATS, table.clustering_columns[at],
                  absl::StrCat("A new file has no statistics for the clustering column ",
                               Quote(table.clustering_columns[at]), "."),
                  "Write each clustering column's bounds and null count.");
  }
}

}  // namespace

void CheckClustering(const Transition& commit, const CommitActions& actions, Findings& findings) {
  const SystemDomain& domain = actions.clustering;
  const bool written = domain.line && !domain.removed;
  if (written) CheckDomain(commit, domain, findings);
  if (!commit.after.protocol.Supports(Feature::kClustering)) return;
  if (!written && (!commit.SupportedBefore(Feature::kClustering) ||
                   (domain.removed && !commit.RestoresOrClones()))) {
    findings.Warn(Code::CLUSTERING_DOMAIN_MISSING, NameOf(Feature::kClustering),
                  "The commit leaves the table with clustering, and without the domain that names "
                  "its columns.",
                  "Write the domain delta.clustering, as CLUSTER BY does.");
  }

  const bool may_lose = !domain.line && actions.metadata && commit.before != nullptr;
  const bool writes =
      actions.files_written > 0 && actions.WritesFiles() && !commit.RestoresOrClones();
  if ((!may_lose && !writes) || !commit.after.schema->valid()) return;
  TableState after = commit.after;
  after.clustering_columns = ClusteringAfter(commit.before, commit.after, &actions);
  if (may_lose) WarnOfColumnsLost(*commit.before, after, findings);
  if (writes && !after.clustering_columns.empty() && StaleClusteringColumns(after).empty())
    WarnOfMissingStatistics(after, actions, findings);
}

}  // namespace deltapolicy
