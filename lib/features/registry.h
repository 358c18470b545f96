#ifndef LIB_FEATURES_REGISTRY_H_
#define LIB_FEATURES_REGISTRY_H_

#include <optional>
#include <string>
#include <string_view>

#include "lib/features/feature_set.h"

namespace deltapolicy {

// The versions from which a protocol lists its features.
inline constexpr int kListingReaderVersion = 3;
inline constexpr int kListingWriterVersion = 7;

struct FeatureInfo {
  std::string_view name;
  // Zero for a writer-only feature.
  int min_reader_version;
  int min_writer_version;
  bool removable;
  // Metadata that needs it does not add it to an existing table.
  bool manual;
  FeatureSet required;
  std::string_view description;

  constexpr bool reader_writer() const { return min_reader_version > 0; }
  constexpr bool legacy() const { return min_writer_version < kListingWriterVersion; }
};

const FeatureInfo& InfoOf(Feature feature);
inline std::string_view NameOf(Feature feature) { return InfoOf(feature).name; }
// Separated by commas, for messages.
std::string NamesOf(FeatureSet features);

// Ignores letter case, as Spark does in properties.
std::optional<Feature> FindFeature(std::string_view name);
// As Spark does in a protocol.
std::optional<Feature> FindFeatureExactly(std::string_view name);
// What an unknown name probably means: the feature's present name, or a near spelling.
std::optional<Feature> LikelyFeature(std::string_view name);

FeatureSet ReaderWriterFeatures();
FeatureSet WithDependencies(FeatureSet features);
// Those of `features` that depend directly on `feature`.
FeatureSet DependentsOf(Feature feature, FeatureSet features);
// The preview of a stable feature. Either of the two satisfies metadata that needs the feature.
std::optional<Feature> PreviewOf(Feature stable);
// The stable form of a preview, and any other feature itself.
Feature StableOf(Feature feature);

}  // namespace deltapolicy

#endif  // LIB_FEATURES_REGISTRY_H_
