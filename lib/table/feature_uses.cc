#include "lib/table/feature_uses.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "lib/properties/values.h"
#include "lib/releases/features.h"
#include "lib/releases/keys.h"
#include "lib/releases/properties.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

struct EnablingProperty {
  const PropertyInfo* property;
  Feature feature;
  // The newer name of the key, which wins where a table has both.
  std::string_view superseded_by;
};

// The entries, indexed by what they look for, so that most tables need no pass over their columns.
struct Triggers {
  std::vector<EnablingProperty> by_property;
  FeatureSet by_prefix, by_column;
  uint16_t marks = 0;
  TypeKinds types;
};

const Triggers& AllTriggers() {
  static const Triggers& triggers = *[] {
    auto* all = new Triggers;
    for (const FeatureInfo& info : AllFeatures()) {
      const Usage& usage = info.used_by;
      for (const std::string_view key : usage.keys) {
        if (!key.empty())
          all->by_property.push_back(
              {FindPropertyOfAnyone(key), info.id, key == usage.keys[1] ? "" : usage.keys[1]});
      }
      if (!usage.key_prefix.empty()) all->by_prefix.Add(info.id);
      if (usage.marks != 0 || !usage.types.empty()) all->by_column.Add(info.id);
      all->marks |= usage.marks;
      all->types.AddAll(usage.types);
    }
    return all;
  }();
  return triggers;
}

bool Needs(const Column& column, const Usage& usage) {
  const bool in_scope =
      usage.where == ColumnScope::kAnywhere ||
      (usage.where == ColumnScope::kTopLevel ? column.top_level() : !column.in_collection);
  return in_scope && (column.Has(usage.marks) || usage.types.Has(column.type.kind));
}

}  // namespace

FeatureUses::FeatureUses(const TableState& table) : schema_(*table.schema) {
  const Triggers& triggers = AllTriggers();
  for (const auto& [key, value] : table.config) {
    if (!HasPrefixInAnyCase(key, keys::kDeltaPrefix)) continue;
    for (const Feature feature : triggers.by_prefix) {
      if (HasPrefixInAnyCase(key, InfoOf(feature).used_by.key_prefix)) Add(feature, {key});
    }
    for (const auto& [property, feature, superseded_by] : triggers.by_property) {
      if (property->key == key && table.dialect.release <= property->releases.last &&
          SwitchesOn(*property, value) &&
          (superseded_by.empty() || !table.config.Has(superseded_by)))
        Add(feature, {key});
    }
  }
  if (!schema_.Has(triggers.marks) && !schema_.Has(triggers.types)) return;
  for (const Column& column : schema_.columns()) {
    if (!column.Has(triggers.marks) && !triggers.types.Has(column.type.kind)) continue;
    for (const Feature feature : triggers.by_column) {
      if (Needs(column, InfoOf(feature).used_by)) Add(feature, {.key = {}, .column = &column});
    }
  }
}

bool FeatureUses::IsInert(Feature feature) const {
  const Use* use = Find(feature);
  return use != nullptr && use->column != nullptr && !InfoOf(feature).used_by.columns_add_it;
}

void FeatureUses::Add(Feature feature, Use use) {
  if (features_.Has(feature)) return;
  features_.Add(feature);
  uses_[static_cast<size_t>(feature)] = use;
}

const FeatureUses::Use* FeatureUses::Find(Feature feature) const {
  const Feature stable = StableOf(feature);
  return features_.Has(stable) ? &uses_[static_cast<size_t>(stable)] : nullptr;
}

std::string FeatureUses::Describe(Feature feature) const {
  const Use* use = Find(feature);
  if (use == nullptr) return "nothing";
  return use->column != nullptr ? absl::StrCat("the column ", Quote(schema_.PathOf(*use->column)))
                                : absl::StrCat("the property ", Quote(use->key));
}

FeatureSet ActiveFeatures(const TableState& table, const FeatureUses& uses) {
  FeatureSet active;
  for (const Feature feature : table.protocol.Supported()) {
    if (!HasSwitch(feature) || uses.Find(feature) != nullptr) active.Add(feature);
  }
  return active;
}

bool HasSwitch(Feature feature) { return !InfoOf(feature).used_by.always_active; }

}  // namespace deltapolicy
