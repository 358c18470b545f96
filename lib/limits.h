#ifndef LIB_LIMITS_H_
#define LIB_LIMITS_H_

#include <cstdint>

namespace deltapolicy {

// The densest input takes about this many times its size to parse and answer.
inline constexpr int64_t kGrowthInParsing = 24;

// Bounds on one request. Past any but `max_findings`, it is refused with RESOURCE_EXHAUSTED.
struct Limits {
  // Entries in any one map or list of properties, settings, keys, features or engines.
  int max_properties = 10'000;
  // Levels of struct, array and map in a schema.
  int max_schema_depth = 100;
  int max_batch_items = 1'000;
  // A response keeps its most severe findings, and a last note counts the rest.
  int max_findings = 200;
  int64_t max_commit_bytes = int64_t{4} << 30;
};

}  // namespace deltapolicy

#endif  // LIB_LIMITS_H_
