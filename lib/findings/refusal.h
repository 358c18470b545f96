#ifndef LIB_FINDINGS_REFUSAL_H_
#define LIB_FINDINGS_REFUSAL_H_

#include <optional>

#include "absl/status/status.h"
#include "deltapolicy/v1/finding.pb.h"

namespace deltapolicy {

// A status that carries the findings behind it. The first finding must be an error.
absl::Status RefusalStatus(absl::StatusCode code, const v1::Refusal& refusal);

// The findings of a status that refuses a request. Empty for any other status, such as that of a
// call which never reached the rules.
std::optional<v1::Refusal> RefusalOf(const absl::Status& status);

}  // namespace deltapolicy

#endif  // LIB_FINDINGS_REFUSAL_H_
