#include "lib/properties/scalars.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "lib/text/unicode.h"

namespace deltapolicy {

std::optional<bool> ParseBoolean(std::string_view text) {
  if (text == "true" || absl::EqualsIgnoreCase(text, "true")) return true;
  if (absl::EqualsIgnoreCase(text, "false")) return false;
  // Java compares in upper case, where the long s is an S.
  if (absl::EqualsIgnoreCase(text, "fal\u017fe")) return false;
  return std::nullopt;
}

std::optional<int64_t> ParseLong(std::string_view text) {
  const bool negative = absl::ConsumePrefix(&text, "-");
  if (!negative) absl::ConsumePrefix(&text, "+");
  if (text.empty()) return std::nullopt;
  int64_t value = 0;
  while (!text.empty()) {
    const CodePoint next = FirstCodePoint(text);
    const std::optional<int> digit = JavaDigit(next.value);
    if (!digit || __builtin_mul_overflow(value, 10, &value) ||
        __builtin_add_overflow(value, negative ? -*digit : *digit, &value)) {
      return std::nullopt;
    }
    text.remove_prefix(next.bytes);
  }
  return value;
}

std::optional<int32_t> ParseInteger(std::string_view text) {
  const std::optional<int64_t> value = ParseLong(text);
  if (!value || !std::in_range<int32_t>(*value)) return std::nullopt;
  return static_cast<int32_t>(*value);
}

std::optional<int32_t> ParseMajorVersion(std::string_view text) {
  std::optional<int32_t> major;
  for (int part = 0; part < 3; ++part) {
    if (part > 0 && !absl::ConsumePrefix(&text, ".")) return std::nullopt;
    const std::string_view digits(text.begin(),
                                  std::ranges::find_if_not(text, absl::ascii_isdigit));
    const std::optional<int32_t> number = ParseInteger(digits);
    if (!number) return std::nullopt;
    if (part == 0) major = number;
    text.remove_prefix(digits.size());
  }
  return major;
}

}  // namespace deltapolicy
