#ifndef CLIENT_UNITY_CLAIMS_H_
#define CLIENT_UNITY_CLAIMS_H_

#include "client/gateway/rule_checks.h"
#include "client/unity/change.h"

namespace deltapolicy::unity {

// Denies, and says where, unless the table is as the request says.
Ruling CheckClaims(const Claims& claims, const v1::Table& table, gateway::RuleChecks& checks);

}  // namespace deltapolicy::unity

#endif  // CLIENT_UNITY_CLAIMS_H_
