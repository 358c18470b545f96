#include "lib/features/registry.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "lib/text/name_index.h"

namespace deltapolicy {
namespace {

using enum Feature;

constexpr int kRemovable = 1;
constexpr int kManual = 2;

#define FEATURE_LIST(...) {__VA_ARGS__}
constexpr FeatureInfo kFeatures[] = {
#define FEATURE(enumerator, name, reader, writer, traits, required, description) \
  {name,                                                                         \
   reader,                                                                       \
   writer,                                                                       \
   ((traits) & kRemovable) != 0,                                                 \
   ((traits) & kManual) != 0,                                                    \
   FEATURE_LIST required,                                                        \
   description},
#include "lib/features/features.inc"
#undef FEATURE
};
#undef FEATURE_LIST
static_assert(std::ranges::is_sorted(kFeatures, {}, &FeatureInfo::name));

constexpr std::pair<Feature, Feature> kPreviews[] = {
    {kGeospatial, kGeospatialPreview},
    {kTypeWidening, kTypeWideningPreview},
    {kVariantShredding, kVariantShreddingPreview},
    {kVariantType, kVariantTypePreview},
};

// Names from earlier releases, other engines and common use, too far off to find by likeness.
constexpr std::pair<std::string_view, Feature> kOtherNames[] = {
    {"catalogOwned", kCatalogManaged},
    {"catalogOwned-preview", kCatalogManaged},
    {"changeDataCapture", kChangeDataFeed},
    {"columnDefaults", kAllowColumnDefaults},
    {"coordinatedCommits", kCoordinatedCommits},
    {"inCommitTimestamp-preview", kInCommitTimestamp},
    {"liquid", kClustering},
    {"managedCommit-preview", kCoordinatedCommits},
    {"rowIds", kRowTracking},
    {"timestampWithoutTimezone", kTimestampNtz},
    {"variant", kVariantType},
};

const NameIndex& Index() {
  static const NameIndex& index = *new NameIndex(NamesOf(kFeatures, &FeatureInfo::name));
  return index;
}

}  // namespace

const FeatureInfo& InfoOf(Feature feature) { return kFeatures[static_cast<size_t>(feature)]; }

std::string NamesOf(FeatureSet features) {
  std::string names;
  for (const Feature feature : features) {
    absl::StrAppend(&names, names.empty() ? "" : ", ", NameOf(feature));
  }
  return names;
}

std::optional<Feature> FindFeature(std::string_view name) {
  const auto at = Index().Find(name);
  return at ? std::optional(static_cast<Feature>(*at)) : std::nullopt;
}

std::optional<Feature> FindFeatureExactly(std::string_view name) {
  const std::optional<Feature> feature = FindFeature(name);
  return feature && NameOf(*feature) == name ? feature : std::nullopt;
}

std::optional<Feature> LikelyFeature(std::string_view name) {
  for (const auto& [other_name, feature] : kOtherNames) {
    if (absl::EqualsIgnoreCase(name, other_name)) return feature;
  }
  // "enableDeletionVectors" is the property's name.
  if (absl::StartsWithIgnoreCase(name, "enable")) name.remove_prefix(6);
  const auto at = Index().Nearest(name);
  return at ? std::optional(static_cast<Feature>(*at)) : std::nullopt;
}

FeatureSet ReaderWriterFeatures() {
  static constexpr FeatureSet kSet = [] {
    FeatureSet set;
    for (const Feature feature : FeatureSet::All()) {
      if (kFeatures[static_cast<size_t>(feature)].reader_writer()) set.Add(feature);
    }
    return set;
  }();
  return kSet;
}

FeatureSet WithDependencies(FeatureSet features) {
  for (FeatureSet fresh = features; !fresh.empty();) {
    FeatureSet required;
    for (const Feature feature : fresh) required |= InfoOf(feature).required;
    fresh = required - features;
    features |= required;
  }
  return features;
}

FeatureSet DependentsOf(Feature feature, FeatureSet features) {
  FeatureSet dependents;
  for (const Feature other : features) {
    if (InfoOf(other).required.Has(feature)) dependents.Add(other);
  }
  return dependents;
}

std::optional<Feature> PreviewOf(Feature stable) {
  for (const auto& [feature, preview] : kPreviews) {
    if (feature == stable) return preview;
  }
  return std::nullopt;
}

Feature StableOf(Feature feature) {
  for (const auto& [stable, preview] : kPreviews) {
    if (preview == feature) return stable;
  }
  return feature;
}

}  // namespace deltapolicy
