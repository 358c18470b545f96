#include "lib/plan/define_table.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "lib/plan/alter_properties.h"
#include "lib/plan/coordination.h"
#include "lib/plan/defined_columns.h"
#include "lib/plan/iceberg.h"
#include "lib/plan/mapping.h"
#include "lib/plan/statistics.h"
#include "lib/plan/transaction.h"
#include "lib/properties/feature_keys.h"
#include "lib/properties/validate.h"
#include "lib/releases/keys.h"
#include "lib/releases/properties.h"
#include "lib/releases/quirks.h"
#include "lib/schema/column_finder.h"
#include "lib/table/clustering.h"
#include "lib/table/column_rules.h"
#include "lib/table/expression_rules.h"
#include "lib/table/format_rules.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

using enum Severity;

// Spark hands these to the catalog, and the log never sees them.
constexpr std::string_view kCatalogKeys[] = {keys::kClusteringColumns, keys::kComment,
                                             "option.path", "path"};
constexpr std::string_view kOptionPrefix = "option.";

// SQL takes the first column that has a partition column's name in any letter case.
void SpellAsInSchema(TableState& table) {
  if (table.partition_columns.empty()) return;
  const ColumnFinder finder(*table.schema);
  for (std::string_view& name : table.partition_columns) {
    if (const Column* column = finder.Find(name)) name = column->name;
  }
}

void CheckPartitioning(const TableState* replaced, const TableState& table, bool clustered,
                       Findings& findings) {
  if (table.partition_columns.empty()) return;
  CheckPartitionColumns(table, findings);
  const Schema& schema = *table.schema;
  if (std::cmp_equal(std::ranges::count_if(schema.columns(), &Column::top_level),
                     table.partition_columns.size())) {
    findings.Error(Code::DELTA_CANNOT_USE_ALL_COLUMNS_FOR_PARTITION, "partition_columns",
                   "Every column is a partition column.", "Leave at least one for the data files.");
  }
  if (schema.Has(kIdentity)) {
    const absl::flat_hash_set<std::string_view> names(table.partition_columns.begin(),
                                                      table.partition_columns.end());
    for (const Column& column : schema.columns()) {
      if (!column.top_level() || !column.Has(kIdentity) || !names.contains(column.name)) continue;
      ReportColumn(schema, column, kError, Code::DELTA_IDENTITY_COLUMNS_PARTITION_NOT_SUPPORTED,
                   "is both an identity and a partition column", "Partition by another column.",
                   findings);
    }
  }
  if (clustered) {
    findings.Error(Code::DELTA_CLUSTER_BY_WITH_PARTITIONED_BY, "clustering_columns",
                   "A table cannot be both clustered and partitioned.", "Choose one of the two.");
  }
  if (replaced != nullptr && replaced->protocol.Supports(Feature::kClustering)) {
    findings.Error(Code::DELTA_CLUSTERING_REPLACE_TABLE_WITH_PARTITIONED_TABLE, "partition_columns",
                   "A partitioned table cannot replace a clustered one.",
                   "Drop the table, and create it again.");
  }
}

Properties ValidatedProperties(Planner& planner, Properties properties, bool clustered) {
  properties = ValidateConfiguration(properties, planner.session, kError, planner.findings);
  properties.EraseIf(
      [](std::string_view key) { return std::ranges::count(kCatalogKeys, key) > 0; });
  planner.unread = {};
  planner.SetAsideUnread(properties);
  planner.asked = properties;
  if (properties.Has(kClusteringFeatureKey)) {
    planner.findings.Error(Code::DELTA_CREATE_TABLE_SET_CLUSTERING_TABLE_FEATURE_NOT_ALLOWED,
                           kClusteringFeatureKey, "A property cannot turn on clustering.",
                           "Use CLUSTER BY.");
  }
  if (clustered) {
    properties.Set(kClusteringFeatureKey, kSupportedStatus);
    planner.operation_features.Add(Feature::kClustering);
    planner.operation = "CLUSTER BY";
  }
  return properties;
}

// Spark first checks the statement's properties against the table that it replaces, columns and
// all, and without the session's defaults.
Properties WithIcebergDependencies(Planner& planner, const TableState& before,
                                   Properties properties, Operation operation) {
  if (operation == Operation::kReplace && planner.In(quirks::kReplaceSkipsIcebergDependencies))
    return properties;
  TableState old_columns = before;
  old_columns.config = std::move(properties);
  EnforceUniversalFormat(planner, before, old_columns, operation);
  CheckOtherFormats(old_columns, planner.findings);
  CheckIcebergCompat(old_columns, planner.findings);
  return std::move(old_columns.config);
}

void CommitWithClustering(Planner& planner, const TableState& before, TableState& table,
                          const TableDefinition& definition, Operation operation) {
  const bool clustered = definition.clustered();
  const bool mapped_in_time = table.MapsColumns();
  CheckClusteringColumns(table, definition.clustering_columns, planner.findings);
  Commit(planner, before, table, operation);
  if (const auto listed = definition.properties.Find(keys::kClusteringColumns);
      listed && !clustered) {
    CheckClusteringProperty(table, *listed, planner.findings);
  }
  if (operation == Operation::kReplace && before.protocol.Supports(Feature::kClustering) &&
      before.protocol.Supports(Feature::kDomainMetadata) &&
      !table.protocol.Supports(Feature::kDomainMetadata)) {
    planner.findings.Error(Code::DELTA_DOMAIN_METADATA_NOT_SUPPORTED, "clustering_columns",
                           "Spark clears the old clustering columns in domain metadata, which the "
                           "downgraded protocol does not support.",
                           "Set delta.feature.domainMetadata to 'supported'.");
  }
  if (planner.In(quirks::kLateMappingResolvesNames) && !mapped_in_time && table.MapsColumns())
    CheckPhysicalNamesWillDiffer(*table.schema, planner.findings);
  if (clustered && !mapped_in_time && table.MapsColumns()) {
    planner.findings.Warn(Code::RESULT_DIFFERS_FROM_REQUEST, "clustering_columns",
                          "Spark records the clustering columns before a session default maps "
                          "them, and later statements fail to find them.",
                          "Set delta.columnMapping.mode in the statement itself.");
    if (!planner.In(quirks::kLateMappingResolvesNames))
      std::ranges::fill(table.clustering_columns, PathText({std::string(kLostName)}));
  }
}

}  // namespace

Properties WithoutWriteOptions(const Properties& given) {
  Properties properties = given;
  if (given.WithPrefix(kOptionPrefix).empty()) return properties;
  properties.EraseIf([&given](std::string_view key) {
    return key.starts_with(kOptionPrefix) || (given.Has(absl::StrCat(kOptionPrefix, key)) &&
                                              !HasPrefixInAnyCase(key, keys::kDeltaPrefix));
  });
  return properties;
}

TableState PlanDefinition(Planner& planner, const TableState* replaced,
                          TableDefinition definition) {
  const Operation operation = replaced != nullptr ? Operation::kReplace : Operation::kCreate;
  const TableState before = replaced != nullptr ? *replaced : EmptyTable(planner.session);
  const bool clustered = definition.clustered();
  CheckSchemaParses(*definition.schema, false, planner.findings);
  if (!definition.schema->known()) {
    planner.findings.Note(Code::CHECK_SKIPPED, "schema_string",
                          "Without a schema, the features that columns need are not planned.");
  } else if (replaced != nullptr && definition.schema->valid() &&
             definition.schema->columns().empty()) {
    planner.findings.Error(Code::DELTA_SCHEMA_NOT_PROVIDED, "schema_string",
                           "REPLACE TABLE needs columns.", "Give the schema at least one field.");
  }

  CheckNewColumnExpressions(*definition.schema, planner.findings);
  CheckDefinedColumns(*definition.schema, planner.release(), planner.findings);
  if (const Releases having = InfoOf(Feature::kIdentityColumns).releases;
      !planner.In(having) && definition.schema->Has(kIdentity)) {
    planner.findings.Error(Code::STATEMENT_NOT_IN_RELEASE, "schema_string",
                           "This release has no identity columns.",
                           absl::StrCat("They need ", having.Describe(), "."));
  } else if (planner.In(quirks::kNoComputedColumnsInSql) &&
             definition.schema->Has(kGenerated | kIdentity)) {
    planner.findings.Note(Code::STATEMENT_NOT_IN_RELEASE, "schema_string",
                          "This release's SQL cannot declare generated or identity columns.",
                          "Use DeltaTableBuilder.");
  }
  RefuseReservedKeys(planner, definition.properties);
  if (replaced != nullptr) definition.properties = WithoutWriteOptions(definition.properties);
  Properties properties = ValidatedProperties(planner, definition.properties, clustered);
  // Writers get a rule's defaults as the statement's own, so these two are mapped in time.
  if (const std::string setting = SessionKeyFor(keys::kColumnMappingMode);
      (replaced != nullptr || clustered) && planner.session.RuleOf(setting) &&
      !properties.Has(keys::kColumnMappingMode))
    properties.Set(keys::kColumnMappingMode, *planner.session.settings().Find(setting));
  CheckCoordinationOfDefinition(planner, replaced, properties);
  TableState table{
      .protocol = before.protocol,
      .config = WithIcebergDependencies(planner, before, std::move(properties), operation),
      .schema = std::move(definition.schema),
      .partition_columns = std::move(definition.partition_columns),
      .dialect = before.dialect,
  };
  for (const std::string_view column : definition.clustering_columns)
    table.clustering_columns.push_back(PathText(ParsePath(column)));
  SpellAsInSchema(table);
  CheckPartitioning(replaced, table, clustered, planner.findings);
  // A rewrite of the schema must not take the names from under the partition columns.
  for (std::string_view& name : table.partition_columns)
    name = table.config.Keep(std::string(name));

  const bool asks_for_mapping = table.MapsColumns();
  UpdateMetadata(planner, before, table, operation);
  if (replaced != nullptr) {
    DropIdleTimestampsOnReplace(planner, before, table);
    KeepCoordinationOnReplace(before, table);
    if (planner.In(quirks::kReplaceReusesColumnIds) && !before.MapsColumns() && !asks_for_mapping &&
        table.MapsColumns()) {
      CheckNoColumnKept(*before.schema, *table.schema, planner.findings);
    }
  }
  CommitWithClustering(planner, before, table, definition, operation);
  CheckDefaults(table, planner.findings);
  return table;
}

}  // namespace deltapolicy
