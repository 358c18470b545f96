#ifndef LIB_COMMIT_JSON_CURSOR_H_
#define LIB_COMMIT_JSON_CURSOR_H_

#include <simdjson.h>

#include <cstdint>
#include <optional>
#include <string_view>

// Reads values from simdjson's forward-only parser. Each function throws simdjson_error on
// malformed JSON or a value of another type, and the commit reader catches it for the line.
namespace deltapolicy::json {

using Value = simdjson::ondemand::value;

inline bool IsNull(Value value) {
  return value.type() == simdjson::ondemand::json_type::null && value.is_null().value();
}

// Half a surrogate pair is replaced, not refused: Java writes them, and reads them.
inline std::string_view String(Value value) { return value.get_string(true).value(); }

// Calls `visit(key, value)` for each field, which must read the value or Skip() it.
template <typename Visitor>
void ForEachField(simdjson::ondemand::object object, Visitor visit) {
  for (auto result : object) {
    simdjson::ondemand::field field;
    if (const auto error = std::move(result).get(field)) throw simdjson::simdjson_error(error);
    std::string_view key = field.escaped_key();
    bool escaped = false;
    for (const char c : key) escaped |= c == '\\';
    if (escaped) key = field.unescaped_key(true).value();
    visit(key, field.value());
  }
}

// As ForEachField, without the fields that are null.
template <typename Visitor>
void ForEachPresentField(simdjson::ondemand::object object, Visitor visit) {
  ForEachField(object, [&visit](std::string_view key, Value value) {
    if (!IsNull(value)) visit(key, value);
  });
}

// Checks a value that no rule reads. The parser would otherwise step over it by counting brackets.
inline void Skip(Value value, int depth = 0) {
  constexpr int kMaxDepth = 200;
  if (depth > kMaxDepth) throw simdjson::simdjson_error(simdjson::DEPTH_ERROR);
  switch (value.type().value()) {
    case simdjson::ondemand::json_type::object:
      ForEachField(value.get_object(),
                   [depth](std::string_view, Value field) { Skip(field, depth + 1); });
      break;
    case simdjson::ondemand::json_type::array:
      for (auto item : value.get_array()) Skip(item.value(), depth + 1);
      break;
    case simdjson::ondemand::json_type::string:
      String(value);
      break;
    case simdjson::ondemand::json_type::number:
      value.get_double().value();
      break;
    case simdjson::ondemand::json_type::boolean:
      value.get_bool().value();
      break;
    default:
      if (!IsNull(value)) throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
  }
}

}  // namespace deltapolicy::json

#endif  // LIB_COMMIT_JSON_CURSOR_H_
