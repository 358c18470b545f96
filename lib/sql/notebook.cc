#include "lib/sql/notebook.h"

#include <algorithm>
#include <initializer_list>
#include <utility>
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "deltapolicy/v1/policy_service.pb.h"
#include "lib/status_macros.h"
#include "re2/re2.h"
#include "simdjson.h"

namespace deltapolicy::sql {
namespace {

using TakeCell = absl::FunctionRef<absl::Status(Cell)>;

// \p{Z} has the no-break spaces that pasting leaves.
constexpr LazyRE2 kHeader = {
    R"(\s*(--|#|//)\p{Z}(?:Databricks|Fabric|Synapse\p{Z}Analytics)\p{Z}notebook)"};
constexpr LazyRE2 kCellMark = {
    R"([\s\p{Z}]*(?:(?:--|#|//)\p{Z}*(?:COMMAND\p{Z}*-{5,}|(?:PARAMETERS\p{Z}CELL|CELL|METADATA|MARKDOWN))"
    R"(\p{Z}*\*{5,})|--\p{Z}*changeset\p{Z}\S+:.*)[\s\p{Z}]*)"};
constexpr LazyRE2 kGo = {R"((?i)\s*GO\s*;?\s*)"};
constexpr LazyRE2 kMagicPrefix = {R"([\s\p{Z}]*(?:--|#|//)\p{Z}*MAGIC\b\p{Z}?)"};
constexpr LazyRE2 kMagic = {R"([\s\p{Z}]*(?:%%?([A-Za-z][\w-]*)|(!)))"};
constexpr LazyRE2 kBlankOrComment = {R"(\s*(?:(?:--|#|//).*)?\s*)"};

// `otherwise` is for a magic that runs the notebook's own language, such as %time.
Cell::Language LanguageOf(std::string_view name, Cell::Language otherwise) {
  struct Named {
    LazyRE2 pattern;
    Cell::Language language;
  };
  static const Named kLanguages[] = {
      {{"(?i)sql|sparksql"}, Cell::kSql},
      // R's strings and comments are near enough.
      {{"(?i)py|python3?|pyspark|r|sparkr"}, Cell::kPython},
      {{"(?i)scala|spark"}, Cell::kScala},
      {{"(?i)configure"}, Cell::kConfiguration},
      {{"(?i)md|md-sandbox|markdown|html|sh|bash|fs|tsql|skip"}, Cell::kText}};
  for (const auto& [pattern, language] : kLanguages) {
    if (RE2::FullMatch(name, *pattern)) return language;
  }
  // Such as %run or %pip, which Python may follow.
  return otherwise == Cell::kSql ? Cell::kText : otherwise;
}

class CellSplitter {
 public:
  CellSplitter(Cell::Language own, bool go_lines, TakeCell take)
      : own_(own), go_lines_(go_lines), take_(take) {}

  absl::Status Split(std::string_view text, int line) {
    RETURN_IF_ERROR(Start(line));
    for (std::string_view each : absl::StrSplit(text, '\n')) RETURN_IF_ERROR(Add(each, line++));
    return Start(line);
  }

 private:
  absl::Status Add(std::string_view text, int line) {
    if (RE2::FullMatch(text, *kCellMark) || (go_lines_ && RE2::FullMatch(text, *kGo)))
      return Start(line + 1);
    std::string_view inner = text;
    const bool has_prefix = RE2::Consume(&inner, *kMagicPrefix);
    const bool has_code = !RE2::FullMatch(inner, *kBlankOrComment);
    if (in_magic_ && !has_prefix && has_code) RETURN_IF_ERROR(Start(line));
    std::string_view name, bang, rest = inner;
    if (!in_magic_ && (has_prefix || !has_code_) && RE2::Consume(&rest, *kMagic, &name, &bang)) {
      if (has_code_) RETURN_IF_ERROR(Start(line));
      cell_.language = LanguageOf(name, own_);
      in_magic_ = has_prefix;
      // What is before it are comments in the notebook's own language.
      std::erase_if(cell_.text, [](char c) { return c != '\n'; });
      inner = rest;
    } else if (has_prefix != in_magic_) {
      inner = in_magic_ ? "" : text;
    }
    has_code_ |= has_code && has_prefix == in_magic_;
    absl::StrAppend(&cell_.text, inner, "\n");
    return absl::OkStatus();
  }

  absl::Status Start(int line) {
    Cell done = std::exchange(cell_, {own_, line});
    in_magic_ = false;
    return std::exchange(has_code_, false) ? take_(std::move(done)) : absl::OkStatus();
  }

  Cell::Language own_;
  bool go_lines_;
  TakeCell take_;
  Cell cell_;
  bool has_code_ = false;
  // Whether each line of the cell starts with MAGIC.
  bool in_magic_ = false;
};

std::string_view TextAt(simdjson::dom::element element,
                        std::initializer_list<std::string_view> pointers) {
  for (const std::string_view pointer : pointers) {
    if (std::string_view text; element.at_pointer(pointer).get(text) == simdjson::SUCCESS)
      return text;
  }
  return "";
}

std::string SourceOf(simdjson::dom::element cell) {
  std::string source(TextAt(cell, {"/source"}));
  if (simdjson::dom::array lines; cell["source"].get(lines) == simdjson::SUCCESS) {
    for (const simdjson::dom::element line : lines) source += TextAt(line, {""});
  }
  return source;
}

absl::Status CutJupyter(std::string_view text, bool go_lines, TakeCell take) {
  static constexpr LazyRE2 kSource = {R"("source"\s*:\s*(?:\[\s*)?)"};
  simdjson::dom::parser parser;
  simdjson::dom::element notebook;
  simdjson::dom::array cells;
  if (parser.parse(text.data(), text.size()).get(notebook) != simdjson::SUCCESS ||
      notebook["cells"].get(cells) != simdjson::SUCCESS)
    return absl::DataLossError(
        "It is not a Jupyter notebook, which is JSON with a list of `cells`.");
  const std::string_view language =
      TextAt(notebook, {"/metadata/application~1vnd.databricks.v1+notebook/language",
                        "/metadata/language_info/name", "/metadata/kernelspec/language"});
  int line = 1;
  for (const simdjson::dom::element cell : cells) {
    // Editors put each line of a cell's source on a line of the file.
    const std::string_view before = text;
    if (RE2::FindAndConsume(&text, *kSource)) {
      line += static_cast<int>(std::count(before.begin(), text.begin(), '\n'));
    } else {
      text = "";
    }
    if (TextAt(cell, {"/cell_type"}) != "code") continue;
    const std::string_view chosen = TextAt(cell, {"/metadata/microsoft/language"});
    const Cell::Language own = LanguageOf(chosen.empty() ? language : chosen, Cell::kPython);
    RETURN_IF_ERROR(CellSplitter(own, go_lines, take).Split(SourceOf(cell), line));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ForEachCell(const v1::SqlFile& file, bool go_lines, TakeCell take) {
  const std::string_view text = absl::StripPrefix(file.text(), "\xEF\xBB\xBF");
  if (file.kind() == v1::FILE_KIND_JUPYTER) return CutJupyter(text, go_lines, take);
  Cell::Language own = file.kind() == v1::FILE_KIND_PYTHON ? Cell::kPython : Cell::kSql;
  if (std::string_view rest = text, comment; RE2::Consume(&rest, *kHeader, &comment))
    own = comment == "--" ? Cell::kSql : comment == "#" ? Cell::kPython : Cell::kScala;
  return CellSplitter(own, go_lines, take).Split(text, 1);
}

}  // namespace deltapolicy::sql
