#ifndef SERVER_ADMISSION_H_
#define SERVER_ADMISSION_H_

#include <atomic>
#include <cstdint>

namespace deltapolicy {

// Turns calls away once too many are in flight, or their memory would pass a budget. Thread-safe.
class Admission {
 public:
  enum class Result : uint8_t { kAdmitted, kTooManyCalls, kOutOfMemory };

  Admission(int max_calls, int64_t max_bytes) : max_calls_(max_calls), max_bytes_(max_bytes) {}

  // What parsing and answering a request can take. The densest requests grow about twentyfold.
  static constexpr int64_t MemoryFor(int64_t request_bytes) {
    return int64_t{16} * 1024 + 24 * request_bytes;
  }

  // An admitted call must Leave() with the same size.
  Result Enter(int64_t request_bytes) {
    const int64_t bytes = MemoryFor(request_bytes);
    const bool too_many = calls_.fetch_add(1, std::memory_order_relaxed) >= max_calls_;
    const bool too_large = bytes_.fetch_add(bytes, std::memory_order_relaxed) + bytes > max_bytes_;
    if (!too_many && !too_large) return Result::kAdmitted;
    Leave(request_bytes);
    return too_many ? Result::kTooManyCalls : Result::kOutOfMemory;
  }

  // Counts a response that is waiting to be read. It may pass the budget, which then turns others
  // away.
  void Hold(int64_t response_bytes) { bytes_.fetch_add(response_bytes, std::memory_order_relaxed); }

  void Leave(int64_t request_bytes, int64_t response_bytes = 0) {
    calls_.fetch_sub(1, std::memory_order_relaxed);
    bytes_.fetch_sub(MemoryFor(request_bytes) + response_bytes, std::memory_order_relaxed);
  }

 private:
  int max_calls_;
  int64_t max_bytes_;
  std::atomic<int> calls_ = 0;
  std::atomic<int64_t> bytes_ = 0;
};

}  // namespace deltapolicy

#endif  // SERVER_ADMISSION_H_
