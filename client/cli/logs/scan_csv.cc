#include <string_view>
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "client/cli/commands/report.h"
#include "client/cli/logs/scan_output.h"
#include "lib/text/text.h"

namespace deltapolicy::cli {
namespace {

void AppendCell(std::string* out, const std::string& text) {
  std::string cell = Printable(text);
  // A spreadsheet would run it as a formula.
  if (absl::StripLeadingAsciiWhitespace(cell).find_first_of("=+-@") == 0) cell.insert(0, "'");
  const bool plain = cell.find_first_of("\",;") == std::string::npos;
  *out += plain ? cell : absl::StrCat("\"", absl::StrReplaceAll(cell, {{"\"", "\"\""}}), "\"");
}

void PrintRecord(const std::vector<std::string>& cells) {
  PrintEscaped(absl::StrJoin(cells, ",", AppendCell) + "\n");
}

std::string DepthWords(v1::ScanDepth depth) {
  if (depth == v1::SCAN_DEPTH_QUICK) return "log not verified";
  return depth == v1::SCAN_DEPTH_FILES ? "log and files" : depth == v1::SCAN_DEPTH_LOG ? "log" : "";
}

std::vector<std::string> CellsOf(const v1::ScannedTable& row, size_t engines) {
  const auto number = [&](int64_t value) { return row.has_table() ? absl::StrCat(value) : ""; };
  std::vector<std::string> cells = {row.location(),
                                    row.name(),
                                    StatusWord(row.status()),
                                    number(row.table().version()),
                                    number(row.table().protocol().min_reader_version()),
                                    number(row.table().protocol().min_writer_version()),
                                    absl::StrJoin(row.features(), " "),
                                    row.has_complies() ? YesOrNo(row.complies()) : "",
                                    YesOrNo(row.possibly_behind())};
  const size_t end = cells.size() + 2 * engines;
  for (const v1::EngineCompatibility& engine : row.engines())
    cells.insert(cells.end(), {AccessWord(engine.read()), AccessWord(engine.write())});
  cells.resize(end);
  std::vector<std::string_view> reasons, warnings, statements, cautions;
  if (!row.cause().empty()) reasons.push_back(row.cause());
  for (const v1::Finding& finding : row.findings()) {
    if (finding.severity() == v1::SEVERITY_ERROR) reasons.push_back(finding.message());
    if (finding.severity() == v1::SEVERITY_WARNING) warnings.push_back(finding.message());
  }
  for (const v1::Remedy& remedy : row.remedies()) {
    statements.push_back(remedy.sql());
    for (const v1::Finding& note : remedy.findings()) cautions.push_back(note.message());
  }
  cells.insert(cells.end(), {absl::StrJoin(reasons, " "), absl::StrJoin(statements, " "),
                             statements.empty() ? "" : YesOrNo(row.remedies_suffice()),
                             absl::StrJoin(cautions, " "), absl::StrJoin(warnings, " "),
                             DepthWords(row.depth())});
  return cells;
}

}  // namespace

absl::Status PrintScanCsv(ScanRows& rows, const std::vector<std::string>& engines) {
  std::vector<std::string> heading = {
      "location",           "name",     "status",   "version",        "min_reader_version",
      "min_writer_version", "features", "complies", "possibly_behind"};
  for (const std::string& engine : engines)
    heading.insert(heading.end(), {engine + " read", engine + " write"});
  heading.insert(heading.end(),
                 {"reasons", "sql", "sql_suffices", "sql_cautions", "warnings", "verified"});
  PrintRecord(heading);
  return rows.ForEach(
      [&](const v1::ScannedTable& row) { PrintRecord(CellsOf(row, engines.size())); });
}

}  // namespace deltapolicy::cli
