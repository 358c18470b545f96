#include "server/runtime/silence_watch.h"

#include <algorithm>
#include <utility>
#include "absl/time/clock.h"

namespace deltapolicy {

SilenceWatch::SilenceWatch(absl::Duration timeout)
    : thread_([this, timeout] {
        while (!stopping_.WaitForNotificationWithTimeout(std::min(timeout, absl::Seconds(1))))
          CancelOlderThan(timeout, absl::CancelledError("The caller was silent for too long."));
      }) {}

SilenceWatch::~SilenceWatch() {
  stopping_.Notify();
  thread_.join();
}

void SilenceWatch::MakeRoom() {
  CancelOlderThan(
      absl::Seconds(2),
      absl::ResourceExhaustedError("The server is full, and the caller was silent. Try again."));
}

void SilenceWatch::CancelOlderThan(absl::Duration age, const absl::Status& reason) {
  const absl::Time limit = absl::Now() - age;
  const absl::MutexLock lock(mutex_);
  while (!waiting_.empty() && waiting_.front().since < limit) {
    std::exchange(waiting_.front().cancel, nullptr)(reason);
    cancelled_.splice(cancelled_.end(), waiting_, waiting_.begin());
  }
}

SilenceWatch::Wait::Wait(SilenceWatch& watch, Cancel cancel) : watch_(watch) {
  const absl::MutexLock lock(watch.mutex_);
  entry_ = watch.waiting_.insert(watch.waiting_.end(), {absl::Now(), std::move(cancel)});
}

SilenceWatch::Wait::~Wait() {
  const absl::MutexLock lock(watch_.mutex_);
  (entry_->cancel ? watch_.waiting_ : watch_.cancelled_).erase(entry_);
}

}  // namespace deltapolicy
