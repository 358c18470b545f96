#include "lib/policy/table_policy.h"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include "absl/strings/str_cat.h"
#include "google/protobuf/repeated_ptr_field.h"
#include "lib/policy/violations.h"
#include "lib/text/text.h"

namespace deltapolicy {

TablePolicy::TablePolicy(const RuleSet& policy, const TableIdentity& table, const Caller& caller,
                         Findings& findings)
    : has_rules_(!policy.rules.empty()), scope_(ScopeOf(policy, table, caller, findings)) {
  if (has_rules_ && scope_.matched.empty())
    shown_name_ = table.name.empty() ? scope_.name_from_policy : table.name;
}

void TablePolicy::ReportIfNoRuleMatched(Severity severity, Findings& findings) const {
  if (!has_rules_ || !empty()) return;
  findings.Add(severity, Code::POLICY_NO_RULE_MATCHED, shown_name_,
               absl::StrCat("No rule of the policy matches ",
                            shown_name_.empty() ? "this table" : Quote(shown_name_), "."));
}

Session TablePolicy::SessionOver(Properties settings, Dialect dialect, Findings& findings) const {
  std::vector<Properties::Entry> defaults, sources;
  for (const Rule* rule : scope_.matched) {
    if (!rule->enforced) continue;
    for (const auto& [key, value] : rule->session_defaults) {
      defaults.push_back({key, value});
      sources.push_back({key, rule->name});
    }
  }
  return {std::move(settings), findings, dialect, Properties(std::move(defaults)),
          Properties(std::move(sources))};
}

void TablePolicy::WarnOfDefaultsLeftOut(const Session& session, Findings& findings) const {
  const auto is_set = [&](const auto& entry) { return session.settings().Has(entry.first); };
  for (const Rule* rule : scope_.untested) {
    if (!rule->enforced || std::ranges::all_of(rule->session_defaults, is_set)) continue;
    findings.Add(scope_.InDoubt(*rule, {.code = Code::SESSION_DEFAULT_IGNORED,
                                        .severity = Severity::kWarning,
                                        .message = "Its session defaults are left out."}));
  }
}

void TablePolicy::Apply(RuleCheck check, Findings& findings) const {
  if (!scope_.matched.empty()) check({scope_.matched, scope_}, findings);
  for (const Rule* rule : scope_.untested) {
    Findings own;
    check({std::span(&rule, 1), scope_}, own);
    for (const Finding& finding : own.all()) {
      // Most tables that cannot be told apart are not the rule's, so old violations say nothing.
      if (!finding.preexisting) findings.Add(scope_.InDoubt(*rule, finding));
    }
  }
}

void TablePolicy::Check(const TableState* before, const TableState& after,
                        Findings& findings) const {
  if (before == &after) {
    findings.AddPreexisting(
        [&](Findings& into) { CheckViolations({scope_.matched, scope_}, after, into); });
    return;
  }
  Apply(
      [&](const RulesInScope& rules, Findings& out) {
        if (before == nullptr) return CheckViolations(rules, after, out);
        CheckFeaturesSwitchedOn(rules, *before, after, out);
        out.AddChange([&](Findings& into) { CheckViolations(rules, *before, into); },
                      [&](Findings& into) { CheckViolations(rules, after, into); });
      },
      findings);
}

bool TablePolicy::DeniesChanges() const {
  const auto denies = [](const Rule* rule) { return !rule->denied_changes.empty(); };
  return std::ranges::any_of(scope_.matched, denies) ||
         std::ranges::any_of(scope_.untested, denies);
}

bool TablePolicy::Denies(ChangeKind kind) const {
  const auto denies = [kind](const Rule* rule) { return rule->Denies(kind); };
  return std::ranges::any_of(scope_.matched, denies) ||
         std::ranges::any_of(scope_.untested, denies);
}

void TablePolicy::CheckChanges(const SchemaChanges& changes, Findings& findings) const {
  if (changes.made.empty() && !changes.columns_unknown) return;
  Apply([&](const auto& rules, Findings& out) { CheckDeniedChanges(rules, changes, out); },
        findings);
}

void TablePolicy::CheckPlan(Plan& plan, Findings& findings) const {
  if (plan.before) plan.before->ForgetRetiredFeatures();
  plan.after.ForgetRetiredFeatures();
  Check(plan.before ? &*plan.before : nullptr, plan.after, findings);
  if (!DeniesChanges()) return;
  if (!plan.before) return;
  const bool replaces = plan.rewrite != Rewrite::kNone;
  SchemaChanges changes =
      replaces ? ChangesBetween(*plan.before, plan.after, plan.rewrite) : plan.changes;
  // Removing column mapping writes every file again.
  if (replaces || (plan.before->MapsColumns() && !plan.after.MapsColumns()))
    changes.made.push_back({ChangeKind::kRemoveRows, "rows"});
  CheckChanges(changes, findings);
}

void TablePolicy::ReviseWarnings(Findings& findings) const {
  if (!has_rules_ || findings.empty()) return;
  findings.Revise([this](Finding& finding) {
    if (finding.severity != Severity::kWarning) return true;
    const auto escalates = [&](const Rule* rule) {
      return rule->enforced && std::ranges::count(rule->escalated_warnings, finding.code) > 0;
    };
    const auto silences = [&](const Rule* rule) {
      return rule->enforced && std::ranges::count(rule->silenced_warnings, finding.code) > 0;
    };
    // An exception to one rule leaves the others in force.
    std::optional<Finding> waived;
    for (const std::vector<const Rule*>* rules : {&scope_.matched, &scope_.untested}) {
      for (const Rule* rule : *rules) {
        if (!escalates(rule) || (finding.preexisting && rules == &scope_.untested)) continue;
        Finding raised = finding;
        raised.rule = rule->name;
        if (!finding.preexisting) raised.severity = Severity::kError;
        raised = scope_.Waive(std::move(raised));
        if (!raised.waived_for.empty()) {
          waived = std::move(raised);
          continue;
        }
        finding = rules == &scope_.untested ? scope_.InDoubt(*rule, std::move(raised))
                                            : std::move(raised);
        return true;
      }
    }
    if (waived) {
      finding = *std::move(waived);
      return true;
    }
    return std::ranges::none_of(scope_.matched, silences);
  });
}

TablePolicy TablePolicy::Without(const TablePolicy& other) const {
  // Every list is in the file's order.
  const auto among = [](const std::vector<const Rule*>& rules) {
    return [&rules](const Rule* rule) { return std::ranges::binary_search(rules, rule); };
  };
  TablePolicy rest = *this;
  std::erase_if(rest.scope_.matched, among(other.scope_.matched));
  std::erase_if(rest.scope_.untested, among(other.scope_.matched));
  std::erase_if(rest.scope_.untested, among(other.scope_.untested));
  return rest;
}

void TablePolicy::WriteMatchedRules(StringList& out) const {
  for (const Rule* rule : scope_.matched) out.Add()->assign(rule->name);
}

}  // namespace deltapolicy
