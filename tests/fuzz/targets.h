#ifndef TESTS_FUZZ_TARGETS_H_
#define TESTS_FUZZ_TARGETS_H_

#include <span>
#include <string_view>

namespace deltapolicy {

// A parser under test. `run` must return for any bytes, and aborts when an answer is inconsistent.
struct FuzzTarget {
  std::string_view name;
  void (*run)(std::string_view input);
};

std::span<const FuzzTarget> FuzzTargets();

}  // namespace deltapolicy

#endif  // TESTS_FUZZ_TARGETS_H_
