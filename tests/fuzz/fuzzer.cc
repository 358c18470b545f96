// libFuzzer's entry point. FUZZ_TARGET names the parser, so that one binary serves them all.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "absl/log/check.h"
#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const auto target = [] {
    const char* name = std::getenv("FUZZ_TARGET");
    const auto targets = deltapolicy::FuzzTargets();
    const auto found =
        std::ranges::find(targets, name != nullptr ? name : "", &deltapolicy::FuzzTarget::name);
    CHECK(found != targets.end()) << "FUZZ_TARGET must name a folder of tests/fuzz/corpus";
    return found->run;
  }();
  target({reinterpret_cast<const char*>(data), size});
  return 0;
}
