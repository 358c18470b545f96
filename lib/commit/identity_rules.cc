#include "lib/commit/identity_rules.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include "absl/strings/str_cat.h"
#include "lib/table/column_rules.h"

namespace deltapolicy {
namespace {

using Identity = Schema::Identity;

const Identity* IdentityOf(const Schema& schema, const Column* column) {
  if (column == nullptr || !column->Has(kIdentity)) return nullptr;
  const int at = schema.IndexOf(*column);
  const auto found = std::ranges::lower_bound(schema.identities(), at, {}, &Identity::column);
  return found != schema.identities().end() && found->column == at ? &*found : nullptr;
}

bool MarkFalls(const Identity& before, const Identity& after) {
  if (!before.high_water_mark) return false;
  const auto precedes = [&](int64_t a, int64_t b) { return before.step > 0 ? a < b : a > b; };
  // Without a mark, the next value is the start.
  return after.high_water_mark ? precedes(*after.high_water_mark, *before.high_water_mark)
                               : !precedes(*before.high_water_mark, after.start);
}

}  // namespace

void CheckIdentityColumns(const Transition& commit, std::span<const ColumnPair> pairs,
                          Severity severity, Findings& findings) {
  const Schema& schema = *commit.after.schema;
  if (schema.identities().empty()) return;
  const Severity mild = std::max(severity, Severity::kWarning);
  // SYNC IDENTITY commits under this name, and a switch lets it lower the mark to the data's own.
  const bool may_sync = commit.actions != nullptr && commit.actions->OperationIs("CHANGE COLUMN");
  for (const auto [old_column, column] : pairs) {
    const Identity* before = IdentityOf(*commit.before->schema, old_column);
    const Identity* after = IdentityOf(schema, column);
    if (before == nullptr || after == nullptr) continue;
    if (before->start != after->start || before->step != after->step ||
        before->allows_explicit_insert != after->allows_explicit_insert) {
      ReportColumn(schema, *column, mild, Code::INVALID_COLUMN_METADATA,
                   "gets another identity start, step or allowExplicitInsert",
                   "Keep those that it was created with, or replace every file.", findings);
    }
    if (!before->high_water_mark || !MarkFalls(*before, *after)) continue;
    const std::optional<int64_t> mark = after->high_water_mark;
    ReportColumn(schema, *column, may_sync && mark ? mild : severity,
                 Code::IDENTITY_HIGH_WATER_MARK_FALLS,
                 absl::StrCat("has its high-water mark go back from ", *before->high_water_mark,
                              " to ", mark ? absl::StrCat(*mark) : "none",
                              ", so values that its rows have may be given out again"),
                 "Keep the mark, or replace every file.", findings);
  }
}

}  // namespace deltapolicy
