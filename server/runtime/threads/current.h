#ifndef SERVER_RUNTIME_THREADS_CURRENT_H_
#define SERVER_RUNTIME_THREADS_CURRENT_H_

#include <memory>
#include <utility>

#include "absl/synchronization/mutex.h"

namespace deltapolicy {

// An immutable value that a reload replaces whole. A call goes on with the one that it got.
template <typename T>
class Current {
 public:
  // Null until the first Set().
  std::shared_ptr<const T> Get() const {
    const absl::ReaderMutexLock lock(mutex_);
    return value_;
  }

  void Set(std::shared_ptr<const T> value) {
    const absl::MutexLock lock(mutex_);
    value_.swap(value);
  }

 private:
  mutable absl::Mutex mutex_;
  std::shared_ptr<const T> value_;
};

}  // namespace deltapolicy

#endif  // SERVER_RUNTIME_THREADS_CURRENT_H_
