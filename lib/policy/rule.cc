#include "lib/policy/rule.h"

#include <algorithm>
#include "lib/properties/values.h"

namespace deltapolicy {

bool Rule::Bounds::Admit(std::string_view value) const {
  std::optional<int64_t> magnitude = Magnitude(*property, value);
  if (!magnitude) return false;
  // For the count of indexed columns, -1 means all of them.
  if (*magnitude == -1 && property->min == -1) magnitude = property->max;
  return !(min && *magnitude < min->magnitude) && !(max && *magnitude > max->magnitude);
}

FeatureSet Rule::Excluded() const {
  FeatureSet excluded = denied_features;
  for (const EngineNeed& need : engines) excluded |= need.engine->Beyond(need.side);
  return excluded;
}

bool Rule::Denies(ChangeKind kind) const { return std::ranges::count(denied_changes, kind) > 0; }

bool Rule::ChecksState() const {
  return !patterns.empty() || !engines.empty() || !denied_features.empty() ||
         denies_unknown_features || !required_features.empty() || !required_properties.empty() ||
         !required_keys.empty() || !bounds.empty() || !escalated_warnings.empty();
}

}  // namespace deltapolicy
