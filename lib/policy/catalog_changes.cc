#include "lib/policy/catalog_changes.h"

#include <algorithm>
#include <cmath>
#include <string>
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "lib/policy/glob.h"
#include "lib/policy/table_name.h"
#include "lib/properties/values.h"
#include "lib/releases/keys.h"
#include "lib/releases/properties.h"
#include "lib/table/table_rules.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

constexpr double kMicrosecondsAnHour = 3.6e9;

Severity SeverityOf(const Rule& rule) {
  return rule.enforced ? Severity::kError : Severity::kWarning;
}

}  // namespace

Checked CheckEntry(const TablePolicy& entered, const TableState* table, Findings& findings) {
  if (table != nullptr) {
    findings.AddAsWarnings([&](Findings& into) { CheckTable(*table, into); });
    TableState named = *table;
    named.ForgetRetiredFeatures();
    entered.Check(nullptr, named, findings);
    entered.ReviseWarnings(findings);
    return Checked::kDone;
  }
  if (findings.has_errors()) return Checked::kDone;
  entered.Apply(
      [](const RulesInScope& rules, Findings& out) {
        for (const Rule* rule : rules) {
          if (!rule->ChecksState()) continue;
          out.Add(rules.scope.Waive(
              {.code = Code::POLICY_CHANGE_DENIED,
               .severity = SeverityOf(*rule),
               .subject = "table",
               .message = absl::StrCat("The table comes under the rule ", Quote(rule->name),
                                       ", and its state is not known."),
               .suggestion = "Write the table first, or give its state.",
               .rule = rule->name}));
        }
      },
      findings);
  return findings.has_errors() || findings.Has(Code::POLICY_CHANGE_DENIED) ? Checked::kNeedsTable
                                                                           : Checked::kDone;
}

Checked CheckRename(const TablePolicy& before, const TablePolicy& after, std::string_view new_name,
                    const TableState* table, Findings& findings) {
  const TablePolicy left = before.Without(after);
  const auto check_left = [&](const RulesInScope& rules, Findings& out) {
    for (const Rule* rule : rules) {
      out.Add(rules.scope.Waive({.code = Code::POLICY_CHANGE_DENIED,
                                 .severity = SeverityOf(*rule),
                                 .subject = std::string(new_name),
                                 .message = absl::StrCat("The name ", Quote(new_name),
                                                         " would take the table out of the rule ",
                                                         Quote(rule->name), "."),
                                 .suggestion = "Change the policy first.",
                                 .rule = rule->name}));
    }
  };
  left.Apply(check_left, findings);
  const TablePolicy entered = after.Without(before);
  return entered.empty() ? Checked::kDone : CheckEntry(entered, table, findings);
}

void CheckDrop(const TablePolicy& policy, Findings& findings) {
  policy.CheckChanges({{{ChangeKind::kDropTable, "table"}}}, findings);
}

void CheckRowRemoval(const TablePolicy& policy, Findings& findings) {
  policy.CheckChanges({{{ChangeKind::kRemoveRows, "rows"}}}, findings);
}

Checked CheckVacuum(const TablePolicy& policy, std::optional<double> retain_hours,
                    const TableState* table, Findings& findings) {
  const std::string key(keys::kDeletedFileRetention);
  std::optional<double> microseconds;
  if (retain_hours) {
    microseconds = *retain_hours * kMicrosecondsAnHour;
  } else if (table != nullptr) {
    microseconds = static_cast<double>(
        Magnitude(*FindProperty(key), EffectiveValue(table->config, key).value_or("")).value_or(0));
  }
  Checked checked = Checked::kDone;
  const auto check = [&](const RulesInScope& rules, Findings& out) {
    for (const Rule* rule : rules) {
      const auto bounds = rule->bounds.find(key);
      if (bounds == rule->bounds.end()) continue;
      const std::optional<Rule::Limit>& min = bounds->second.min;
      if (!min || (microseconds && *microseconds >= static_cast<double>(min->magnitude))) continue;
      if (!microseconds) checked = Checked::kNeedsTable;
      const double hours = std::ceil(static_cast<double>(min->magnitude) / kMicrosecondsAnHour);
      out.Add(rules.scope.Waive(Violation(
          *rule, Code::POLICY_VACUUM_DENIED, key,
          absl::StrCat("VACUUM must retain at least ", Quote(min->text),
                       microseconds ? "." : ", and the table's own retention is not known."),
          absl::StrCat("Add RETAIN ", static_cast<int64_t>(hours), " HOURS."))));
    }
  };
  policy.Apply(check, findings);
  return checked;
}

void CheckNamespaceDrop(const RuleSet& policy, std::string_view name, bool is_catalog,
                        const Caller& caller, Findings& findings) {
  // A name that only a wildcard matches stands for all the tables at once.
  const std::string any(64, '\x01');
  const std::string member = absl::StrCat(name, ".", any, is_catalog ? "." + any : "");
  const TablePolicy all(policy, {member, ""}, caller, findings);
  const TableName canonical(member);
  const std::string start = canonical.text().substr(0, canonical.text().find(any));
  const auto may_match = [&](const std::string& glob) {
    return GlobsOverlap(glob, start + "*") ||
           (canonical.in_session_catalog() &&
            (GlobsOverlap(glob, absl::StrCat(kSessionCatalog, ".", start, "*")) ||
             (start == "default." && !absl::StrContains(glob, '.'))));
  };
  const auto deny = [&](const Rule& rule, Findings& out) {
    if (!rule.Denies(ChangeKind::kDropTable)) return;
    out.Add(all.scope().Waive(
        Violation(rule, Code::POLICY_CHANGE_DENIED, name,
                  absl::StrCat(Quote(name), " may hold tables that may not be dropped."),
                  "Drop its other tables one by one, and then drop it without CASCADE.")));
  };
  all.Apply(
      [&](const RulesInScope& rules, Findings& out) {
        for (const Rule* rule : rules) deny(*rule, out);
      },
      findings);
  const auto excepts_all = [&](const std::string& glob) { return canonical.Matches(glob); };
  for (const Rule& rule : policy.rules) {
    if (!std::ranges::binary_search(all.scope().untested, &rule) &&
        std::ranges::any_of(rule.tables, may_match) &&
        std::ranges::none_of(rule.except_tables, excepts_all))
      deny(rule, findings);
  }
}

void CheckNamespaceRename(const RuleSet& policy, Findings& findings) {
  for (const Rule& rule : policy.rules) {
    if (rule.tables.empty() && rule.except_tables.empty()) continue;
    findings.Add({.code = Code::POLICY_CHANGE_DENIED,
                  .severity = SeverityOf(rule),
                  .subject = "rename_namespace",
                  .message = absl::StrCat("Renaming a catalog or a schema renames its tables, and "
                                          "the rule ",
                                          Quote(rule.name), " matches on names."),
                  .suggestion = "Have an administrator ask the catalog directly.",
                  .rule = rule.name});
    if (rule.enforced) return;
  }
}

}  // namespace deltapolicy
