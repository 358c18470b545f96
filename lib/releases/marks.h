#ifndef LIB_RELEASES_MARKS_H_
#define LIB_RELEASES_MARKS_H_

#include <cstdint>

namespace deltapolicy {

// What a column's name and metadata say about it, as bits.
enum Mark : uint16_t {
  kNotNull = 1 << 0,
  kInvariant = 1 << 1,
  kGenerated = 1 << 2,
  kIdentityStart = 1 << 3,
  kIdentityStep = 1 << 4,
  kIdentityInsertRule = 1 << 5,
  kIdentityStepIsZero = 1 << 6,
  kDefault = 1 << 7,
  kExistsDefault = 1 << 8,
  kMappingMetadata = 1 << 9,
  kTypeChanges = 1 << 10,
  // Its name has a character that Parquet files allow only under column mapping.
  kNeedsMapping = 1 << 11,
  // An earlier sibling has the same name, ignoring case.
  kDuplicate = 1 << 12,
  // Spark loads a JVM class to open its user-defined type.
  kNeedsClass = 1 << 13,
  // The field lacks "nullable" or "metadata", which only Spark does without.
  kTerse = 1 << 14,
  // Its "comment" is neither a string nor null.
  kOddComment = 1 << 15,
  kIdentity = kIdentityStart | kIdentityStep | kIdentityInsertRule,
};

}  // namespace deltapolicy

#endif  // LIB_RELEASES_MARKS_H_
