#ifndef LIB_POLICY_COMPLIANCE_H_
#define LIB_POLICY_COMPLIANCE_H_

#include <vector>
#include "lib/findings/findings.h"
#include "lib/policy/rule.h"
#include "lib/policy/table_policy.h"
#include "lib/table/table_state.h"

namespace deltapolicy {

// What a table is held to, as it is now: Delta's rules, the policy, and the caller's engines.
struct ComplianceCheck {
  const TablePolicy& policy;
  std::vector<Rule::EngineNeed> engines;

  void Check(const TableState& table, Findings& findings) const;
};

}  // namespace deltapolicy

#endif  // LIB_POLICY_COMPLIANCE_H_
