#include "lib/plan/plan.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "deltapolicy/v1/policy_service.pb.h"
#include "lib/plan/add_columns.h"
#include "lib/plan/alter_column.h"
#include "lib/plan/alter_properties.h"
#include "lib/plan/cluster_by.h"
#include "lib/plan/constraints.h"
#include "lib/plan/define_table.h"
#include "lib/plan/drop_columns.h"
#include "lib/plan/drop_feature.h"
#include "lib/plan/explain.h"
#include "lib/plan/gate_warnings.h"
#include "lib/plan/planner.h"
#include "lib/plan/protocol_upgrade.h"
#include "lib/plan/rename_column.h"
#include "lib/properties/classify.h"
#include "lib/releases/keys.h"
#include "lib/schema/rewrite.h"
#include "lib/table/column_rules.h"
#include "lib/table/protocol_rules.h"
#include "lib/table/release_rules.h"
#include "lib/table/table_proto.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

using Request = v1::PlanTableChangeRequest;

std::vector<std::string_view> ViewsOf(const StringList& list) { return {list.begin(), list.end()}; }

void CheckRequestShape(const Request& request, Findings& findings) {
  if (request.change_case() == Request::CHANGE_NOT_SET) {
    findings.Error(Code::INVALID_REQUEST, "change", "There is no change to plan.",
                   "Set one of create, replace, set_properties and the other statements.");
  } else if (request.has_create() == request.has_current()) {
    findings.Error(
        Code::INVALID_REQUEST, "current",
        request.has_create() ? "CREATE is for a table that does not exist yet."
                             : "This statement needs the table that it changes.",
        request.has_create() ? "Leave `current` unset, or use `replace`." : "Set `current`.");
  }
}

// What keeps Spark from opening the table for any statement.
void CheckSparkCanWrite(const TableState& table, const Session& session, Findings& findings) {
  const TableProtocol& protocol = table.protocol;
  Findings shape;
  CheckProtocolShape(protocol, shape);
  for (const Finding& finding : shape.all()) {
    // Spark overlooks a misplaced feature, and unknown names have codes of their own below.
    if (finding.code == Code::UNKNOWN_FEATURE || finding.code == Code::FEATURE_MISSPELLED) continue;
    Finding copy = finding;
    if (finding.code == Code::FEATURE_MISPLACED) copy.severity = Severity::kWarning;
    findings.Add(std::move(copy));
  }
  CheckReleaseHasFeatures(table, Severity::kError, findings);
  CheckNoUnknownFeatures(table, findings);
  CheckSchemaParses(*table.schema,
                    session.dialect().vendor && !protocol.unknown_writer_features.empty(),
                    findings);
  if (!protocol.lists_writer_features()) return;
  const FeatureUses uses(table);
  const FeatureSet listed = protocol.writer_features;
  ReportMissingFeatures(
      WithDependencies(listed | AutomaticFeatures(session, uses, listed), session.release()) -
          listed,
      listed, uses, findings);
}

std::optional<TableState> Define(Planner& planner, const TableState* replaced,
                                 const v1::TableDefinition& given) {
  if (!CheckCount(given.properties().size(), "properties", planner.limits, planner.findings) ||
      !CheckCount(given.partition_columns().size(), "partition_columns", planner.limits,
                  planner.findings) ||
      !CheckCount(given.clustering_columns().size(), "clustering_columns", planner.limits,
                  planner.findings)) {
    return std::nullopt;
  }
  std::shared_ptr<const Schema> schema =
      ReadSchema(given.schema_string(), planner.limits, planner.findings);
  if (schema == nullptr) return std::nullopt;
  return PlanDefinition(
      planner, replaced,
      {Properties::Of(given.properties()), std::move(schema), ViewsOf(given.partition_columns()),
       ViewsOf(given.clustering_columns()), given.cluster_automatically()});
}

void WarnOfUnusedDefaults(const Session& session, Findings& findings) {
  for (const auto& [key, value] : session.settings().WithPrefix(keys::kSessionPrefix)) {
    if (session.RuleOf(key)) continue;
    findings.Note(Code::SESSION_DEFAULT_IGNORED, key,
                  "Only CREATE and REPLACE take session defaults.");
  }
}

// `before` is null for CREATE alone.
std::optional<TableState> Run(Planner& planner, const TableState* before, const Request& request) {
  Findings& findings = planner.findings;
  if (!request.has_create() && !request.has_replace()) {
    WarnOfUnusedDefaults(planner.session, findings);
    if (!before->schema->known()) {
      findings.Note(Code::CHECK_SKIPPED, "schema_string",
                    "Without the table's schema, its columns are not checked.");
    }
  }
  if ((request.create().cluster_automatically() || request.replace().cluster_automatically() ||
       request.cluster_by().automatically()) &&
      planner.session.dialect().vendor != Vendor::kDatabricks) {
    findings.Error(Code::STATEMENT_NOT_IN_RELEASE, "clustering_columns",
                   "Only Databricks has CLUSTER BY AUTO.",
                   "Name the columns, or give the vendor databricks.");
  }
  switch (request.change_case()) {
    case Request::kCreate:
      return Define(planner, nullptr, request.create());
    case Request::kReplace:
      return Define(planner, before, request.replace());
    case Request::kSetProperties: {
      const StringMap& properties = request.set_properties().properties();
      if (!CheckCount(properties.size(), "properties", planner.limits, findings))
        return std::nullopt;
      return PlanSetProperties(planner, *before, Properties::Of(properties));
    }
    case Request::kUnsetProperties: {
      const v1::UnsetProperties& unset = request.unset_properties();
      if (!CheckCount(unset.keys().size(), "keys", planner.limits, findings)) return std::nullopt;
      return PlanUnsetProperties(planner, *before, ViewsOf(unset.keys()), unset.must_exist());
    }
    case Request::kAddColumns: {
      const auto added =
          ReadSchema(request.add_columns().schema_string(), planner.limits, findings);
      if (added == nullptr) return std::nullopt;
      return PlanAddColumns(planner, *before, *added, request.add_columns());
    }
    case Request::kRenameColumn:
      return PlanRenameColumn(planner, *before, request.rename_column());
    case Request::kDropColumns:
      if (!CheckCount(request.drop_columns().columns_size(), "columns", planner.limits, findings))
        return std::nullopt;
      return PlanDropColumns(planner, *before, request.drop_columns());
    case Request::kAlterColumn:
      return PlanAlterColumn(planner, *before, request.alter_column());
    case Request::kClusterBy:
      if (!CheckCount(request.cluster_by().columns_size(), "columns", planner.limits, findings))
        return std::nullopt;
      return PlanClusterBy(planner, *before, ViewsOf(request.cluster_by().columns()),
                           request.cluster_by().automatically());
    case Request::kDropConstraint:
      return PlanDropConstraint(planner, *before, request.drop_constraint().name(),
                                request.drop_constraint().if_exists());
    case Request::kAddConstraint:
      return PlanAddConstraint(planner, *before, request.add_constraint().name(),
                               request.add_constraint().expression());
    case Request::kAddFeature:
      return PlanAddFeature(planner, *before, request.add_feature().feature());
    case Request::kDropFeature:
      return PlanDropFeature(planner, *before, request.drop_feature().feature(),
                             request.drop_feature().truncate_history());
    case Request::CHANGE_NOT_SET:
      break;
  }
  return std::nullopt;
}

void ExplainVendorFeatures(const Planner& planner, const Plan& plan,
                           google::protobuf::RepeatedPtrField<v1::FeatureCause>& causes) {
  for (const std::string& name : plan.after.protocol.unknown_writer_features) {
    if (plan.before &&
        std::ranges::binary_search(plan.before->protocol.unknown_writer_features, name))
      continue;
    const std::string key = absl::StrCat(keys::kFeaturePrefix, name);
    const bool by_default = planner.default_sources.Has(key) && !planner.asked.Has(Lowercase(key));
    v1::FeatureCause& cause = *causes.Add();
    cause.set_feature(name);
    cause.set_kind(by_default ? v1::CAUSE_KIND_SESSION_DEFAULT : v1::CAUSE_KIND_PROPERTY);
    cause.set_subject(by_default ? SessionKeyFor(key) : key);
  }
}

// The property `comment` is the table's description.
void WriteDescription(const Request& request, v1::Metadata& metadata) {
  const StringMap& properties = request.has_create()    ? request.create().properties()
                                : request.has_replace() ? request.replace().properties()
                                                        : request.set_properties().properties();
  if (const auto comment = properties.find(keys::kComment); comment != properties.end()) {
    metadata.set_description(comment->second);
  }
  if (std::ranges::count(request.unset_properties().keys(), keys::kComment) > 0)
    metadata.clear_description();
}

void WriteTable(const Request& request, const Plan& plan, v1::Table& out) {
  const bool defines = request.has_create() || request.has_replace();
  v1::Metadata& metadata = *out.mutable_metadata();
  if (defines) {
    metadata.mutable_format()->set_provider("parquet");
  } else {
    metadata = request.current().metadata();
    metadata.clear_configuration();
    metadata.clear_partition_columns();
  }
  WriteDescription(request, metadata);
  // Columns added to unknown ones are not the whole schema.
  if (defines || (plan.before && plan.before->schema->known()))
    metadata.set_schema_string(plan.after.schema->json());
  for (const std::string_view name : plan.after.partition_columns)
    metadata.add_partition_columns(name);
  WriteProperties(plan.after.config, *metadata.mutable_configuration());
  WriteProtocol(plan.after.protocol, *out.mutable_protocol());
  out.mutable_clustering_columns()->Assign(plan.after.clustering_columns.begin(),
                                           plan.after.clustering_columns.end());
}

}  // namespace

std::optional<Plan> PlanChange(const Request& request, const Session& session, const Limits& limits,
                               Findings& findings, v1::PlanTableChangeResponse& response) {
  CheckRequestShape(request, findings);
  std::optional<TableState> before;
  if (request.has_current()) before = ReadTable(request.current(), limits, findings);
  return PlanChangeOf(std::move(before), request, session, limits, findings, response);
}

std::optional<Plan> PlanChangeOf(std::optional<TableState> before, const Request& request,
                                 const Session& session, const Limits& limits, Findings& findings,
                                 v1::PlanTableChangeResponse& response) {
  Planner planner{session, limits, findings};
  std::optional<TableState> seen;
  if (before) {
    before->ReadAs(session.dialect());
    planner.SetAsideUnread(seen.emplace(*before).config);
    CheckSparkCanWrite(*seen, session, findings);
  }
  if (findings.has_errors()) return std::nullopt;

  std::optional<TableState> after = Run(planner, seen ? &*seen : nullptr, request);
  if (!after || findings.has_errors()) return std::nullopt;

  after->config.SetAll(planner.unread);
  const std::vector<Column>& columns = after->schema->columns();
  if (after->schema->valid() &&
      std::ranges::any_of(columns, &DataType::bounds_length, &Column::type))
    SetSchema(planner, WithCharsAsStrings(*after->schema), *after);
  const Rewrite rewrite = !request.has_replace()          ? Rewrite::kNone
                          : request.replace().as_select() ? Rewrite::kReplaceAsSelect
                                                          : Rewrite::kReplace;
  Plan plan{std::move(before), *std::move(after), rewrite, std::move(planner.changes)};
  const TableState* const current = plan.before ? &*plan.before : nullptr;
  WarnOfSurprises(planner, current, plan.after);
  WarnOfWhatTheGateFinds(current, plan.after, findings);
  const FeatureSet had = plan.before ? plan.before->protocol.Supported() : FeatureSet();
  const FeatureSet has = plan.after.protocol.Supported();
  ExplainFeatures(planner, plan.after, has - had, *response.mutable_added_features());
  ExplainVendorFeatures(planner, plan, *response.mutable_added_features());
  WriteFeatureNames(had - has, *response.mutable_removed_features());
  for (const std::string_view key : plan.after.engine_assigned_keys)
    response.add_engine_assigned_keys(key);
  WriteTable(request, plan, *response.mutable_table());
  return plan;
}

}  // namespace deltapolicy
