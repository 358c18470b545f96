#ifndef LIB_POLICY_REMEDIES_H_
#define LIB_POLICY_REMEDIES_H_

#include <string_view>
#include "lib/limits.h"
#include "lib/messages.h"
#include "lib/policy/compliance.h"

namespace deltapolicy {

// Fills in the statements that bring a table closer to compliance, in its own release of Delta.
// `target` names the table in SQL.
void WriteRemedies(const ComplianceCheck& compliance, const TableState& table,
                   std::string_view target, const Limits& limits, v1::CheckComplianceResponse& out);

}  // namespace deltapolicy

#endif  // LIB_POLICY_REMEDIES_H_
