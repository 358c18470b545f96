#ifndef CLIENT_POLICY_FILE_H_
#define CLIENT_POLICY_FILE_H_

#include <string>
#include "absl/status/statusor.h"
#include "client/client.h"

namespace deltapolicy {

// A client that asks in process. With no file, only Delta's own rules apply.
absl::StatusOr<Client> ApplyPolicyFile(const std::string& policy_file);

}  // namespace deltapolicy

#endif  // CLIENT_POLICY_FILE_H_
