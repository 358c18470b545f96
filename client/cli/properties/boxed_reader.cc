#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "client/cli/properties/readers.h"
#include "client/input/encoding.h"
#include "lib/text/text.h"

namespace deltapolicy::cli {
namespace {

// Where show() cuts a cell by default.
constexpr size_t kShowWidth = 20;

bool IsBorder(std::string_view line) {
  return line.starts_with("+-") && line.find_first_not_of("+-") == std::string_view::npos;
}

size_t CharacterCount(std::string_view text) {
  return static_cast<size_t>(
      std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; }));
}

class BoxReader {
 public:
  explicit BoxReader(Entries& entries) : entries_(entries) {}

  absl::Status Read(const Line& line) {
    if (IsBorder(line.text)) return ReadBorder(line);
    if (line.text.starts_with('|') && divider_ != 0) return ReadRow(line);
    if (absl::Status s = CheckNoRowsLeftOut(line.number, line.text); !s.ok()) return s;
    if (open_line_ != 0) return LineFault(line.number, "this is not a row of the table");
    if (IsPromptOrTiming(line.text)) return absl::OkStatus();
    return LineFault(line.number, "there is text outside the table; remove the line");
  }

  absl::Status Finish() const {
    if (divider_ == 0) return LineFault(1, "expected a table with +---+---+ borders");
    if (open_line_ == 0) return absl::OkStatus();
    return LineFault(open_line_, "the table is cut off: it has no closing border");
  }

 private:
  absl::Status ReadBorder(const Line& line) {
    if (!line.text.ends_with('+') || std::ranges::count(line.text, '+') != 3) {
      return LineFault(line.number, "expected a whole border of two columns, key and value");
    }
    // A box is still open after its top border, and after the one under its heading.
    open_line_ = open_line_ == 0 || after_heading_ ? line.number : 0;
    after_heading_ = false;
    divider_ = line.text.find('+', 1);
    return absl::OkStatus();
  }

  absl::Status ReadRow(const Line& line) {
    const std::string_view row = line.text;
    // Cells may hold bars. The border says which one divides them, unless wide characters shift it.
    const size_t bar = divider_ < row.size() && row[divider_] == '|' ? divider_ : row.find('|', 1);
    if (!row.ends_with('|') || bar >= row.size() - 1) {
      return LineFault(line.number, "the row is cut off: expected |key|value|");
    }
    const std::string_view key_cell = row.substr(1, bar - 1);
    const std::string_view value_cell = row.substr(bar + 1, row.size() - bar - 2);
    open_line_ = line.number;
    after_heading_ = IsKeyHeading(key_cell) && IsValueHeading(value_cell);
    if (after_heading_) {
      // show() aligns to the right exactly when it truncates.
      truncating_ = !key_cell.ends_with(' ') && !value_cell.ends_with(' ');
      return absl::OkStatus();
    }
    const std::string_view key = absl::StripAsciiWhitespace(key_cell);
    if (IsCutOff(value_cell)) {
      return LineFault(line.number, absl::StrCat("the value of ", Quote(key),
                                                 " is cut off; print the table with "
                                                 "show(1000, false)"));
    }
    return entries_.Add(line.number, std::string(key),
                        std::string(absl::StripAsciiWhitespace(value_cell)));
  }

  bool IsCutOff(std::string_view cell) const {
    const std::string_view text = absl::StripAsciiWhitespace(cell);
    if (!text.ends_with("...")) return false;
    // A cut cell is the widest of its column, unless another holds wide characters.
    return CharacterCount(text) == kShowWidth || (truncating_ && text == cell);
  }

  Entries& entries_;
  // The offset of the middle "+" in the last border.
  size_t divider_ = 0;
  // The last line of a box that no border has closed yet.
  int open_line_ = 0;
  bool after_heading_ = false;
  bool truncating_ = false;
};

}  // namespace

bool HasBox(std::string_view text) {
  return std::ranges::any_of(SignificantLines(text),
                             [](const Line& line) { return IsBorder(line.text); });
}

absl::Status ReadBoxed(std::string_view text, Entries& entries) {
  BoxReader reader(entries);
  for (const Line& line : SignificantLines(text)) {
    if (absl::Status status = reader.Read(line); !status.ok()) return status;
  }
  return reader.Finish();
}

}  // namespace deltapolicy::cli
