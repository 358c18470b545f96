#include "lib/properties/feature_keys.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "lib/properties/classify.h"
#include "lib/properties/foreign.h"
#include "lib/releases/features.h"
#include "lib/releases/keys.h"
#include "lib/releases/properties.h"
#include "lib/releases/vendor_features.h"
#include "lib/text/text.h"

namespace deltapolicy {

std::string FeatureKey(Feature feature) {
  return absl::StrCat(keys::kFeaturePrefix, NameOf(feature));
}

namespace {

bool CheckStatus(std::string_view subject, std::string_view status, Severity severity,
                 bool droppable, Findings& findings) {
  if (status == kSupportedStatus || absl::EqualsIgnoreCase(status, kSupportedStatus)) return true;
  if (absl::EqualsIgnoreCase(status, "enabled")) {
    findings.Warn(
        Code::DEPRECATED_FEATURE_STATUS, subject,
        "The status 'enabled' is deprecated. It means 'supported', and switches nothing on.",
        "Write 'supported'.");
    return true;
  }
  findings.Add(severity, Code::DELTA_UNSUPPORTED_FEATURE_STATUS, subject,
               absl::StrCat(Quote(status), " is not a feature status."),
               droppable ? "Write 'supported'. To remove a feature, use ALTER TABLE DROP FEATURE."
                         : "Write 'supported'. Your release cannot remove this feature.");
  return false;
}

}  // namespace

bool CheckFeatureStatus(std::string_view subject, std::string_view status, Severity severity,
                        Findings& findings) {
  return CheckStatus(subject, status, severity, true, findings);
}

std::optional<Feature> CheckFeatureRequest(std::string_view subject, std::string_view name,
                                           std::string_view status, Severity severity,
                                           Dialect dialect, Findings& findings) {
  const std::optional<Feature> feature = FindFeature(name, dialect.release);
  const bool droppable = !feature || InfoOf(*feature).RemovableIn(dialect.release);
  const bool valid = CheckStatus(subject, status, severity, droppable, findings);
  if (feature) return valid ? feature : std::nullopt;
  if (const VendorFeature* own = FindVendorFeature(name, dialect)) {
    findings.Note(Code::VENDOR_SETTING, subject,
                  absl::StrCat("This feature belongs to ", own->vendors.Titles(),
                               ". Its rules are not checked."));
    return std::nullopt;
  }
  const std::optional<Foreign> foreign = ForeignFeature(name, dialect);
  const bool too_new = foreign && foreign->releases && foreign->releases->first > dialect.release;
  std::optional<Feature> likely = too_new ? std::nullopt : LikelyFeature(name, dialect.release);
  if (too_new) likely = FindFeature(absl::StrCat(name, "-preview"), dialect.release);
  const std::string_view prefix = subject.starts_with(keys::kSessionPrefix)
                                      ? keys::kSessionFeaturePrefix
                                      : keys::kFeaturePrefix;
  findings.Add(severity, Code::DELTA_UNSUPPORTED_FEATURES_IN_CONFIG, subject,
               foreign ? foreign->Describe(name, dialect)
                       : absl::StrCat("Delta Spark has no feature named ", Quote(name), "."),
               absl::StrCat(too_new && likely ? foreign->Suggestion() + " " : "",
                            DidYouMean(likely ? absl::StrCat(prefix, NameOf(*likely)) : "",
                                       foreign ? foreign->Suggestion()
                                               : "Use one of the names that ListFeatures gives.")));
  return std::nullopt;
}

bool MayNameFeature(std::string_view key) {
  if (key.starts_with(keys::kFeaturePrefix)) return true;
  if (key.starts_with(keys::kDeltaPrefix)) return FindProperty(key) == nullptr;
  return key.find('.') != std::string_view::npos;
}

FeatureSet CheckRequestedFeatures(const Properties& properties, Findings& findings,
                                  Dialect dialect) {
  FeatureSet features;
  for (const auto& [key, status] : properties) {
    if (key.starts_with(keys::kFeaturePrefix)) {
      const std::string_view name = key.substr(keys::kFeaturePrefix.size());
      if (const auto feature =
              CheckFeatureRequest(key, name, status, Severity::kError, dialect, findings)) {
        features.Add(*feature);
      }
    } else if (const std::string likely = LikelyTableKey(key, dialect);
               likely.starts_with(keys::kFeaturePrefix)) {
      findings.Warn(Code::KEY_HAS_NO_EFFECT, key,
                    "Only a key that starts with exactly 'delta.feature.' names a feature here.",
                    DidYouMean(likely));
    }
  }
  return features;
}

TableProtocol ProtocolOfVendorFeatures(const Properties& properties, Dialect dialect) {
  TableProtocol protocol;
  for (const auto& [key, status] : properties.WithPrefix(keys::kFeaturePrefix)) {
    const auto* feature = FindVendorFeature(key.substr(keys::kFeaturePrefix.size()), dialect);
    if (feature == nullptr) continue;
    TableProtocol one = {.unknown_writer_features = {std::string(feature->name)}};
    if (feature->reader_writer) one.unknown_reader_features = one.unknown_writer_features;
    protocol = protocol.MergedWith(one);
  }
  return protocol;
}

FeatureSet RequestedFeatures(const Properties& properties, Release release) {
  FeatureSet features;
  for (const auto& [key, status] : properties.WithPrefix(keys::kFeaturePrefix)) {
    if (const auto feature = FindFeature(key.substr(keys::kFeaturePrefix.size()), release)) {
      features.Add(*feature);
    }
  }
  return features;
}

}  // namespace deltapolicy
