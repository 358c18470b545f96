#include "lib/policy/compile_rule.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "deltapolicy/v1/policy.pb.h"
#include "lib/policy/compile_globs.h"
#include "lib/properties/classify.h"
#include "lib/properties/session.h"
#include "lib/properties/values.h"
#include "lib/releases/features.h"
#include "lib/releases/keys.h"
#include "lib/text/text.h"
#include "re2/re2.h"

namespace deltapolicy {
namespace {

constexpr size_t kMaxPatternBytes = 1024;

template <typename Map>
auto Sorted(const Map& map) {
  return std::map<std::string, typename Map::mapped_type>(map.begin(), map.end());
}

// That of a vendor who takes the default, if one does. Each request reads it with its own.
Dialect DialectOfDefault(std::string_view session_key, std::string_view value) {
  const Vendors vendors = VendorsOfValue(TableKeyOf(session_key), value);
  for (const VendorInfo& info : kVendors) {
    if (vendors.Has(info.id)) return {.vendor = info.id};
  }
  return {};
}

class RuleCompiler {
 public:
  RuleCompiler(const std::string& path, const EngineCatalog& catalog, YamlReport& report)
      : path_(path), catalog_(catalog), report_(report) {}

  Rule Run(const v1::PolicyRule& given) {
    rule_.name = given.name();
    rule_.description = given.description();
    rule_.enforced = given.mode() != v1::RULE_MODE_WARN;
    if (Trim(given.name()).empty()) Fault("name", "a rule needs a name");
    rule_.tables = CompileNameGlobs(given.tables(), path_ + "/tables", report_);
    rule_.locations = CompileLocationGlobs(given.locations(), path_ + "/locations", report_);
    rule_.except_tables =
        CompileNameGlobs(given.except_tables(), path_ + "/except_tables", report_);
    rule_.except_locations =
        CompileLocationGlobs(given.except_locations(), path_ + "/except_locations", report_);
    AddEngines(given.readers(), "readers", Side::kRead);
    AddEngines(given.writers(), "writers", Side::kWrite);
    AddFeatures(given);
    for (const int change : given.deny_changes())
      rule_.denied_changes.push_back(static_cast<ChangeKind>(change));
    for (const auto& [key, value] : Sorted(given.require_properties()))
      AddRequiredProperty(key, value);
    for (int at = 0; at < given.require_keys_size(); ++at) {
      if (auto key = StoredKey(given.require_keys(at), absl::StrCat("require_keys/", at)))
        rule_.required_keys.push_back(*std::move(key));
    }
    for (const auto& [key, pattern] : Sorted(given.match_properties())) AddPattern(key, pattern);
    for (const auto& [key, bounds] : Sorted(given.bounds())) AddBounds(key, bounds);
    for (const auto& [key, value] : Sorted(given.session_defaults())) AddSessionDefault(key, value);
    for (const auto& [code, action] : Sorted(given.warnings())) AddWarningAction(code, action);
    return std::move(rule_);
  }

 private:
  void Fault(std::string_view field, std::string_view message, std::string_view hint = {}) {
    report_.AddFault(absl::StrCat(path_, "/", field),
                     absl::StrCat(message, hint.empty() ? "" : ". ", hint));
  }

  void AddEngines(const StringList& ids, std::string_view field, Side side) {
    for (int at = 0; at < ids.size(); ++at) {
      const std::string place = absl::StrCat(field, "/", at);
      const Engine* engine = catalog_.Find(ids[at]);
      if (engine == nullptr) {
        Fault(place, absl::StrCat("unknown engine ", Quote(ids[at])), catalog_.Suggest(ids[at]));
      } else if (ids[at].find('@') == std::string::npos) {
        Fault(place,
              absl::StrCat(Quote(ids[at]),
                           " needs a version, so that an upgrade cannot loosen the rule"),
              catalog_.Suggest(ids[at]));
      } else if (std::max(engine->AtBest(Side::kRead), engine->AtBest(side)) !=
                 Access::kSupported) {
        Fault(place,
              absl::StrCat("no table could satisfy this: ", engine->id(), " is not known to ",
                           side == Side::kRead ? "read" : "write to", " any table in full"));
      } else {
        rule_.engines.push_back({engine, side});
      }
    }
  }

  FeatureSet Features(const StringList& names, std::string_view field) {
    FeatureSet features;
    for (int at = 0; at < names.size(); ++at) {
      if (const std::optional<Feature> feature = FindFeature(names[at])) {
        features.Add(*feature);
        continue;
      }
      const std::optional<Feature> likely = LikelyFeature(names[at]);
      Fault(absl::StrCat(field, "/", at), absl::StrCat("unknown feature ", Quote(names[at])),
            DidYouMean(likely ? NameOf(*likely) : ""));
    }
    return features;
  }

  void AddFeatures(const v1::PolicyRule& given) {
    rule_.required_features = Features(given.require_features(), "require_features");
    rule_.denied_features = Features(given.deny_features(), "deny_features");
    const FeatureSet allowed = Features(given.allow_features(), "allow_features");
    // Spark adds some features as their previews, which lock out the same engines.
    for (const Feature feature : FeatureSet(rule_.denied_features)) {
      const std::optional<Feature> preview = PreviewOf(feature);
      if (preview && !(allowed | rule_.required_features).Has(*preview))
        rule_.denied_features.Add(*preview);
    }
    rule_.denies_unknown_features = given.deny_unknown_features();
    if (given.allow_features().empty()) {
      if (!report_.Has(path_ + "/allow_features")) return;
      Fault("allow_features", "an empty allow_features could mean no features or no limit",
            "List the features, or leave the key out.");
      return;
    }
    if (const FeatureSet both = allowed & rule_.denied_features; !both.empty()) {
      Fault("allow_features", absl::StrCat("the rule both allows and denies ", NamesOf(both)));
    }
    rule_.denied_features |= FeaturesOf(kLatestRelease) - allowed;
    rule_.denies_unknown_features = true;
  }

  // Spark's spelling of a key that a table can store. A `delta.*` key that Spark does not know may
  // be another vendor's, unless it is a near miss of a known one.
  std::optional<std::string> StoredKey(const std::string& key, std::string_view place) {
    if (const PropertyInfo* known = FindPropertyOfAnyone(key);
        known != nullptr && !known->vendors.empty())
      return std::string(known->key);
    KeyClass found = ClassifyKey(key);
    if (IsProtocolKey(found.normalized)) {
      Fault(place, absl::StrCat(Quote(key), " shows the protocol, and is never stored"),
            "Use require_features, deny_features, readers or writers.");
    } else if (!found.likely_key.empty() || key.empty()) {
      Fault(place, absl::StrCat("unknown property ", Quote(key)), DidYouMean(found.likely_key));
    } else {
      return std::move(found.normalized);
    }
    return std::nullopt;
  }

  bool CheckPropertyValue(const PropertyInfo& property, std::string_view value,
                          std::string_view place) {
    if (!FaultOf(property, value) || !VendorsOfValue(property.key, value).empty()) return true;
    Fault(place, absl::StrCat(Quote(value), " is not a valid value of ", property.key),
          absl::StrCat("Use ", ValueSyntax(property), "."));
    return false;
  }

  void AddRequiredProperty(const std::string& given_key, const std::string& value) {
    const std::string place = "require_properties/" + given_key;
    const std::optional<std::string> key = StoredKey(given_key, place);
    const PropertyInfo* property = FindPropertyOfAnyone(given_key);
    if (!key || (property != nullptr && !CheckPropertyValue(*property, value, place))) return;
    if (!rule_.required_properties.emplace(*key, Portable(*key, value)).second)
      Fault(place, absl::StrCat(Quote(*key), " is given twice"));
  }

  void AddPattern(const std::string& given_key, const std::string& text) {
    const std::string place = "match_properties/" + given_key;
    const std::optional<std::string> key = StoredKey(given_key, place);
    if (text.empty() || text.size() > kMaxPatternBytes)
      return Fault(place, "a regular expression has 1 to 1024 characters");
    auto pattern = std::make_shared<const RE2>(text, RE2::Quiet);
    if (!pattern->ok()) {
      Fault(place,
            absl::StrCat(Quote(text), " is not a valid regular expression: ", pattern->error()));
    } else if (key && !rule_.patterns.emplace(*key, std::move(pattern)).second) {
      Fault(place, absl::StrCat(Quote(*key), " is given twice"));
    }
  }

  void AddBounds(const std::string& given_key, const v1::Bounds& given) {
    const std::string place = "bounds/" + given_key;
    const std::optional<std::string> key = StoredKey(given_key, place);
    if (!key) return;
    const PropertyInfo* property = FindPropertyOfAnyone(*key);
    if (property == nullptr ||
        (property->type != ValueType::kInteger && property->type != ValueType::kLong &&
         property->type != ValueType::kInterval && property->type != ValueType::kByteSize)) {
      Fault(place, absl::StrCat(Quote(*key), " is not one of Delta's numbers or intervals"));
      return;
    }
    const auto limit = [&](const std::string& text,
                           std::string_view end) -> std::optional<Rule::Limit> {
      if (text.empty() || !CheckPropertyValue(*property, text, absl::StrCat(place, "/", end)))
        return std::nullopt;
      return Rule::Limit{Magnitude(*property, text).value_or(0), Portable(*key, text)};
    };
    Rule::Bounds bounds{property, limit(given.min(), "min"), limit(given.max(), "max")};
    if (given.min().empty() && given.max().empty()) Fault(place, "bounds need a min or a max");
    if (!rule_.bounds.emplace(*key, std::move(bounds)).second)
      Fault(place, absl::StrCat(Quote(*key), " is given twice"));
  }

  void AddSessionDefault(const std::string& key, const std::string& value) {
    const std::string place = "session_defaults/" + key;
    Findings findings;
    const Session session(Properties({{key, value}}), findings, DialectOfDefault(key, value));
    const SessionDefaults defaults = ReadSessionDefaults(session, false, findings);
    for (const Finding& finding : findings.all()) {
      if (finding.code == Code::VALUE_NOT_PORTABLE ||
          finding.code == Code::DEPRECATED_FEATURE_STATUS)
        continue;
      Fault(place, absl::StrCat(Quote(key), ": ", finding.message, " ", finding.suggestion));
      return;
    }
    if (defaults.values.empty() && std::ranges::count(AllSwitches(), key, &SwitchInfo::key) == 0) {
      Fault(place, absl::StrCat(Quote(key), " is not a table default"),
            absl::StrCat("Those start with ", keys::kSessionPrefix));
      return;
    }
    rule_.session_defaults.emplace(key, Portable(TableKeyOf(key), value));
  }

  void AddWarningAction(const std::string& name, v1::WarningAction action) {
    const std::optional<Code> code = FindCode(name);
    if (!code) {
      const std::optional<Code> likely = NearestCode(name);
      Fault("warnings/" + name, absl::StrCat("unknown finding code ", Quote(name)),
            DidYouMean(likely ? InfoOf(*likely).name : ""));
    } else if (InfoOf(*code).basis == Basis::kPolicy) {
      Fault("warnings/" + name,
            "a rule's own findings follow its mode, and cannot be changed by code");
    } else {
      (action == v1::WARNING_ACTION_ERROR ? rule_.escalated_warnings : rule_.silenced_warnings)
          .push_back(*code);
    }
  }

  const std::string& path_;
  const EngineCatalog& catalog_;
  YamlReport& report_;
  Rule rule_;
};

}  // namespace

Rule CompileRule(const v1::PolicyRule& given, const std::string& path, const EngineCatalog& catalog,
                 YamlReport& report) {
  return RuleCompiler(path, catalog, report).Run(given);
}

}  // namespace deltapolicy
