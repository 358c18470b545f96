#include "client/cli/logs/table_list.h"

#include <array>
#include <string>
#include <utility>
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "client/input/encoding.h"
#include "lib/status_macros.h"
#include "lib/text/text.h"
#include "re2/re2.h"

namespace deltapolicy::cli {
namespace {

const LazyRE2 kNotInName = {R"([\s\pZ\p{Cf}\p{Pi}\p{Pf}#,;])"};

// As a spreadsheet, a shell or a word processor writes them.
std::string Unquoted(std::string_view cell) {
  using Marks = std::pair<std::string_view, std::string_view>;
  constexpr std::array kQuotes = {Marks{"\"", "\""}, Marks{"'", "'"}, Marks{"\u201c", "\u201d"},
                                  Marks{"\u2018", "\u2019"}};
  cell = absl::StripAsciiWhitespace(cell);
  for (const auto& [open, close] : kQuotes) {
    std::string_view inside = cell;
    if (!absl::ConsumePrefix(&inside, open) || !absl::ConsumeSuffix(&inside, close)) continue;
    return absl::StrReplaceAll(absl::StripAsciiWhitespace(inside), {{"\"\"", "\""}});
  }
  return std::string(cell);
}

}  // namespace

absl::StatusOr<std::vector<delta_log::ListedTable>> ParseTableList(std::string_view bytes) {
  ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes));
  RETURN_IF_ERROR(CheckUtf8(text));
  std::vector<delta_log::ListedTable> tables;
  int number = 0;
  for (std::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || line.starts_with('#')) continue;
    const std::vector<std::string_view> cells = absl::StrSplit(line, '\t', absl::SkipWhitespace());
    delta_log::ListedTable& table = tables.emplace_back(Unquoted(cells[0]));
    for (size_t at = 1; at < cells.size(); ++at) {
      std::string name = Unquoted(cells[at]);
      // Such a name would match no rule, and the table would pass for healthy.
      if (!absl::StrContains(name, '`') && RE2::PartialMatch(name, *kNotInName))
        return LineFault(number, absl::StrCat(Quote(name),
                                              " is not a valid name; put one name after each tab, "
                                              "and backticks around an unusual one"));
      if (!name.empty()) table.names.push_back(std::move(name));
    }
  }
  return tables;
}

}  // namespace deltapolicy::cli
