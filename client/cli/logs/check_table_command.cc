#include <string>
#include <utility>

#include "absl/strings/strip.h"
#include "client/cli/commands/commands.h"
#include "client/cli/commands/inputs.h"
#include "client/cli/commands/report.h"
#include "client/cli/logs/scan_output.h"
#include "client/cli/logs/table_log.h"
#include "client/client.h"
#include "client/log/inspect.h"
#include "lib/findings/report.h"
#include "lib/status_macros.h"

namespace deltapolicy::cli {
namespace {

absl::StatusOr<delta_log::LatestState> ReadLog(const Arguments& arguments) {
  ASSIGN_OR_RETURN(delta_log::Place place, Locate(arguments.table.path));
  place.path = absl::StripSuffix(place.path, "/_delta_log");
  delta_log::Stores stores;
  absl::StatusOr<delta_log::LatestState> state = delta_log::ReadLatestState(
      stores, place, {.depth = DepthOf(arguments), .version = arguments.table.version});
  if (absl::IsNotFound(state.status()))
    return absl::NotFoundError(place.path +
                               " is not the folder of a Delta table: it has no _delta_log");
  if (state.ok() && state->log.has_newer_staged_commits && !arguments.table.version)
    PrintDiagnostic("warning: its catalog may have accepted newer, staged commits");
  return state;
}

}  // namespace

Result CheckTable(const Arguments& arguments, const Client& client) {
  v1::CheckComplianceRequest request;
  request.set_table_name(arguments.table_name);
  request.set_table_location(LocationOf(arguments));
  (arguments.required_access == "write" ? request.mutable_writers() : request.mutable_readers())
      ->Assign(arguments.engines.begin(), arguments.engines.end());
  absl::StatusOr<v1::CheckComplianceResponse> answer;
  const bool has_log = IsTableFolder(arguments.table.path);
  if (has_log) {
    ASSIGN_OR_RETURN(const delta_log::LatestState state, ReadLog(arguments));
    answer = delta_log::CheckState(client, state, std::move(request));
  } else if (arguments.files) {
    return absl::InvalidArgumentError("--files needs a table's folder");
  } else {
    ASSIGN_OR_RETURN(*request.mutable_table(), ReadTable(arguments.table));
    answer = client.CheckCompliance(request);
  }
  if (answer.ok() && has_log && arguments.quick) {
    Findings skipped;
    skipped.Note(Code::CHECK_SKIPPED, delta_log::kLogFolder,
                 "With --quick, the log was not verified.");
    deltapolicy::Report(std::move(skipped), *answer->mutable_findings());
  }
  return Report(arguments, answer, [&](const auto& response) {
    PrintVerdict(response.verdict(), response.findings());
    if (has_log && !arguments.files) PrintLine(std::string(kFilesNotLookedAt));
    if (response.remedies().empty()) return;
    PrintLine();
    PrintRemedies(response.remedies(), response.remedies_suffice(), "");
  });
}

}  // namespace deltapolicy::cli
