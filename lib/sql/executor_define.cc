// The statements that give a table a name: CREATE, REPLACE, CONVERT and RENAME.
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "deltapolicy/v1/policy_service.pb.h"
#include "lib/policy/catalog_changes.h"
#include "lib/releases/keys.h"
#include "lib/releases/quirks.h"
#include "lib/sql/copies.h"
#include "lib/sql/executor.h"
#include "lib/sql/unknown_tables.h"
#include "lib/text/text.h"

namespace deltapolicy::sql {

void Executor::Link(CatalogEntry& entry, const CatalogEntry& source, Findings& findings) {
  const std::optional<TableState> table = StateOf(*source.stored, findings);
  if (table || source.stored->kind == StoredTable::kUnknown) {
    const TablePolicy before(policy_.rules(), source.IdentityAs(*source.stored), caller_, findings);
    const TablePolicy after = PolicyOf(entry, *source.stored, findings);
    const TableState* const state = table ? &*table : nullptr;
    if (source.dropped) {
      CheckRename(before, after, entry.name, state, findings);
    } else if (const TablePolicy entered = after.Without(before); !entered.empty()) {
      CheckEntry(entered, state, findings);
    }
    if (table) {
      CheckSuccession(after, entry, *table, findings);
    } else if (entry.dropped) {
      CheckPossibleReplacement(after, entry, findings);
    }
  }
  if (entry.stored == nullptr) entry.initial = source.initial;
  entry.touched = true;
  catalog_.Put(entry, source.stored);
}

bool Executor::CopySource(Statement& statement, Findings& findings) {
  const CatalogEntry& source = catalog_.Resolve(statement.source);
  if (source.exists() ? source.stored->kind == StoredTable::kOtherFormat
                      : !source.path.empty() && source.path_format != "delta") {
    // CLONE converts it. LIKE keeps its format, or takes its columns, which were not read.
    if (statement.origin == Statement::kLike && !statement.names_format)
      statement.format = "another";
    return true;
  }
  if (!source.exists()) ReportAbsent(source, findings);
  if (source.exists() && source.stored->kind == StoredTable::kUnknown)
    ReportUnknown(source, findings);
  const std::optional<TableState> table =
      source.exists() ? StateOf(*source.stored, findings) : std::nullopt;
  if (!table) return false;
  v1::TableDefinition& definition = *statement.changes.front().mutable_create();
  if (statement.origin == Statement::kLike &&
      quirks::kLikeIgnoresProperties.Has(dialect_.release) && !definition.properties().empty()) {
    findings.Warn(Code::RESULT_DIFFERS_FROM_REQUEST, "properties",
                  "In this release, LIKE ignores the statement's own properties.",
                  "Set them with ALTER TABLE.");
    definition.clear_properties();
  }
  const auto mode = definition.properties().find(keys::kColumnMappingMode);
  if (statement.origin == Statement::kClone && mode != definition.properties().end() &&
      !absl::EqualsIgnoreCase(mode->second, table->MappingMode())) {
    findings.Error(Code::DELTA_UNSUPPORTED_COLUMN_MAPPING_MODE_CHANGE, keys::kColumnMappingMode,
                   "A clone keeps its source's column mapping.",
                   "Change it afterwards, with ALTER TABLE.");
    return false;
  }
  CopyDefinition(*table, definition);
  statement.query_columns = source.stored->column_names;
  if (statement.source_as_of_past || source.stored->uncertain) {
    definition.clear_schema_string();
    statement.query_columns.clear();
    if (const std::optional<TablePolicy> policy = PolicyOfName(statement.name, findings))
      CheckPossibilities(*policy, {{}, true, "the source's state at that version is not known"},
                         findings);
  }
  return true;
}

// The pipeline works out the rest from its query.
void Executor::Refresh(Statement& statement, CatalogEntry& entry, Findings& findings) {
  entry.touched = true;
  const v1::TableDefinition definition = statement.changes.front().create();
  CheckPossibilities(PolicyOf(entry, *entry.stored, findings),
                     {{{}, true}, false, "a pipeline may change its table's columns"}, findings);
  entry.stored->ForgetColumns();
  if (definition.properties().empty()) return;
  v1::PlanTableChangeRequest change;
  *change.mutable_set_properties()->mutable_properties() = definition.properties();
  Apply(change, entry, *entry.stored, statement, findings);
}

bool Executor::Define(Statement& statement, Findings& findings) {
  CatalogEntry& entry = catalog_.Resolve(statement.name);
  const bool replaces = entry.exists() && entry.stored->kind == StoredTable::kDelta;
  if (replaces && statement.origin == Statement::kPipeline && !statement.conditional) {
    Refresh(statement, entry, findings);
    return true;
  }
  const bool converts = statement.origin == Statement::kConversion;
  if (converts && entry.exists() && entry.stored->kind == StoredTable::kOtherFormat) {
    statement.location = entry.stored->location;
    entry.stored = nullptr;
  }
  if (entry.exists() && (statement.conditional || converts)) {
    if (replaces)
      findings.Note(Code::CHECK_SKIPPED, entry.name,
                    "The table exists, so the statement does nothing.");
    return replaces;
  }
  if (entry.exists() && entry.stored->kind == StoredTable::kUnknown) {
    statement.may_replace ? ReportUnknown(entry, findings) : ReportTaken(entry, findings);
    return true;
  }
  if (replaces && !statement.may_replace) {
    ReportTaken(entry, findings);
    return true;
  }
  if (!statement.source.empty() && statement.format == "delta" &&
      !CopySource(statement, findings)) {
    if (!entry.exists()) catalog_.Put(entry, std::make_shared<StoredTable>(StoredTable::kRefused));
    return true;
  }
  if (statement.format != "delta") {
    if (replaces) {
      findings.Error(Code::SQL_NOT_UNDERSTOOD, entry.name,
                     "A table of another format would replace a Delta table.",
                     "Add USING delta, or drop the table first.");
      return true;
    }
    if (statement.format.empty()) {
      findings.Warn(Code::SQL_TABLE_NOT_DELTA, entry.name,
                    "Without USING, Spark makes no Delta table, so this one is not checked.",
                    "Add USING delta. If Delta is your default, set spark.sql.sources.default, or "
                    "name your vendor.");
    }
    const StoredTable other{.location = statement.location};
    const TablePolicy policy(policy_.rules(), entry.IdentityAs(other), caller_, findings);
    CheckSuccession(
        policy, entry,
        {.protocol = {}, .config = {}, .schema = Schema::Parse("", 0), .partition_columns = {}},
        findings);
    catalog_.Put(entry, std::make_shared<StoredTable>(StoredTable::kOtherFormat));
    return false;
  }
  if (entry.exists() && entry.stored->kind == StoredTable::kOtherFormat) {
    ReportTaken(entry, findings);
    return true;
  }
  if (!entry.exists() && !statement.may_create) {
    ReportAbsent(entry, findings);
    return true;
  }

  const std::string location = entry.path.empty() ? statement.location : entry.path;
  const CatalogEntry* there =
      location.empty() || entry.exists() ? nullptr : &catalog_.AtLocation(location);
  if (there != nullptr && there->exists()) {
    Link(entry, *there, findings);
    if (!statement.may_replace) {
      findings.Note(Code::CHECK_SKIPPED, entry.name,
                    "The name now refers to the table at this location. Spark refuses any columns "
                    "or properties that differ from its own, which was not checked.");
      return true;
    }
    if (entry.stored->kind == StoredTable::kUnknown) {
      ReportUnknown(entry, findings);
      return true;
    }
  } else if (there != nullptr && !statement.has_columns && !statement.has_query) {
    ReportAbsent(*there, findings);
    catalog_.Put(entry, std::make_shared<StoredTable>(StoredTable::kRefused));
    return true;
  }

  v1::PlanTableChangeRequest& change = statement.changes.front();
  entry.touched = true;
  if (entry.exists() && entry.stored->kind == StoredTable::kDelta) {
    const v1::TableDefinition definition = change.create();
    *change.mutable_replace() = definition;
    if (Apply(change, entry, *entry.stored, statement, findings))
      entry.stored->has_keys = statement.adds_key;
    return true;
  }
  auto stored = std::make_shared<StoredTable>(StoredTable{
      .location = location, .external = !location.empty(), .has_keys = statement.adds_key});
  if (!Apply(change, entry, *stored, statement, findings)) stored->kind = StoredTable::kRefused;
  catalog_.Put(entry, std::move(stored));
  return true;
}

void Executor::Rename(const Statement& statement, CatalogEntry& entry, Findings& findings) {
  // What the new name leaves out stays as it was.
  ColumnPath name = statement.new_name;
  if (const auto kept = std::ssize(statement.name) - std::ssize(name); kept > 0)
    name.insert(name.begin(), statement.name.begin(), statement.name.begin() + kept);
  CatalogEntry& target = catalog_.Resolve(name);
  if (target.exists()) {
    ReportTaken(target, findings);
  } else if (!entry.path.empty() || !target.path.empty()) {
    findings.Error(Code::SQL_NOT_UNDERSTOOD, entry.name, "A path cannot be renamed.",
                   "Use the table's name.");
  } else {
    CatalogEntry source = entry;
    catalog_.Drop(entry);
    source.dropped = true;
    Link(target, source, findings);
  }
}

}  // namespace deltapolicy::sql
