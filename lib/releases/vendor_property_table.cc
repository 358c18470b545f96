// The keys and values that Delta Spark does not know, and others do. They come from each source's
// text. None was run.

#include <algorithm>

#include "lib/releases/properties.h"

namespace deltapolicy {
namespace {

using enum ValueType;
using enum Vendor;

constexpr std::string_view kDatabricksFileSize =
    "https://docs.databricks.com/aws/en/tables/tune-file-size";
constexpr std::string_view kDatabricksProperties =
    "https://docs.databricks.com/aws/en/delta/table-properties";
constexpr std::string_view kDeltaRsConfig =
    "https://github.com/delta-io/delta-rs/blob/main/crates/core/src/table/config.rs";
constexpr std::string_view kObserved = "Undocumented; seen in published table definitions.";
constexpr std::string_view kIsolationLevels = "Serializable,WriteSerializable,SnapshotIsolation";

constexpr PropertyInfo kVendorProperties[] = {
    {.key = "delta.autoOptimize.autoCompact",
     .type = kEnum,
     .description = "Compacts small files after a write.",
     .choices = "true,false,auto,legacy",
     .letter_case = LetterCase::kLowered,
     .vendors = {kDatabricks},
     .source = kDatabricksProperties},
    {.key = "delta.columnMapping.hasDroppedOrRenamed",
     .type = kBoolean,
     .description = "Whether a column was ever dropped or renamed.",
     .engine_assigned = true,
     .vendors = {kProtocol},
     .stamped = true,
     .source = "https://github.com/delta-io/delta/blob/master/protocol_rfcs/"
               "column-mapping-usage-tracking.md"},
    {.key = "delta.enableIcebergWriterCompatV1",
     .type = kBoolean,
     .description = "Enforces icebergWriterCompatV1.",
     .vendors = {kKernel, kProtocol},
     .source =
         "https://github.com/delta-io/delta/blob/master/protocol_rfcs/iceberg-writer-compat-v1.md"},
    {.key = "delta.enableIcebergWriterCompatV3",
     .type = kBoolean,
     .description = "Enforces icebergWriterCompatV3.",
     .vendors = {kKernel},
     .source = "https://github.com/delta-io/delta/blob/master/kernel/kernel-api/src/main/java/io/"
               "delta/kernel/internal/TableConfig.java"},
    {.key = "delta.isolationLevel",
     .type = kEnum,
     .description = "The isolation of concurrent transactions.",
     .choices = "Serializable,WriteSerializable",
     .readable_choices = kIsolationLevels,
     .vendors = {kDatabricks},
     .source = "https://docs.databricks.com/aws/en/optimizations/isolation-level"},
    {.key = "delta.isolationLevel",
     .type = kEnum,
     .description = "The isolation of concurrent transactions.",
     .choices = kIsolationLevels,
     .readable_choices = kIsolationLevels,
     .vendors = {kDeltaRs, kKernel},
     .source = kDeltaRsConfig},
    {.key = "delta.liquid.clusteringColumns",
     .type = kString,
     .description = "The clustering columns of an early clustered table.",
     .engine_assigned = true,
     .vendors = {kDatabricks},
     .stamped = true,
     .source = kObserved},
    {.key = "delta.parquet.compression.codec",
     .type = kEnum,
     .description = "The codec of new Parquet files.",
     .choices = "uncompressed,none,snappy,gzip,lz4,lz4_raw,zstd",
     .vendors = {kDatabricks, kKernel, kProtocol},
     .stamped = true,
     .source = "https://github.com/delta-io/delta/blob/master/PROTOCOL.md"},
    {.key = "delta.parquet.format.version.afe.internal",
     .type = kString,
     .description = "Records an automatic upgrade of the Parquet format.",
     .engine_assigned = true,
     .vendors = {kDatabricks},
     .stamped = true,
     .source = kObserved},
    {.key = "delta.parquet.vorder.enabled",
     .type = kBoolean,
     .description = "Writes Parquet files in V-Order.",
     .vendors = {kFabric},
     .stamped = true,
     .source = "https://learn.microsoft.com/en-us/fabric/data-engineering/"
               "delta-optimization-and-v-order"},
    {.key = "delta.targetFileSize",
     .type = kByteSize,
     .description = "The size that data files aim for.",
     .min = 1,
     .vendors = {kDatabricks, kFabric},
     .source = kDatabricksFileSize},
    {.key = "delta.targetFileSize",
     .type = kLong,
     .description = "The size that data files aim for, in bytes.",
     .min = 1,
     .vendors = {kDeltaRs, kKernel},
     .source = kDeltaRsConfig},
    {.key = "delta.targetFileSize.adaptive",
     .type = kByteSize,
     .description = "The file size that the platform chose.",
     .min = 1,
     .engine_assigned = true,
     .vendors = {kFabric},
     .stamped = true,
     .source = "https://learn.microsoft.com/en-us/fabric/data-engineering/tune-file-size"},
    {.key = "delta.tuneFileSizesForRewrites",
     .type = kBoolean,
     .description = "Prefers small files, for tables that are often rewritten.",
     .vendors = {kDatabricks, kDeltaRs, kKernel},
     .source = kDatabricksFileSize},
    {.key = "delta.workloadBasedColumns.deltaFileStatistics",
     .type = kString,
     .description = "The columns for which the platform keeps file statistics.",
     .engine_assigned = true,
     .vendors = {kDatabricks},
     .stamped = true,
     .source = kObserved},
    {.key = "delta.workloadBasedColumns.optimizerStatistics",
     .type = kString,
     .description = "The columns for which the platform keeps query statistics.",
     .engine_assigned = true,
     .vendors = {kDatabricks},
     .stamped = true,
     .source = kObserved},
};
static_assert(std::ranges::is_sorted(kVendorProperties, {}, &PropertyInfo::key));

}  // namespace

std::span<const PropertyInfo> VendorProperties() { return kVendorProperties; }

}  // namespace deltapolicy
