#ifndef LIB_COMMIT_TIMESTAMP_RULES_H_
#define LIB_COMMIT_TIMESTAMP_RULES_H_

#include "lib/commit/transition.h"
#include "lib/findings/findings.h"

namespace deltapolicy {

// In-commit timestamps are present, increase and say when they began, and a catalog-managed
// table's commit has a transaction id.
void CheckCommitInfo(const Transition& commit, Findings& findings);

}  // namespace deltapolicy

#endif  // LIB_COMMIT_TIMESTAMP_RULES_H_
