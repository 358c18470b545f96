#include "client/input/encoding.h"

#include <unicode/ucnv.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <cstdint>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "lib/text/unicode.h"

namespace deltapolicy {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

// Empty for UTF-8, and for what ICU would take for one of its rarer encodings.
std::string WideEncodingOf(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  const char* name = ucnv_detectUnicodeSignature(bytes.data(), static_cast<int32_t>(bytes.size()),
                                                 nullptr, &status);
  if (name != nullptr)
    return absl::StartsWith(name, "UTF-16") || absl::StartsWith(name, "UTF-32") ? name : "";
  // Without a mark, UTF-16 shows in the zero half of its first character.
  if (bytes.size() < 2 || (bytes[0] == 0) == (bytes[1] == 0)) return "";
  return bytes[0] == 0 ? "UTF-16BE" : "UTF-16LE";
}

absl::StatusOr<std::string> Transcode(std::string_view bytes, const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  std::u16string units(bytes.size() / 2 + 1, u'\0');
  units.resize(ucnv_toUChars(converter.getAlias(), units.data(), static_cast<int32_t>(units.size()),
                             bytes.data(), static_cast<int32_t>(bytes.size()), &status));
  const int line = 1 + static_cast<int>(std::ranges::count(units, u'\n'));
  if (U_SUCCESS(status) != 0) return Utf16ToUtf8(units, line);
  return LineFault(
      line, absl::StrCat("the file starts as ", encoding, " text, but is cut off or damaged here"));
}

}  // namespace

absl::Status LineFault(int line, std::string_view message) {
  return absl::InvalidArgumentError(absl::StrCat("line ", line, ": ", message));
}

int LineAt(std::string_view text, size_t offset) {
  return 1 + static_cast<int>(std::ranges::count(text.substr(0, offset), '\n'));
}

absl::StatusOr<std::string> DecodeText(std::string_view bytes) {
  const std::string encoding = WideEncodingOf(bytes);
  absl::StatusOr<std::string> decoded =
      encoding.empty() ? std::string(bytes) : Transcode(bytes, encoding);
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

absl::Status CheckUtf8(std::string_view text) {
  const size_t valid = ValidUtf8Prefix(text);
  if (valid == text.size()) return absl::OkStatus();
  return LineFault(LineAt(text, valid), "the text is not valid UTF-8; save the file as UTF-8");
}

absl::StatusOr<std::string> Utf16ToUtf8(std::u16string_view units, int line) {
  // Three bytes hold any unit.
  std::string text(units.size() * 3, '\0');
  UErrorCode status = U_ZERO_ERROR;
  int32_t size = 0;
  u_strToUTF8(text.data(), static_cast<int32_t>(std::min<size_t>(text.size(), INT32_MAX)), &size,
              units.data(), static_cast<int32_t>(units.size()), &status);
  if (U_FAILURE(status) != 0) return LineFault(line, "a surrogate pair lacks its other half");
  text.resize(size);
  return text;
}

}  // namespace deltapolicy
