#ifndef LIB_COMMIT_IDENTITY_RULES_H_
#define LIB_COMMIT_IDENTITY_RULES_H_

#include <span>
#include "lib/commit/transition.h"
#include "lib/findings/findings.h"
#include "lib/table/column_changes.h"

namespace deltapolicy {

// An identity column keeps its definition, and its high-water mark moves only with its step.
void CheckIdentityColumns(const Transition& commit, std::span<const ColumnPair> pairs,
                          Severity severity, Findings& findings);

}  // namespace deltapolicy

#endif  // LIB_COMMIT_IDENTITY_RULES_H_
