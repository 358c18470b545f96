#ifndef LIB_VERSION_H_
#define LIB_VERSION_H_

#include <string_view>

namespace deltapolicy {

inline constexpr std::string_view kVersion = "0.1.0";
// The release of Delta whose rules this library follows.
inline constexpr std::string_view kDeltaVersion = "4.4.0";

}  // namespace deltapolicy

#endif  // LIB_VERSION_H_
