#ifndef CLIENT_CLIENT_H_
#define CLIENT_CLIENT_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "deltapolicy/v1/policy_service.pb.h"
#include "lib/evaluator.h"
#include "lib/findings/refusal.h"
#include "lib/rpcs.h"

namespace deltapolicy {

struct ClientOptions {
  // HOST:PORT, or any other gRPC target, such as "dns:///policy.internal:50051".
  std::string target;
  // For each call, retries included, so that a hung server cannot hang a commit.
  absl::Duration deadline = absl::Seconds(5);

  // Implied by any of the PEM fields.
  bool tls = false;
  // The roots to trust. Empty means the system's.
  std::string ca_pem;
  // This client's identity, for mutual TLS.
  std::string certificate_pem;
  std::string private_key_pem;
  // The name to expect in the server's certificate, when it is not the target's.
  std::string server_name;

  // Sent as a bearer token. Without TLS it goes only to loopback, unless `allow_plaintext_token`.
  std::string token;
  bool allow_plaintext_token = false;
};

// Asks PolicyService, remotely or in process. Cheap to copy and safe to share between threads.
//
// A failed status is either a refusal of the request, whose findings RefusalOf() gives, or a
// failure to ask. OutcomeOf() in client/outcome.h tells them apart.
class Client {
 public:
  // Does not wait for a connection. Calls go round robin over the target's addresses and are
  // retried while they are UNAVAILABLE, which is safe because no RPC changes anything.
  static absl::StatusOr<Client> Connect(const ClientOptions& options);

  static Client InProcess(Evaluator evaluator = Evaluator());

#define DELTA_POLICY_DECLARE(Name, field) \
  absl::StatusOr<v1::Name##Response> Name(const v1::Name##Request& request) const;
  DELTA_POLICY_FOR_EACH_RPC(DELTA_POLICY_DECLARE)
#undef DELTA_POLICY_DECLARE

 private:
  struct Backend;
  explicit Client(std::shared_ptr<const Backend> backend);

  std::shared_ptr<const Backend> backend_;
};

}  // namespace deltapolicy

#endif  // CLIENT_CLIENT_H_
