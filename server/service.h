#ifndef SERVER_SERVICE_H_
#define SERVER_SERVICE_H_

#include <grpcpp/impl/service_type.h>

#include <memory>

#include "lib/evaluator.h"
#include "server/admission.h"
#include "server/current.h"
#include "server/decision_log.h"
#include "server/metrics.h"
#include "server/tokens.h"

namespace deltapolicy {

// What calls share. It must outlive the service.
struct ServiceState {
  ServiceState(int max_calls, int64_t max_bytes) : admission(max_calls, max_bytes) {}

  Admission admission;
  Metrics metrics;
  // Null when there is none.
  std::unique_ptr<DecisionLog> decision_log;
  Current<Evaluator> evaluator;
  // Null when calls need no token.
  Current<Tokens> tokens;
};

// PolicyService, on gRPC's callback API.
std::unique_ptr<grpc::Service> MakePolicyService(ServiceState& state);

}  // namespace deltapolicy

#endif  // SERVER_SERVICE_H_
