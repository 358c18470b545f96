#include "client/cli/properties/entries.h"

#include <algorithm>
#include <initializer_list>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "client/input/encoding.h"
#include "lib/text/text.h"

namespace deltapolicy::cli {
namespace {

bool IsOneOf(std::string_view cell, std::initializer_list<std::string_view> names) {
  cell = absl::StripAsciiWhitespace(cell);
  return std::ranges::any_of(names, [&](auto name) { return absl::EqualsIgnoreCase(cell, name); });
}

// Such as "3 rows selected (0.1 seconds)" and "(3 rows)".
bool IsRowCount(std::string_view line) {
  if (line.starts_with('(')) line.remove_prefix(1);
  const size_t digits = line.find_first_not_of("0123456789");
  return digits != 0 && digits != std::string_view::npos && line.substr(digits).starts_with(" row");
}

// A statement, perhaps behind a prompt, and not a row whose value mentions one.
bool IsStatement(std::string_view line) {
  const size_t at = absl::AsciiStrToLower(line).find("show tblproperties");
  if (at == std::string::npos || line.starts_with('|')) return false;
  const std::string_view before = line.substr(0, at);
  return before.empty() ||
         (absl::StrContains(before, "> ") && before.find_first_of("\t,;") == std::string::npos);
}

}  // namespace

absl::Status Entries::Add(int line, std::string key, std::string value) {
  if (!IsUtf8(key) || !IsUtf8(value)) {
    return LineFault(line, "the text is not valid UTF-8; save the file as UTF-8");
  }
  if (key.empty()) return LineFault(line, "a value has no key");
  if (key.ends_with("...") || key.ends_with("\u2026")) {
    return LineFault(line, absl::StrCat("the key ", Quote(key),
                                        " is cut off; print the table with show(1000, false)"));
  }
  if (value == "*********(redacted)") {
    Warn(line, absl::StrCat("Spark redacted the value of ", Quote(key)));
  }
  const auto [earlier, is_new] = lines_.emplace(key, line);
  if (!is_new && file_.properties[key] != value) {
    const std::string clash =
        absl::StrCat(Quote(key), " has a different value on line ", earlier->second);
    // People override a line of spark-defaults.conf by adding another.
    if (!last_wins_ && !key.starts_with("spark."))
      return LineFault(line, absl::StrCat(clash, "; keep one of them"));
    Warn(line, absl::StrCat(clash, ", which this one replaces"));
    earlier->second = line;
  }
  file_.properties.insert_or_assign(std::move(key), std::move(value));
  return absl::OkStatus();
}

void Entries::Warn(int line, std::string_view message) {
  file_.warnings.push_back(absl::StrCat("line ", line, ": ", message));
}

bool IsBlankOrComment(std::string_view line) {
  line = absl::StripAsciiWhitespace(line);
  return line.empty() || line.starts_with('#') || line.starts_with('!') || line.starts_with("//") ||
         line.starts_with("-- ") || line.starts_with("```");
}

std::vector<Line> SignificantLines(std::string_view text) {
  std::vector<Line> lines;
  int number = 0;
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    if (!IsBlankOrComment(line)) lines.push_back({number, absl::StripAsciiWhitespace(line)});
  }
  return lines;
}

bool IsPromptOrTiming(std::string_view line) {
  return line.starts_with("Time taken: ") || IsRowCount(line) || IsStatement(line);
}

absl::Status CheckNoRowsLeftOut(int number, std::string_view line) {
  if (!line.starts_with("only showing top ")) return absl::OkStatus();
  return LineFault(number, "the rows are cut off; print the table with show(1000, false)");
}

bool IsKeyHeading(std::string_view cell) {
  return IsOneOf(cell, {"key", "name", "property", "prpt_name"});
}

bool IsValueHeading(std::string_view cell) { return IsOneOf(cell, {"value", "prpt_value"}); }

}  // namespace deltapolicy::cli
