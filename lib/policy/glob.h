#ifndef LIB_POLICY_GLOB_H_
#define LIB_POLICY_GLOB_H_

#include <string_view>

// Patterns in which `*` stands for any run of characters, dots and slashes too, and `?` for one.

namespace deltapolicy {

bool GlobMatches(std::string_view pattern, std::string_view text);

// Whether some text matches both patterns.
bool GlobsOverlap(std::string_view a, std::string_view b);

}  // namespace deltapolicy

#endif  // LIB_POLICY_GLOB_H_
