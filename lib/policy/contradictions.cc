#include "lib/policy/contradictions.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/policy/glob.h"
#include "lib/properties/feature_keys.h"
#include "lib/properties/session.h"
#include "lib/properties/values.h"
#include "lib/releases/features.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

constexpr size_t kMaxClashes = 1000;
// A rule with more is compared with every other, so that the index stays in proportion to the file.
constexpr size_t kMaxIndexedGlobs = 16;

// A rule, with what follows from it.
struct Claims {
  const Rule& rule;
  FeatureSet excluded = {};
  FeatureSet needed = {};
  // The table properties that its session defaults give, and the features that those add.
  std::map<std::string, std::string> defaults = {};
  FeatureSet defaulted = {};
};

// A feature with a preview can be had in two ways, so it is claimed in neither.
FeatureSet FeaturesOfValue(std::string_view key, std::string_view value) {
  const PropertyInfo* property = FindProperty(key);
  const auto feature = property != nullptr ? FeatureSwitchedBy(property->key) : std::nullopt;
  if (!feature || !SwitchesOn(*property, value) || PreviewOf(*feature)) return {};
  return {*feature};
}

Claims ClaimsOf(const Rule& rule) {
  Claims claims{.rule = rule, .excluded = rule.Excluded(), .needed = rule.required_features};
  for (const auto& [key, value] : rule.required_properties)
    claims.needed |= FeaturesOfValue(key, value);
  claims.needed = WithDependencies(claims.needed);
  Findings ignored(0);
  const SessionDefaults defaults =
      ReadSessionDefaults(Session(Properties::Of(rule.session_defaults), ignored), false, ignored);
  claims.defaulted = RequestedFeatures(defaults.values);
  for (const auto& [key, value] : defaults.values) {
    claims.defaults.emplace(key, value);
    claims.defaulted |= FeaturesOfValue(key, value);
  }
  claims.defaulted = WithDependencies(claims.defaulted);
  return claims;
}

template <typename Value>
const Value* At(const std::map<std::string, Value>& map, const std::string& key) {
  const auto found = map.find(key);
  return found != map.end() ? &found->second : nullptr;
}

// What rules can disagree on: a property's key, or, when it is empty, the features.
using Topic = std::string;

// What a rule says on each topic, as text that is equal when two say the same.
std::map<Topic, std::string> StancesOf(const Claims& claims) {
  std::map<Topic, std::string> stances;
  const auto add = [&](const Topic& topic, std::string_view kind, std::string_view value) {
    absl::StrAppend(&stances[topic], kind, value.size(), ":", value);
  };
  if (!claims.excluded.empty()) add("", "x", NamesOf(claims.excluded));
  if (!(claims.needed | claims.defaulted).empty())
    add("", "n", NamesOf(claims.needed | claims.defaulted));
  for (const auto& [key, value] : claims.rule.required_properties) add(key, "=", value);
  for (const auto& [key, value] : claims.defaults) add(key, "d", value);
  for (const auto& [key, bounds] : claims.rule.bounds) {
    add(key, ">", bounds.min ? bounds.min->text : "");
    add(key, "<", bounds.max ? bounds.max->text : "");
  }
  return stances;
}

std::string FeatureClash(const Claims& a, const Claims& b) {
  if (const FeatureSet both = a.needed & b.excluded; !both.empty()) {
    return absl::StrCat(NamesOf(both),
                        " is required, and is denied or unsupported by a required engine");
  }
  if (const FeatureSet both = a.defaulted & b.excluded; !both.empty()) {
    return absl::StrCat("a session default adds ", NamesOf(both),
                        ", which is denied or unsupported by a required engine");
  }
  return {};
}

std::string ValueClash(const std::string& key, const std::string* value, std::string_view how,
                       const Rule& other) {
  if (value == nullptr) return {};
  const std::string* required = At(other.required_properties, key);
  if (required != nullptr && !SameValue(key, *value, *required)) {
    return absl::StrCat(key, " is ", how, " ", Quote(*value), " and required to be ",
                        Quote(*required));
  }
  const Rule::Bounds* bounds = At(other.bounds, key);
  if (bounds == nullptr || bounds->Admit(*value)) return {};
  return absl::StrCat(key, " is ", how, " ", Quote(*value), ", which is out of bounds");
}

// What `a` asks for on a topic and `b` rules out. Empty for nothing.
std::string Clash(const Topic& key, const Claims& a, const Claims& b) {
  if (key.empty()) return FeatureClash(a, b);
  const std::string *preset = At(a.defaults, key), *other_preset = At(b.defaults, key);
  std::string clash =
      ValueClash(key, At(a.rule.required_properties, key), "required to be", b.rule);
  if (clash.empty()) clash = ValueClash(key, preset, "by default", b.rule);
  if (!clash.empty()) return clash;
  const Rule::Bounds *low = At(a.rule.bounds, key), *high = At(b.rule.bounds, key);
  if (low != nullptr && high != nullptr && low->min && high->max &&
      low->min->magnitude > high->max->magnitude) {
    return absl::StrCat(key, " must be at least ", Quote(low->min->text), " and at most ",
                        Quote(high->max->text));
  }
  if (preset == nullptr || other_preset == nullptr || SameValue(key, *preset, *other_preset))
    return {};
  return absl::StrCat(key, " has two session defaults, ", Quote(*preset), " and ",
                      Quote(*other_preset));
}

bool AnyOverlap(const std::vector<std::string>& globs, const std::vector<std::string>& others) {
  return std::ranges::any_of(globs, [&](const std::string& glob) {
    return std::ranges::any_of(others,
                               [&](const std::string& other) { return GlobsOverlap(glob, other); });
  });
}

// Whether `a` makes way for each glob of `b`. A glob matches the text of one that it covers.
bool MakesWayFor(const Rule& a, const Rule& b) {
  const auto covers = [](const std::vector<std::string>& excepted,
                         const std::vector<std::string>& globs) {
    return std::ranges::all_of(globs, [&](const std::string& glob) {
      return std::ranges::any_of(excepted,
                                 [&](const std::string& each) { return GlobMatches(each, glob); });
    });
  };
  return b.scoped() && covers(a.except_tables, b.tables) && covers(a.except_locations, b.locations);
}

bool ShareTables(const Rule& a, const Rule& b) {
  if (MakesWayFor(a, b) || MakesWayFor(b, a)) return false;
  return !a.scoped() || !b.scoped() || AnyOverlap(a.tables, b.tables) ||
         AnyOverlap(a.locations, b.locations);
}

// The literal beginnings of a rule's globs. Two globs overlap only if one's begins the other's.
std::vector<std::string_view> StartsOf(const Rule& rule) {
  const size_t globs = rule.tables.size() + rule.locations.size();
  if (globs == 0 || globs > kMaxIndexedGlobs) return {""};
  std::vector<std::string_view> starts;
  for (const auto* list : {&rule.tables, &rule.locations}) {
    for (const std::string_view glob : *list)
      starts.push_back(glob.substr(0, glob.find_first_of("*?")));
  }
  return starts;
}

// Finds the pairs of rules that clash, and looks only at those that say different things on one
// topic and whose globs begin alike.
class ClashFinder {
 public:
  // By the later rule and then the earlier.
  using Clashes = std::map<std::pair<size_t, size_t>, std::string>;

  explicit ClashFinder(const std::vector<Claims>& claims) : claims_(claims) {}

  void Add(size_t rule, const Topic& topic, const std::string& stance) {
    for (const std::string_view start : StartsOf(claims_[rule].rule))
      index_[topic][start][stance].push_back(rule);
  }

  Clashes Find() && {
    for (const auto& [topic, by_start] : index_) {
      // The starts that begin the present one. In sorted order, they form a stack.
      std::vector<const ByStart::value_type*> enclosing;
      for (const auto& here : by_start) {
        while (!enclosing.empty() && !here.first.starts_with(enclosing.back()->first))
          enclosing.pop_back();
        enclosing.push_back(&here);
        for (const auto* outer : enclosing) Compare(topic, outer->second, here.second);
      }
    }
    return std::move(clashes_);
  }

 private:
  using Rules = std::vector<size_t>;
  using ByStance = std::map<std::string, Rules>;
  using ByStart = std::map<std::string_view, ByStance>;

  void Compare(const Topic& topic, const ByStance& some, const ByStance& others) {
    for (const auto& [stance, rules] : some) {
      if (clashes_.size() >= kMaxClashes) return;
      for (auto other = &some == &others ? others.upper_bound(stance) : others.begin();
           other != others.end(); ++other) {
        if (&some == &others || other->first != stance) Compare(topic, rules, other->second);
      }
    }
  }

  // The rules of each list say the same, so one pair that agrees stands for all.
  void Compare(const Topic& topic, const Rules& some, const Rules& others) {
    for (const size_t one : some) {
      for (const size_t other : others) {
        if (clashes_.size() >= kMaxClashes) return;
        if (!ShareTables(claims_[one].rule, claims_[other].rule)) continue;
        const auto [earlier, later] = std::minmax(one, other);
        std::string clash = Clash(topic, claims_[later], claims_[earlier]);
        if (clash.empty()) clash = Clash(topic, claims_[earlier], claims_[later]);
        if (clash.empty()) return;
        clashes_.try_emplace({later, earlier}, std::move(clash));
      }
    }
  }

  const std::vector<Claims>& claims_;
  std::map<Topic, ByStart> index_;
  Clashes clashes_;
};

}  // namespace

void CheckContradictions(const std::vector<Rule>& rules, YamlReport& report) {
  std::vector<Claims> claims;
  claims.reserve(rules.size());
  for (const Rule& rule : rules) claims.push_back(ClaimsOf(rule));
  const auto path = [](size_t at) { return absl::StrCat("/rules/", at); };
  ClashFinder finder(claims);
  for (size_t at = 0; at < rules.size(); ++at) {
    std::string clash;
    for (const auto& [topic, stance] : StancesOf(claims[at])) {
      if (clash.empty()) clash = Clash(topic, claims[at], claims[at]);
      if (rules[at].enforced) finder.Add(at, topic, stance);
    }
    if (clash.empty()) continue;
    report.AddFault(
        path(at), absl::StrCat("the rule ", Quote(rules[at].name), " contradicts itself: ", clash));
  }
  for (const auto& [pair, clash] : std::move(finder).Find()) {
    const auto [later, earlier] = pair;
    report.AddFault(path(later), absl::StrCat("the rule ", Quote(rules[later].name),
                                              " contradicts ", Quote(rules[earlier].name),
                                              " (line ", report.LineOf(path(earlier)),
                                              ") on the tables that both match: ", clash));
  }
}

}  // namespace deltapolicy
