#include <google/protobuf/util/json_util.h>
#include <map>
#include <string>
#include <utility>
#include <vector>
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "client/cli/commands/commands.h"
#include "client/cli/commands/inputs.h"
#include "client/cli/commands/report.h"
#include "client/cli/commands/script_files.h"
#include "client/cli/commands/table_folder.h"
#include "client/cli/io/terminal.h"
#include "client/client.h"
#include "client/input/encoding.h"
#include "client/input/files.h"
#include "deltapolicy/v1/scan.pb.h"
#include "lib/properties/redaction.h"
#include "lib/status_macros.h"
#include "lib/text/text.h"
#include "lib/text/unicode.h"

namespace deltapolicy::cli {
namespace {

absl::StatusOr<std::string> ReadText(const std::string& path) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  absl::StatusOr<std::string> text = DecodeText(bytes);
  const absl::Status status = text.ok() ? CheckUtf8(*text) : text.status();
  if (!status.ok()) return InFile(path, status);
  return text;
}

absl::Status ReadScript(const std::string& path, v1::SqlFile& file) {
  file.set_name(IsUtf8(path) ? DisplayName(path) : Printable(path));
  if (absl::EndsWithIgnoreCase(path, ".py")) file.set_kind(v1::FILE_KIND_PYTHON);
  if (absl::EndsWithIgnoreCase(path, ".ipynb")) file.set_kind(v1::FILE_KIND_JUPYTER);
  ASSIGN_OR_RETURN(*file.mutable_text(), ReadText(path));
  if (file.text().empty())
    PrintDiagnostic(absl::StrCat("warning: ", DisplayName(path), ": it is empty"));
  return absl::OkStatus();
}

absl::Status AddScannedTables(const std::string& path, bool& scanned,
                              v1::CheckSqlRequest& request) {
  ASSIGN_OR_RETURN(const std::string text, ReadText(path));
  v1::ScanReport report;
  const absl::Status parsed = google::protobuf::util::JsonStringToMessage(text, &report);
  if (!parsed.ok() || report.tables().empty()) {
    return InFile(path,
                  absl::InvalidArgumentError(absl::StrCat(
                      "expected the output of `scan --json`; give any other table as NAME=TABLE (",
                      parsed.ok() ? "it has no tables" : Clip(parsed.message(), 300), ")")));
  }
  bool complete = true;
  for (const v1::ScannedTable& row : report.tables()) {
    // The policy at hand may be another than the scan's, so it names its tables again.
    std::vector<std::string> names = {row.named_by_policy() ? "" : row.name()};
    names.insert(names.end(), row.other_names().begin(), row.other_names().end());
    // What could not be read may be a folder of tables. A table without a name may have any.
    complete &= row.has_table() && !row.name().empty();
    for (const std::string& name : names) {
      v1::ExistingTable& table = *request.add_tables();
      table.set_name(name);
      table.set_location(row.location());
      table.set_unreadable(!row.has_table());
      if (row.has_table()) *table.mutable_table() = row.table();
    }
  }
  const bool is_first = !std::exchange(scanned, true);
  request.set_tables_complete(complete && (is_first || request.tables_complete()));
  return absl::OkStatus();
}

// NAME=TABLE, a table's folder, or a scan.
absl::Status AddTables(const std::string& given, bool& scanned, v1::CheckSqlRequest& request) {
  const size_t equals = given.find('=');
  const std::string name = given.substr(0, equals);
  // A folder may have an = in its name.
  const bool named =
      equals != std::string::npos && (!absl::StrContains(name, '/') || name.ends_with('`'));
  const std::string path = named ? given.substr(equals + 1) : given;
  if (named && (name.empty() || path.empty()))
    return absl::InvalidArgumentError(absl::StrCat("expected NAME=TABLE, not ", Quote(given)));
  if (!named && !IsTableFolder(path)) return AddScannedTables(path, scanned, request);
  v1::ExistingTable& table = *request.add_tables();
  if (named) table.set_name(name);
  ASSIGN_OR_RETURN(*table.mutable_table(), ReadTable({.path = path, .version = std::nullopt}));
  if (!IsTableFolder(path)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string place, ResolveFolder(path));
  table.set_location(IsUtf8(place) ? place : path);
  return absl::OkStatus();
}

// GitHub reads a workflow command up to the end of its line, and a property up to a comma or a
// colon.
std::string ForGithub(std::string_view text, bool is_property) {
  const std::string escaped = absl::StrReplaceAll(Printable(text), {{"%", "%25"}});
  return is_property ? absl::StrReplaceAll(escaped, {{":", "%3A"}, {",", "%2C"}}) : escaped;
}

void PrintAnnotation(const v1::Finding& finding) {
  const bool is_note = finding.severity() == v1::SEVERITY_NOTE;
  const std::string place = finding.has_source()
                                ? absl::StrCat("file=", ForGithub(finding.source().file(), true),
                                               ",line=", finding.source().line(), ",")
                                : "";
  PrintEscaped(absl::StrCat(
      "::", is_note ? "notice" : Words(v1::Severity_Name(finding.severity()), "SEVERITY_"), " ",
      place, "title=", ForGithub(finding.code(), true), "::", ForGithub(finding.message(), false),
      finding.suggestion().empty() ? "" : "%0A", ForGithub(finding.suggestion(), false), "\n"));
}

void PrintAtSource(const v1::Finding& finding) {
  const v1::SourceLine& source = finding.source();
  if (!finding.has_source()) return PrintFinding(finding, "");
  PrintLine(absl::StrCat(source.file(), ":", source.line(), ": ", Headline(finding)));
  PrintLine(
      absl::StrCat("  ", source.line(), " | ", absl::StrReplaceAll(source.text(), {{"\t", "  "}})));
  PrintLine("  " + finding.message());
  if (!finding.suggestion().empty()) PrintLine("  Suggestion: " + finding.suggestion());
}

// `shown` has the first table that lost each set of engines.
void PrintChanges(const v1::TableChanges& table, std::map<Rows, std::string>& shown) {
  std::string line = absl::StrCat(table.name(), ": ",
                                  table.dropped()   ? "dropped"
                                  : table.created() ? "created"
                                                    : "changed");
  if (!table.added_features().empty())
    absl::StrAppend(&line, "; gains ", Joined(table.added_features()));
  if (!table.removed_features().empty())
    absl::StrAppend(&line, "; loses ", Joined(table.removed_features()));
  PrintLine(line);
  google::protobuf::RepeatedPtrField<v1::EngineLockout> lost;
  for (const v1::EngineLockout& each : table.locked_out_engines()) {
    if (each.highlighted()) *lost.Add() = each;
  }
  if (lost.empty()) return;
  const std::string heading =
      table.created() ? "  Engines that will lack access:" : "  Engines locked out:";
  const auto [first, is_new] = shown.emplace(LockoutRows(lost), table.name());
  PrintLine(is_new ? heading : absl::StrCat(heading, " as for ", first->second));
  if (is_new) PrintColumns(first->first, 4);
}

void PrintCheck(const v1::CheckSqlResponse& answer, bool annotate) {
  for (const v1::Finding& finding : answer.findings()) {
    if (annotate) PrintAnnotation(finding);
    PrintAtSource(finding);
    PrintLine();
  }
  std::map<Rows, std::string> shown;
  for (const v1::TableChanges& table : answer.changes()) PrintChanges(table, shown);
  if (!answer.changes().empty()) PrintLine();
  for (const v1::SourceLine& source : answer.reviewed())
    PrintLine(absl::StrCat(source.file(), ":", source.line(), ": reviewed, and not checked: ",
                           absl::StripAsciiWhitespace(source.text())));
  if (!answer.reviewed().empty()) PrintLine();
  PrintLine(absl::StrCat(
      Summary(answer.verdict(), answer.findings()), " ",
      Counted(answer.statements_checked(), "statement"), " checked, ",
      answer.reviewed().empty() ? "" : absl::StrCat(answer.reviewed_size(), " reviewed, "),
      answer.statements_skipped(), " skipped."));
}

}  // namespace

Result CheckSql(const Arguments& arguments, const Client& client) {
  if (arguments.json && !arguments.annotations.empty())
    return absl::InvalidArgumentError("--annotations excludes --json");
  v1::CheckSqlRequest request;
  for (const std::string& given : arguments.scripts) {
    ASSIGN_OR_RETURN(const std::vector<std::string> paths,
                     IsFolder(given) ? ScriptsIn(given) : std::vector{given});
    for (const std::string& path : paths) RETURN_IF_ERROR(ReadScript(path, *request.add_files()));
  }
  request.set_brace_placeholders(arguments.brace_placeholders);
  request.set_go_lines(arguments.go_lines);
  request.mutable_engines()->Assign(arguments.engines.begin(), arguments.engines.end());
  bool scanned = false;
  for (const std::string& given : arguments.existing_tables)
    RETURN_IF_ERROR(AddTables(given, scanned, request));
  ASSIGN_OR_RETURN(*request.mutable_variables(), ReadProperties(arguments.variables));
  ASSIGN_OR_RETURN(*request.mutable_session_conf(), ReadSession(arguments));
  absl::StatusOr<v1::CheckSqlResponse> answer = client.CheckSql(request);
  if (answer.ok()) {
    for (auto& [name, table] : *answer->mutable_tables()) Redact(table);
  }
  const ExitCode code = Report(arguments, answer, [&](const auto& response) {
    PrintCheck(response, !arguments.annotations.empty());
  });
  // A refusal is about the options, or about a limit, and is no verdict on the scripts.
  return !answer.ok() && code == ExitCode::kDenied ? ExitCode::kBadInput : code;
}

}  // namespace deltapolicy::cli
