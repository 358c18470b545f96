#include "lib/table/feature_uses.h"

#include "absl/strings/str_cat.h"
#include "lib/features/registry.h"
#include "lib/properties/keys.h"
#include "lib/properties/registry.h"
#include "lib/properties/values.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

using enum Feature;

constexpr uint16_t kMarksOfFeatures =
    kNotNull | kInvariant | kGenerated | kIdentity | kDefault | kTypeChanges;
constexpr TypeKinds kTypesOfFeatures = {TypeKind::kTimestampNtz, TypeKind::kVariant,
                                        TypeKind::kGeospatial};

}  // namespace

FeatureUses::FeatureUses(const TableState& table) : schema_(*table.schema) {
  for (const auto& [key, value] : table.config) {
    if (!HasPrefixInAnyCase(key, keys::kDeltaPrefix)) continue;
    if (HasPrefixInAnyCase(key, keys::kConstraintPrefix)) Add(kCheckConstraints, {key});
    for (const PropertyInfo* property : FeatureSwitches()) {
      if (property->key != key || !property->feature || !SwitchesOn(*property, value)) continue;
      if (key == keys::kChangeDataCapture && table.config.Has(keys::kChangeDataFeed)) continue;
      Add(*property->feature, {key});
    }
  }
  if (!schema_.Has(kMarksOfFeatures) && !schema_.Has(kTypesOfFeatures)) return;
  for (const Column& column : schema_.columns()) AddColumnUses(column);
}

void FeatureUses::AddColumnUses(const Column& column) {
  const Use use{.key = {}, .column = &column};
  if (column.type.kind == TypeKind::kTimestampNtz) Add(kTimestampNtz, use);
  if (column.type.kind == TypeKind::kVariant) Add(kVariantType, use);
  if (column.type.kind == TypeKind::kGeospatial) Add(kGeospatial, use);
  if (column.Has(kTypeChanges)) Add(kTypeWidening, use);
  // Spark looks for invariants in structs only, and for the rest at the top level only.
  if (column.Has(kNotNull | kInvariant) && !column.in_collection) Add(kInvariants, use);
  if (!column.top_level()) return;
  if (column.Has(kGenerated)) Add(kGeneratedColumns, use);
  if (column.Has(kIdentity)) Add(kIdentityColumns, use);
  if (column.Has(kDefault)) Add(kAllowColumnDefaults, use);
}

void FeatureUses::Add(Feature feature, Use use) {
  if (features_.Has(feature)) return;
  features_.Add(feature);
  uses_[static_cast<size_t>(feature)] = use;
}

const FeatureUses::Use* FeatureUses::Find(Feature feature) const {
  const Feature stable = StableOf(feature);
  return features_.Has(stable) ? &uses_[static_cast<size_t>(stable)] : nullptr;
}

std::string FeatureUses::Describe(Feature feature) const {
  const Use* use = Find(feature);
  if (use == nullptr) return "nothing";
  return use->column != nullptr ? absl::StrCat("the column ", Quote(schema_.PathOf(*use->column)))
                                : absl::StrCat("the property ", Quote(use->key));
}

FeatureSet ActiveFeatures(const TableState& table, const FeatureUses& uses) {
  FeatureSet active;
  for (const Feature feature : table.protocol.Supported()) {
    if (!HasSwitch(feature) || uses.Find(feature) != nullptr) active.Add(feature);
  }
  return active;
}

bool HasSwitch(Feature feature) {
  return !FeatureSet{kAdaptiveMetadata,   kCatalogManaged, kCheckpointProtection,
                     kClustering,         kDomainMetadata, kMaterializePartitionColumns,
                     kVacuumProtocolCheck}
              .Has(feature);
}

}  // namespace deltapolicy
