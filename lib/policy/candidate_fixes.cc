#include "lib/policy/candidate_fixes.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include "lib/properties/feature_keys.h"
#include "lib/properties/redaction.h"
#include "lib/properties/validate.h"
#include "lib/properties/values.h"
#include "lib/releases/features.h"
#include "lib/releases/keys.h"
#include "lib/table/feature_uses.h"

namespace deltapolicy {
namespace {

using CandidateFixes = std::vector<CandidateFix>;

void Set(std::string_view key, std::string_view value, CandidateFixes& fixes) {
  (*fixes.emplace_back(1)[0].mutable_set_properties()->mutable_properties())[key] = value;
}

void Unset(std::string_view key, const TableState& table, CandidateFixes& fixes) {
  if (table.config.Has(key)) fixes.emplace_back(1)[0].mutable_unset_properties()->add_keys(key);
}

// Spark refuses any statement that leaves one of them behind.
void UnsetBadValues(const TableState& table, CandidateFixes& fixes) {
  Findings findings;
  findings.AddErrors([&](Findings& into) { CheckStoredValues(table.config, table.dialect, into); });
  if (findings.all().size() < 2) return;
  v1::UnsetProperties& unset = *fixes.emplace_back(1)[0].mutable_unset_properties();
  for (const Finding& finding : findings.all()) unset.add_keys(finding.subject);
}

void AppendDrops(Feature feature, bool truncate, FeatureSet& left, CandidateFix& fix) {
  if (!left.Has(feature)) return;
  for (const Feature dependent : DependentsOf(feature, left))
    AppendDrops(dependent, truncate, left, fix);
  left = left - FeatureSet{feature};
  const FeatureInfo& info = InfoOf(feature);
  v1::DropFeature& drop = *fix.emplace_back().mutable_drop_feature();
  drop.set_feature(info.name);
  drop.set_truncate_history((truncate && info.reader_writer()) ||
                            (info.drop && info.drop->needs_truncation));
}

void DropFeature(Feature feature, const TableState& table, CandidateFixes& fixes) {
  // Truncating loses time travel, so it comes second.
  for (const bool truncate : {false, true}) {
    FeatureSet left = table.protocol.Supported();
    AppendDrops(feature, truncate, left, fixes.emplace_back());
  }
}

void ClearObstacle(const Obstacle& obstacle, const TableState& table, CandidateFixes& fixes) {
  const std::optional<Feature> feature = FindFeatureExactly(obstacle.subject);
  if (feature) {
    const FeatureUses uses(table);
    const FeatureUses::Use* use = obstacle.while_active ? uses.Find(*feature) : nullptr;
    // A constraint is its owner's to drop, and mapping ends only with a rewrite.
    if (use != nullptr && FindProperty(use->key) != nullptr && *feature != Feature::kColumnMapping)
      Unset(use->key, table, fixes);
    DropFeature(*feature, table, fixes);
  } else if (obstacle.subject == keys::kMinReaderVersion ||
             obstacle.subject == keys::kColumnMappingMode) {
    DropFeature(Feature::kColumnMapping, table, fixes);
  } else {
    Unset(obstacle.subject, table, fixes);
  }
}

void UnblockEngines(std::string_view engine_id, const std::vector<Rule::EngineNeed>& needs,
                    const TableState& table, CandidateFixes& fixes) {
  for (const auto& [engine, side] : needs) {
    if (engine->id() != engine_id) continue;
    for (const Obstacle& obstacle : engine->Assess(TableDemands(table)).obstacles) {
      if (obstacle.side <= side) ClearObstacle(obstacle, table, fixes);
    }
  }
}

void ObeyRule(const Rule& rule, const Finding& error, const TableState& table,
              CandidateFixes& fixes) {
  UnblockEngines(error.subject, rule.engines, table, fixes);
  if (const auto required = rule.required_properties.find(error.subject);
      required != rule.required_properties.end() &&
      Redacted(required->first, required->second) == required->second)
    Set(error.subject, required->second, fixes);
  if (const auto bounds = rule.bounds.find(error.subject); bounds != rule.bounds.end()) {
    const auto& [property, min, max] = bounds->second;
    const std::optional<int64_t> now =
        Magnitude(*property, EffectiveValue(table.config, error.subject).value_or(""));
    const bool too_high = max && (!min || (now && *now > max->magnitude));
    if (min || max) Set(error.subject, too_high ? max->text : min->text, fixes);
  }
}

}  // namespace

std::vector<CandidateFix> CandidateFixesFor(const Finding& error, const ComplianceCheck& compliance,
                                            const TableState& table) {
  CandidateFixes fixes;
  const std::optional<Feature> feature = FindFeatureExactly(error.subject);
  if (feature && error.code == Code::POLICY_FEATURE_DENIED) {
    DropFeature(*feature, table, fixes);
  } else if (feature && !table.protocol.Supports(*feature)) {
    Set(FeatureKey(*feature), kSupportedStatus, fixes);
  }
  for (const Rule* rule : compliance.policy.scope().matched) {
    if (rule->name == error.rule) ObeyRule(*rule, error, table, fixes);
  }
  UnblockEngines(error.subject, compliance.engines, table, fixes);
  Unset(error.subject, table, fixes);
  if (error.code == Code::INVALID_PROPERTY_VALUE) UnsetBadValues(table, fixes);
  std::erase_if(fixes, [](const CandidateFix& fix) { return fix.empty(); });
  return fixes;
}

}  // namespace deltapolicy
