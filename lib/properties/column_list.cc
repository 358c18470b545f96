#include "lib/properties/column_list.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "lib/text/text.h"
#include "lib/text/unicode.h"

namespace deltapolicy {
namespace {

bool IsWordCharacter(char c) { return absl::ascii_isalnum(c) || c == '_'; }

// Comments nest. False when one is left open.
bool SkipBlockComment(std::string_view& text) {
  int depth = 0;
  do {
    if (text.empty()) return false;
    if (absl::ConsumePrefix(&text, "/*")) {
      ++depth;
    } else if (absl::ConsumePrefix(&text, "*/")) {
      --depth;
    } else {
      text.remove_prefix(1);
    }
  } while (depth > 0);
  return true;
}

void SkipBlanks(std::string_view& text) {
  while (true) {
    text = absl::StripLeadingAsciiWhitespace(text);
    if (text.starts_with("--")) {
      text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
    } else if (!text.starts_with("/*") || text.starts_with("/*+") || !SkipBlockComment(text)) {
      return;
    }
  }
}

// True for what Spark's lexer reads as a number instead of a name: 1, 1L, 2e5, 3BD.
bool IsNumber(std::string_view word) {
  const auto skip_digits = [&word] {
    const size_t digits = std::ranges::find_if_not(word, absl::ascii_isdigit) - word.begin();
    word.remove_prefix(digits);
    return digits > 0;
  };
  if (!skip_digits()) return false;
  const bool exponent = word.size() > 1 && absl::ascii_tolower(word[0]) == 'e';
  if (exponent) {
    word.remove_prefix(1);
    if (!skip_digits()) return false;
  }
  const std::string suffix = absl::AsciiStrToLower(word);
  return suffix.empty() || suffix == "f" || suffix == "d" || suffix == "bd" ||
         (!exponent && (suffix == "l" || suffix == "s" || suffix == "y"));
}

std::optional<std::string> TakeQuotedName(std::string_view& text) {
  std::string name;
  for (size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '`' && !text.substr(++at).starts_with('`')) {
      text.remove_prefix(at);
      return name;
    }
    name += text[at];
  }
  return std::nullopt;
}

std::optional<std::string> TakeName(std::string_view& text) {
  SkipBlanks(text);
  if (text.starts_with('`')) return TakeQuotedName(text);
  const std::string_view word(text.begin(), std::ranges::find_if_not(text, IsWordCharacter));
  text.remove_prefix(word.size());
  // Spark lexes other letters as part of the name, and then demands backticks.
  if (word.empty() || IsNumber(word) || IsLetter(FirstCodePoint(text).value)) return std::nullopt;
  return std::string(word);
}

}  // namespace

std::optional<ColumnList> ParseColumnList(std::string_view text) {
  ColumnList list;
  if (Trim(text).empty()) return list;
  list.paths.emplace_back();
  for (bool first = true;; first = false) {
    const std::string_view before = text;
    const bool nested = !first && absl::ConsumePrefix(&text, ".");
    if (!first && !nested && !absl::ConsumePrefix(&text, ",")) break;
    std::optional<std::string> name = TakeName(text);
    if (!name && nested) {
      text = before;
      break;
    }
    SkipBlanks(text);
    // "a-b" is a name that lacks its backticks.
    if (!name || text.starts_with('-')) return std::nullopt;
    if (!first && !nested) list.paths.emplace_back();
    list.paths.back().push_back(*std::move(name));
  }
  list.ignored = text;
  return list;
}

std::string QuoteColumnName(std::string_view name) {
  if (!name.empty() && !absl::ascii_isdigit(name.front()) &&
      std::ranges::all_of(name, IsWordCharacter)) {
    return std::string(name);
  }
  return absl::StrCat("`", absl::StrReplaceAll(name, {{"`", "``"}}), "`");
}

}  // namespace deltapolicy
