#include "client/cli/properties/encoding.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "lib/text/unicode.h"

namespace deltapolicy::cli {
namespace {

using std::string_view_literals::operator""sv;

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

struct Encoding {
  size_t unit_bytes = 1;
  bool big_endian = false;
};

Encoding EncodingOf(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return {4, false};
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return {4, true};
  if (bytes.starts_with("\xFF\xFE")) return {2, false};
  if (bytes.starts_with("\xFE\xFF")) return {2, true};
  // Without a mark, UTF-16 shows in the zero half of its first character.
  if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0)) return {2, bytes[0] == 0};
  return {};
}

char32_t UnitAt(std::string_view bytes, size_t offset, Encoding encoding) {
  char32_t unit = 0;
  for (size_t i = 0; i < encoding.unit_bytes; ++i) {
    const size_t index = encoding.big_endian ? i : encoding.unit_bytes - 1 - i;
    unit = (unit << 8) | static_cast<uint8_t>(bytes[offset + index]);
  }
  return unit;
}

bool AppendCharacter(char32_t character, std::string& text) {
  const auto code = static_cast<utf8proc_int32_t>(character);
  if (!utf8proc_codepoint_valid(code)) return false;
  AppendCodePoint(code, text);
  return true;
}

// Stops, and returns false, at a surrogate that stands alone.
bool AppendUtf16(std::u16string_view units, std::string& text) {
  for (size_t i = 0; i < units.size(); ++i) {
    char32_t character = units[i];
    if ((character & 0xFC00) == 0xD800 && i + 1 < units.size() &&
        (units[i + 1] & 0xFC00) == 0xDC00) {
      character = 0x10000 + ((character & 0x3FF) << 10) + (units[++i] & 0x3FF);
    }
    if (!AppendCharacter(character, text)) return false;
  }
  return true;
}

absl::StatusOr<std::string> Transcode(std::string_view bytes, Encoding encoding) {
  std::string text;
  std::u16string units;
  bool valid = true;
  for (size_t at = 0; valid && at + encoding.unit_bytes <= bytes.size();
       at += encoding.unit_bytes) {
    const char32_t unit = UnitAt(bytes, at, encoding);
    if (encoding.unit_bytes == 2) {
      units.push_back(static_cast<char16_t>(unit));
    } else {
      valid = AppendCharacter(unit, text);
    }
  }
  if (valid && AppendUtf16(units, text) && bytes.size() % encoding.unit_bytes == 0) return text;
  return LineFault(LineAt(text, text.size()),
                   absl::StrCat("the file starts as UTF-", encoding.unit_bytes * 8,
                                " text, but is cut off or damaged here"));
}

size_t ValidUtf8Prefix(std::string_view text) {
  size_t offset = 0;
  while (offset < text.size()) {
    const CodePoint next = FirstCodePoint(text.substr(offset));
    if (next.value < 0) break;
    offset += next.bytes;
  }
  return offset;
}

}  // namespace

absl::Status LineFault(int line, std::string_view message) {
  return absl::InvalidArgumentError(absl::StrCat("line ", line, ": ", message));
}

int LineAt(std::string_view text, size_t offset) {
  return 1 + static_cast<int>(std::ranges::count(text.substr(0, offset), '\n'));
}

absl::StatusOr<std::string> DecodeText(std::string_view bytes) {
  const Encoding encoding = EncodingOf(bytes);
  absl::StatusOr<std::string> decoded =
      encoding.unit_bytes == 1 ? std::string(bytes) : Transcode(bytes, encoding);
  if (!decoded.ok()) return decoded;

  std::string_view rest = *decoded;
  while (absl::ConsumePrefix(&rest, kUtf8Mark)) {
  }
  // DOS tools end a file with Ctrl-Z.
  absl::ConsumeSuffix(&rest, "\x1A");
  std::string text = absl::StrReplaceAll(rest, {{"\r\r\n", "\n"}, {"\r\n", "\n"}, {"\r", "\n"}});
  // Files that were joined keep a mark at the start of each.
  absl::StrReplaceAll({{absl::StrCat("\n", kUtf8Mark), "\n"}}, &text);
  if (const size_t zero = text.find('\0'); zero != std::string::npos) {
    return LineFault(LineAt(text, zero), "this is not a text file: it holds a zero byte");
  }
  return text;
}

bool IsUtf8(std::string_view text) { return ValidUtf8Prefix(text) == text.size(); }

absl::Status CheckUtf8(std::string_view text) {
  const size_t valid = ValidUtf8Prefix(text);
  if (valid == text.size()) return absl::OkStatus();
  return LineFault(LineAt(text, valid), "the text is not valid UTF-8; save the file as UTF-8");
}

absl::StatusOr<std::string> Utf16ToUtf8(std::u16string_view units, int line) {
  std::string text;
  if (!AppendUtf16(units, text)) return LineFault(line, "half of a surrogate pair stands alone");
  return text;
}

}  // namespace deltapolicy::cli
