#include "lib/commit/statistics_rules.h"

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "lib/schema/column_finder.h"
#include "lib/table/stored_columns.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

using enum TypeKind;

constexpr TypeKinds kNumbers = {kByte, kShort, kInteger, kLong, kFloat, kDouble, kDecimal};
// Floating point for NaN and the infinities, and decimals as some writers quote them.
constexpr TypeKinds kNeverText = {kStruct, kByte, kShort, kInteger, kLong, kBoolean};
constexpr TypeKinds kOpaque = {kArray,       kMap,       kVariant, kGeospatial,
                               kUserDefined, kSparkOnly, kUnknown};

// The first line on which a statistic is not in the form of its column's type.
FirstLine WrongTypeOf(const StatisticsKey& key, TypeKind kind) {
  if (key.nested && kind != kStruct) return key.nested;
  if (key.number && !kNumbers.Has(kind)) return key.number;
  if (key.text && kNeverText.Has(kind)) return key.text;
  if (key.boolean && kind != kBoolean) return key.boolean;
  return kind == kStruct ? key.null_count : FirstLine{};
}

FirstLine ContradictionOf(const StatisticsKey& key, TypeKind kind) {
  if (kind == kString) return key.text_inverted;
  return TypeKinds{kDate, kTimestamp}.Has(kind) ? key.time_inverted : key.contradiction;
}

class StatisticsChecker {
 public:
  StatisticsChecker(const Transition& commit, Findings& findings)
      : commit_(commit),
        schema_(*commit.after.schema),
        stored_(commit.after),
        findings_(findings) {}

  void Run(const std::vector<StatisticsKey>& keys) {
    std::vector<const Column*> columns(keys.size());
    for (size_t at = 0; at < keys.size(); ++at) {
      const StatisticsKey& key = keys[at];
      const bool nested = key.parent != StatisticsKey::kTopLevel;
      const Column* parent = nested ? columns[key.parent] : nullptr;
      if (nested && (parent == nullptr || parent->type.kind != kStruct)) continue;
      columns[at] = stored_.Find(key.name, parent);
      if (columns[at] != nullptr) {
        CheckColumn(key, *columns[at]);
      } else if (!commit_.RestoresOrClones()) {
        ReportUnknownColumn(key, parent);
      }
    }
  }

 private:
  void CheckColumn(const StatisticsKey& key, const Column& column) {
    if (column.type.kind == kVariant && key.text &&
        !commit_.after.protocol.SupportsEither(Feature::kVariantShredding))
      Report(Severity::kWarning, column, key.text, "with bounds, which need variantShredding");
    if (kOpaque.Has(column.type.kind)) return;
    // A nested field also counts as null where its struct is.
    if (key.has_nulls && column.top_level() && column.Has(kNotNull))
      Report(commit_.FaultSeverity(), column, key.has_nulls,
             "that count nulls, and it is NOT NULL");
    if (const FirstLine wrong_type = WrongTypeOf(key, column.type.kind)) {
      Report(Severity::kWarning, column, wrong_type,
             absl::StrCat("that are not in the form of its type, ", column.type.name));
    } else if (const FirstLine line = ContradictionOf(key, column.type.kind)) {
      Report(commit_.FaultSeverity(), column, line,
             "that contradict each other, so that queries skip the file's rows");
    }
  }

  // The statistics are the only sign of the names in the file itself.
  void ReportUnknownColumn(const StatisticsKey& key, const Column* parent) {
    if (!logical_) logical_.emplace(schema_);
    const Column* meant = logical_->Find(key.name, parent);
    if (meant != nullptr && commit_.after.MapsColumns()) {
      Report(Severity::kError, *meant, key.line,
             absl::StrCat("under its logical name, not ", Quote(stored_.NameOf(*meant)),
                          ". A file with such names reads as null"));
      return;
    }
    findings_.Warn(Code::INVALID_STATISTICS, key.name,
                   key.line.Says(absl::StrCat("has statistics for ", Quote(key.name),
                                              ", which the schema lacks")),
                   "Check that the file was written with the table's schema.");
  }

  void Report(Severity severity, const Column& column, FirstLine line, std::string_view what) {
    const std::string path = schema_.PathOf(column);
    findings_.Add(severity, Code::INVALID_STATISTICS, path,
                  line.Says(absl::StrCat("has statistics for ", Quote(path), " ", what)),
                  "Write each column's true bounds and count, under its physical name.");
  }

  const Transition& commit_;
  const Schema& schema_;
  StoredColumns stored_;
  std::optional<ColumnFinder> logical_;
  Findings& findings_;
};

}  // namespace

void CheckStatistics(const Transition& commit, const CommitActions& actions, Findings& findings) {
  if (actions.statistics_keys.empty() || !actions.WritesFiles() || !commit.after.schema->valid())
    return;
  StatisticsChecker(commit, findings).Run(actions.statistics_keys);
}

}  // namespace deltapolicy
