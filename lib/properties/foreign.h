#ifndef LIB_PROPERTIES_FOREIGN_H_
#define LIB_PROPERTIES_FOREIGN_H_

#include <optional>
#include <string>
#include <string_view>

#include "lib/releases/dialect.h"

namespace deltapolicy {

// Who has a key or a feature that the caller's Delta lacks.
struct Foreign {
  // One of the two is set.
  std::optional<Releases> releases = std::nullopt;
  Vendors vendors = {};

  // "'x' belongs to Databricks, and Delta Spark does not know it."
  std::string Describe(std::string_view name, Dialect dialect) const;
  // "It needs Delta 4.0 or later."
  std::string Suggestion() const;
};

// Empty when the dialect has it, or nobody has. A key is a table key, of a property or a feature.
std::optional<Foreign> ForeignKey(std::string_view key, Dialect dialect);
std::optional<Foreign> ForeignFeature(std::string_view name, Dialect dialect);

}  // namespace deltapolicy

#endif  // LIB_PROPERTIES_FOREIGN_H_
