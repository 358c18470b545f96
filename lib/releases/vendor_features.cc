#include "lib/releases/vendor_features.h"

#include "absl/strings/match.h"

namespace deltapolicy {
namespace {

using enum Vendor;

// From each source's text. None of these was run.
constexpr VendorFeature kVendorFeatures[] = {
    {.name = "collations",
     .description = "Lets string columns have collations.",
     .vendors = {kDatabricks, kKernel, kProtocol},
     .source =
         "https://github.com/delta-io/delta/blob/master/protocol_rfcs/collated-string-type.md"},
    {.name = "collations-preview",
     .description = "The preview of collations.",
     .vendors = {kDatabricks, kKernel},
     .source = "https://docs.databricks.com/en/delta/feature-compatibility.html"},
    {.name = "columnMappingUsageTracking",
     .description = "Records whether a column was ever dropped or renamed.",
     .vendors = {kProtocol},
     .source = "https://github.com/delta-io/delta/blob/master/protocol_rfcs/"
               "column-mapping-usage-tracking.md"},
    {.name = "icebergWriterCompatV1",
     .description = "Keeps the table writable by Iceberg writers.",
     .vendors = {kKernel, kProtocol},
     .source =
         "https://github.com/delta-io/delta/blob/master/protocol_rfcs/iceberg-writer-compat-v1.md"},
    {.name = "icebergWriterCompatV3",
     .description = "The same, for Iceberg format 3.",
     .vendors = {kKernel},
     .source = "https://github.com/delta-io/delta/blob/master/kernel/kernel-api/src/main/java/io/"
               "delta/kernel/internal/tablefeatures/TableFeatures.java"},
    {.name = "liquid",
     .description = "The early name of clustering.",
     .vendors = {kDatabricks},
     .source = "https://docs.databricks.com/en/delta/clustering.html"},
    {.name = "timestampNanos",
     .description = "Allows timestamps in nanoseconds.",
     .reader_writer = true,
     .vendors = {kProtocol},
     .source =
         "https://github.com/delta-io/delta/blob/master/protocol_rfcs/nanosecond-timestamps.md"},
};

}  // namespace

std::span<const VendorFeature> VendorFeatures() { return kVendorFeatures; }

const VendorFeature* FindVendorFeature(std::string_view name) {
  for (const VendorFeature& feature : kVendorFeatures) {
    if (absl::EqualsIgnoreCase(name, feature.name)) return &feature;
  }
  return nullptr;
}

const VendorFeature* FindVendorFeature(std::string_view name, Dialect dialect) {
  const VendorFeature* feature = FindVendorFeature(name);
  return feature != nullptr && feature->vendors.Has(dialect.vendor) ? feature : nullptr;
}

}  // namespace deltapolicy
