#include "lib/sql/copies.h"

#include <algorithm>
#include <string>
#include "absl/strings/str_cat.h"
#include "deltapolicy/v1/policy_service.pb.h"
#include "lib/releases/features.h"
#include "lib/releases/keys.h"
#include "lib/releases/properties.h"
#include "lib/schema/editable.h"

namespace deltapolicy::sql {
namespace {

// What ties the source to its own history or catalog, or what the engine chooses again.
bool StaysBehind(std::string_view key, Dialect dialect) {
  const PropertyInfo* property = FindProperty(key);
  if (property == nullptr) property = FindPropertyOfAnyone(key);
  return key == keys::kUnityCatalogTableId || std::ranges::count(keys::kCoordinatorKeys, key) > 0 ||
         (property != nullptr && (property->engine_assigned || !property->settable ||
                                  (property->stamped && !dialect.vendor)));
}

}  // namespace

void CopyDefinition(const TableState& source, v1::TableDefinition& definition) {
  auto& properties = *definition.mutable_properties();
  const auto inherit = [&](std::string_view key, std::string_view value) {
    properties.try_emplace(std::string(key), value);
  };
  for (const auto& [key, value] : source.config) {
    if (!StaysBehind(key, source.dialect)) inherit(key, value);
  }
  const TableProtocol& protocol = source.protocol;
  inherit(keys::kMinReaderVersion, absl::StrCat(protocol.reader_version));
  inherit(keys::kMinWriterVersion, absl::StrCat(protocol.writer_version));
  for (const Feature feature :
       protocol.Listed() - FeatureSet{Feature::kClustering, Feature::kCatalogManaged})
    inherit(absl::StrCat(keys::kFeaturePrefix, NameOf(feature)), "supported");
  for (const std::string& name : protocol.unknown_writer_features)
    inherit(absl::StrCat(keys::kFeaturePrefix, name), "supported");

  for (const std::string_view name : source.partition_columns)
    definition.add_partition_columns(name);
  for (const std::string& path : source.clustering_columns) definition.add_clustering_columns(path);
  definition.set_cluster_automatically(
      source.dialect.vendor == Vendor::kDatabricks && source.partition_columns.empty() &&
      source.clustering_columns.empty() && protocol.Supports(Feature::kClustering));
  if (!source.schema->valid()) return;
  Field root = Editable(*source.schema);
  root.ForEach([](Field& field) {
    for (const std::string_view key : kMappingMetadataKeys) field.EraseMetadata(key);
  });
  definition.set_schema_string(root.TypeJson());
}

}  // namespace deltapolicy::sql
