#ifndef SERVER_RUNTIME_THREADS_WORKERS_H_
#define SERVER_RUNTIME_THREADS_WORKERS_H_

#include <cstdint>
#include <deque>
#include <thread>
#include <vector>
#include "absl/functional/any_invocable.h"
#include "absl/synchronization/mutex.h"

namespace deltapolicy {

// Runs tasks on threads of their own, which it makes as they are needed. Past its size, tasks wait
// in order. Thread-safe.
class Workers {
 public:
  // The kernel lets other threads go before those in the background.
  enum class Priority : uint8_t { kNormal, kBackground };

  Workers(int size, Priority priority) : size_(size), priority_(priority) {}
  // Finishes the tasks that it was given.
  ~Workers();

  void Run(absl::AnyInvocable<void()> task);

 private:
  void Work();

  const int size_;
  const Priority priority_;
  absl::Mutex mutex_;
  std::deque<absl::AnyInvocable<void()>> tasks_;
  // The last goes first, so that few threads keep memory of their own.
  std::vector<absl::CondVar*> idle_;
  std::vector<std::thread> threads_;
  bool stopping_ = false;
};

}  // namespace deltapolicy

#endif  // SERVER_RUNTIME_THREADS_WORKERS_H_
