#ifndef LIB_PROPERTIES_SCALARS_H_
#define LIB_PROPERTIES_SCALARS_H_

#include <cstdint>
#include <optional>
#include <string_view>

namespace deltapolicy {

// Scala's toBoolean: "true" or "false" in any letter case, with nothing around it.
std::optional<bool> ParseBoolean(std::string_view text);

// Java's parseLong and parseInt: a sign, and digits of any script.
std::optional<int64_t> ParseLong(std::string_view text);
std::optional<int32_t> ParseInteger(std::string_view text);

// The major number of a version as Parquet parses it: "2.12.0", "1.0.0-rc1+build".
std::optional<int32_t> ParseMajorVersion(std::string_view text);

}  // namespace deltapolicy

#endif  // LIB_PROPERTIES_SCALARS_H_
