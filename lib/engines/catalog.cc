#include "lib/engines/catalog.h"

#include <string.h>  // NOLINT(modernize-deprecated-headers): for strverscmp.

#include <algorithm>
#include <map>
#include <utility>

#include "absl/log/check.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "deltapolicy/v1/policy.pb.h"
#include "lib/properties/classify.h"
#include "lib/properties/values.h"
#include "lib/releases/features.h"
#include "lib/releases/properties.h"
#include "lib/text/name_index.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

constexpr char kBuiltInProfiles[] =
#include "lib/engines/encoded_profiles.inc"
    ;

constexpr size_t kMaxIdBytes = 100;
constexpr size_t kMaxTypos = 3;

bool IsValidId(std::string_view id) {
  const size_t at = id.find('@');
  return id.size() <= kMaxIdBytes && at != 0 && at == id.rfind('@') &&
         at != std::string_view::npos && at + 1 < id.size() &&
         std::ranges::all_of(id, absl::ascii_isgraph);
}

std::string BareVersion(std::string_view version) {
  return std::string(absl::StripPrefix(Lowercase(version), "v"));
}

std::pair<std::string_view, std::string> NameAndVersion(std::string_view text) {
  const size_t at = text.find('@');
  return {text.substr(0, at), at == std::string_view::npos ? "" : BareVersion(text.substr(at + 1))};
}

// A profile may name a feature that Delta does not know, but not misspell one that it does.
void CheckFeatureNames(const google::protobuf::RepeatedPtrField<std::string>& names,
                       const std::string& path, YamlReport& report) {
  for (int at = 0; at < names.size(); ++at) {
    const std::optional<Feature> feature = FindFeature(names[at]);
    if (!feature || NameOf(*feature) == names[at]) continue;
    report.AddFault(absl::StrCat(path, "/", at),
                    absl::StrCat("write ", Quote(names[at]), " as ", NameOf(*feature)));
  }
}

void CheckCondition(const v1::Condition& condition, const std::string& path, YamlReport& report) {
  bool tests = !condition.when_property().empty();
  for (const std::string* name :
       {&condition.when_supported(), &condition.when_listed(), &condition.when_active()}) {
    tests |= !name->empty();
    if (name->empty() || FindFeatureExactly(*name)) continue;
    const std::optional<Feature> likely = LikelyFeature(*name);
    report.AddFault(path, absl::StrCat("unknown feature ", Quote(*name), ". ",
                                       DidYouMean(likely ? NameOf(*likely) : "")));
  }
  if (!tests)
    report.AddFault(path,
                    "a condition needs when_supported, when_listed, when_active or when_property");
  if (condition.access() == v1::SUPPORT_UNSPECIFIED ||
      condition.access() == v1::SUPPORT_SUPPORTED) {
    report.AddFault(path + "/access", "a condition's access must be limited, unknown or blocked");
  }
  if (NormalizeKey(condition.when_property()) != condition.when_property()) {
    report.AddFault(path + "/when_property",
                    absl::StrCat("write the key as ", NormalizeKey(condition.when_property())));
  }
  if (condition.when_property().empty() && !condition.values().empty()) {
    report.AddFault(path + "/values", "values need when_property");
  }
}

void CheckCapability(const v1::Capability& capability, const std::string& path,
                     YamlReport& report) {
  CheckFeatureNames(capability.features(), path + "/features", report);
  CheckFeatureNames(capability.refused_features(), path + "/refused_features", report);
  for (const std::string& name : capability.refused_features()) {
    if (std::ranges::count(capability.features(), name) == 0) continue;
    report.AddFault(path + "/refused_features",
                    absl::StrCat(Quote(name), " is both accepted and refused"));
  }
  if (std::ranges::any_of(capability.versions(), [](int version) { return version < 1; })) {
    report.AddFault(path + "/versions", "versions start at 1");
  }
  for (int at = 0; at < capability.conditions_size(); ++at) {
    CheckCondition(capability.conditions(at), absl::StrCat(path, "/conditions/", at), report);
  }
}

}  // namespace

std::shared_ptr<const EngineCatalog> EngineCatalog::BuiltIn() {
  static const auto& catalog = *new std::shared_ptr<const EngineCatalog>([] {
    v1::Policy file;
    CHECK(file.ParseFromArray(kBuiltInProfiles, sizeof kBuiltInProfiles - 1));
    YamlReport report;
    auto built = EngineCatalog().With(file, report);
    CHECK_OK(report.ToStatus("lib/engines/profiles.yaml"));
    return built;
  }());
  return catalog;
}

std::shared_ptr<const EngineCatalog> EngineCatalog::With(const v1::Policy& file,
                                                         YamlReport& report) const {
  std::map<std::string, const v1::EngineProfile*> by_id;
  for (int at = 0; at < file.engines_size(); ++at) {
    const v1::EngineProfile& profile = file.engines(at);
    const std::string path = absl::StrCat("/engines/", at);
    if (!IsValidId(profile.id())) {
      report.AddFault(path + "/id",
                      "an engine's id must be a name, \"@\" and a version, such as my-engine@1.2");
    } else if (!by_id.emplace(Lowercase(profile.id()), &profile).second) {
      report.AddFault(path + "/id",
                      absl::StrCat("the engine ", Quote(profile.id()), " is defined twice"));
    }
    CheckCapability(profile.read(), path + "/read", report);
    CheckCapability(profile.write(), path + "/write", report);
  }
  for (const Engine& engine : engines_) by_id.emplace(Lowercase(engine.id()), &engine.profile());

  auto catalog = std::make_shared<EngineCatalog>();
  for (const auto& [id, profile] : by_id) catalog->engines_.emplace_back(*profile);
  std::ranges::stable_sort(catalog->engines_, [](const Engine& a, const Engine& b) {
    const std::string name_a = Lowercase(a.name()), name_b = Lowercase(b.name());
    if (name_a != name_b) return name_a < name_b;
    return strverscmp(std::string(a.version()).c_str(), std::string(b.version()).c_str()) < 0;
  });
  return catalog;
}

const Engine* EngineCatalog::Find(std::string_view id_or_name) const {
  const auto found =
      std::find_if(engines_.rbegin(), engines_.rend(), [id_or_name](const Engine& engine) {
        return absl::EqualsIgnoreCase(engine.id(), id_or_name) ||
               absl::EqualsIgnoreCase(engine.name(), id_or_name);
      });
  return found != engines_.rend() ? &*found : nullptr;
}

std::vector<const Engine*> EngineCatalog::VersionsOf(std::string_view name_or_start) const {
  std::vector<const Engine*> named, started;
  for (const Engine& engine : engines_) {
    if (absl::EqualsIgnoreCase(engine.name(), name_or_start)) named.push_back(&engine);
    if (absl::StartsWithIgnoreCase(engine.name(), absl::StrCat(name_or_start, "-")))
      started.push_back(&engine);
  }
  const bool unique = !started.empty() && started.front()->name() == started.back()->name();
  return named.empty() && unique ? started : named;
}

const Engine* EngineCatalog::FindLoosely(std::string_view text) const {
  if (const Engine* exact = Find(text); exact != nullptr || text.size() > kMaxIdBytes) return exact;
  const auto [name, version] = NameAndVersion(text);
  const Engine* newest = nullptr;
  for (const Engine* engine : VersionsOf(name)) {
    const std::string own = BareVersion(engine->version());
    if (name == text || own == version || own.starts_with(version + ".") ||
        own.starts_with(version + "-"))
      newest = engine;
  }
  return newest;
}

std::string EngineCatalog::Suggest(std::string_view id_or_name) const {
  if (const Engine* meant = FindLoosely(id_or_name)) return DidYouMean(meant->id());
  const auto [given, version] = NameAndVersion(id_or_name.substr(0, kMaxIdBytes));
  std::vector<std::string_view> near, names;
  // The last version before the one asked for, and the first after it.
  for (const Engine* engine : VersionsOf(given)) {
    const bool older = strverscmp(BareVersion(engine->version()).c_str(), version.c_str()) < 0;
    if (older) near.clear();
    near.push_back(engine->id());
    if (!older) break;
  }
  if (!near.empty()) return DidYouMean(absl::StrJoin(near, " or "));
  const std::string name = Lowercase(given);
  for (const Engine& engine : engines_) {
    if (names.empty() || names.back() != engine.name()) names.push_back(engine.name());
    if ((!name.empty() && absl::StrContains(engine.name(), name)) ||
        EditDistance(name, engine.name(), kMaxTypos) <= kMaxTypos)
      near.push_back(engine.id());
  }
  return DidYouMean(absl::StrJoin(near, ", "),
                    absl::StrCat("The engines are ", absl::StrJoin(names, ", "), "."));
}

}  // namespace deltapolicy
