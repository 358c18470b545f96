#include "lib/releases/switches.h"

#include "lib/releases/indexed.h"

namespace deltapolicy {
namespace {

using enum Release;

constexpr SwitchInfo kSwitches[] = {
    {.id = Switch::kAllowArbitraryProperties,
     .key = "spark.databricks.delta.allowArbitraryProperties.enabled",
     .effect = "Accepts unknown `delta.*` keys."},
    {.id = Switch::kAllowColumnMappingRemoval,
     .key = "spark.databricks.delta.columnMapping.allowRemoval",
     .on_in = Since(k3_3),
     .effect = "Lets column mapping be switched off."},
    {.id = Switch::kAllowProtocolDowngradeOnReplace,
     .key = "spark.databricks.delta.replace.protocolDowngradeAllowed",
     .effect = "Gives a replaced table the protocol of a new one."},
    {.id = Switch::kAllowUnenforcedNotNull,
     .key = "spark.databricks.delta.constraints.allowUnenforcedNotNull.enabled",
     .effect = "Accepts NOT NULL inside arrays and maps."},
    {.id = Switch::kCheckTypes,
     .key = "spark.databricks.delta.schema.typeCheck.enabled",
     .on_in = Releases(),
     .effect = "Refuses column types that Delta does not store, such as intervals."},
    {.id = Switch::kEnforceRetentionOrder,
     .key = "spark.databricks.delta.vacuum.enforceDeletedFileAndLogRetentionDurationCompatibility",
     .on_in = Since(k4_1),
     .effect = "Demands that the log is kept at least as long as deleted files.",
     .releases = Since(k4_1)},
    {.id = Switch::kFastDropFeature,
     .key = "spark.databricks.delta.tableFeatures.fastDropFeature.enabled",
     .on_in = Since(k4_0),
     .effect = "Drops a feature at once, leaving `checkpointProtection`.",
     .releases = Since(k4_0)},
    {.id = Switch::kFastDropFeatureDev,
     .key = "spark.databricks.delta.tableFeatures.dev.fastDropFeature.enabled",
     .effect = "Drops a feature at once, leaving `checkpointProtection`.",
     .releases = {.first = k3_3, .last = k3_3}},
    {.id = Switch::kGeospatialPreview,
     .key = "spark.databricks.delta.geo.preview.enabled",
     .effect = "Accepts geospatial columns.",
     .releases = Since(k4_3)},
    {.id = Switch::kIcebergV3,
     .key = "spark.databricks.delta.uniform.iceberg.v3.enabled",
     .on_in = Since(k4_4),
     .effect = "Accepts IcebergCompatV3.",
     .releases = Since(k4_4)},
    {.id = Switch::kPreferShreddingPreview,
     .key = "spark.databricks.delta.variantShredding.forceUsePreviewTableFeature",
     .on_in = Releases(),
     .effect = "Adds `variantShredding-preview` rather than the stable feature.",
     .releases = Since(k4_1)},
    {.id = Switch::kPreferVariantPreview,
     .key = "spark.databricks.delta.variant.forceUsePreviewTableFeature",
     .effect = "Adds `variantType-preview` rather than the stable feature.",
     .releases = Since(k4_0)},
};
static_assert(IsIndexedById(kSwitches) &&
              std::size(kSwitches) == static_cast<size_t>(Switch::kPreferVariantPreview) + 1);

}  // namespace

std::span<const SwitchInfo> AllSwitches() { return kSwitches; }

const SwitchInfo& InfoOf(Switch which) { return kSwitches[static_cast<size_t>(which)]; }

}  // namespace deltapolicy
