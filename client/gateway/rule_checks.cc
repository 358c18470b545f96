#include "client/gateway/rule_checks.h"

#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "client/client.h"
#include "client/gateway/storage_access.h"
#include "client/log/ask_about_commit.h"
#include "client/outcome.h"

namespace deltapolicy::gateway {
namespace {

Ruling Denial(const FindingList& findings) {
  std::string reason = "The change is not allowed.";
  for (const v1::Finding& finding : findings) {
    if (finding.severity() != v1::SEVERITY_ERROR) continue;
    // A message may say only "this key".
    const bool names_subject = absl::StrContains(finding.message(), finding.subject());
    absl::StrAppend(&reason, " ", finding.code(),
                    names_subject ? "" : absl::StrCat(" (", finding.subject(), ")"),
                    finding.rule().empty() ? "" : absl::StrCat(" [", finding.rule(), "]"), ": ",
                    finding.message(), " ", finding.suggestion());
  }
  return Deny(std::move(reason));
}

template <typename Request>
Request RequestAbout(const TableRef& table) {
  Request request;
  request.set_table_name(table.name);
  request.set_table_location(table.location);
  return request;
}

}  // namespace

template <typename Response>
RulingOr<Response> RuleChecks::Take(absl::StatusOr<Response> answer) {
  const Outcome outcome = OutcomeOf(answer);
  if (outcome == Outcome::kCouldNotAsk) return CouldNotAsk(std::string(answer.status().message()));
  const std::optional<v1::Refusal> refusal = RefusalOf(answer.status());
  const FindingList& findings = refusal ? refusal->findings() : answer->findings();
  findings_.MergeFrom(findings);
  if (outcome == Outcome::kDenied) return Denial(findings);
  return *std::move(answer);
}

RulingOr<v1::Table> RuleChecks::Validate(
    const v1::ValidateCommitRequest& header, const CommitFile& commit,
    absl::FunctionRef<absl::StatusOr<LiveFiles>()> list_files) {
  delta_log::CommitAnswer checked = delta_log::AskAboutCommit(client_, header, commit, list_files);
  RETURN_UNLESS_ALLOWED(FromStorage(checked.unread));
  if (checked.answer.ok()) operation_ = checked.answer->operation();
  ASSIGN_OR_STOP(v1::ValidateCommitResponse answer, Take(std::move(checked.answer)));
  return std::move(*answer.mutable_table());
}

RulingOr<v1::Table> RuleChecks::CheckFirstCommit(const TableRef& table, const CommitFile& commit) {
  return Validate(RequestAbout<v1::ValidateCommitRequest>(table), commit,
                  []() -> absl::StatusOr<LiveFiles> { return LiveFiles(); });
}

RulingOr<v1::Table> RuleChecks::CheckCommit(
    const TableRef& table, v1::Table current, const CommitFile& commit,
    absl::FunctionRef<absl::StatusOr<LiveFiles>()> list_files) {
  auto request = RequestAbout<v1::ValidateCommitRequest>(table);
  *request.mutable_current() = std::move(current);
  return Validate(request, commit, list_files);
}

Ruling RuleChecks::CheckCatalogChange(v1::CheckCatalogChangeRequest request,
                                      StateReader read_state) {
  absl::StatusOr<v1::CheckCatalogChangeResponse> answer = client_.CheckCatalogChange(request);
  if (answer.ok() && answer->needs_table()) {
    RulingOr<std::optional<v1::Table>> state = read_state();
    // A rule that only warns stops nothing, whatever is wrong with the storage.
    if (!state.has_value() && OutcomeOf(answer) != Outcome::kAllowed) return state.ruling();
    if (std::optional<v1::Table> table = state.has_value() ? *std::move(state) : std::nullopt) {
      *request.mutable_table() = *std::move(table);
      answer = client_.CheckCatalogChange(request);
    }
  }
  return Take(std::move(answer)).ruling();
}

Ruling RuleChecks::CheckRegistration(const TableRef& table, StateReader read_state) {
  auto request = RequestAbout<v1::CheckCatalogChangeRequest>(table);
  request.mutable_register_table();
  return CheckCatalogChange(std::move(request), read_state);
}

Ruling RuleChecks::CheckRename(const TableRef& table, const std::string& new_name,
                               StateReader read_state) {
  auto request = RequestAbout<v1::CheckCatalogChangeRequest>(table);
  request.mutable_rename_table()->set_new_name(new_name);
  return CheckCatalogChange(std::move(request), read_state);
}

Ruling RuleChecks::CheckDrop(const TableRef& table) {
  auto request = RequestAbout<v1::CheckCatalogChangeRequest>(table);
  request.mutable_drop_table();
  return Take(client_.CheckCatalogChange(request)).ruling();
}

Ruling RuleChecks::CheckNamespaceDrop(const std::string& name, bool is_catalog) {
  v1::CheckCatalogChangeRequest request;
  request.mutable_drop_namespace()->set_name(name);
  request.mutable_drop_namespace()->set_is_catalog(is_catalog);
  return Take(client_.CheckCatalogChange(request)).ruling();
}

RulingOr<std::map<std::string, std::string>> RuleChecks::DefaultsFor(const TableRef& table) {
  ASSIGN_OR_STOP(
      const v1::MergeSessionDefaultsResponse answer,
      Take(client_.MergeSessionDefaults(RequestAbout<v1::MergeSessionDefaultsRequest>(table))));
  return std::map<std::string, std::string>(answer.properties().begin(), answer.properties().end());
}

Ruling RuleChecks::CheckNamespaceRename() {
  v1::CheckCatalogChangeRequest request;
  request.mutable_rename_namespace();
  return Take(client_.CheckCatalogChange(request)).ruling();
}

RulingOr<std::map<std::string, std::string>> RuleChecks::DisplayedProperties(
    const v1::Table& table) {
  v1::DescribeTableRequest request;
  *request.mutable_table() = table;
  absl::StatusOr<v1::DescribeTableResponse> answer = client_.DescribeTable(request);
  // A description's warnings are about the table, and not about the change.
  if (!answer.ok()) return Take(std::move(answer)).ruling();
  return std::map<std::string, std::string>(answer->properties().begin(),
                                            answer->properties().end());
}

}  // namespace deltapolicy::gateway
