#ifndef LIB_POLICY_CONTRADICTIONS_H_
#define LIB_POLICY_CONTRADICTIONS_H_

#include <vector>

#include "lib/policy/rule.h"
#include "lib/yaml/proto_yaml.h"

namespace deltapolicy {

// Reports each rule that no table could satisfy, alone or together with an enforced rule whose
// tables overlap its own, and each session default that such a rule would refuse.
void CheckContradictions(const std::vector<Rule>& rules, YamlReport& report);

}  // namespace deltapolicy

#endif  // LIB_POLICY_CONTRADICTIONS_H_
