// The RPCs about whole tables.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "lib/engines/catalog.h"
#include "lib/engines/compatibility.h"
#include "lib/evaluator.h"
#include "lib/findings/report.h"
#include "lib/plan/diff.h"
#include "lib/plan/plan.h"
#include "lib/plan/platform_defaults.h"
#include "lib/policy/compliance.h"
#include "lib/policy/needed_defaults.h"
#include "lib/policy/remedies.h"
#include "lib/policy/requirements.h"
#include "lib/policy/table_policy.h"
#include "lib/properties/classify.h"
#include "lib/properties/feature_keys.h"
#include "lib/properties/foreign.h"
#include "lib/properties/values.h"
#include "lib/releases/keys.h"
#include "lib/request_dialect.h"
#include "lib/sql/check.h"
#include "lib/syntax/quoting.h"
#include "lib/table/column_rules.h"
#include "lib/table/feature_uses.h"
#include "lib/table/release_rules.h"
#include "lib/table/table_proto.h"
#include "lib/table/table_rules.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

// Keeps the response in proportion to the request: each engine's findings repeat the table's names.
constexpr int kMaxEnginesAsked = 256;

// A table that an RPC asks about. One that cannot be understood at all is an error.
std::optional<TableState> ReadSubject(const v1::Table& given, Dialect dialect, const Limits& limits,
                                      Findings& findings) {
  std::optional<TableState> table = ReadTable(given, limits, findings);
  if (!table) return table;
  table->ReadAs(dialect);
  CheckSchemaParses(*table->schema, !table->protocol.unknown_writer_features.empty(), findings);
  if (table->protocol.reader_version < 1 || table->protocol.writer_version < 1) {
    findings.Error(Code::DELTA_INVALID_PROTOCOL_VERSION, "protocol",
                   "The protocol lacks a version.",
                   "Set min_reader_version and min_writer_version.");
  }
  return findings.has_errors() ? std::nullopt : std::move(table);
}

// Snapshot.getProperties.
void WriteDisplayedProperties(const TableState& table, StringMap& out) {
  WriteProperties(table.config, out);
  out.erase("path");
  out[keys::kMinReaderVersion] = absl::StrCat(table.protocol.reader_version);
  out[keys::kMinWriterVersion] = absl::StrCat(table.protocol.writer_version);
  for (const Feature feature : table.protocol.Listed()) out[FeatureKey(feature)] = kSupportedStatus;
  for (const std::string& name : table.protocol.UnknownFeatures())
    out[absl::StrCat(keys::kFeaturePrefix, name)] = kSupportedStatus;
}

std::vector<const Engine*> FindEngines(const EngineCatalog& catalog, const StringList& ids,
                                       Findings& findings) {
  std::vector<const Engine*> engines;
  if (ids.empty()) {
    for (const Engine& engine : catalog.engines()) engines.push_back(&engine);
  } else if (ids.size() > kMaxEnginesAsked) {
    findings.Error(Code::LIMIT_EXCEEDED, "engines",
                   absl::StrCat("More than ", kMaxEnginesAsked, " engines are named."),
                   "Name none, to get them all.");
    return engines;
  }
  for (const std::string& id : ids) {
    engines.push_back(catalog.FindLoosely(id));
    if (engines.back() != nullptr) continue;
    findings.Error(Code::UNKNOWN_ENGINE, id,
                   absl::StrCat("No engine profile is named ", Quote(id), "."),
                   catalog.Suggest(id));
  }
  return engines;
}

std::vector<Rule::EngineNeed> FindNeeds(const EngineCatalog& catalog,
                                        const v1::CheckComplianceRequest& request,
                                        Findings& findings) {
  std::vector<Rule::EngineNeed> needs;
  for (const Side side : {Side::kRead, Side::kWrite}) {
    const StringList& ids = side == Side::kRead ? request.readers() : request.writers();
    if (ids.empty()) continue;
    for (const Engine* engine : FindEngines(catalog, ids, findings))
      needs.push_back({engine, side});
  }
  return needs;
}

// A location names the table wherever Spark runs, but a catalog-managed table opens only by name.
absl::StatusOr<std::string> SqlTarget(const v1::CheckComplianceRequest& request,
                                      const TableState& table) {
  if (!request.table_location().empty() && !table.protocol.Supports(Feature::kCatalogManaged))
    return SqlTablePath(request.table_location());
  return request.table_name().empty() ? std::string("<table>") : SqlTableName(request.table_name());
}

}  // namespace

absl::Status Evaluator::DescribeTable(const v1::DescribeTableRequest& request,
                                      v1::DescribeTableResponse& response) const {
  const absl::StatusOr<Dialect> dialect = DialectOf(request, release_);
  if (!dialect.ok()) return dialect.status();
  Findings findings(limits_.max_findings);
  const std::optional<TableState> table = ReadSubject(request.table(), *dialect, limits_, findings);
  if (!table) return Refuse(std::move(findings));
  WriteDisplayedProperties(*table, *response.mutable_properties());
  WriteProtocol(table->protocol, *response.mutable_protocol());
  WriteFeatureSet(table->protocol.Supported(), *response.mutable_supported_features());
  AddUnknownFeatures(table->protocol, *response.mutable_supported_features());
  WriteFeatureSet(ActiveFeatures(*table, FeatureUses(*table)), *response.mutable_active_features());
  CheckReleaseHasFeatures(*table, Severity::kWarning, findings);
  findings.AddAsWarnings([&](Findings& into) { CheckTable(*table, into); });
  if (!table->schema->known()) {
    findings.Note(Code::CHECK_SKIPPED, "schema_string",
                  "Without the schema, no feature counts as active for a column.");
  }
  return ReportOrRefuse(std::move(findings), response);
}

absl::Status Evaluator::PlanTableChange(const v1::PlanTableChangeRequest& request,
                                        v1::PlanTableChangeResponse& response) const {
  const absl::StatusOr<Dialect> dialect = DialectOf(request, release_);
  if (!dialect.ok()) return dialect.status();
  Findings findings(limits_.max_findings);
  const TablePolicy policy(policy_->rules(), IdentityOf(request), caller_, findings);
  Session session = policy.SessionOver(ReadSettings(request.session_conf(), limits_, findings),
                                       *dialect, findings);
  AddPlatformDefaults(request, session, findings);
  if (std::optional<Plan> plan = PlanChange(request, session, limits_, findings, response)) {
    policy.CheckPlan(*plan, findings);
    if (request.has_create() || request.has_replace())
      policy.WarnOfDefaultsLeftOut(session, findings);
    NoteNeededDefaults(policy, plan->before, request, session, limits_, findings);
    WriteLockouts(policy_->engines(), plan->before ? &*plan->before : nullptr, plan->after,
                  *response.mutable_locked_out_engines());
  }
  policy.ReportIfNoRuleMatched(Severity::kNote, findings);
  policy.WriteMatchedRules(*response.mutable_matched_rules());
  policy.ReviseWarnings(findings);
  return ReportVerdict(std::move(findings), response);
}

absl::Status Evaluator::CheckSql(const v1::CheckSqlRequest& request,
                                 v1::CheckSqlResponse& response) const {
  const absl::StatusOr<Dialect> dialect = DialectOf(request, release_);
  if (!dialect.ok()) return dialect.status();
  return sql::CheckScripts(request, *policy_, caller_, *dialect, limits_, checkpoint_, response);
}

absl::Status Evaluator::DiffProperties(const v1::DiffPropertiesRequest& request,
                                       v1::DiffPropertiesResponse& response) const {
  const absl::StatusOr<Dialect> dialect = DialectOf(request, release_);
  if (!dialect.ok()) return dialect.status();
  Findings findings(limits_.max_findings);
  CheckCount(request.desired_properties().size(), "desired_properties", limits_, findings);
  const TablePolicy policy(policy_->rules(), IdentityOf(request), caller_, findings);
  const Session session = policy.SessionOver(
      ReadSettings(request.session_conf(), limits_, findings), *dialect, findings);
  std::optional<TableState> table = ReadSubject(request.table(), *dialect, limits_, findings);
  if (!table) return Refuse(std::move(findings));
  CheckReleaseHasFeatures(*table, Severity::kWarning, findings);
  PropertyDiff diff =
      deltapolicy::DiffProperties(*table, Properties::Of(request.desired_properties()),
                                  request.keep_unlisted(), session, limits_, findings);
  if (diff.result) {
    table->ForgetRetiredFeatures();
    diff.result->ForgetRetiredFeatures();
    policy.Check(&*table, *diff.result, findings);
  }
  policy.ReportIfNoRuleMatched(Severity::kNote, findings);
  for (const auto& [key, value] : diff.set)
    (*response.mutable_set_properties())[key] = Portable(key, value);
  // The statements have the portable spelling already.
  findings.Revise([&](const Finding& each) {
    const std::optional<std::string_view> value = diff.set.Find(NormalizeKey(each.subject));
    return each.code != Code::VALUE_NOT_PORTABLE || !value ||
           Portable(each.subject, *value) == *value;
  });
  for (const std::string_view key : diff.unset) response.add_unset_keys(key);
  policy.ReviseWarnings(findings);
  policy.WriteMatchedRules(*response.mutable_matched_rules());
  return ReportOrRefuse(std::move(findings), response);
}

absl::Status Evaluator::CheckCompatibility(const v1::CheckCompatibilityRequest& request,
                                           v1::CheckCompatibilityResponse& response) const {
  const absl::StatusOr<Dialect> dialect = DialectOf(request, release_);
  if (!dialect.ok()) return dialect.status();
  Findings findings(limits_.max_findings);
  const std::vector<const Engine*> engines =
      FindEngines(policy_->engines(), request.engines(), findings);
  std::optional<TableState> table = ReadSubject(request.table(), *dialect, limits_, findings);
  if (!table) return Refuse(std::move(findings));
  table->ForgetRetiredFeatures();
  const TableDemands demands(*table);
  for (const Engine* engine : engines)
    WriteCompatibility(*engine, demands, limits_, *response.add_engines());
  return absl::OkStatus();
}

absl::Status Evaluator::CheckCompliance(const v1::CheckComplianceRequest& request,
                                        v1::CheckComplianceResponse& response) const {
  const absl::StatusOr<Dialect> dialect = DialectOf(request, release_);
  if (!dialect.ok()) return dialect.status();
  Findings findings(limits_.max_findings);
  std::vector<Rule::EngineNeed> needs = FindNeeds(policy_->engines(), request, findings);
  if (findings.has_errors()) return Refuse(std::move(findings));
  const TablePolicy policy(policy_->rules(), IdentityOf(request), caller_, findings);
  policy.ReportIfNoRuleMatched(Severity::kNote, findings);
  const bool identified = !findings.has_errors();
  response.set_name_from_policy(policy.scope().name_from_policy);
  policy.WriteMatchedRules(*response.mutable_matched_rules());
  std::optional<TableState> table = ReadTable(request.table(), limits_, findings);
  if (!table) return ReportVerdict(std::move(findings), response);
  table->ReadAs(*dialect);
  CheckReleaseHasFeatures(*table, Severity::kWarning, findings);
  if (!table->schema->known()) {
    findings.Note(Code::CHECK_SKIPPED, "schema_string",
                  "Without the table's schema, its columns are not checked.");
  }
  const ComplianceCheck compliance{policy, std::move(needs)};
  compliance.Check(*table, findings);
  if (identified && findings.has_errors()) {
    const absl::StatusOr<std::string> target = SqlTarget(request, *table);
    if (target.ok()) {
      WriteRemedies(compliance, *table, *target, limits_, response);
    } else {
      findings.Note(Code::CHECK_SKIPPED, "remedies",
                    absl::StrCat("No SQL is given: ", target.status().message(), "."));
    }
  }
  return ReportVerdict(std::move(findings), response);
}

absl::Status Evaluator::ListEngines(const v1::ListEnginesRequest& request,
                                    v1::ListEnginesResponse& response) const {
  const absl::StatusOr<Dialect> dialect = DialectOf(request, release_);
  if (!dialect.ok()) return dialect.status();
  for (const Engine& engine : policy_->engines().engines())
    *response.add_engines() = engine.profile();
  return absl::OkStatus();
}

absl::Status Evaluator::GetTableRequirements(const v1::GetTableRequirementsRequest& request,
                                             v1::GetTableRequirementsResponse& response) const {
  const absl::StatusOr<Dialect> dialect = DialectOf(request, release_);
  if (!dialect.ok()) return dialect.status();
  Findings findings(limits_.max_findings);
  const TablePolicy policy(policy_->rules(), IdentityOf(request), caller_, findings);
  policy.ReportIfNoRuleMatched(Severity::kNote, findings);
  policy.WriteMatchedRules(*response.mutable_matched_rules());
  WriteRequirements(policy.scope(), findings, response);
  // With no table at all, the demands of every rule together would answer nobody's question.
  if (request.table_name().empty() && request.table_location().empty()) {
    findings.Revise([](Finding& each) {
      if (each.code == Code::POLICY_TABLE_UNIDENTIFIED) each.severity = Severity::kError;
      return true;
    });
  }
  for (const auto& [key, value] : Properties::Of(response.create_properties())) {
    const std::optional<Foreign> foreign = ForeignKey(key, *dialect);
    if (foreign && foreign->releases)
      findings.Warn(Code::STATEMENT_NOT_IN_RELEASE, key, foreign->Describe(key, *dialect),
                    foreign->Suggestion());
  }
  return ReportOrRefuse(std::move(findings), response);
}

}  // namespace deltapolicy
