#ifndef SERVER_RUNTIME_SILENCE_WATCH_H_
#define SERVER_RUNTIME_SILENCE_WATCH_H_

#include <functional>
#include <list>
#include <thread>
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "absl/synchronization/notification.h"
#include "absl/time/time.h"

namespace deltapolicy {

// Ends calls whose callers keep them waiting: for a stream's next message, or to read an answer.
// It costs a call less than a timer would. Thread-safe.
class SilenceWatch {
  struct Entry;

 public:
  // Gets the reason, for a caller who can still be told.
  using Cancel = std::function<void(const absl::Status&)>;

  explicit SilenceWatch(absl::Duration timeout);
  // No Wait may be left.
  ~SilenceWatch();

  // Calls `cancel`, once, if it lasts for the timeout. That must neither block nor end the wait.
  class Wait {
   public:
    Wait(SilenceWatch& watch, Cancel cancel);
    Wait(const Wait&) = delete;
    Wait& operator=(const Wait&) = delete;
    ~Wait();

   private:
    SilenceWatch& watch_;
    std::list<Entry>::iterator entry_;
  };

  // For a server that is full: ends at once the waits of over two seconds.
  void MakeRoom();

 private:
  struct Entry {
    absl::Time since;
    Cancel cancel;
  };

  void CancelOlderThan(absl::Duration age, const absl::Status& reason);

  absl::Mutex mutex_;
  // The oldest first. An entry moves to `cancelled_` until its wait ends.
  std::list<Entry> waiting_, cancelled_;
  absl::Notification stopping_;
  std::thread thread_;
};

}  // namespace deltapolicy

#endif  // SERVER_RUNTIME_SILENCE_WATCH_H_
