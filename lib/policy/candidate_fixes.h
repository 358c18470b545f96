#ifndef LIB_POLICY_CANDIDATE_FIXES_H_
#define LIB_POLICY_CANDIDATE_FIXES_H_

#include <vector>
#include "deltapolicy/v1/policy_service.pb.h"
#include "lib/policy/compliance.h"

namespace deltapolicy {

// Statements to run in order. Each is a SET, an UNSET or a DROP FEATURE.
using CandidateFix = std::vector<v1::PlanTableChangeRequest>;

// What might clear an error that `compliance` found, the mildest first. They are only guesses.
std::vector<CandidateFix> CandidateFixesFor(const Finding& error, const ComplianceCheck& compliance,
                                            const TableState& table);

}  // namespace deltapolicy

#endif  // LIB_POLICY_CANDIDATE_FIXES_H_
