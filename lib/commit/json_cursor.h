#ifndef LIB_COMMIT_JSON_CURSOR_H_
#define LIB_COMMIT_JSON_CURSOR_H_

#include <endian.h>
#include <simdjson.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

// Reads values from simdjson's forward-only parser. Each function throws simdjson_error on
// malformed JSON or a value of another type, and the commit reader catches it for the line.
namespace deltapolicy::json {

using Value = simdjson::ondemand::value;

inline bool IsNull(Value value) {
  return value.type() == simdjson::ondemand::json_type::null && value.is_null().value();
}

// The top bit of each of the eight bytes at `word` that equals `wanted`.
inline uint64_t PlacesOf(char wanted, const char* word) {
  constexpr uint64_t kOnes = 0x0101010101010101, kLow = kOnes * 0x7F;
  uint64_t bytes = 0;
  std::memcpy(&bytes, word, sizeof(bytes));
  bytes = le64toh(bytes) ^ (kOnes * static_cast<unsigned char>(wanted));
  return ~(((bytes & kLow) + kLow) | bytes | kLow);
}

// These two read a word past the end, so `text` must lie in the parser's padded input.
inline bool HasEscape(std::string_view text) {
  for (size_t at = 0; at < text.size(); at += sizeof(uint64_t)) {
    const uint64_t found = PlacesOf('\\', text.data() + at);
    if (found != 0) return at + std::countr_zero(found) / 8 < text.size();
  }
  return false;
}

inline bool EscapesOnlyQuotes(std::string_view text) {
  for (size_t at = 0; at < text.size(); at += sizeof(uint64_t)) {
    const uint64_t found = PlacesOf('\\', text.data() + at) & ~PlacesOf('"', text.data() + at + 1);
    if (found != 0) return at + std::countr_zero(found) / 8 >= text.size();
  }
  return true;
}

// A string's text as it stands in the input, between its quotes. It leaves the value unread.
inline std::string_view RawString(Value value) {
  if (value.type() != simdjson::ondemand::json_type::string)
    throw simdjson::simdjson_error(simdjson::INCORRECT_TYPE);
  // The token ends with any blanks that follow it.
  const std::string_view token = value.raw_json_token();
  return token.substr(1, token.rfind('"') - 1);
}

// Steps over a string whose RawString() has been checked.
inline void Pass(Value value) { value.get_raw_json_string().value(); }

// It lasts until the next line. Half a surrogate pair is replaced, not refused: Java writes them,
// and reads them.
inline std::string_view String(Value value) {
  const std::string_view raw = RawString(value);
  if (HasEscape(raw)) return value.get_string(true).value();
  Pass(value);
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
