#ifndef LIB_PROPERTIES_JSON_VALUES_H_
#define LIB_PROPERTIES_JSON_VALUES_H_

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace deltapolicy {

// A JSON object as Jackson reads it for Delta Spark: values of any type, kept as their JSON text.
// `null` is an empty object.
std::optional<std::map<std::string, std::string>> ParseJsonMap(std::string_view text);

// True for {"expression": {"expression": "..."}}, the form of a column invariant.
bool IsInvariantJson(std::string_view text);

}  // namespace deltapolicy

#endif  // LIB_PROPERTIES_JSON_VALUES_H_
