#ifndef CLIENT_BACKEND_H_
#define CLIENT_BACKEND_H_

#include <cstdint>
#include <memory>
#include <string>
#include "absl/status/statusor.h"
#include "client/client.h"
#include "lib/rpcs.h"

namespace deltapolicy {

// Who answers a Client. Each kind is in a library of its own, so that a program which only asks in
// process does not load gRPC.
class Client::Backend {
 public:
  virtual ~Backend() = default;

#define DELTA_POLICY_DECLARE(Name, field)                                                   \
  virtual absl::Status Name(const v1::Name##Request& request, v1::Name##Response& response) \
      const = 0;
  DELTA_POLICY_FOR_EACH_RPC(DELTA_POLICY_DECLARE)
#undef DELTA_POLICY_DECLARE

  // For a commit that is too large for one request.
  virtual absl::StatusOr<v1::ValidateCommitResponse> Stream(const v1::ValidateCommitRequest& header,
                                                            const CommitFile& commit) const = 0;

  // Null where the caller makes no difference.
  virtual std::shared_ptr<const Backend> CalledBy(const Caller& /*caller*/) const {
    return nullptr;
  }

 protected:
  friend class Client;
  static constexpr int64_t kMaxUnaryCommitBytes = 1 << 20;

  static absl::StatusOr<std::string> ReadPiece(const CommitFile& commit, int64_t offset,
                                               int64_t most);
};

}  // namespace deltapolicy

#endif  // CLIENT_BACKEND_H_
