#include "client/policy_file.h"

#include <utility>
#include "client/input/files.h"
#include "lib/policy/policy.h"
#include "lib/status_macros.h"

namespace deltapolicy {

absl::StatusOr<Client> ApplyPolicyFile(const std::string& policy_file) {
  if (policy_file.empty()) return Client::InProcess();
  ASSIGN_OR_RETURN(const std::string text, ReadFile(policy_file));
  ASSIGN_OR_RETURN(auto policy, Policy::Parse(text, DisplayName(policy_file)));
  return Client::InProcess(Evaluator(std::move(policy)));
}

}  // namespace deltapolicy
