#ifndef LIB_LIMITS_H_
#define LIB_LIMITS_H_

namespace deltapolicy {

// Bounds on one request. Past any but `max_findings`, it is refused with RESOURCE_EXHAUSTED.
struct Limits {
  // Entries in any one map or list of properties, settings, keys, features or engines.
  int max_properties = 10'000;
  // Levels of struct, array and map in a schema.
  int max_schema_depth = 100;
  int max_batch_items = 1'000;
  // A response keeps its gravest findings, and a last note counts the rest.
  int max_findings = 200;
};

}  // namespace deltapolicy

#endif  // LIB_LIMITS_H_
