#ifndef LIB_COMMIT_GATE_H_
#define LIB_COMMIT_GATE_H_

#include <optional>

#include "absl/functional/function_ref.h"
#include "deltapolicy/v1/policy_service.pb.h"
#include "lib/findings/findings.h"
#include "lib/limits.h"
#include "lib/table/table_state.h"

namespace deltapolicy {

// Further rules on the states before and after a commit. `before` is null for a first commit, and
// is `after` itself when the commit changes neither protocol nor metadata.
using ExtraRules = absl::FunctionRef<void(const TableState* before, const TableState& after)>;

// Applies every rule on commits. Unless that leaves an error among the findings, it fills in the
// response's table.
void GateCommit(const v1::ValidateCommitRequest& request, const Limits& limits,
                ExtraRules extra_rules, Findings& findings, v1::ValidateCommitResponse& response);

}  // namespace deltapolicy

#endif  // LIB_COMMIT_GATE_H_
