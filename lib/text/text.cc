#include "lib/text/text.h"

#include <utf8proc.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "lib/text/unicode.h"

namespace deltapolicy {
namespace {

constexpr size_t kMaxQuotedBytes = 120;
constexpr int32_t kDottedCapitalI = 0x130;
constexpr int32_t kCapitalSigma = 0x3A3;
constexpr int32_t kFinalSigma = 0x3C2;

bool IsCased(int32_t code_point) {
  return code_point >= 0 && (utf8proc_isupper(code_point) + utf8proc_islower(code_point) > 0);
}

// One of these between two letters does not end a word for Java.
bool JoinsLetters(int32_t c) { return c == '.' || c == '-' || c == '_' || c == '\'' || c == '"'; }

// Whether a word goes on with a cased letter, given its next two characters in either direction.
bool WordGoesOn(int32_t near, int32_t far) { return IsCased(JoinsLetters(near) ? far : near); }

bool WordGoesOn(std::string_view rest) {
  const CodePoint near = FirstCodePoint(rest);
  return WordGoesOn(near.value, FirstCodePoint(rest.substr(near.bytes)).value);
}

bool IsUnsafeToShow(int32_t code_point) {
  const utf8proc_category_t category = utf8proc_category(code_point);
  return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
         category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

}  // namespace

std::string Lowercase(std::string_view text) {
  if (IsAscii(text)) return absl::AsciiStrToLower(text);
  std::string lower;
  int32_t previous = -1;
  int32_t before_previous = -1;
  while (!text.empty()) {
    const CodePoint next = FirstCodePoint(text);
    const std::string_view rest = text.substr(next.bytes);
    if (next.value < 0) {
      lower += text.front();
    } else if (next.value == kDottedCapitalI) {
      lower += "i\u0307";
    } else {
      const bool final_sigma =
          next.value == kCapitalSigma && WordGoesOn(previous, before_previous) && !WordGoesOn(rest);
      AppendCodePoint(final_sigma ? kFinalSigma : utf8proc_tolower(next.value), lower);
    }
    before_previous = previous;
    previous = next.value;
    text = rest;
  }
  return lower;
}

std::string FoldCase(std::string_view text) {
  if (IsAscii(text)) return absl::AsciiStrToLower(text);
  std::string folded;
  while (!text.empty()) {
    const CodePoint next = FirstCodePoint(text);
    if (next.value < 0) {
      folded += text.front();
    } else {
      AppendCodePoint(utf8proc_tolower(utf8proc_toupper(next.value)), folded);
    }
    text.remove_prefix(next.bytes);
  }
  return folded;
}

bool JavaEqualsIgnoreCase(std::string_view a, std::string_view b) {
  return IsAscii(a) && IsAscii(b) ? absl::EqualsIgnoreCase(a, b) : FoldCase(a) == FoldCase(b);
}

std::string_view Trim(std::string_view text) {
  const auto blank = [](unsigned char c) { return c <= ' '; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string Clip(std::string_view text, size_t max_bytes) {
  if (text.size() <= max_bytes) return std::string(text);
  size_t end = max_bytes;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0) == 0x80) --end;
  return absl::StrCat(text.substr(0, end), "...");
}

std::string Quote(std::string_view text) {
  if (text.size() <= kMaxQuotedBytes) return absl::StrCat("'", text, "'");
  return absl::StrCat("'", Clip(text, kMaxQuotedBytes), "'");
}

std::string Printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const CodePoint next = FirstCodePoint(text);
    if (next.value == '\n') {
      safe += "\\n";
    } else if (next.value == '\t') {
      safe += "\\t";
    } else if (next.value >= 0 && !IsUnsafeToShow(next.value)) {
      safe += text.substr(0, next.bytes);
    } else if (next.bytes == 1) {
      absl::StrAppendFormat(&safe, "\\x%02x", static_cast<unsigned char>(text.front()));
    } else {
      absl::StrAppendFormat(&safe, "\\u%04x", next.value);
    }
    text.remove_prefix(next.bytes);
  }
  return safe;
}

}  // namespace deltapolicy
