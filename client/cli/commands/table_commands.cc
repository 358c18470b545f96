// describe, diff and compat.

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "client/cli/commands/commands.h"
#include "client/cli/commands/inputs.h"
#include "client/cli/commands/report.h"
#include "client/client.h"
#include "lib/findings/refusal.h"
#include "lib/status_macros.h"
#include "lib/syntax/quoting.h"
#include "lib/text/text.h"

namespace deltapolicy::cli {
namespace {

void PrintDescription(const v1::Table& table, const v1::DescribeTableResponse& response) {
  Rows heading;
  if (table.has_version()) heading.push_back({"Version:", absl::StrCat(table.version())});
  heading.push_back({"Protocol:", Versions(response.protocol())});
  PrintColumns(heading);
  Rows features;
  for (const std::string& name : response.supported_features().names()) {
    features.push_back(
        {name, Contains(response.active_features().names(), name) ? "active" : "supported"});
  }
  PrintSection("Features:", features);
  PrintSection("Properties:", PropertyRows(response.properties()));
  PrintFindings(response.findings());
}

bool HasChanges(const v1::DiffPropertiesResponse& response) {
  return !response.set_properties().empty() || !response.unset_keys().empty();
}

void PrintDiff(const StringMap& before, const v1::DiffPropertiesResponse& response) {
  Rows rows;
  for (const std::string& key : response.unset_keys()) rows.push_back({"- " + key});
  for (const auto& [key, value] : Sorted(response.set_properties())) {
    if (before.contains(key)) {
      rows.push_back({"~ " + key, absl::StrCat("= ", before.at(key), " -> ", value)});
    } else {
      rows.push_back({"+ " + key, "= " + value});
    }
  }
  PrintColumns(HasChanges(response) ? rows : Rows{{"No changes."}});
  PrintFindings(response.findings());
}

// Standard output holds the statements alone, ready for a SQL shell.
void PrintSql(const std::string& table, const v1::DiffPropertiesResponse& response) {
  PrintEscaped(AlterPropertiesSql(table,
                                  {response.unset_keys().begin(), response.unset_keys().end()},
                                  Sorted(response.set_properties())));
  for (const v1::Finding& finding : response.findings()) {
    PrintDiagnostic(absl::StrCat(Headline(finding), ": ", finding.message()));
  }
}

absl::StatusOr<std::string> SqlTarget(const Arguments& arguments) {
  if (!arguments.table_name.empty()) return SqlTableName(arguments.table_name);
  const std::string location = LocationOf(arguments);
  if (location.empty())
    return absl::InvalidArgumentError("--sql needs --table-name or --table-location");
  return SqlTablePath(location);
}

std::string Blockers(const v1::EngineCompatibility& engine) {
  Names names = engine.read_blockers();
  for (const std::string& name : engine.write_blockers()) {
    if (!Contains(names, name)) *names.Add() = name;
  }
  return Joined(names);
}

void PrintMatrix(const v1::CheckCompatibilityResponse& response, bool explain) {
  Rows rows = {{"ENGINE", "READ", "WRITE", "BLOCKERS"}};
  bool explainable = false;
  for (const v1::EngineCompatibility& engine : response.engines()) {
    rows.push_back(
        {engine.engine(), AccessWord(engine.read()), AccessWord(engine.write()), Blockers(engine)});
    explainable |= !engine.findings().empty();
  }
  PrintColumns(rows);
  if (!explain && explainable) {
    PrintLine();
    PrintLine("Name an engine with --engine for the reasons and the fixes.");
    return;
  }
  for (const v1::EngineCompatibility& engine : response.engines()) {
    if (engine.findings().empty()) continue;
    PrintLine();
    PrintLine(engine.engine() + ":");
    for (const v1::Finding& finding : engine.findings()) PrintFinding(finding, "  ");
  }
}

}  // namespace

Result Describe(const Arguments& arguments, const Client& client) {
  v1::DescribeTableRequest request;
  ASSIGN_OR_RETURN(*request.mutable_table(), ReadTable(arguments.table));
  return Report(arguments, client.DescribeTable(request),
                [&](const auto& response) { PrintDescription(request.table(), response); });
}

Result Diff(const Arguments& arguments, const Client& client) {
  v1::DiffPropertiesRequest request;
  request.set_table_name(arguments.table_name);
  request.set_table_location(LocationOf(arguments));
  request.set_keep_unlisted(arguments.keep_unlisted);
  ASSIGN_OR_RETURN(*request.mutable_table(), ReadTable(arguments.table));
  ASSIGN_OR_RETURN(*request.mutable_session_conf(), ReadSession(arguments));
  PropertySource desired = arguments.properties;
  // A failed export must not unset every property.
  desired.may_be_empty = false;
  ASSIGN_OR_RETURN(*request.mutable_desired_properties(), ReadRequiredProperties(desired));
  std::string target;
  if (arguments.sql) {
    ASSIGN_OR_RETURN(target, SqlTarget(arguments));
  }
  const absl::StatusOr<v1::DiffPropertiesResponse> result = client.DiffProperties(request);
  const ExitCode code = Report(arguments, result, [&](const auto& response) {
    if (arguments.sql) return PrintSql(target, response);
    PrintDiff(request.table().metadata().configuration(), response);
  });
  return result.ok() && arguments.exit_code && HasChanges(*result) ? ExitCode::kDenied : code;
}

Result Compat(const Arguments& arguments, const Client& client) {
  v1::CheckCompatibilityRequest request;
  request.mutable_engines()->Assign(arguments.engines.begin(), arguments.engines.end());
  ASSIGN_OR_RETURN(*request.mutable_table(), ReadTable(arguments.table));
  const absl::StatusOr<v1::CheckCompatibilityResponse> result = client.CheckCompatibility(request);
  const ExitCode code = Report(arguments, result, [&](const auto& response) {
    PrintMatrix(response, /*explain=*/!arguments.engines.empty());
  });
  if (!result.ok() || arguments.required_access.empty()) return code;
  const bool satisfied = std::ranges::all_of(result->engines(), [&](const auto& engine) {
    return (arguments.required_access == "read" ? engine.read() : engine.write()) ==
           v1::ACCESS_SUPPORTED;
  });
  return satisfied ? ExitCode::kAllowed : ExitCode::kDenied;
}

}  // namespace deltapolicy::cli
