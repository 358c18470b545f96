#include "lib/commit/existing_file_rules.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "lib/commit/risk_to_files.h"
#include "lib/releases/keys.h"
#include "lib/table/column_changes.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

using enum Severity;
using enum TypeKind;

class FileGuard {
 public:
  FileGuard(const Transition& commit, RiskToFiles risk, Findings& findings)
      : commit_(commit),
        before_(*commit.before),
        after_(commit.after),
        risk_(std::move(risk)),
        findings_(findings) {}

  void Run() {
    if (!before_.id.empty() && !after_.id.empty() && before_.id != after_.id)
      Report(risk_.severity, "id", "The table's id changes, which makes it another table");
    const std::string_view from = before_.MappingMode(), to = after_.MappingMode();
    // Between names and none, the columns' own names decide.
    if (from != to && (from == "id" || to == "id")) {
      Report(risk_.severity, keys::kColumnMappingMode,
             absl::StrCat("The mapping mode changes from ", from, " to ", to));
    }
    if (!before_.schema->valid() || !after_.schema->valid()) return;
    const auto old_partitions = before_.PhysicalPartitionColumns();
    const auto new_partitions = after_.PhysicalPartitionColumns();
    if (old_partitions && new_partitions && old_partitions != new_partitions)
      Report(risk_.severity, "partitionColumns", "The partition columns change");
    if (from != to || before_.schema->json() != after_.schema->json()) CheckColumns();
  }

 private:
  void CheckColumns() {
    const std::vector<ColumnPair> pairs = PairColumns(before_, after_);
    for (const auto [old_column, column] : pairs) {
      if (old_column != nullptr) continue;
      new_paths_.insert(column->path_hash);
      if (column->id) new_ids_.insert(*column->id);
    }
    for (const auto [old_column, column] : pairs) {
      if (column == nullptr) {
        CheckLost(*old_column);
      } else if (old_column != nullptr) {
        CheckKept(*old_column, *column);
      } else if (column->Has(kNotNull) && !before_.schema->columns().empty()) {
        ReportColumn(risk_.severity, *after_.schema, *column, "is new and NOT NULL");
      }
    }
  }

  void CheckLost(const Column& column) {
    const Schema& schema = *before_.schema;
    if (column.type.kind == kVoid) return;
    if (new_paths_.contains(column.path_hash) || (column.id && new_ids_.contains(*column.id))) {
      // That statement drops every column and adds it again, on purpose.
      const bool meant =
          commit_.actions != nullptr && commit_.actions->OperationIs("REPLACE COLUMNS");
      ReportColumn(meant ? kWarning : risk_.severity, schema, column,
                   "gets another physical name, so its values read as null");
    } else if (!after_.MapsColumns()) {
      ReportColumn(risk_.severity, schema, column, "is dropped or renamed without column mapping");
    }
  }

  void CheckKept(const Column& old_column, const Column& column) {
    const Schema& schema = *after_.schema;
    if (!ReadsAs(old_column.type, column.type)) {
      ReportColumn(risk_.severity, schema, column,
                   absl::StrCat("changes from ", old_column.type.name, " to ", column.type.name));
    }
    if (before_.MapsColumns() && after_.MapsColumns() && old_column.id &&
        old_column.id != column.id)
      ReportColumn(risk_.severity, schema, column, "gets another column id");
    if (column.Has(kNotNull) && !old_column.Has(kNotNull)) {
      const std::string path = schema.PathOf(column);
      findings_.Warn(
          Code::EXISTING_FILES_RUINED, path,
          absl::StrCat("Column ", Quote(path),
                       " becomes NOT NULL. Spark misreads any null that the files hold."),
          "Check first that it has no nulls.");
    }
  }

  bool ReadsAs(const DataType& from, const DataType& to) const {
    if (from.kind == kVoid) return true;
    if (from.kind == to.kind && from.kind != kDecimal)
      return !TypeKinds{kUserDefined, kSparkOnly, kUnknown}.Has(from.kind) || from.name == to.name;
    if (from.kind == to.kind && from.precision == to.precision && from.scale == to.scale)
      return true;
    if (!IsWidening(from, to) && !IsPreviewWidening(from, to)) return false;
    return after_.protocol.SupportsEither(Feature::kTypeWidening) || AreStoredAlike(from, to);
  }

  void ReportColumn(Severity severity, const Schema& schema, const Column& column,
                    std::string_view what) {
    const std::string path = schema.PathOf(column);
    Report(severity, path, absl::StrCat("Column ", Quote(path), " ", what));
  }

  void Report(Severity severity, std::string_view subject, std::string_view change) {
    findings_.Add(severity, Code::EXISTING_FILES_RUINED, subject,
                  absl::StrCat(change, ". ", risk_.reason, "."), std::string(risk_.suggestion));
  }

  const Transition& commit_;
  const TableState &before_, &after_;
  RiskToFiles risk_;
  Findings& findings_;
  // Of the columns that no old file has.
  absl::flat_hash_set<size_t> new_paths_;
  absl::flat_hash_set<int64_t> new_ids_;
};

}  // namespace

void CheckExistingFiles(const Transition& commit, Findings& findings) {
  if (std::optional<RiskToFiles> risk = RiskToFilesOf(commit))
    FileGuard(commit, *std::move(risk), findings).Run();
}

}  // namespace deltapolicy
