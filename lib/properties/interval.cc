#include "lib/properties/interval.h"

#include <algorithm>
#include <limits>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

constexpr int64_t kSecond = 1'000'000;
constexpr int64_t kDay = 86'400 * kSecond;
constexpr int kFractionDigits = 9;

struct Unit {
  std::string_view name;
  // One of the three is not zero.
  int64_t months, days, microseconds;
};
constexpr Unit kUnits[] = {
    {"year", 12, 0, 0},
    {"month", 1, 0, 0},
    {"week", 0, 7, 0},
    {"day", 0, 1, 0},
    {"hour", 0, 0, 3'600 * kSecond},
    {"minute", 0, 0, 60 * kSecond},
    {"second", 0, 0, kSecond},
    {"millisecond", 0, 0, 1'000},
    {"microsecond", 0, 0, 1},
};

// Java's Character.isWhitespace, for ASCII.
bool IsSpace(char c) { return absl::ascii_isspace(c) || (c >= 0x1C && c <= 0x1F); }

bool SkipSpaces(std::string_view& text) {
  const size_t size = text.size();
  while (!text.empty() && IsSpace(text.front())) text.remove_prefix(1);
  return text.size() < size;
}

std::string_view TakeDigits(std::string_view& text) {
  const auto end = std::ranges::find_if_not(text, absl::ascii_isdigit);
  const std::string_view digits(text.begin(), end);
  text.remove_prefix(digits.size());
  return digits;
}

struct Amount {
  int64_t whole = 0;
  std::optional<int64_t> fraction_microseconds;
};

std::optional<Amount> TakeAmount(std::string_view& text) {
  const bool negative = absl::ConsumePrefix(&text, "-");
  const bool has_sign = negative || absl::ConsumePrefix(&text, "+");
  if (has_sign) SkipSpaces(text);
  Amount amount;
  const std::string_view whole = TakeDigits(text);
  for (const char digit : whole) {
    if (__builtin_mul_overflow(amount.whole, 10, &amount.whole) ||
        __builtin_add_overflow(amount.whole, digit - '0', &amount.whole)) {
      return std::nullopt;
    }
  }
  if (absl::ConsumePrefix(&text, ".")) {
    const std::string_view digits = TakeDigits(text);
    // Spark takes "1." and "-." but not ".".
    if (digits.size() > kFractionDigits || (digits.empty() && whole.empty() && !has_sign)) {
      return std::nullopt;
    }
    int64_t fraction = 0;
    for (size_t i = 0; i < 6; ++i)
      fraction = fraction * 10 + (i < digits.size() ? digits[i] - '0' : 0);
    amount.fraction_microseconds = negative ? -fraction : fraction;
  } else if (whole.empty()) {
    return std::nullopt;
  }
  if (negative) amount.whole = -amount.whole;
  return amount;
}

const Unit* TakeUnit(std::string_view& text) {
  for (const Unit& unit : kUnits) {
    if (absl::ConsumePrefix(&text, unit.name)) {
      absl::ConsumePrefix(&text, "s");
      return &unit;
    }
  }
  return nullptr;
}

template <typename Total>
bool AddProduct(Total& total, int64_t count, int64_t each) {
  int64_t product = 0;
  if (__builtin_mul_overflow(count, each, &product)) return false;
  // Spark narrows a count of days or months to 32 bits before it adds it.
  if (each == 1 && static_cast<Total>(product) != product) return false;
  return !__builtin_add_overflow(total, product, &total);
}

}  // namespace

int64_t Interval::TotalMicroseconds() const {
  return static_cast<int64_t>(static_cast<uint64_t>(days) * kDay +
                              static_cast<uint64_t>(microseconds));
}

std::optional<Interval> ParseInterval(std::string_view text) {
  text = Trim(text);
  std::string lower;
  if (std::ranges::any_of(text,
                          [](unsigned char c) { return (c >= 'A' && c <= 'Z') || c > 0x7F; })) {
    text = lower = Lowercase(text);
  }
  // Spark trims again, this time DEL too.
  while (!text.empty() && (text.back() == 0x7F || Trim(text).size() < text.size())) {
    text.remove_suffix(1);
  }
  absl::ConsumePrefix(&text, "interval ");
  SkipSpaces(text);
  if (text.empty()) return std::nullopt;

  Interval interval;
  while (!text.empty()) {
    const std::optional<Amount> amount = TakeAmount(text);
    if (!amount || !SkipSpaces(text)) return std::nullopt;
    const Unit* unit = TakeUnit(text);
    if (unit == nullptr || !(SkipSpaces(text) || text.empty())) return std::nullopt;
    if (amount->fraction_microseconds && unit->microseconds != kSecond) return std::nullopt;
    if (!AddProduct(interval.months, amount->whole, unit->months) ||
        !AddProduct(interval.days, amount->whole, unit->days) ||
        !AddProduct(interval.microseconds, amount->whole, unit->microseconds) ||
        !AddProduct(interval.microseconds, amount->fraction_microseconds.value_or(0), 1)) {
      return std::nullopt;
    }
  }
  return interval;
}

std::string PortableInterval(int64_t microseconds) {
  for (const Unit& unit : kUnits) {
    const int64_t each = unit.days == 1 ? kDay : unit.microseconds;
    if (each == 0 || microseconds % each != 0) continue;
    const int64_t count = microseconds / each;
    return absl::StrCat("interval ", count, " ", unit.name, count == 1 ? "" : "s");
  }
  return {};
}

}  // namespace deltapolicy
