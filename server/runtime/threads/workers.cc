#include "server/runtime/threads/workers.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>
#include <algorithm>
#include <utility>

namespace deltapolicy {
namespace {

// About a third of a normal thread's share, so that a busy machine does not starve long work.
constexpr int kBackgroundNiceness = 5;

// On Linux, both calls concern one thread. Where they are forbidden, it keeps its priority.
void YieldToOtherThreads() {
  const sched_param none{};
  sched_setscheduler(0, SCHED_BATCH, &none);
  setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, gettid()) + kBackgroundNiceness);
}

}  // namespace

Workers::~Workers() {
  {
    const absl::MutexLock lock(mutex_);
    stopping_ = true;
    for (absl::CondVar* waiting : idle_) waiting->Signal();
  }
  for (std::thread& thread : threads_) thread.join();
}

void Workers::Run(absl::AnyInvocable<void()> task) {
  const absl::MutexLock lock(mutex_);
  tasks_.push_back(std::move(task));
  if (!idle_.empty()) {
    idle_.back()->Signal();
    idle_.pop_back();
  } else if (std::ssize(threads_) < size_ && !stopping_) {
    threads_.emplace_back(&Workers::Work, this);
  }
}

void Workers::Work() {
  if (priority_ == Priority::kBackground) YieldToOtherThreads();
  absl::CondVar woken;
  const absl::MutexLock lock(mutex_);
  while (!tasks_.empty() || !stopping_) {
    if (tasks_.empty()) {
      idle_.push_back(&woken);
      woken.Wait(&mutex_);
      std::erase(idle_, &woken);
      continue;
    }
    absl::AnyInvocable<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    mutex_.unlock();
    task();
    task = nullptr;
    mutex_.lock();
  }
}

}  // namespace deltapolicy
