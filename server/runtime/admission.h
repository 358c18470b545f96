#ifndef SERVER_RUNTIME_ADMISSION_H_
#define SERVER_RUNTIME_ADMISSION_H_

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <utility>
#include "lib/limits.h"

namespace deltapolicy {

// Turns calls away once too many are in flight, or their memory would pass a budget. Long work is
// turned away first. Thread-safe.
class Admission {
 public:
  enum class Kind : uint8_t {
    kShort,
    // It may take three quarters of the places.
    kLong,
    // A stream, or a call that has its answer. It waits for its caller, so only its memory counts.
    kWaiting,
  };

  // Short calls may take `spare_bytes` more, so that long ones cannot crowd them out.
  Admission(int max_calls, int64_t max_bytes, int64_t spare_bytes)
      : max_calls_(max_calls), max_bytes_(max_bytes), spare_bytes_(spare_bytes) {}

  // What parsing and answering a request can take.
  static constexpr int64_t MemoryFor(int64_t request_bytes) {
    return int64_t{16} * 1024 + kGrowthInParsing * request_bytes;
  }

  int64_t max_bytes() const { return max_bytes_; }
  int calls() const { return calls_; }
  // How many calls have ended, so that a drain can tell a quiet server from one between two calls.
  int64_t calls_ended() const { return calls_ended_; }

  // One call's share, until it is destroyed. Not thread-safe.
  class Place {
   public:
    Place(Admission& admission, Kind kind) : admission_(admission), kind_(kind) {
      const int most = admission.max_calls_;
      ++admission.calls_;
      if (kind != Kind::kWaiting) admitted_ &= admission.at_work_++ < most;
      if (kind == Kind::kLong) admitted_ &= admission.long_++ < std::max(1, most / 4 * 3);
    }
    Place(const Place&) = delete;
    Place& operator=(const Place&) = delete;
    ~Place() {
      Hold(0);
      EndWork();
      ++admission_.calls_ended_;
      --admission_.calls_;
    }

    // Frees the place, and keeps the memory.
    void EndWork() {
      if (kind_ == Kind::kLong) --admission_.long_;
      if (std::exchange(kind_, Kind::kWaiting) != Kind::kWaiting) --admission_.at_work_;
    }

    // False when there were too many calls.
    bool admitted() const { return admitted_; }

    int64_t bytes() const { return bytes_; }

    // Makes the share `bytes`. False, and no change, when that would grow it past the budget.
    bool Reserve(int64_t bytes) {
      const int64_t more = bytes - bytes_;
      const int64_t most =
          admission_.max_bytes_ + (kind_ == Kind::kShort ? admission_.spare_bytes_ : 0);
      int64_t total = admission_.bytes_;
      do {
        if (more > 0 && total + more > most) return false;
      } while (!admission_.bytes_.compare_exchange_weak(total, total + more));
      bytes_ = bytes;
      return true;
    }

    // For memory that is in use already. It may pass the budget, which then turns others away.
    void Hold(int64_t bytes) { admission_.bytes_ += bytes - std::exchange(bytes_, bytes); }

   private:
    Admission& admission_;
    Kind kind_;
    bool admitted_ = true;
    int64_t bytes_ = 0;
  };

 private:
  int max_calls_;
  int64_t max_bytes_, spare_bytes_;
  std::atomic<int> calls_ = 0, at_work_ = 0, long_ = 0;
  std::atomic<int64_t> calls_ended_ = 0, bytes_ = 0;
};

}  // namespace deltapolicy

#endif  // SERVER_RUNTIME_ADMISSION_H_
