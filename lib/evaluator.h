#ifndef LIB_EVALUATOR_H_
#define LIB_EVALUATOR_H_

#include <memory>

#include "absl/status/status.h"
#include "deltapolicy/v1/policy_service.pb.h"
#include "lib/limits.h"
#include "lib/policy/policy.h"
#include "lib/rpcs.h"

namespace deltapolicy {

// Answers every RPC of PolicyService. Immutable, cheap to copy and safe to share between threads.
class Evaluator {
 public:
  explicit Evaluator(std::shared_ptr<const Policy> policy = Policy::Default(), Limits limits = {});

  // Each fills an empty response, which the caller owns so that it can live in an arena or a batch.
  // A failed status is a refusal: see lib/findings/refusal.h. The response is then unspecified.
#define DELTA_POLICY_DECLARE(Name, field) \
  absl::Status Name(const v1::Name##Request& request, v1::Name##Response& response) const;
  DELTA_POLICY_FOR_EACH_RPC(DELTA_POLICY_DECLARE)
#undef DELTA_POLICY_DECLARE

  const Policy& policy() const { return *policy_; }

 private:
  std::shared_ptr<const Policy> policy_;
  Limits limits_;
};

}  // namespace deltapolicy

#endif  // LIB_EVALUATOR_H_
