#include "lib/properties/foreign.h"

#include "absl/strings/str_cat.h"
#include "lib/releases/features.h"
#include "lib/releases/keys.h"
#include "lib/releases/properties.h"
#include "lib/releases/quirks.h"
#include "lib/releases/vendor_features.h"
#include "lib/text/text.h"

namespace deltapolicy {

std::string Foreign::Describe(std::string_view name, Dialect dialect) const {
  if (releases)
    return absl::StrCat("Delta Spark ", NameOf(dialect.release), " does not know ", Quote(name),
                        ".");
  return absl::StrCat(Quote(name), " belongs to ", vendors.Titles(),
                      ", and Delta Spark does not know it.");
}

std::string Foreign::Suggestion() const {
  if (!releases) return vendors.HowToAccept();
  return releases->last == kLatestRelease ? absl::StrCat("It needs ", releases->Describe(), ".")
                                          : absl::StrCat("Only ", releases->Describe(), " has it.");
}

std::optional<Foreign> ForeignKey(std::string_view key, Dialect dialect) {
  if (HasPrefixInAnyCase(key, keys::kFeaturePrefix))
    return ForeignFeature(key.substr(keys::kFeaturePrefix.size()), dialect);
  if (quirks::kNoUniFormConfigKeys.Has(dialect.release) &&
      HasPrefixInAnyCase(key, keys::kUniFormConfigPrefix))
    return Foreign{.releases = quirks::After(quirks::kNoUniFormConfigKeys)};
  const PropertyInfo* property = FindPropertyOfAnyone(key);
  if (property == nullptr || FindProperty(key, dialect) != nullptr) return std::nullopt;
  if (property->vendors.empty()) return Foreign{.releases = property->releases};
  return Foreign{.vendors = VendorsOfKey(key)};
}

std::optional<Foreign> ForeignFeature(std::string_view name, Dialect dialect) {
  if (const std::optional<Feature> feature = FindFeatureOfAnyRelease(name)) {
    const Releases releases = InfoOf(*feature).releases;
    if (releases.Has(dialect.release)) return std::nullopt;
    return Foreign{.releases = releases};
  }
  const VendorFeature* feature = FindVendorFeature(name);
  if (feature == nullptr || feature->vendors.Has(dialect.vendor)) return std::nullopt;
  return Foreign{.vendors = feature->vendors};
}

}  // namespace deltapolicy
