#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "client/cli/properties/readers.h"
#include "client/input/encoding.h"

namespace deltapolicy::cli {
namespace {

constexpr std::string_view kDelimiters = "\t,;";

struct Row {
  int line = 0;
  std::vector<std::string> cells;
};

struct Columns {
  size_t key = 0;
  size_t value = 1;
  // Cells past these must be empty.
  size_t count = 2;
};

// Excel's way to name the delimiter.
bool IsSeparatorHint(std::string_view line) {
  return line.size() == 5 && line.starts_with("sep=") && absl::StrContains(kDelimiters, line[4]);
}

std::optional<Columns> ColumnsOf(const std::vector<std::string>& heading) {
  const auto key = std::ranges::find_if(heading, IsKeyHeading);
  const auto value = std::ranges::find_if(heading, IsValueHeading);
  if (key == heading.end() || value == heading.end()) return std::nullopt;
  Columns columns = {static_cast<size_t>(key - heading.begin()),
                     static_cast<size_t>(value - heading.begin()), heading.size()};
  while (heading[columns.count - 1].empty()) --columns.count;
  return columns;
}

// Takes a quoted cell from the front of the text, if one stands there whole. RFC 4180 doubles a
// quote within it, and Spark's CSV writer puts a backslash before it.
std::optional<std::string> TakeQuoted(std::string_view& text, char delimiter, char escape) {
  std::string cell;
  for (size_t i = 1; i < text.size(); ++i) {
    if (text[i] == escape && i + 1 < text.size() && (text[i + 1] == '"' || text[i + 1] == escape)) {
      cell.push_back(text[++i]);
    } else if (text[i] != '"') {
      cell.push_back(text[i]);
    } else {
      const size_t end = std::min(text.find_first_not_of(' ', i + 1), text.size());
      if (end < text.size() && text[end] != delimiter && text[end] != '\n') break;
      text.remove_prefix(end);
      return cell;
    }
  }
  return std::nullopt;
}

std::optional<std::string> TakeCell(std::string_view& text, char delimiter) {
  while (absl::ConsumePrefix(&text, " ")) {
  }
  if (text.starts_with('"')) {
    if (auto cell = TakeQuoted(text, delimiter, '"')) return cell;
    if (auto cell = TakeQuoted(text, delimiter, '\\')) return cell;
    // spark-sql quotes nothing, so there a value may merely begin with a quoted word.
    const std::string_view line = text.substr(0, text.find('\n'));
    if (delimiter != '\t' || std::ranges::count(line, '"') % 2 == 1) return std::nullopt;
  }
  const std::string_view cell = text.substr(0, text.find_first_of(std::string{delimiter, '\n'}));
  text.remove_prefix(cell.size());
  return std::string(absl::StripAsciiWhitespace(cell));
}

absl::StatusOr<Row> TakeRow(std::string_view& text, char delimiter, int line) {
  Row row = {line, {}};
  do {
    std::optional<std::string> cell = TakeCell(text, delimiter);
    if (!cell) return LineFault(line, "a quoted field is cut off, or has text after its quote");
    row.cells.push_back(*std::move(cell));
  } while (absl::ConsumePrefix(&text, std::string_view(&delimiter, 1)));
  return row;
}

absl::StatusOr<std::vector<Row>> SplitRows(std::string_view text, char delimiter) {
  std::vector<Row> rows;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view start = text;
    const std::string_view line = text.substr(0, text.find('\n'));
    if (absl::Status s = CheckNoRowsLeftOut(number, line); !s.ok()) return s;
    if (IsBlankOrComment(line) || IsPromptOrTiming(line) || IsSeparatorHint(line)) {
      text.remove_prefix(line.size());
    } else {
      absl::StatusOr<Row> row = TakeRow(text, delimiter, number);
      if (!row.ok()) return row.status();
      number += LineAt(start, start.size() - text.size()) - 1;
      if (!std::ranges::all_of(row->cells, &std::string::empty)) rows.push_back(*std::move(row));
    }
    absl::ConsumePrefix(&text, "\n");
  }
  return rows;
}

absl::Status AddRow(const Row& row, const Columns& columns, Entries& entries) {
  if (row.cells.size() < columns.count) {
    return LineFault(row.line, absl::StrCat("expected ", columns.count, " fields but found ",
                                            row.cells.size(), "; the row may be cut off"));
  }
  for (size_t i = columns.count; i < row.cells.size(); ++i) {
    if (row.cells[i].empty()) continue;
    return LineFault(row.line, absl::StrCat("expected ", columns.count,
                                            " fields but found more; put a value that holds the "
                                            "separator in double quotes"));
  }
  return entries.Add(row.line, row.cells[columns.key], row.cells[columns.value]);
}

// What follows the first field of a line, if that field could be a key.
std::optional<char> DelimiterAfterKey(std::string_view line) {
  const size_t key_end =
      line.starts_with('"') ? line.find('"', 1) + 1 : line.find_first_of("=: \t,;\\");
  const size_t at = line.find_first_not_of(' ', key_end);
  if (at == std::string_view::npos || !absl::StrContains(kDelimiters, line[at]))
    return std::nullopt;
  return line[at];
}

std::optional<char> DelimiterOfHeading(std::string_view line) {
  for (const char delimiter : kDelimiters) {
    const absl::StatusOr<Row> row = [=]() mutable { return TakeRow(line, delimiter, 0); }();
    if (row.ok() && ColumnsOf(row->cells)) return delimiter;
  }
  return std::nullopt;
}

bool HasTab(const Line& line) { return absl::StrContains(line.text, '\t'); }

// .properties and spark-defaults.conf may also put tabs after a key.
bool AreSettings(const std::vector<Line>& lines) {
  const bool quoted = std::ranges::any_of(
      lines, [](const Line& line) { return absl::StrContains(line.text, "\t\""); });
  const auto is_setting = [&](const Line& line) {
    const std::string_view text = line.text;
    // A line without a tab may be the rest of a quoted field.
    if (!HasTab(line)) return !quoted && text.find_first_of("=: ") != std::string_view::npos;
    const size_t tab = text.find('\t');
    return text.substr(0, tab).find_first_of("=:") != std::string_view::npos ||
           absl::StrContains("\t=:", text[tab + 1]) || text.ends_with('\\');
  };
  return std::ranges::any_of(lines, is_setting) || std::ranges::all_of(lines, [](const Line& line) {
           return line.text.starts_with("spark.");
         });
}

// What only a heading or --format could settle.
absl::Status CheckGuessedRows(const std::vector<Row>& rows, char delimiter) {
  const bool has_delta_key = std::ranges::any_of(
      rows, [](const Row& row) { return absl::StrContains(row.cells[0], "delta."); });
  for (const Row& row : rows) {
    if (row.cells.size() < 2) continue;
    if (!has_delta_key && row.cells[1].starts_with("delta.")) {
      return LineFault(
          row.line, "the columns seem to be swapped; add a heading that names them key and value");
    }
    if (delimiter == '\t' && absl::StrContains(row.cells[1], '\\')) {
      return LineFault(row.line,
                       "a backslash is plain in TSV but an escape in .properties; pass "
                       "--format=tsv or --format=properties");
    }
  }
  return absl::OkStatus();
}

}  // namespace

std::optional<char> DelimiterOf(std::string_view text) {
  std::vector<Line> lines = SignificantLines(text);
  std::erase_if(lines, [](const Line& line) { return IsPromptOrTiming(line.text); });
  if (lines.empty()) return std::nullopt;
  if (IsSeparatorHint(lines[0].text)) return lines[0].text[4];
  // A title may stand above the heading.
  constexpr size_t kHeadingLines = 5;
  for (size_t i = 0; i < std::min(lines.size(), kHeadingLines); ++i) {
    if (const std::optional<char> delimiter = DelimiterOfHeading(lines[i].text)) return delimiter;
  }
  const std::optional<char> delimiter = DelimiterAfterKey(lines[0].text);
  const bool tabs = delimiter ? delimiter == '\t' : std::ranges::all_of(lines, HasTab);
  if (!tabs) return delimiter;
  if (AreSettings(lines)) return std::nullopt;
  return '\t';
}

absl::Status ReadDelimited(std::string_view text, char delimiter, PropertyFormat format,
                           Entries& entries) {
  const absl::StatusOr<std::vector<Row>> rows = SplitRows(text, delimiter);
  if (!rows.ok()) return rows.status();
  const auto heading =
      std::ranges::find_if(*rows, [](const Row& row) { return ColumnsOf(row.cells).has_value(); });
  if (heading != rows->end() && heading != rows->begin()) {
    return LineFault(rows->front().line, absl::StrCat("there is text above the heading on line ",
                                                      heading->line, "; remove the line"));
  }
  if (format == PropertyFormat::kAuto && heading == rows->end()) {
    if (absl::Status status = CheckGuessedRows(*rows, delimiter); !status.ok()) return status;
  }
  Columns columns;
  for (const Row& row : *rows) {
    if (const std::optional<Columns> named = ColumnsOf(row.cells)) {
      columns = *named;
      continue;
    }
    if (absl::Status status = AddRow(row, columns, entries); !status.ok()) return status;
  }
  return absl::OkStatus();
}

}  // namespace deltapolicy::cli
