#ifndef LIB_POLICY_TABLE_POLICY_H_
#define LIB_POLICY_TABLE_POLICY_H_

#include <string>
#include <vector>
#include "absl/functional/function_ref.h"
#include "lib/findings/findings.h"
#include "lib/messages.h"
#include "lib/plan/plan.h"
#include "lib/policy/rule.h"
#include "lib/policy/scope.h"
#include "lib/policy/violations.h"
#include "lib/properties/session.h"
#include "lib/table/schema_changes.h"
#include "lib/table/table_state.h"

namespace deltapolicy {

// The rules that apply to one table. A rule that cannot be tested is applied as if it matched, and
// what breaks it is reported as POLICY_TABLE_UNIDENTIFIED. The rule set must outlive this, and the
// findings that it adds.
class TablePolicy {
 public:
  TablePolicy(const RuleSet& policy, const TableIdentity& table, const Caller& caller,
              Findings& findings);

  // Says so if the policy has rules, and none applies.
  void ReportIfNoRuleMatched(Severity severity, Findings& findings) const;

  // The caller's settings over the session defaults of the enforced rules that matched. Those of an
  // untested rule are left out: a guess could give a table a feature for good.
  Session SessionOver(Properties settings, Dialect dialect, Findings& findings) const;
  void WarnOfDefaultsLeftOut(const Session& session, Findings& findings) const;

  // Reports each violation. One that `before` has too is a warning. `before` is null for a new
  // table, and may be `after` itself.
  void Check(const TableState* before, const TableState& after, Findings& findings) const;

  bool DeniesChanges() const;
  bool Denies(ChangeKind kind) const;
  void CheckChanges(const SchemaChanges& changes, Findings& findings) const;

  // Check and CheckChanges, for a plan. Its tables forget the features that policies cannot name.
  void CheckPlan(Plan& plan, Findings& findings) const;

  // Turns warnings into errors, or off, as the enforced rules say. It comes last.
  void ReviseWarnings(Findings& findings) const;

  // Runs `check` on the rules that matched, and then on each untested one.
  using RuleCheck = absl::FunctionRef<void(const RulesInScope&, Findings&)>;
  void Apply(RuleCheck check, Findings& findings) const;

  // A copy without the rules that match `other`, or that neither can test.
  TablePolicy Without(const TablePolicy& other) const;

  bool empty() const { return scope_.matched.empty() && scope_.untested.empty(); }
  const Scope& scope() const { return scope_; }
  void WriteMatchedRules(StringList& out) const;

 private:
  bool has_rules_;
  std::string shown_name_;
  Scope scope_;
};

}  // namespace deltapolicy

#endif  // LIB_POLICY_TABLE_POLICY_H_
