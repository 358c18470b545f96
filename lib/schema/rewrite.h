#ifndef LIB_SCHEMA_REWRITE_H_
#define LIB_SCHEMA_REWRITE_H_

#include <span>
#include <string>
#include <string_view>

#include "lib/schema/schema.h"

namespace deltapolicy {

// Each returns the JSON of a changed schema. The schemas given must be sound.

std::string WithColumnsAppended(const Schema& schema, const Schema& added);

// Without these metadata keys, at any depth.
std::string WithoutMetadata(const Schema& schema, std::span<const std::string_view> keys);

// With every field nullable that lies inside an array or a map.
std::string WithoutUnenforceableNotNull(const Schema& schema);

}  // namespace deltapolicy

#endif  // LIB_SCHEMA_REWRITE_H_
