#ifndef LIB_COMMIT_TYPE_WIDENING_RULES_H_
#define LIB_COMMIT_TYPE_WIDENING_RULES_H_

#include <span>
#include "lib/commit/transition.h"
#include "lib/findings/findings.h"
#include "lib/table/column_changes.h"

namespace deltapolicy {

// Under the feature, a type widens only while the property is on, and the schema keeps a record.
void CheckTypeWidening(const Transition& commit, std::span<const ColumnPair> pairs,
                       Severity severity, Findings& findings);

}  // namespace deltapolicy

#endif  // LIB_COMMIT_TYPE_WIDENING_RULES_H_
