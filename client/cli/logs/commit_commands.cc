// check-commit and audit.

#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/commands/commands.h"
#include "client/cli/commands/inputs.h"
#include "client/cli/commands/report.h"
#include "client/cli/logs/table_log.h"
#include "client/client.h"
#include "client/input/files.h"
#include "client/log/ask_about_commit.h"
#include "client/log/audit.h"
#include "client/log/file_list.h"
#include "lib/properties/redaction.h"
#include "lib/status_macros.h"
#include "lib/text/address.h"

namespace deltapolicy::cli {
namespace {

// The table before the commit, with no path for a first commit. A commit that lies in a log is
// checked against the version before it, unless the arguments name another table or version.
TableSource TableBefore(const Arguments& arguments) {
  const std::optional<delta_log::CommitPlace> place = PlaceOfCommit(arguments.file);
  if (!place || arguments.table.version || arguments.proposed) return arguments.table;
  if (!arguments.table.path.empty()) {
    const absl::StatusOr<delta_log::LogListing> log = ListTableLog(arguments.table.path);
    if (!log.ok() || log->folder != place->log_folder) return arguments.table;
  }
  if (place->version == 0) return {};
  return {.path = place->log_folder, .version = place->version - 1};
}

// Byte for byte, since that is what engines will read. A pipe is read whole, into `piped`.
absl::StatusOr<CommitFile> OpenCommit(const std::string& path, std::string& piped) {
  std::error_code ignored;
  if (IsUri(path) || (path != kStandardInput && std::filesystem::is_regular_file(path, ignored))) {
    ASSIGN_OR_RETURN(const delta_log::Place place, Locate(path));
    return place.storage.OpenInPieces(place.path);
  }
  ASSIGN_OR_RETURN(piped, ReadFile(path));
  return CommitFile::Of(piped);
}

Rows ProtocolRows(const v1::AuditReport& report) {
  Rows rows;
  for (const v1::ProtocolChange& change : report.protocol_changes()) {
    std::vector<std::string> features;
    for (const std::string& name : change.added_features()) features.push_back("+" + name);
    for (const std::string& name : change.removed_features()) features.push_back("-" + name);
    rows.push_back(
        {absl::StrCat(change.from_checkpoint() ? "by version " : "version ", change.version()),
         Versions(change.protocol()), absl::StrJoin(features, " ")});
  }
  return rows;
}

std::string Span(int64_t first, int64_t last) {
  return first == last ? absl::StrCat("version ", first)
                       : absl::StrCat("versions ", first, " to ", last);
}

void PrintHistoryOfFindings(const v1::AuditReport& report) {
  if (report.findings().empty()) return;
  PrintLine();
  PrintLine("Findings:");
  std::string last_title;
  for (const v1::AuditFinding& entry : report.findings()) {
    std::string title = Span(entry.first_version(), entry.last_version());
    if (entry.occurrences() <= entry.last_version() - entry.first_version()) {
      absl::StrAppend(&title, ", in ", entry.occurrences(), " of them");
    }
    if (title != last_title) PrintLine(absl::StrCat("  ", title, ":"));
    last_title = title;
    PrintFinding(entry.finding(), "    ");
  }
}

void PrintAudit(const v1::AuditReport& report) {
  for (const v1::AuditRange& range : report.ranges()) {
    PrintLine(absl::StrCat("Replayed ", Span(range.first_version(), range.last_version()),
                           range.checkpoint().empty() ? "" : ", from ", range.checkpoint()));
  }
  PrintSection("Protocol:", ProtocolRows(report));
  PrintHistoryOfFindings(report);
  FindingList findings;
  for (const v1::AuditFinding& entry : report.findings()) *findings.Add() = entry.finding();
  PrintLine();
  PrintLine(absl::StrCat(Summary(report.verdict(), findings), " ",
                         Counted(static_cast<size_t>(report.commits_checked()), "commit"),
                         " checked, ", report.denied_versions_size(), " denied."));
}

}  // namespace

Result CheckCommit(const Arguments& arguments, const Client& client) {
  v1::ValidateCommitRequest request;
  request.set_table_name(arguments.table_name);
  Arguments located = arguments;
  if (const std::optional<delta_log::CommitPlace> place = PlaceOfCommit(arguments.file);
      place && arguments.table.path.empty())
    located.table.path = place->log_folder;
  request.set_table_location(LocationOf(located));
  request.set_file_actions_omitted(arguments.file_actions_omitted);
  std::string piped;
  CommitFile commit;
  if (arguments.proposed) {
    ASSIGN_OR_RETURN(*request.mutable_proposed(),
                     ReadTable({arguments.file, arguments.table.format, std::nullopt}));
  } else {
    ASSIGN_OR_RETURN(commit, OpenCommit(arguments.file, piped));
  }
  const TableSource before = TableBefore(arguments);
  if (!before.path.empty()) {
    ASSIGN_OR_RETURN(*request.mutable_current(), ReadTable(before));
  } else if (before.version) {
    return absl::InvalidArgumentError("--at-version needs --table");
  }
  if (arguments.file_count) request.set_current_file_count(*arguments.file_count);
  const auto list_files = [&]() -> absl::StatusOr<LiveFiles> {
    ASSIGN_OR_RETURN(const delta_log::LogListing log, ListTableLog(before.path));
    return delta_log::ReadFiles(log, request.current().version());
  };
  const auto [result, unread] =
      arguments.proposed ? delta_log::CommitAnswer{client.ValidateCommit(request)}
      : IsTableFolder(before.path)
          ? delta_log::AskAboutCommit(client, request, commit, list_files)
          : delta_log::CommitAnswer{client.ValidateCommitFile(request, commit)};
  RETURN_IF_ERROR(unread);
  return Report(arguments, result, [&](const auto& response) {
    if (!request.has_current()) {
      PrintLine("Checked as a table's first commit.");
    } else if (request.current().has_version()) {
      PrintLine(absl::StrCat("Checked against version ", request.current().version(), "."));
    }
    PrintVerdict(response.verdict(), response.findings());
  });
}

Result Audit(const Arguments& arguments, const Client& client) {
  ASSIGN_OR_RETURN(const delta_log::LogListing log, ListTableLog(arguments.table.path));
  ASSIGN_OR_RETURN(delta_log::AuditResult audit,
                   delta_log::AuditLog(log, client, arguments.table_name, LocationOf(arguments),
                                       ShowProgress("commits")));
  if (!audit.unanswered.ok()) return ReportFailure(arguments, audit.unanswered);
  if (audit.report.has_table()) Redact(*audit.report.mutable_table());
  return Report(arguments, absl::StatusOr<v1::AuditReport>(std::move(audit.report)), PrintAudit);
}

}  // namespace deltapolicy::cli
