#include "lib/sql/executor.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include "absl/strings/str_cat.h"
#include "lib/plan/plan.h"
#include "lib/plan/platform_defaults.h"
#include "lib/policy/catalog_changes.h"
#include "lib/policy/needed_defaults.h"
#include "lib/releases/keys.h"
#include "lib/sql/named_columns.h"
#include "lib/sql/replace_columns.h"
#include "lib/sql/unknown_tables.h"
#include "lib/sql/written_files.h"
#include "lib/text/text.h"

namespace deltapolicy::sql {
namespace {

// Looking for what a setting may have meant takes as long as reading this much of a table.
constexpr size_t kBytesPerSetting = 128;
// What a column takes in a schema, beside its name.
constexpr size_t kBytesPerName = 64;
// What the summary says of a table and the engines that it locks out.
constexpr int64_t kBytesOfSummary = 1024;
// Planning holds a table's metadata in several forms, before and after. Column mapping also triples
// the size of a new schema.
constexpr int64_t kCopiesOfTable = 12, kCopiesOfNewColumns = 24;

bool RestsOnProperties(const v1::PlanTableChangeRequest& change) {
  return change.has_rename_column() || change.has_drop_columns() || change.has_drop_constraint();
}

// The planner speaks to one who plans a single statement, perhaps not in SQL.
void AdaptToScript(const Statement& statement, bool vendor, Findings& findings) {
  findings.Revise([&](Finding& finding) {
    if (finding.subject == "schema_string" && finding.code == Code::CHECK_SKIPPED &&
        statement.has_query)
      finding.message =
          "The properties were checked, but not the columns, which come from a query.";
    if (finding.subject == "schema_string" && finding.code == Code::STATEMENT_NOT_IN_RELEASE &&
        finding.severity == Severity::kNote) {
      finding.severity = Severity::kError;
      return !vendor && statement.source.empty();
    }
    if (finding.subject == "schema_string" && finding.code == Code::POLICY_CHANGE_DENIED &&
        statement.has_query)
      finding.suggestion =
          "List the columns and fill the table with INSERT, or have the rule deny `replace`.";
    return finding.code != Code::SESSION_DEFAULT_IGNORED || finding.severity != Severity::kNote;
  });
}

}  // namespace

int64_t Executor::MemoryToRun(const Statement& statement) const {
  size_t new_bytes = 0;
  for (const auto& change : statement.changes) new_bytes += change.ByteSizeLong();
  return kCopiesOfTable * largest_table_bytes_ +
         kCopiesOfNewColumns * static_cast<int64_t>(new_bytes);
}

bool Executor::Spend(size_t bytes, Findings& findings) {
  planned_bytes_ += static_cast<int64_t>(bytes);
  if (planned_bytes_ <= kMaxPlannedBytes) return true;
  findings.Error(Code::LIMIT_EXCEEDED, "files",
                 "The statements together read more than 128 MiB of table metadata and settings.",
                 "Check fewer at a time.");
  return false;
}

std::optional<TableState> Executor::Read(const v1::Table& table, Findings& findings) {
  if (!Spend(table.ByteSizeLong(), findings)) return std::nullopt;
  std::optional<TableState> state = ReadTable(table, limits_, findings);
  if (state) state->ReadAs(dialect_);
  return state;
}

std::optional<TableState> Executor::StateOf(const StoredTable& stored, Findings& findings) {
  if (stored.kind != StoredTable::kDelta) return std::nullopt;
  std::optional<TableState> table = Read(stored.table, findings);
  if (table) {
    table->engine_assigned_keys.assign(stored.engine_assigned_keys.begin(),
                                       stored.engine_assigned_keys.end());
  }
  return table;
}

TablePolicy Executor::PolicyOf(CatalogEntry& entry, const StoredTable& stored, Findings& findings) {
  TablePolicy policy(policy_.rules(), entry.IdentityAs(stored), caller_, findings);
  if (!std::exchange(entry.matched_with_policy, true))
    policy.ReportIfNoRuleMatched(Severity::kWarning, findings);
  return policy;
}

void Executor::CheckSuccession(const TablePolicy& policy, const CatalogEntry& entry,
                               const TableState& table, Findings& findings) {
  if (!policy.DeniesChanges() || !entry.dropped) return;
  if (entry.stored->kind == StoredTable::kUnknown)
    CheckPossibleReplacement(policy, entry, findings);
  if (const std::optional<TableState> former = StateOf(*entry.stored, findings))
    policy.CheckChanges(ChangesBetween(*former, table, Rewrite::kReplace), findings);
}

Session Executor::SessionFor(const Statement& statement, const v1::PlanTableChangeRequest& change,
                             const TablePolicy& policy, Findings& findings) {
  Properties settings = ReadSettings(settings_.delta_settings(), limits_, findings);
  if (statement.origin == Statement::kClone) {
    // A clone takes no defaults.
    settings.EraseIf([](std::string_view key) { return key.starts_with(keys::kSessionPrefix); });
    return {std::move(settings), findings, dialect_};
  }
  Session session = policy.SessionOver(std::move(settings), dialect_, findings);
  AddPlatformDefaults(change, session, findings);
  return session;
}

bool Executor::Apply(v1::PlanTableChangeRequest& change, CatalogEntry& entry, StoredTable& stored,
                     Statement& statement, Findings& findings) {
  Findings own(limits_.max_findings);
  const TablePolicy policy = PolicyOf(entry, stored, own);
  for (const auto& [key, value] : settings_.delta_settings()) {
    if (!Spend(kBytesPerSetting + key.size() + value.size(), findings)) return false;
  }
  const Session session = SessionFor(statement, change, policy, own);
  const bool defines = change.has_create() || change.has_replace();
  for (const std::string& name : stored.column_names) {
    if (!Spend(kBytesPerName + name.size(), findings)) return false;
  }
  std::vector<std::string> names =
      FollowNames(defines ? statement.query_columns : stored.column_names, change, own);
  std::optional<TableState> before;
  if (!change.has_create()) {
    *change.mutable_current() = stored.table;
    before = Read(change.current(), own);
    if (before)
      before->engine_assigned_keys.assign(stored.engine_assigned_keys.begin(),
                                          stored.engine_assigned_keys.end());
  }
  v1::PlanTableChangeResponse response;
  std::optional<Plan> plan =
      PlanChangeOf(std::move(before), change, session, limits_, own, response);
  if (plan && !CheckWrittenFiles(statement, *plan, settings_, own)) plan.reset();
  if (plan) {
    if (change.has_replace() && !names.empty()) {
      plan->rewrite = Rewrite::kNone;
      plan->changes = ChangesByName(*plan->before, stored.column_names, plan->after, names);
    }
    stored.column_names = std::move(names);
    if (defines) stored.uncertain = stored.invented = false;
    policy.CheckPlan(*plan, own);
    if (defines) policy.WarnOfDefaultsLeftOut(session, own);
    if (change.has_create()) CheckSuccession(policy, entry, plan->after, own);
    if (change.has_create() && entry.stored == nullptr && statement.may_replace &&
        statement.origin != Statement::kPipeline && !catalog_.IsSurelyAbsent(entry))
      CheckPossibleReplacement(policy, entry, own);
    NoteNeededDefaults(policy, plan->before, change, session, limits_, own);
    // A finding about a feature shows the line that brings it.
    for (const v1::FeatureCause& cause : response.added_features()) {
      const auto named = statement.lines.find(Lowercase(cause.subject()));
      if (named != statement.lines.end())
        statement.lines.try_emplace(Lowercase(cause.feature()), int{named->second});
    }
    const auto size = static_cast<int64_t>(response.table().ByteSizeLong());
    kept_bytes_ +=
        change.has_create()
            ? size + kBytesOfSummary
            : std::max<int64_t>(size - static_cast<int64_t>(stored.table.ByteSizeLong()), 0);
    largest_table_bytes_ = std::max(largest_table_bytes_, size);
    stored.table = std::move(*response.mutable_table());
    stored.engine_assigned_keys.assign(response.engine_assigned_keys().begin(),
                                       response.engine_assigned_keys().end());
  }
  AdaptToScript(statement, HasOwnSpark(dialect_), own);
  if (!plan && stored.uncertain && RestsOnProperties(change) && !own.Has(Code::LIMIT_EXCEEDED)) {
    // The table may well have what the statement needs.
    own.Revise([](Finding& finding) {
      finding.severity = std::max(finding.severity, Severity::kWarning);
      return true;
    });
    CheckPossibilities(policy, {AnyReplacement(), false, "the table's properties are not known"},
                       own);
  }
  policy.ReviseWarnings(own);
  // Once is enough, unless it explains a denial.
  if (own.Has(Code::PLATFORM_DEFAULT_APPLIED) && std::exchange(named_platform_, true) &&
      !(plan && own.has_errors()))
    own.Revise([](Finding& finding) { return finding.code != Code::PLATFORM_DEFAULT_APPLIED; });
  for (const Finding& finding : own.all()) findings.Add(finding);
  change.clear_current();
  return plan.has_value();
}

void Executor::Alter(Statement& statement, CatalogEntry& entry, Findings& findings) {
  StoredTable& stored = *entry.stored;
  stored.has_keys |= statement.adds_key;
  if (statement.new_columns) return ReplaceColumns(statement, entry, findings);
  if (statement.changes.size() != 1) {
    ApplyAll(statement, entry, findings);
    return;
  }
  v1::PlanTableChangeRequest& change = statement.changes.front();
  // It may be a key, which the log does not show.
  if (change.has_drop_constraint() && dialect_.vendor == Vendor::kDatabricks &&
      (stored.has_keys || entry.initial))
    change.mutable_drop_constraint()->set_if_exists(true);
  Apply(change, entry, stored, statement, findings);
}

bool Executor::ApplyAll(Statement& statement, CatalogEntry& entry, Findings& findings) {
  if (statement.changes.empty()) return true;
  StoredTable changed = *entry.stored;
  if (!std::ranges::all_of(statement.changes, [&](auto& change) {
        return Apply(change, entry, changed, statement, findings);
      }))
    return false;
  *entry.stored = std::move(changed);
  return true;
}

void Executor::ReplaceColumns(Statement& statement, CatalogEntry& entry, Findings& findings) {
  const std::optional<TableState> table = StateOf(*entry.stored, findings);
  if (!table) return;
  if (!table->schema->valid()) {
    CheckPossibilities(PolicyOf(entry, *entry.stored, findings),
                       {{{}, true}, false, "the table's columns are not known"}, findings);
    return entry.stored->ForgetColumns();
  }
  statement.changes = StepsToReplace(Editable(*table->schema), *statement.new_columns, findings);
  if (findings.has_errors() || !ApplyAll(statement, entry, findings)) return;
  v1::Metadata& metadata = *entry.stored->table.mutable_metadata();
  Field columns = Editable(*Schema::Parse(metadata.schema_string(), limits_.max_schema_depth));
  Arrange(columns, *statement.new_columns);
  metadata.set_schema_string(columns.TypeJson());
}

void Executor::LoseTrackOf(const Statement& statement) {
  if (statement.name.empty() ||
      (statement.kind != Statement::kAlter && statement.kind != Statement::kDefine))
    return;
  CatalogEntry& entry = catalog_.Resolve(statement.name);
  if (statement.kind == Statement::kDefine || entry.exists()) MakeUncertain(entry);
}

bool Executor::RunOnTable(Statement& statement, Findings& findings) {
  CatalogEntry& entry = catalog_.Resolve(statement.name);
  // DROP TABLE IF EXISTS may well find a table that was not given.
  if (statement.kind == Statement::kDrop &&
      (entry.exists() || (statement.conditional && !catalog_.IsSurelyAbsent(entry)))) {
    if (const std::optional<TablePolicy> policy = PolicyOfName(statement.name, findings))
      CheckDrop(*policy, findings);
  }
  if (!entry.exists()) {
    if (!statement.conditional) ReportAbsent(entry, findings);
    return true;
  }
  const bool is_delta = entry.stored->kind == StoredTable::kDelta;
  const bool is_unknown = entry.stored->kind == StoredTable::kUnknown;
  entry.touched = true;
  if (statement.kind == Statement::kDrop) {
    catalog_.Drop(entry);
  } else if (statement.kind == Statement::kRename) {
    Rename(statement, entry, findings);
  } else if (is_unknown) {
    ReportUnknown(entry, findings);
  } else if (is_delta) {
    Alter(statement, entry, findings);
  }
  return is_delta || is_unknown;
}

bool Executor::Run(Statement& statement, Findings& findings) {
  catalog_.SetDefault(settings_.default_catalog());
  const bool on_table = statement.kind == Statement::kAlter || statement.kind == Statement::kDefine;
  if (on_table && !statement.name.empty()) {
    CatalogEntry& entry = catalog_.Resolve(statement.name);
    const bool other_format = entry.exists() ? entry.stored->kind == StoredTable::kOtherFormat
                                             : !entry.path.empty() && entry.path_format != "delta";
    // Tables of other formats take statements that are not read here.
    if (other_format && statement.kind == Statement::kAlter && !statement.runs_on) return false;
    if (statement.fault && statement.kind == Statement::kDefine && !entry.exists())
      catalog_.Put(entry, std::make_shared<StoredTable>(StoredTable::kRefused));
  }
  if (statement.fault) {
    findings.Add(statement.fault->finding);
    return true;
  }
  switch (statement.kind) {
    case Statement::kSkip:
    case Statement::kWrite:
      return CheckWrite(statement, findings);
    case Statement::kVacuum:
      return Vacuum(statement, findings);
    case Statement::kDefine:
      return Define(statement, findings);
    case Statement::kAlter:
    case Statement::kRename:
    case Statement::kDrop:
      return RunOnTable(statement, findings);
    case Statement::kDeclare:
      settings_.Declare(statement.key, statement.value);
      return false;
    case Statement::kRestore:
    case Statement::kUndrop:
    case Statement::kSave:
      return RunUnplanned(statement, findings);
    case Statement::kDropSchema:
    case Statement::kDropCatalog:
      DropSchema(statement, findings);
      break;
    case Statement::kUse:
    case Statement::kUseCatalog:
      catalog_.Use(statement.name, statement.kind == Statement::kUseCatalog);
      break;
    case Statement::kSet:
      settings_.Check(statement.key, *statement.value, findings);
      if (!findings.has_errors()) settings_.Set(statement.key, *statement.value);
      break;
    case Statement::kReset:
      settings_.Reset(statement.key);
      break;
  }
  return true;
}

}  // namespace deltapolicy::sql
