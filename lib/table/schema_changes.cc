#include "lib/table/schema_changes.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include "absl/container/flat_hash_set.h"
#include "lib/schema/column_finder.h"
#include "lib/table/stored_columns.h"

namespace deltapolicy {
namespace {

using enum ChangeKind;

constexpr int kMaxOfAKind = 200;

bool SameType(const DataType& a, const DataType& b) {
  const bool by_name = TypeKinds{TypeKind::kUserDefined, TypeKind::kSparkOnly,
                                 TypeKind::kGeospatial, TypeKind::kUnknown}
                           .Has(a.kind);
  return a.kind == b.kind && a.precision == b.precision && a.scale == b.scale &&
         (!by_name || a.name == b.name);
}

class Comparison {
 public:
  Comparison(const TableState& before, const TableState& after, Rewrite rewrite,
             SchemaChanges& changes)
      : before_(before),
        after_(after),
        old_(*before.schema),
        new_(*after.schema),
        old_names_(before),
        stored_(after),
        by_name_(new_),
        rewrite_(rewrite),
        changes_(changes) {}

  void Run() { Compare(nullptr, nullptr); }

  // The partition columns under their new names.
  std::vector<std::string_view> KeptPartitioning() const {
    const ColumnFinder finder(old_);
    std::vector<std::string_view> names = before_.partition_columns;
    for (std::string_view& name : names) {
      const Column* old = finder.Find(name);
      if (const Column* column = old != nullptr ? Successor(*old, nullptr) : nullptr)
        name = column->name;
    }
    return names;
  }

 private:
  const Column* Successor(const Column& old, const Column* parent) const {
    if (before_.MapsColumns() && after_.MapsColumns()) {
      const Column* kept = stored_.Find(old_names_.NameOf(old), parent);
      if (kept != nullptr || rewrite_ == Rewrite::kNone) return kept;
    }
    const Column* exact = by_name_.FindExactly(old.name, parent);
    return exact != nullptr ? exact : by_name_.Find(old.name, parent);
  }

  void Compare(const Column* old_parent, const Column* parent) {
    const std::vector<const Column*> olds = old_.ChildrenOf(old_parent),
                                     news = new_.ChildrenOf(parent);
    absl::flat_hash_set<const Column*> kept;
    for (const Column* old : olds) kept.insert(Successor(*old, parent));
    for (size_t at = 0; at < olds.size(); ++at) {
      const Column& old = *olds[at];
      const Column* column = Successor(old, parent);
      if (column == nullptr) {
        Add(kDropColumn, old);
        // Without mapping, a rename is a rewrite with a new name in the old one's place.
        const bool by_rewrite = rewrite_ != Rewrite::kNone || !after_.MapsColumns();
        if (by_rewrite && at < news.size() && !kept.contains(news[at]) &&
            SameType(old.type, news[at]->type))
          Add(kRenameColumn, old);
        continue;
      }
      if (column->name != old.name) Add(kRenameColumn, old);
      if (old.Has(kNotNull) && !column->Has(kNotNull)) Add(kLoosenNullability, old);
      if (SameType(old.type, column->type)) {
        Compare(&old, column);
      } else {
        Add(kChangeType, old);
      }
    }
  }

  void Add(ChangeKind kind, const Column& old) {
    if (++counts_.at(static_cast<size_t>(kind)) <= kMaxOfAKind)
      changes_.made.push_back({kind, old_.PathOf(old)});
  }

  const TableState &before_, &after_;
  const Schema &old_, &new_;
  StoredColumns old_names_, stored_;
  ColumnFinder by_name_;
  Rewrite rewrite_;
  SchemaChanges& changes_;
  std::array<int, static_cast<size_t>(kReplace)> counts_ = {};
};

}  // namespace

SchemaChanges ChangesBetween(const TableState& before, const TableState& after, Rewrite rewrite) {
  SchemaChanges changes;
  std::vector<std::string_view> partitioning = before.partition_columns;
  if (before.schema != after.schema && before.schema->valid() && after.schema->valid()) {
    Comparison comparison(before, after, rewrite, changes);
    comparison.Run();
    partitioning = comparison.KeptPartitioning();
  } else {
    changes.columns_unknown =
        before.schema != after.schema &&
        (rewrite != Rewrite::kNone || before.schema->known() || after.schema->known());
  }
  if (partitioning != after.partition_columns)
    changes.made.push_back({kRepartition, "partition_columns"});
  // An overwrite that only adds columns is one with mergeSchema.
  const bool differs = !changes.made.empty() ||
                       (rewrite == Rewrite::kReplaceAsSelect &&
                        (changes.columns_unknown ||
                         before.schema->columns().size() != after.schema->columns().size()));
  if (rewrite == Rewrite::kReplace || (rewrite != Rewrite::kNone && differs))
    changes.made.push_back({kReplace, "table"});
  return changes;
}

}  // namespace deltapolicy
