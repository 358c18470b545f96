#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>
#include <utility>
#include <vector>
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "client/cli/commands/commands.h"
#include "client/cli/commands/inputs.h"
#include "client/cli/commands/report.h"
#include "client/cli/commands/table_folder.h"
#include "client/cli/logs/first_policy.h"
#include "client/cli/logs/scan_output.h"
#include "client/cli/logs/table_list.h"
#include "client/cli/logs/table_log.h"
#include "client/client.h"
#include "client/input/files.h"
#include "client/log/scan.h"
#include "lib/findings/refusal.h"
#include "lib/status_macros.h"
#include "lib/text/secrets.h"
#include "lib/text/text.h"

namespace deltapolicy::cli {
namespace {

using delta_log::ListedTable;
using delta_log::Required;

// Setting up the JSON printer costs more than a row does.
constexpr size_t kJsonChunkBytes = 256 << 10;

absl::StatusOr<delta_log::ScanOptions> OptionsOf(const Arguments& arguments) {
  if (arguments.roots.empty() && arguments.tables_file.empty())
    return absl::InvalidArgumentError("name a ROOT to search, or a list with --tables");
  if (arguments.engines.empty() && !arguments.required_access.empty() &&
      arguments.required_access != "none")
    return absl::InvalidArgumentError("--require needs --engine");
  delta_log::ScanOptions options{.roots = arguments.roots,
                                 .name_pattern = arguments.name_pattern,
                                 .depth = DepthOf(arguments),
                                 .find_only = arguments.list_only,
                                 .jobs = arguments.jobs};
  options.inspection.since = arguments.since;
  options.timeout = arguments.table_timeout.value_or(options.timeout);
  if (!arguments.engines.empty() && arguments.required_access != "none")
    options.inspection.required =
        arguments.required_access == "write" ? Required::kWrite : Required::kRead;
  if (arguments.tables_file.empty()) return options;
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(arguments.tables_file));
  absl::StatusOr<std::vector<ListedTable>> tables = ParseTableList(bytes);
  if (!tables.ok()) return InFile(arguments.tables_file, tables.status());
  options.tables = *std::move(tables);
  return options;
}

// The ids of the engines named, or else of the newest of each.
absl::StatusOr<std::vector<std::string>> ChooseEngines(const Arguments& arguments,
                                                       const Client& client) {
  v1::CheckCompatibilityRequest request;
  request.mutable_table()->mutable_protocol()->set_min_reader_version(1);
  request.mutable_table()->mutable_protocol()->set_min_writer_version(1);
  request.mutable_engines()->Assign(arguments.engines.begin(), arguments.engines.end());
  ASSIGN_OR_RETURN(const v1::CheckCompatibilityResponse answer, client.CheckCompatibility(request));
  std::vector<std::string> ids;
  for (const v1::EngineCompatibility& engine : answer.engines()) {
    const std::string& id = engine.engine();
    if (arguments.engines.empty() && !ids.empty() &&
        ids.back().starts_with(id.substr(0, id.find('@') + 1)))
      ids.pop_back();
    if (std::ranges::count(ids, id) == 0) ids.push_back(id);
  }
  return ids;
}

absl::Status PrintScanJson(ScanRows& rows) {
  v1::ScanReport chunk;
  size_t bytes = 0;
  std::string_view separator;
  const auto flush = [&] {
    if (chunk.tables().empty()) return;
    const std::string json = JsonOf(chunk);
    const size_t start = json.find('[') + 1;
    PrintEscaped(absl::StrCat(std::exchange(separator, ","),
                              absl::StripTrailingAsciiWhitespace(
                                  std::string_view(json).substr(start, json.rfind(']') - start))));
    chunk.Clear();
    bytes = 0;
  };
  PrintEscaped("{\n \"tables\": [");
  RETURN_IF_ERROR(rows.ForEach([&](v1::ScannedTable& row) {
    bytes += row.ByteSizeLong();
    chunk.add_tables()->Swap(&row);
    if (bytes > kJsonChunkBytes) flush();
  }));
  flush();
  PrintEscaped("\n ]\n}\n");
  return absl::OkStatus();
}

absl::Status PrintList(ScanRows& rows) {
  return rows.ForEach([](const v1::ScannedTable& row) {
    if (!row.cause().empty()) PrintDiagnostic(row.cause());
    PrintEscaped(absl::StrCat(Printable(row.location()), row.name().empty() ? "" : "\t",
                              Printable(row.name())));
    for (const std::string& name : row.other_names()) PrintEscaped("\t" + Printable(name));
    PrintEscaped("\n");
  });
}

// Standard output holds the statements alone, ready for a SQL shell.
absl::Status PrintRepairs(ScanRows& rows) {
  return rows.ForEach([](const v1::ScannedTable& row) {
    for (const v1::Remedy& remedy : row.remedies()) {
      for (const v1::Finding& note : remedy.findings())
        PrintDiagnostic(absl::StrCat(row.location(), ": ", note.message()));
      PrintEscaped(remedy.sql() + "\n");
    }
    if (row.status() > v1::TABLE_STATUS_HEALTHY && !row.remedies_suffice()) {
      PrintDiagnostic(absl::StrCat(row.location(), " is ", StatusWord(row.status()),
                                   ", and no statement fixes all of it"));
    }
  });
}

absl::Status PrintRows(const Arguments& arguments, ScanRows& rows,
                       const std::vector<std::string>& engines) {
  if (arguments.list_only) return PrintList(rows);
  if (arguments.sql) return PrintRepairs(rows);
  if (arguments.json) return PrintScanJson(rows);
  return arguments.csv ? PrintScanCsv(rows, engines) : PrintScanSummary(rows, engines);
}

absl::Status CannotWrite(const std::string& path) {
  return absl::ErrnoToStatus(errno != 0 ? errno : EIO, "cannot write " + path);
}

std::vector<std::string> FactsOf(const Arguments& arguments, absl::Time start) {
  const auto shown = [](absl::Time time) {
    return absl::FormatTime("%Y-%m-%d %H:%M:%S UTC", time, absl::UTCTimeZone());
  };
  std::vector<std::string> roots = arguments.roots;
  if (!arguments.tables_file.empty())
    roots.push_back("the tables in " + DisplayName(arguments.tables_file));
  const Connection& rules = arguments.connection;
  std::vector<std::string> facts = {
      absl::StrCat("Scanned ", absl::StrJoin(roots, ", "), " at ", shown(start), "."),
      !rules.policy_file.empty() ? absl::StrCat("Policy: ", rules.policy_file, ".")
      : !rules.server.empty()    ? absl::StrCat("Policy: that of the server ", rules.server, ".")
                                 : "No policy was applied."};
  if (arguments.since)
    facts.push_back(absl::StrCat("Commits since ", shown(*arguments.since), " were replayed."));
  if (arguments.quick) facts.emplace_back(kLogNotVerified);
  if (!arguments.files) facts.emplace_back(kFilesNotLookedAt);
  for (std::string& fact : facts) fact = WithoutPasswords(Printable(fact));
  return facts;
}

absl::Status WritePage(const Arguments& arguments, absl::Time start, ScanRows& rows,
                       const std::vector<std::string>& engines) {
  std::ofstream page(arguments.html_file);
  RETURN_IF_ERROR(WriteScanHtml(rows, engines, FactsOf(arguments, start), page));
  return page.flush() ? absl::OkStatus() : CannotWrite(arguments.html_file);
}

struct Seen {
  size_t unhealthy = 0, unnamed = 0;
};

ExitCode Conclude(const Arguments& arguments, const delta_log::ScanOutcome& outcome, size_t rows,
                  const Seen& seen) {
  if (seen.unnamed > 0) {
    PrintDiagnostic(absl::StrCat(
        "rules on names may apply to ", Counted(seen.unnamed, "table"),
        " without a name; name them with the policy's `names`, --name-pattern or --tables"));
  }
  for (const std::string& cause : outcome.bad_roots) PrintDiagnostic(cause);
  if (rows == 0) PrintDiagnostic("no Delta table was found");
  if (!outcome.unanswered.ok()) return ReportFailure(arguments, outcome.unanswered);
  if (rows == 0 || !outcome.bad_roots.empty()) return ExitCode::kBadInput;
  return seen.unhealthy == 0 ? ExitCode::kAllowed : ExitCode::kDenied;
}

Result FailureToChoose(const Arguments& arguments, const absl::Status& status) {
  const std::optional<v1::Refusal> refusal = RefusalOf(status);
  if (!refusal) return ReportFailure(arguments, status);
  return absl::InvalidArgumentError(
      absl::StrCat(refusal->findings(0).message(), " ", refusal->findings(0).suggestion()));
}

ExitCode ExitWith(ExitCode code, const delta_log::ScanOutcome& outcome) {
  if (outcome.left_threads)
    std::_Exit(static_cast<int>(std::cout.flush() ? code : ExitCode::kBadInput));
  return code;
}

}  // namespace

Result InitPolicy(const Arguments& arguments, const Client& client) {
  ASSIGN_OR_RETURN(delta_log::ScanOptions options, OptionsOf(arguments));
  options.depth = delta_log::Depth::kQuick;
  const absl::StatusOr<std::vector<std::string>> engines = ChooseEngines(arguments, client);
  if (!engines.ok()) return FailureToChoose(arguments, engines.status());
  options.inspection.engines = *engines;
  for (std::string& root : options.roots) {
    ASSIGN_OR_RETURN(root, ResolveFolder(root));
  }
  FirstPolicy policy(options.roots, *engines, arguments.required_access == "write");
  ASSIGN_OR_RETURN(const delta_log::ScanOutcome outcome,
                   delta_log::Scan(options, client,
                                   [&](const v1::ScannedTable& row, size_t) { policy.Add(row); }));
  const ExitCode code = Conclude(arguments, outcome, policy.tables(), {});
  if (code == ExitCode::kAllowed) PrintEscaped(policy.Text());
  return ExitWith(code, outcome);
}

Result Scan(const Arguments& arguments, const Client& client) {
  ASSIGN_OR_RETURN(delta_log::ScanOptions options, OptionsOf(arguments));
  const absl::StatusOr<std::vector<std::string>> engines = ChooseEngines(arguments, client);
  if (!engines.ok()) return FailureToChoose(arguments, engines.status());
  options.inspection.engines = *engines;
  // Before the scan, which may be long. An earlier page stays until there is a new one.
  if (!arguments.html_file.empty() && !std::ofstream(arguments.html_file, std::ios::app))
    return CannotWrite(arguments.html_file);

  ASSIGN_OR_RETURN(ScanRows rows, ScanRows::Create());
  const absl::Time start = absl::Now();
  Seen seen;
  auto progress = ShowProgress("tables");
  ASSIGN_OR_RETURN(
      const delta_log::ScanOutcome outcome,
      delta_log::Scan(options, client, [&](const v1::ScannedTable& row, size_t waiting) {
        rows.Add(row);
        seen.unhealthy += row.status() > v1::TABLE_STATUS_HEALTHY ? 1 : 0;
        seen.unnamed +=
            row.status() == v1::TABLE_STATUS_UNCHECKED && row.cause() == delta_log::kUnnamed ? 1
                                                                                             : 0;
        progress(rows.size() + waiting);
      }));
  progress = nullptr;
  absl::Status written = PrintRows(arguments, rows, *engines);
  if (!arguments.html_file.empty()) written.Update(WritePage(arguments, start, rows, *engines));
  if (!written.ok()) PrintDiagnostic(written.message());
  const ExitCode code =
      written.ok() ? Conclude(arguments, outcome, rows.size(), seen) : ExitCode::kBadInput;
  return ExitWith(code, outcome);
}

}  // namespace deltapolicy::cli
