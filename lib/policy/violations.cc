#include "lib/policy/violations.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "lib/engines/compatibility.h"
#include "lib/properties/feature_keys.h"
#include "lib/properties/foreign.h"
#include "lib/properties/redaction.h"
#include "lib/properties/values.h"
#include "lib/table/feature_uses.h"
#include "lib/text/text.h"
#include "re2/re2.h"

namespace deltapolicy {
namespace {

// One rule, and where its findings go.
struct Reporter {
  const Rule& rule;
  const Scope& scope;
  Findings& findings;

  void Violate(Code code, std::string_view subject, std::string_view message,
               std::string suggestion, size_t variant = 0, std::string_view cause = {}) const {
    findings.Add(scope.Waive(
        Violation(rule, code, subject, message, std::move(suggestion), variant), cause));
  }
};

// What the caller needs before it can set this, as a further sentence.
std::string Precondition(std::string_view key, std::string_view value, Dialect dialect) {
  if (const std::optional<Foreign> foreign = ForeignKey(key, dialect))
    return " " + foreign->Suggestion();
  const PropertyInfo* property = FindProperty(key, dialect);
  const Vendors takers = VendorsOfValue(key, value);
  return property != nullptr && FaultOf(*property, value) && !takers.empty()
             ? " " + takers.HowToAccept()
             : "";
}

void CheckFeatures(const Reporter& out, const TableState& table) {
  const Rule& rule = out.rule;
  const TableProtocol& protocol = table.protocol;
  const auto deny = [&](std::string_view name) {
    out.Violate(Code::POLICY_FEATURE_DENIED, name,
                absl::StrCat("the feature ", Quote(name), " is not allowed."),
                "Remove the property, column or clause that adds it.");
  };
  for (const Feature feature : protocol.Supported() & rule.denied_features) deny(NameOf(feature));
  if (rule.denies_unknown_features) {
    for (const std::string& name : protocol.UnknownFeatures()) deny(name);
  }
  for (const Feature feature : rule.required_features - protocol.Supported()) {
    out.Violate(
        Code::POLICY_FEATURE_REQUIRED, NameOf(feature),
        absl::StrCat("the feature ", NameOf(feature), " is required."),
        feature == Feature::kClustering
            ? "Use CLUSTER BY."
            : absl::StrCat("Set ", FeatureKey(feature), " to 'supported'.",
                           Precondition(FeatureKey(feature), kSupportedStatus, table.dialect)));
  }
}

// Tells one wrong value from another, so that changing it is a new violation and respelling is not.
size_t VariantOf(std::string_view key, std::optional<std::string_view> value) {
  if (!value) return 0;
  const PropertyInfo* property = FindPropertyOfAnyone(key);
  if (property == nullptr) return absl::HashOf(*value);
  const std::optional<int64_t> magnitude = Magnitude(*property, *value);
  return magnitude ? absl::HashOf(*magnitude) : absl::HashOf(Lowercase(*value));
}

bool IsBlank(std::string_view value) {
  return Trim(absl::StrReplaceAll(value, {{"\u00a0", ""}, {"\u200b", ""}})).empty();
}

void CheckProperties(const Reporter& out, const TableState& table) {
  const Rule& rule = out.rule;
  for (const auto& [key, required] : rule.required_properties) {
    std::optional<std::string_view> value = EffectiveValue(table.config, key);
    const PropertyInfo* property = FindProperty(key);
    if (!value && property != nullptr && property->type == ValueType::kBoolean) value = "false";
    if (value && SameValue(key, *value, required)) continue;
    const std::string shown = Quote(Redacted(key, required));
    out.Violate(
        Code::POLICY_PROPERTY_REQUIRED, key, absl::StrCat(key, " must be ", shown, "."),
        absl::StrCat("Set ", key, " to ", shown, ".", Precondition(key, required, table.dialect)),
        VariantOf(key, value));
  }
  for (const std::string& key : rule.required_keys) {
    const std::optional<std::string_view> value = table.config.Find(key);
    if (value ? !IsBlank(*value) : table.HasOrWillHave(key)) continue;
    out.Violate(Code::POLICY_PROPERTY_REQUIRED, key,
                absl::StrCat(key, value ? " must not be empty." : " must be set."), "Set it.");
  }
  for (const auto& [key, pattern] : rule.patterns) {
    const std::optional<std::string_view> value = EffectiveValue(table.config, key);
    // A plan cannot know a value that the engine chooses.
    if (value ? RE2::FullMatch(*value, *pattern) : table.HasOrWillHave(key)) continue;
    out.Violate(Code::POLICY_PROPERTY_REQUIRED, key,
                absl::StrCat(key, value ? " is " + Quote(Redacted(key, *value)) : " is not set",
                             ", and must match ", Quote(pattern->pattern()), "."),
                "Set it to a value that matches.", VariantOf(key, value));
  }
  for (const auto& [key, bounds] : rule.bounds) {
    const std::optional<std::string_view> value = EffectiveValue(table.config, key);
    if (!value || bounds.Admit(*value)) continue;
    const std::string range = absl::StrCat(bounds.min ? "at least " + Quote(bounds.min->text) : "",
                                           bounds.min && bounds.max ? " and " : "",
                                           bounds.max ? "at most " + Quote(bounds.max->text) : "");
    out.Violate(Code::POLICY_PROPERTY_OUT_OF_BOUNDS, key,
                absl::StrCat(key, " is ", Quote(*value), table.config.Has(key) ? "" : " by default",
                             ", and must be ", range, "."),
                absl::StrCat("Set it to ", range, "."), VariantOf(key, value));
  }
}

void CheckEngines(const Reporter& out, const TableDemands& demands) {
  const Rule& rule = out.rule;
  for (const auto& [engine, side] : rule.engines) {
    const Assessment assessment = engine->Assess(demands);
    for (const Obstacle& obstacle : assessment.obstacles) {
      if (obstacle.side > side) continue;
      out.Violate(
          side == Side::kRead ? Code::POLICY_READER_LOCKED_OUT : Code::POLICY_WRITER_LOCKED_OUT,
          engine->id(), Describe(*engine, obstacle, demands.table),
          absl::StrCat("Avoid ", Clip(obstacle.subject, 120),
                       ". If the table already has it: ", FixFor(*engine, obstacle, demands.table)),
          absl::HashOf(obstacle.subject, obstacle.access), obstacle.subject);
    }
  }
}

std::string Instead(ChangeKind kind) {
  if (kind == ChangeKind::kReplace) return "Use ALTER TABLE, or INSERT OVERWRITE for the data.";
  if (kind == ChangeKind::kRemoveRows) return "Only append, or ask for an exception to the policy.";
  return kind == ChangeKind::kDropTable
             ? "Ask for an exception to the policy."
             : "Use a new column or table instead, or ask for an exception.";
}

std::string Forbidden(ChangeKind kind, std::string_view column) {
  const std::string head = absl::StrCat("the column ", Quote(column), " may not ");
  switch (kind) {
    case ChangeKind::kDropColumn:
      return head + "be dropped.";
    case ChangeKind::kRenameColumn:
      return head + "be renamed.";
    case ChangeKind::kChangeType:
      return head + "change its type.";
    case ChangeKind::kLoosenNullability:
      return head + "become nullable.";
    case ChangeKind::kRepartition:
      return "the partition columns may not change.";
    case ChangeKind::kDropTable:
      return "the table may not be dropped.";
    case ChangeKind::kRemoveRows:
      return column == kUnseenActions
                 ? "rows may not be removed, and the commit's actions were not sent."
                 : "rows may not be removed or rewritten, which would stop the table's streams.";
    case ChangeKind::kReplace:
      break;
  }
  return "the table may not be replaced.";
}

}  // namespace

void CheckFeaturesSwitchedOn(const RulesInScope& rules, const TableState& before,
                             const TableState& after, Findings& findings) {
  std::optional<FeatureSet> started;
  for (const Rule* rule : rules) {
    const FeatureSet listed = rule->denied_features & before.protocol.Supported();
    if (listed.empty()) continue;
    if (!started) {
      started =
          ActiveFeatures(after, FeatureUses(after)) - ActiveFeatures(before, FeatureUses(before));
    }
    for (const Feature feature : listed&* started) {
      Reporter{*rule, rules.scope, findings}.Violate(
          Code::POLICY_FEATURE_DENIED, NameOf(feature),
          absl::StrCat("the feature ", Quote(NameOf(feature)),
                       " is not allowed, so it may not be switched on."),
          "Leave it off.");
    }
  }
}

Finding Violation(const Rule& rule, Code code, std::string_view subject, std::string_view message,
                  std::string suggestion, size_t variant) {
  return {.code = code,
          .severity = rule.enforced ? Severity::kError : Severity::kWarning,
          .subject = std::string(subject),
          .message = absl::StrCat("Rule ", Quote(rule.name), ": ", message,
                                  rule.description.empty() ? "" : " ", rule.description),
          .suggestion = std::move(suggestion),
          .rule = rule.name,
          .variant = variant};
}

void CheckDeniedChanges(const RulesInScope& rules, const SchemaChanges& changes,
                        Findings& findings) {
  for (const Rule* rule : rules) {
    const Reporter out{*rule, rules.scope, findings};
    for (const auto& [kind, subject] : changes.made) {
      if (!rule->Denies(kind)) continue;
      out.Violate(Code::POLICY_CHANGE_DENIED, subject, Forbidden(kind, subject), Instead(kind),
                  static_cast<size_t>(kind));
    }
    const auto of_columns = [](ChangeKind kind) { return kind < ChangeKind::kRepartition; };
    if ((changes.columns_unknown && std::ranges::any_of(rule->denied_changes, of_columns)) ||
        (changes.types_unknown && rule->Denies(ChangeKind::kChangeType))) {
      out.Violate(Code::POLICY_CHANGE_DENIED, "schema_string",
                  "the columns are protected, and are not known both before and after.",
                  "Give the table's schema.");
    }
  }
}

void CheckViolations(const RulesInScope& rules, const TableState& table, Findings& findings) {
  std::optional<TableDemands> demands;
  for (const Rule* rule : rules) {
    const Reporter out{*rule, rules.scope, findings};
    CheckFeatures(out, table);
    CheckProperties(out, table);
    if (!rule->engines.empty()) CheckEngines(out, demands ? *demands : demands.emplace(table));
  }
}

}  // namespace deltapolicy
