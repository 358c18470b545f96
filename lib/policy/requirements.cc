#include "lib/policy/requirements.h"

#include <algorithm>
#include <map>
#include <set>
#include <vector>
#include "deltapolicy/v1/policy_service.pb.h"
#include "lib/properties/feature_keys.h"
#include "lib/properties/values.h"
#include "lib/table/table_proto.h"
#include "re2/re2.h"

namespace deltapolicy {
namespace {

void Narrow(const Rule::Bounds& by, Rule::Bounds& bounds) {
  if (by.min && (!bounds.min || by.min->magnitude > bounds.min->magnitude)) bounds.min = by.min;
  if (by.max && (!bounds.max || by.max->magnitude < bounds.max->magnitude)) bounds.max = by.max;
}

bool Contradicts(const Rule& rule, FeatureSet required, FeatureSet denied,
                 const v1::GetTableRequirementsResponse& so_far) {
  const auto differs = [&](const auto& entry) {
    const auto other = so_far.required_properties().find(entry.first);
    return other != so_far.required_properties().end() &&
           !SameValue(entry.first, other->second, entry.second);
  };
  return !(rule.required_features & denied).empty() || !(rule.Excluded() & required).empty() ||
         std::ranges::any_of(rule.required_properties, differs);
}

void ReportUntested(const Scope& scope, const Rule& rule, bool contradicts, Findings& findings) {
  findings.Add(
      scope.InDoubt(rule, {.code = Code::POLICY_PROPERTY_REQUIRED,
                           .severity = contradicts ? Severity::kError : Severity::kWarning,
                           .message = contradicts ? "Its requirements contradict another rule's."
                                                  : "Its requirements are included."}));
}

}  // namespace

void WriteRequirements(const Scope& scope, Findings& findings,
                       v1::GetTableRequirementsResponse& out) {
  FeatureSet required, denied;
  std::set<std::string_view> names, required_keys, readers, writers;
  std::map<std::string_view, Rule::Bounds> bounds;
  std::set<ChangeKind> changes;
  std::vector<const Rule*> rules = scope.matched;
  rules.insert(rules.end(), scope.untested.begin(), scope.untested.end());
  for (const Rule* rule : rules) {
    if (!rule->enforced) continue;
    const bool untested = std::ranges::binary_search(scope.untested, rule);
    if (untested) ReportUntested(scope, *rule, Contradicts(*rule, required, denied, out), findings);
    names.insert(rule->name);
    changes.insert(rule->denied_changes.begin(), rule->denied_changes.end());
    required |= rule->required_features;
    denied |= rule->Excluded();
    out.set_deny_unknown_features(out.deny_unknown_features() || rule->denies_unknown_features);
    required_keys.insert(rule->required_keys.begin(), rule->required_keys.end());
    for (const Rule::EngineNeed& need : rule->engines)
      (need.side == Side::kRead ? readers : writers).insert(need.engine->id());
    for (const auto& [key, each] : rule->bounds) Narrow(each, bounds[key]);
    for (const auto& [key, value] : rule->required_properties)
      (*out.mutable_required_properties())[key] = value;
    for (const auto& [key, pattern] : rule->patterns) {
      v1::PropertyPattern& written = *out.add_property_patterns();
      written.set_key(key);
      written.set_pattern(pattern->pattern());
    }
    if (untested) continue;
    for (const auto& [key, value] : rule->session_defaults)
      (*out.mutable_session_defaults())[key] = value;
  }
  for (const std::string_view name : names) out.add_rules(name);
  for (const std::string_view key : required_keys) out.add_required_keys(key);
  for (const std::string_view id : readers) out.add_readers(id);
  for (const std::string_view id : writers) out.add_writers(id);
  for (const ChangeKind kind : changes) out.add_denied_changes(static_cast<v1::SchemaChange>(kind));
  WriteFeatureNames(required, *out.mutable_required_features());
  WriteFeatureNames(denied, *out.mutable_denied_features());
  for (const auto& [key, narrowed] : bounds) {
    v1::Bounds& written = (*out.mutable_bounds())[key];
    if (narrowed.min) written.set_min(narrowed.min->text);
    if (narrowed.max) written.set_max(narrowed.max->text);
  }
  *out.mutable_create_properties() = out.required_properties();
  // Clustering comes from CLUSTER BY, and Spark refuses its key.
  for (const Feature feature : required - FeatureSet{Feature::kClustering}) {
    (*out.mutable_create_properties())[FeatureKey(feature)] = kSupportedStatus;
  }
}

}  // namespace deltapolicy
