#ifndef LIB_CHECKPOINT_H_
#define LIB_CHECKPOINT_H_

#include <cstdint>
#include <functional>

#include "absl/status/status.h"

namespace deltapolicy {

// An answer's bytes are in memory about this many times: as they are built, as a message, and
// written out, perhaps as JSON.
inline constexpr int64_t kCopiesOfAnswer = 4;

// Asked between the steps of long work, with the size that the answer may have after the next. A
// failure ends the work and is its result.
using Checkpoint = std::function<absl::Status(int64_t answer_bytes)>;

}  // namespace deltapolicy

#endif  // LIB_CHECKPOINT_H_
