#ifndef LIB_POLICY_RULE_H_
#define LIB_POLICY_RULE_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <memory>
#include "absl/time/civil_time.h"
#include "lib/engines/engine.h"
#include "lib/findings/codes.h"
#include "lib/policy/name_pattern.h"
#include "lib/releases/feature_set.h"
#include "lib/releases/properties.h"
#include "lib/table/schema_changes.h"

namespace re2 {
class RE2;
}  // namespace re2

namespace deltapolicy {

// One rule of a policy file, checked and compiled.
struct Rule {
  struct Limit {
    int64_t magnitude;
    std::string text;
  };
  struct Bounds {
    const PropertyInfo* property = nullptr;
    std::optional<Limit> min, max;

    bool Admit(std::string_view value) const;
  };
  struct EngineNeed {
    // The policy's catalog owns it.
    const Engine* engine;
    Side side;
  };

  std::string name;
  std::string description;
  bool enforced = true;
  // Normalized. A location is there in its normal spelling too.
  std::vector<std::string> tables, locations, except_tables, except_locations;

  std::vector<EngineNeed> engines;
  // By name, or by their absence from an allow-list.
  FeatureSet denied_features;
  bool denies_unknown_features = false;
  FeatureSet required_features;
  // These three have Spark's spelling of each key, and the portable spelling of each value.
  std::map<std::string, std::string> required_properties;
  std::vector<std::string> required_keys;
  std::map<std::string, Bounds> bounds;

  std::map<std::string, std::shared_ptr<const re2::RE2>> patterns;
  std::vector<ChangeKind> denied_changes;

  std::map<std::string, std::string> session_defaults;
  std::vector<Code> escalated_warnings, silenced_warnings;

  bool scoped() const { return !tables.empty() || !locations.empty(); }
  bool Denies(ChangeKind kind) const;
  // Whether some state of a table could break it.
  bool ChecksState() const;
  // The features that a table cannot have under this rule, for whatever reason.
  FeatureSet Excluded() const;
};

// One entry of a policy's `exceptions`.
struct Exception {
  const Rule* rule = nullptr;
  // As in a rule.
  std::vector<std::string> tables, locations;
  // In lower case. None stands for all.
  std::vector<std::string> subjects;
  std::string reason;
  std::optional<absl::CivilDay> until;
  std::vector<std::string> callers;
  // "<file_name>:<line>".
  std::string place;
};

// The rules of a policy, and its ways to name a table. Immutable.
struct RuleSet {
  std::vector<Rule> rules = {};
  std::vector<NamePattern> names = {};
  std::vector<Exception> exceptions = {};
};

}  // namespace deltapolicy

#endif  // LIB_POLICY_RULE_H_
