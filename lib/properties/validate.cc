#include "lib/properties/validate.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "lib/properties/classify.h"
#include "lib/properties/feature_keys.h"
#include "lib/properties/foreign.h"
#include "lib/properties/values.h"
#include "lib/releases/features.h"
#include "lib/releases/keys.h"
#include "lib/releases/properties.h"
#include "lib/releases/quirks.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

struct Validated {
  std::string_view given_key;
  Properties::Entry normalized;
};

void WarnIfMeantForDelta(std::string_view key, Dialect dialect, Findings& findings) {
  const std::string likely = LikelyTableKey(key, dialect);
  if (likely.empty()) return;
  findings.Warn(Code::KEY_HAS_NO_EFFECT, key, "Delta stores this key as it is, and never reads it.",
                DidYouMean(likely));
}

void ReportUnknownKey(Properties::Entry entry, Severity severity, Dialect dialect,
                      Findings& findings) {
  const auto [key, value] = entry;
  if (const std::optional<Foreign> foreign = ForeignKey(key, dialect)) {
    const Vendors takers = VendorsOfValue(key, value);
    std::string suggestion = takers.empty() ? foreign->Suggestion() : takers.HowToAccept();
    if (const PropertyInfo* early = FindProperty(absl::StrCat(key, "-preview"), dialect))
      absl::StrAppend(&suggestion, " ", DidYouMean(early->key));
    const PropertyInfo* present = FindProperty(absl::StripSuffix(key, "-preview"), dialect);
    findings.Add(severity, Code::DELTA_UNKNOWN_CONFIGURATION, key, foreign->Describe(key, dialect),
                 DidYouMean(present != nullptr ? present->key : "", suggestion));
    return;
  }
  const std::string remove =
      severity != Severity::kError ? "Check that some engine of yours reads it."
      : IsBookkeepingKey(key)
          ? "Remove it: the engine or the catalog writes it."
          : absl::StrCat("Remove it, or set ", InfoOf(Switch::kAllowArbitraryProperties).key, ".");
  findings.Add(severity, Code::DELTA_UNKNOWN_CONFIGURATION, key,
               absl::StrCat("Delta Spark has no property ", Quote(key), "."),
               DidYouMean(LikelyTableKey(key, dialect), remove));
}

std::string_view LowercaseKeyOf(Feature feature) {
  static const auto& lowercase_keys = *[] {
    auto* all = new std::vector<std::string>;
    for (const FeatureInfo& info : AllFeatures()) all->push_back(Lowercase(FeatureKey(info.id)));
    return all;
  }();
  return lowercase_keys[static_cast<size_t>(feature)];
}

void NoteIfVendors(const PropertyInfo& property, Properties::Entry entry, Findings& findings) {
  if (property.vendors.empty()) return;
  const PropertyInfo* sparks = FindProperty(entry.key);
  if (sparks != nullptr && !FaultOf(*sparks, entry.value)) return;
  findings.Note(Code::VENDOR_SETTING, entry.key,
                absl::StrCat(sparks != nullptr ? "This value" : "This key", " belongs to ",
                             VendorsOfValue(entry.key, entry.value).Titles(),
                             ". Only its form is checked, against documentation."));
}

// Returns the key to store, unless Spark refuses the entry. `owner` keeps any new text.
std::optional<std::string_view> ValidateEntry(Properties::Entry entry, const Session& session,
                                              Severity bad_feature, Properties& owner,
                                              Findings& findings) {
  const auto [key, value] = entry;
  const Dialect dialect = session.dialect();
  if (!HasPrefixInAnyCase(key, keys::kDeltaPrefix)) {
    WarnIfMeantForDelta(key, dialect, findings);
    return key;
  }
  if (HasPrefixInAnyCase(key, keys::kFeaturePrefix)) {
    const std::string_view name = key.substr(keys::kFeaturePrefix.size());
    const auto feature = CheckFeatureRequest(key, name, value, bad_feature, dialect, findings);
    return feature ? LowercaseKeyOf(*feature) : owner.Keep(Lowercase(key));
  }
  if (const PropertyInfo* property = FindProperty(key, dialect)) {
    if (!property->settable) {
      findings.Error(Code::DELTA_CANNOT_MODIFY_TABLE_PROPERTY, key,
                     absl::StrCat("Only the engine sets ", property->key, "."), "Remove it.");
    } else if (CheckValue(*property, key, value, Severity::kError, findings, dialect.release)) {
      NoteIfVendors(*property, entry, findings);
      return property->key;
    }
    return std::nullopt;
  }
  if (HasPrefixInAnyCase(key, keys::kConstraintPrefix)) return key;
  if (HasPrefixInAnyCase(key, keys::kUniFormConfigPrefix) &&
      !quirks::kNoUniFormConfigKeys.Has(dialect.release))
    return owner.Keep(Lowercase(key));
  const bool allowed = session.IsOn(Switch::kAllowArbitraryProperties);
  ReportUnknownKey(entry, allowed ? Severity::kWarning : Severity::kError, dialect, findings);
  return allowed ? std::optional(key) : std::nullopt;
}

void CheckSpellingsAgree(const std::vector<Validated>& entries, Findings& findings) {
  absl::flat_hash_map<std::string_view, const Validated*> first_by_key;
  for (const Validated& entry : entries) {
    const Validated& first = *first_by_key.emplace(entry.normalized.key, &entry).first->second;
    // A feature's status is never stored, so its letter case cannot matter.
    if (first.normalized.value == entry.normalized.value ||
        (entry.normalized.key.starts_with(keys::kFeaturePrefix) &&
         absl::EqualsIgnoreCase(first.normalized.value, entry.normalized.value)))
      continue;
    findings.Error(Code::CONFLICTING_KEY_SPELLINGS, entry.given_key,
                   absl::StrCat(Quote(first.given_key), " and ", Quote(entry.given_key),
                                " are one key, and have different values."),
                   "Keep one of them.");
  }
}

// As in Spark, the other side of the comparison is its default, not what the table has.
void CheckRetentionOrder(const std::vector<Validated>& entries, const Properties& valid,
                         const Properties& given, Findings& findings) {
  const bool sets_log = valid.Has(keys::kLogRetention);
  if (!sets_log && !valid.Has(keys::kDeletedFileRetention)) return;
  const std::string_view log = EffectiveValue(valid, keys::kLogRetention).value_or("");
  const std::string_view files = EffectiveValue(valid, keys::kDeletedFileRetention).value_or("");
  const PropertyInfo& interval = *FindProperty(keys::kLogRetention);
  if (Magnitude(interval, log).value_or(0) / 1000 >=
      Magnitude(interval, files).value_or(0) / 1000) {
    return;
  }
  const std::string_view blamed = sets_log ? keys::kLogRetention : keys::kDeletedFileRetention;
  const std::string_view other = sets_log ? keys::kDeletedFileRetention : keys::kLogRetention;
  for (const auto& [key, value] : given) {
    // The other's own fault has been reported, and its default is not what was meant.
    if (!valid.Has(other) && NormalizeKey(key) == other) return;
  }
  for (const Validated& entry : entries) {
    if (entry.normalized.key != blamed) continue;
    findings.Error(Code::RETENTION_DURATIONS_CONFLICT, entry.given_key,
                   absl::StrCat("The log would be kept for ", Quote(log),
                                ", which is less than the ", Quote(files), " of deleted files."),
                   absl::StrCat("Set both in one statement, with ", keys::kLogRetention,
                                " at least as long as ", keys::kDeletedFileRetention, "."));
  }
}

}  // namespace

Properties ValidateConfiguration(const Properties& properties, const Session& session,
                                 Severity bad_feature, Findings& findings) {
  Properties valid;
  std::vector<Validated> validated;
  std::vector<Properties::Entry> entries;
  validated.reserve(properties.size());
  entries.reserve(properties.size());
  for (const Properties::Entry& entry : properties) {
    if (const auto key = ValidateEntry(entry, session, bad_feature, valid, findings)) {
      entries.push_back({*key, entry.value});
      validated.push_back({entry.key, entries.back()});
    }
  }
  valid.Assign(std::move(entries));
  if (valid.size() < validated.size()) CheckSpellingsAgree(validated, findings);
  if (session.IsOn(Switch::kEnforceRetentionOrder)) {
    CheckRetentionOrder(validated, valid, properties, findings);
  }
  WarnOfOverridingSettings(session, valid, findings);
  return valid;
}

void CheckStoredValues(const Properties& config, Dialect dialect, Findings& findings) {
  for (const auto& [key, value] : config.WithPrefix(keys::kDeltaPrefix)) {
    const PropertyInfo* property = FindProperty(key, dialect);
    if (property == nullptr || property->key != key) continue;
    const std::optional<ValueFault> fault = FaultOf(*property, value, dialect.release);
    CheckValue(*property, key, value,
               fault && fault->unreadable ? Severity::kError : Severity::kWarning, findings,
               dialect.release);
  }
}

void WarnOfIneffectiveKeys(const Properties& config, Dialect dialect, Findings& findings) {
  for (const auto& [key, value] : config) {
    const PropertyInfo* property = FindProperty(key, dialect);
    if ((property != nullptr && property->key == key) || IsProtocolKey(key)) continue;
    if (property != nullptr || !HasPrefixInAnyCase(key, keys::kDeltaPrefix)) {
      WarnIfMeantForDelta(key, dialect, findings);
      continue;
    }
    const KeyKind kind = ClassifyKey(key, dialect).kind;
    if (kind == KeyKind::kFeature) WarnIfMeantForDelta(key, dialect, findings);
    if (kind == KeyKind::kUnknownDelta)
      ReportUnknownKey({key, value}, Severity::kWarning, dialect, findings);
  }
}

}  // namespace deltapolicy
