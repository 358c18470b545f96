#ifndef LIB_COMMIT_JSON_CURSOR_H_
#define LIB_COMMIT_JSON_CURSOR_H_

#include <simdjson.h>

#include <cstddef>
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

// Jackson's limits, past which Spark cannot read a line.
inline constexpr size_t kMaxKeyBytes = 50'000;
inline constexpr size_t kMaxNumberBytes = 1'000;

inline bool HasEscape(std::string_view text) { return text.find('\\') != std::string_view::npos; }

// A scalar as it is written. It leaves the value unread.
inline std::string_view Token(Value value) {
  const std::string_view token = value.raw_json_token();
  return token.substr(0, token.find_last_not_of(" \t\r") + 1);
}

// A string's text as it stands in the input, between its quotes. It leaves the value unread.
inline std::string_view RawString(Value value) {
  if (value.type() != simdjson::ondemand::json_type::string)
    throw simdjson::simdjson_error(simdjson::INCORRECT_TYPE);
  // The token ends with any blanks that follow it.
  const std::string_view token = value.raw_json_token();
  return token.substr(1, token.rfind('"') - 1);
}

// It lasts until the next line. Half a surrogate pair is replaced, not refused: Java writes them,
// and reads them.
inline std::string_view String(Value value) {
  const std::string_view raw = RawString(value);
  if (HasEscape(raw)) return value.get_string(true).value();
  value.get_raw_json_string().value();
  return raw;
}

// Calls `visit(key, value)` for each field, which must read the value or Skip() it.
template <typename Visitor>
void ForEachField(simdjson::ondemand::object object, Visitor visit) {
  for (auto result : object) {
    // By reference: a copy of a field that was just written stalls the processor.
    if (result.error()) throw simdjson::simdjson_error(result.error());
    simdjson::ondemand::field& field = result.value_unsafe();
    std::string_view key = field.escaped_key();
    if (HasEscape(key)) key = field.unescaped_key(true).value();
    if (key.size() > kMaxKeyBytes) throw simdjson::simdjson_error(simdjson::CAPACITY);
    visit(key, field.value());
  }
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
      if (Token(value).size() > kMaxNumberBytes) throw simdjson::simdjson_error(simdjson::CAPACITY);
      value.get_double().value();
      break;
    case simdjson::ondemand::json_type::boolean:
      value.get_bool().value();
      break;
    default:
      if (!IsNull(value)) throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
  }
}

// Reads any value, and gives it if it is a whole number that fits 64 bits.
[[gnu::always_inline]] inline std::optional<int64_t> LongOrSkip(Value value) {
  if (int64_t number = 0; value.get_int64().get(number) == simdjson::SUCCESS) return number;
  Skip(value);
  return std::nullopt;
}

}  // namespace deltapolicy::json

#endif  // LIB_COMMIT_JSON_CURSOR_H_
