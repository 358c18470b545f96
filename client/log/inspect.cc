#include "client/log/inspect.h"

#include <algorithm>
#include <optional>
#include <utility>
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "client/log/recent_commits.h"
#include "deltapolicy/v1/scan.pb.h"
#include "lib/findings/codes.h"
#include "lib/findings/refusal.h"
#include "lib/properties/redaction.h"
#include "lib/releases/features.h"
#include "lib/status_macros.h"
#include "lib/text/text.h"

namespace deltapolicy::delta_log {
namespace {

void Worsen(v1::TableStatus status, v1::ScannedTable& row) {
  row.set_status(std::max(row.status(), status));
}

void Classify(v1::ScannedTable& row) {
  bool certain = true, complies = true;
  for (const v1::Finding& finding : row.findings()) {
    if (finding.severity() != v1::SEVERITY_ERROR) continue;
    if (finding.code() == InfoOf(Code::POLICY_TABLE_UNIDENTIFIED).name) {
      certain = false;
      continue;
    }
    complies &= finding.rule().empty();
    Worsen(!finding.rule().empty()                 ? v1::TABLE_STATUS_NONCOMPLIANT
           : finding.code().starts_with("ENGINE_") ? v1::TABLE_STATUS_LOCKED_OUT
                                                   : v1::TABLE_STATUS_FAULTY,
           row);
  }
  if (certain || !complies) row.set_complies(complies);
  if (!certain) row.set_cause(kUnnamed);
  Worsen(certain ? v1::TABLE_STATUS_HEALTHY : v1::TABLE_STATUS_UNCHECKED, row);
}

absl::Status ReplayRecentCommits(const Client& client, const LatestState& state, absl::Time since,
                                 v1::ScannedTable& row) {
  History history{
      .log = state.log, .client = client, .names = {row.name()}, .location = row.location()};
  history.names.insert(history.names.end(), row.other_names().begin(), row.other_names().end());
  const int known = row.findings_size();
  const HistoryResult result =
      CheckCommitsSince(std::move(history), since, *row.mutable_findings());
  if (std::any_of(row.findings().begin() + known, row.findings().end(),
                  [](const v1::Finding& each) { return each.severity() == v1::SEVERITY_ERROR; }))
    row.set_remedies_suffice(false);
  if (!result.table.ok()) {
    row.set_cause("its recent commits could not be replayed: " +
                  Printable(absl::StrReplaceAll(result.table.status().message(), {{"\n", "; "}})));
    Worsen(v1::TABLE_STATUS_UNCHECKED, row);
  }
  return result.unanswered;
}

absl::Status CheckCompliance(const Client& client, const Inspection& inspection,
                             const LatestState& state, v1::ScannedTable& row) {
  v1::CheckComplianceRequest request;
  request.set_table_name(row.name());
  *request.mutable_other_names() = row.other_names();
  request.set_table_location(row.location());
  if (inspection.required != Required::kNothing) {
    (inspection.required == Required::kRead ? request.mutable_readers() : request.mutable_writers())
        ->Assign(inspection.engines.begin(), inspection.engines.end());
  }
  ASSIGN_OR_RETURN(v1::CheckComplianceResponse answer,
                   CheckState(client, state, std::move(request)));
  if (row.name().empty() && !answer.name_from_policy().empty()) {
    row.set_name(answer.name_from_policy());
    row.set_named_by_policy(true);
  }
  row.set_remedies_suffice(answer.remedies_suffice());
  row.mutable_findings()->Swap(answer.mutable_findings());
  row.mutable_matched_rules()->Swap(answer.mutable_matched_rules());
  row.mutable_remedies()->Swap(answer.mutable_remedies());
  if (inspection.since) RETURN_IF_ERROR(ReplayRecentCommits(client, state, *inspection.since, row));
  Classify(row);
  return absl::OkStatus();
}

absl::Status Describe(const Client& client, const Inspection& inspection, v1::ScannedTable& row) {
  v1::DescribeTableRequest request;
  *request.mutable_table() = row.table();
  ASSIGN_OR_RETURN(const v1::DescribeTableResponse description, client.DescribeTable(request));
  *row.mutable_features() = description.supported_features().names();
  *row.mutable_active_features() = description.active_features().names();
  if (std::ranges::any_of(row.features(), CoordinatesCommits)) row.set_possibly_behind(true);
  v1::CheckCompatibilityRequest access;
  access.mutable_table()->Swap(request.mutable_table());
  access.mutable_engines()->Assign(inspection.engines.begin(), inspection.engines.end());
  ASSIGN_OR_RETURN(v1::CheckCompatibilityResponse answer, client.CheckCompatibility(access));
  row.mutable_engines()->Swap(answer.mutable_engines());
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::CheckComplianceResponse> CheckState(const Client& client,
                                                       const LatestState& state,
                                                       v1::CheckComplianceRequest request) {
  v1::CheckComplianceResponse answer;
  if (state.table.ok()) {
    *request.mutable_table() = *state.table;
    ASSIGN_OR_RETURN(answer, client.CheckCompliance(request));
  }
  FindingList findings = state.findings;
  if (std::ranges::count(findings, v1::SEVERITY_ERROR, &v1::Finding::severity) > 0) {
    answer.set_verdict(v1::VERDICT_DENIED);
    answer.set_remedies_suffice(false);
  }
  findings.MergeFrom(answer.findings());
  answer.mutable_findings()->Swap(&findings);
  return answer;
}

absl::Status Inspect(const Client& client, const Inspection& inspection, const LatestState& state,
                     v1::ScannedTable& row) {
  *row.mutable_findings() = state.findings;
  if (!state.table.ok()) {
    row.set_status(v1::TABLE_STATUS_UNREADABLE);
    row.set_cause(Printable(state.table.status().message()));
    return absl::OkStatus();
  }
  row.set_possibly_behind(state.log.has_newer_staged_commits);
  *row.mutable_table() = *state.table;
  absl::Status status = CheckCompliance(client, inspection, state, row);
  if (status.ok()) status = Describe(client, inspection, row);
  Redact(*row.mutable_table());
  if (status.ok()) return status;
  const bool refused = RefusalOf(status).has_value();
  row.set_cause(absl::StrCat(refused ? "" : "no answer from the server: ", status.message()));
  Worsen(v1::TABLE_STATUS_UNCHECKED, row);
  return refused ? absl::OkStatus() : status;
}

}  // namespace deltapolicy::delta_log
