#ifndef LIB_TEXT_REPEAT_FILTER_H_
#define LIB_TEXT_REPEAT_FILTER_H_

#include <bit>
#include <cstdint>
#include <vector>
#include "absl/hash/hash.h"

namespace deltapolicy {

// Shows cheaply that no number in a list repeats, as is nearly always so. In doubt, the caller
// compares the values themselves.
class RepeatFilter {
 public:
  // Empties it, for at most `count` numbers.
  void Reset(size_t count) { slots_.assign(std::bit_ceil(2 * count + 1), 0); }

  // False if the number may have been added before.
  bool Add(uint64_t number) {
    const uint64_t hash = absl::HashOf(number);
    const uint32_t mark = static_cast<uint32_t>(hash >> 32) | 1;
    for (size_t at = hash;; ++at) {
      uint32_t& slot = slots_[at & (slots_.size() - 1)];
      if (slot == mark) return false;
      if (slot != 0) continue;
      slot = mark;
      return true;
    }
  }

 private:
  std::vector<uint32_t> slots_;
};

}  // namespace deltapolicy

#endif  // LIB_TEXT_REPEAT_FILTER_H_
