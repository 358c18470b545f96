#ifndef LIB_COMMIT_FEATURE_LOSS_RULES_H_
#define LIB_COMMIT_FEATURE_LOSS_RULES_H_

#include "lib/commit/transition.h"
#include "lib/findings/findings.h"

namespace deltapolicy {

// No feature is lost, except by a valid DROP FEATURE.
void CheckFeatureLoss(const Transition& commit, Findings& findings);

}  // namespace deltapolicy

#endif  // LIB_COMMIT_FEATURE_LOSS_RULES_H_
