#include "lib/properties/json_values.h"

#include <simdjson.h>

namespace deltapolicy {

std::optional<std::map<std::string, std::string>> ParseJsonMap(std::string_view text) {
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (parser.parse(text.data(), text.size()).get(root) != simdjson::SUCCESS) return std::nullopt;
  std::map<std::string, std::string> map;
  if (root.is_null()) return map;
  simdjson::dom::object object;
  if (root.get(object) != simdjson::SUCCESS) return std::nullopt;
  for (const auto [key, value] : object) map[std::string(key)] = simdjson::minify(value);
  return map;
}

bool IsInvariantJson(std::string_view text) {
  simdjson::dom::parser parser;
  return parser.parse(text.data(), text.size())["expression"]["expression"].is_string();
}

}  // namespace deltapolicy
