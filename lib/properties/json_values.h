#ifndef LIB_PROPERTIES_JSON_VALUES_H_
#define LIB_PROPERTIES_JSON_VALUES_H_

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/properties/column_list.h"

namespace deltapolicy {

// A JSON object of scalars, as Jackson reads it for Delta Spark: `null` is an empty object, and
// what follows the object is ignored. Keys and values are kept as their JSON text.
std::optional<std::map<std::string, std::string>> ParseJsonMap(std::string_view text);

// Parses a list such as [["id"], ["address", "zip"]].
std::optional<std::vector<ColumnPath>> ParseJsonPaths(std::string_view text);

// The "state" of a table redirect, if it has one and a "spec" that holds a JSON object.
std::optional<std::string> ParseRedirectState(std::string_view text);

// True for {"expression": {"expression": "..."}}, the form of a column invariant.
bool IsInvariantJson(std::string_view text);

}  // namespace deltapolicy

#endif  // LIB_PROPERTIES_JSON_VALUES_H_
