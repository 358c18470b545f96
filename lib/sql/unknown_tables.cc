#include "lib/sql/unknown_tables.h"

#include <algorithm>
#include <span>
#include "absl/strings/str_cat.h"
#include "lib/text/text.h"

namespace deltapolicy::sql {

void ReportAbsent(const CatalogEntry& entry, Findings& findings) {
  findings.Error(Code::TABLE_OR_VIEW_NOT_FOUND, entry.name,
                 absl::StrCat("The table ", Quote(entry.name),
                              entry.dropped ? " has been dropped or renamed."
                                            : " was neither created by the scripts nor given."),
                 entry.dropped ? "Fix the name, or the order of the statements."
                               : "Give the existing table, such as with --table NAME=TABLE, or add "
                                 "the script that creates it.");
}

void ReportTaken(const CatalogEntry& entry, Findings& findings) {
  findings.Error(Code::TABLE_OR_VIEW_ALREADY_EXISTS, entry.name,
                 absl::StrCat("The table ", Quote(entry.name), " exists already."),
                 "Choose another name, or use IF NOT EXISTS or OR REPLACE.");
}

void ReportUnknown(const CatalogEntry& entry, Findings& findings) {
  findings.Error(Code::TABLE_STATE_UNKNOWN, entry.name,
                 absl::StrCat("The table ", Quote(entry.name),
                              " exists and could not be read, so the statement cannot be checked."),
                 "Fix what the scan reports of it, and scan again.");
}

SchemaChanges AnyReplacement() {
  return {{{ChangeKind::kReplace, "table"},
           {ChangeKind::kRepartition, "partition_columns"},
           {ChangeKind::kRemoveRows, "rows"}},
          true};
}

void CheckPossibleReplacement(const TablePolicy& policy, const CatalogEntry& entry,
                              Findings& findings) {
  Findings broken;
  policy.CheckChanges(AnyReplacement(), broken);
  for (const Finding& finding : broken.all()) {
    if (!finding.waived_for.empty()) {
      findings.Add(finding);
      continue;
    }
    findings.Add({.code = Code::POLICY_CHANGE_DENIED,
                  .severity = finding.severity,
                  .subject = entry.name,
                  .message = absl::StrCat(
                      "Rule ", Quote(finding.rule),
                      " protects the table that this may replace, and that table is not known."),
                  .suggestion = "If it exists, give it, such as with --table NAME=TABLE. If not, "
                                "write a plain CREATE TABLE, or give a scan of the lake.",
                  .rule = finding.rule});
  }
}

void CheckPossibilities(const TablePolicy& policy, const Possibilities& outcome,
                        Findings& findings) {
  const auto check = [&](const RulesInScope& rules, Findings& out) {
    for (const Rule* rule : rules) {
      Findings broken;
      CheckDeniedChanges({std::span(&rule, 1), rules.scope}, outcome.changes, broken);
      const bool may_change = std::ranges::any_of(
          broken.all(), [](const Finding& each) { return each.waived_for.empty(); });
      if (!may_change && !(outcome.any_state && rule->ChecksState())) continue;
      out.Add(rules.scope.Waive(Violation(
          *rule, outcome.code, "table",
          absl::StrCat("this statement could break the rule, since ", outcome.reason, "."),
          outcome.suggestion.empty()
              ? "Use CREATE TABLE or ALTER TABLE, or ask for an exception to the policy."
              : outcome.suggestion)));
    }
  };
  policy.Apply(check, findings);
  if (findings.empty())
    findings.Note(Code::CHECK_SKIPPED, "table",
                  absl::StrCat("No rule could be broken, though ", outcome.reason, "."));
}

}  // namespace deltapolicy::sql
