#include "lib/commit/type_widening_rules.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <tuple>
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "lib/releases/keys.h"
#include "lib/table/column_rules.h"

namespace deltapolicy {
namespace {

// The field that holds a column's record, the way from there, and a type.
using WidenedType = std::tuple<int, std::string, TypeKind, int, int>;

WidenedType WidenedTypeOf(int field, std::string_view path, const DataType& type) {
  return {field, std::string(path), type.kind, type.precision, type.scale};
}

// What delta.typeChanges says. One commit may record a change in several steps.
class Records {
 public:
  explicit Records(const Schema& schema) : schema_(schema) {
    for (const Schema::TypeChange& change : schema.type_changes()) {
      sources_.insert(WidenedTypeOf(change.column, change.path, change.from));
      targets_.insert(WidenedTypeOf(change.column, change.path, change.to));
    }
  }

  bool Has(const DataType& from, const Column& column) const {
    std::string path;
    const Column* owner = &column;
    for (; !owner->is_field; owner = &schema_.columns()[owner->parent])
      path = absl::StrCat(owner->name, path.empty() ? "" : ".", path);
    const int field = schema_.IndexOf(*owner);
    return sources_.contains(WidenedTypeOf(field, path, from)) &&
           targets_.contains(WidenedTypeOf(field, path, column.type));
  }

 private:
  const Schema& schema_;
  absl::flat_hash_set<WidenedType> sources_, targets_;
};

bool Widens(const DataType& from, const DataType& to) {
  const bool same =
      from.kind == to.kind && from.precision == to.precision && from.scale == to.scale;
  return !same && (IsWidening(from, to) || IsPreviewWidening(from, to));
}

}  // namespace

void CheckTypeWidening(const Transition& commit, std::span<const ColumnPair> pairs,
                       Severity severity, Findings& findings) {
  if (!commit.after.protocol.SupportsEither(Feature::kTypeWidening)) return;
  const Schema& schema = *commit.after.schema;
  const bool was_on = commit.WasOn(keys::kTypeWidening);
  // Spark rewrites the narrow files before this commit.
  const bool cleans_up = commit.actions != nullptr && commit.actions->OperationIs("DROP FEATURE");
  const Records records(schema);
  for (const auto [old_column, column] : pairs) {
    if (old_column == nullptr || column == nullptr) continue;
    const auto report = [&](Severity severity, std::string_view what, std::string_view way_out) {
      ReportColumn(schema, *column, severity, Code::TYPE_WIDENING_VIOLATION, what, way_out,
                   findings);
    };
    if (old_column->Has(kTypeChanges) && !column->Has(kTypeChanges) && !cleans_up) {
      report(std::max(severity, Severity::kWarning),
             "loses its delta.typeChanges, which is right only if no file has an older type",
             "Keep the record, or rewrite the older files first.");
    }
    const DataType &from = old_column->type, &to = column->type;
    if (!Widens(from, to) || (!was_on && AreStoredAlike(from, to))) continue;
    const std::string change = absl::StrCat("widens from ", from.name, " to ", to.name);
    if (!was_on && !commit.after.config.IsOn(keys::kTypeWidening)) {
      report(severity, change + " while type widening is switched off",
             "Set delta.enableTypeWidening to true, or replace every file.");
    }
    if (!records.Has(from, *column)) {
      report(severity, change + ", and the schema does not record it",
             "Add the change to the nearest field's delta.typeChanges, or replace every file.");
    }
  }
}

}  // namespace deltapolicy
