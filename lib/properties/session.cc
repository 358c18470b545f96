#include "lib/properties/session.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "lib/properties/classify.h"
#include "lib/properties/feature_keys.h"
#include "lib/properties/foreign.h"
#include "lib/properties/scalars.h"
#include "lib/properties/values.h"
#include "lib/releases/keys.h"
#include "lib/releases/properties.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

constexpr std::string_view kSessionIgnoreProtocolDefaults =
    "spark.databricks.delta.properties.defaults.ignoreProtocolDefaults";

// The registered property of a session key in exactly Spark's spelling.
const PropertyInfo* PropertyOfSessionKey(std::string_view key, Dialect dialect) {
  if (!key.starts_with(keys::kSessionPrefix)) return nullptr;
  const std::string_view name = key.substr(keys::kSessionPrefix.size());
  const PropertyInfo* property = FindPropertyNamed(name, dialect);
  return property != nullptr && property->key.substr(keys::kDeltaPrefix.size()) == name ? property
                                                                                        : nullptr;
}

void WarnIfMeantAsDefault(std::string_view key, Dialect dialect, Findings& findings) {
  const std::string table_key = TableKeyOf(key);
  if (const std::optional<Foreign> foreign = ForeignKey(table_key, dialect)) {
    findings.Warn(Code::SESSION_KEY_HAS_NO_EFFECT, key, foreign->Describe(table_key, dialect),
                  foreign->Suggestion());
    return;
  }
  const std::string likely = LikelySessionKey(key, dialect);
  if (likely.empty() && !HasPrefixInAnyCase(key, keys::kSessionPrefix)) return;
  findings.Warn(Code::SESSION_KEY_HAS_NO_EFFECT, key,
                "Delta Spark takes no table default from this key.",
                DidYouMean(likely, "Use one of the session keys that ListProperties gives."));
}

}  // namespace

bool MayConcernDelta(std::string_view session_key) {
  if (session_key.starts_with("spark.databricks.")) return true;
  // absl::StrContainsIgnoreCase makes a call for each position.
  for (; !session_key.empty(); session_key.remove_prefix(1)) {
    if ((session_key.front() | ' ') == 'd' && HasPrefixInAnyCase(session_key, "delta")) return true;
  }
  return false;
}

Needed NeededOf(std::string_view session_key, Dialect dialect) {
  if (session_key == kDefaultCatalogSetting) return Needed::kValue;
  if (!MayConcernDelta(session_key)) return Needed::kNothing;
  const auto is_overridden = [&](const PropertyInfo& property) {
    return std::ranges::count(property.overridden_by.settings, session_key) > 0;
  };
  const std::string table_key = TableKeyOf(session_key);
  if (table_key.starts_with(keys::kFeaturePrefix) || FindPropertyOfAnyone(table_key) != nullptr ||
      std::ranges::count(AllSwitches(), session_key, &SwitchInfo::key) > 0 ||
      std::ranges::any_of(SparkProperties(), is_overridden))
    return Needed::kValue;
  return HasPrefixInAnyCase(session_key, keys::kSessionPrefix) ||
                 !LikelySessionKey(session_key, dialect).empty()
             ? Needed::kKey
             : Needed::kNothing;
}

Session::Session(Properties settings, Findings& findings, Dialect dialect, Properties below,
                 Properties rules)
    : settings_(std::move(settings)), rules_(std::move(rules)), dialect_(dialect) {
  if (!below.empty()) {
    rules_.EraseIf([this](std::string_view key) { return settings_.Has(key); });
    below.SetAll(settings_);
    settings_ = std::move(below);
  }
  if (settings_.empty()) return;
  for (const SwitchInfo& info : AllSwitches()) {
    const std::optional<std::string_view> text = settings_.Find(info.key);
    if (!text || !info.releases.Has(release())) continue;
    const std::optional<bool> value = ParseBoolean(Trim(*text));
    if (!value) {
      findings.Error(Code::INVALID_SESSION_SETTING, info.key,
                     absl::StrCat(Quote(*text), " is not a boolean."), "Use true or false.");
    } else if (*value != info.DefaultIn(release())) {
      changed_ |= uint32_t{1} << static_cast<int>(info.id);
    }
  }
}

SessionDefaults ReadSessionDefaults(const Session& session, bool ignore_protocol_defaults,
                                    Findings& findings) {
  SessionDefaults defaults;
  std::vector<Properties::Entry> values, sources;
  values.reserve(session.settings().size());
  sources.reserve(session.settings().size());
  for (const auto& [key, value] : session.settings()) {
    const PropertyInfo* property = PropertyOfSessionKey(key, session.dialect());
    if (property == nullptr && !key.starts_with(keys::kSessionFeaturePrefix)) {
      WarnIfMeantAsDefault(key, session.dialect(), findings);
      continue;
    }
    if (ignore_protocol_defaults && (property == nullptr || IsProtocolKey(property->key))) {
      if (key == kSessionIgnoreProtocolDefaults) continue;
      findings.Warn(Code::SESSION_DEFAULT_IGNORED, key, "Protocol defaults are being ignored.",
                    "Set it on the table, or leave delta.ignoreProtocolDefaults off.");
      continue;
    }
    std::string_view table_key;
    if (property == nullptr) {
      // Spark copies any feature default, and refuses a bad one only when it creates a table.
      const std::string_view name = key.substr(keys::kSessionFeaturePrefix.size());
      CheckFeatureRequest(key, name, value, Severity::kWarning, session.dialect(), findings);
      table_key = defaults.values.Keep(absl::StrCat(keys::kFeaturePrefix, name));
    } else if (!property->settable) {
      findings.Error(Code::DELTA_CANNOT_MODIFY_TABLE_PROPERTY, key,
                     absl::StrCat("Only the engine sets ", property->key, "."),
                     "Remove the setting.");
      continue;
    } else if (CheckValue(*property, key, value, Severity::kError, findings, session.release())) {
      table_key = property->key;
    } else {
      continue;
    }
    values.push_back({table_key, value});
    sources.push_back({table_key, key});
  }
  defaults.values.Assign(std::move(values));
  defaults.sources.Assign(std::move(sources));
  return defaults;
}

bool IgnoresProtocolDefaults(const Session& session, const Properties& table, Findings& findings) {
  const std::optional<std::string_view> own = table.Find(keys::kIgnoreProtocolDefaults);
  const auto value = own ? own : session.settings().Find(kSessionIgnoreProtocolDefaults);
  if (!value) return false;
  CheckValue(*FindProperty(keys::kIgnoreProtocolDefaults),
             own ? keys::kIgnoreProtocolDefaults : kSessionIgnoreProtocolDefaults, *value,
             Severity::kError, findings);
  return ParseBoolean(*value).value_or(false);
}

void DropOverriddenDefaults(const Properties& table, SessionDefaults& defaults,
                            Findings& findings) {
  bool any = false;
  for (const auto& [key, value] : defaults.values) {
    const std::optional<std::string_view> own = table.Find(key);
    any |= own.has_value();
    if (!own || SameValue(key, *own, value)) continue;
    findings.Warn(Code::SESSION_DEFAULT_OVERRIDDEN, defaults.sources.Find(key).value_or(key),
                  absl::StrCat("The table's own ", Quote(key), " wins over this default."),
                  "Remove the table's property to take the default.");
  }
  if (!any) return;
  const auto overridden = [&table](std::string_view key) { return table.Has(key); };
  defaults.sources.EraseIf(overridden);
  defaults.values.EraseIf(overridden);
}

void WarnOfOverridingSettings(const Session& session, const Properties& properties,
                              Findings& findings) {
  if (session.settings().empty()) return;
  for (const auto& [key, value] : properties.WithPrefix(keys::kDeltaPrefix)) {
    const PropertyInfo* property = FindProperty(key);
    if (property == nullptr) continue;
    for (const std::string_view setting : property->overridden_by.settings) {
      const auto wins = setting.empty() ? std::nullopt : session.settings().Find(setting);
      if (!wins || absl::EqualsIgnoreCase(Trim(*wins), value) ||
          (property->overridden_by.only_off && ParseBoolean(Trim(*wins)).value_or(true)))
        continue;
      findings.Warn(Code::SESSION_OVERRIDES_PROPERTY, key,
                    absl::StrCat("The session sets ", setting, " to ", Quote(*wins),
                                 ", which wins over this property in that session's writes."),
                    "Remove the setting to let the table decide.");
    }
  }
}

void WarnOfMiscasedOverrides(const Properties& table, const SessionDefaults& defaults,
                             Findings& findings) {
  if (defaults.values.empty()) return;
  for (const auto& [key, value] : table) {
    const PropertyInfo* property = FindProperty(key);
    if (property == nullptr || !defaults.values.Has(property->key)) continue;
    findings.Warn(Code::KEY_HAS_NO_EFFECT, key,
                  "In this letter case, the key does not override the session's default.",
                  DidYouMean(property->key));
  }
}

}  // namespace deltapolicy
