#ifndef LIB_TABLE_TABLE_STATE_H_
#define LIB_TABLE_TABLE_STATE_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/features/protocol.h"
#include "lib/properties/properties.h"
#include "lib/releases/dialect.h"
#include "lib/schema/schema.h"

namespace deltapolicy {

// A table at one version, parsed once. It borrows text from the request, and is cheap to copy.
struct TableState {
  TableProtocol protocol;
  Properties config;
  // Never null.
  std::shared_ptr<const Schema> schema;
  std::vector<std::string_view> partition_columns;
  // Each is empty when the caller did not give it.
  std::string_view id = {};
  std::string_view format_provider = {};
  // In a plan: the keys that the table will have, with values that only the engine can choose.
  std::vector<std::string_view> engine_assigned_keys = {};
  // Who is asking. The gate leaves it at the latest release.
  Dialect dialect = {};
  // Paths, as in CLUSTER BY.
  std::vector<std::string> clustering_columns = {};

  // Sets `dialect`, and recognizes the features that only its release has.
  void ReadAs(Dialect caller);
  // For policies and engine profiles, which name only the latest release's features.
  void ForgetRetiredFeatures();

  // "none", "name" or "id".
  std::string_view MappingMode() const;
  bool MapsColumns() const { return MappingMode() != "none"; }
  // The partition columns' physical names, sorted. Empty when they cannot be told.
  std::optional<std::vector<std::string_view>> PhysicalPartitionColumns() const;
  // The highest IcebergCompat version that is enabled, or 0.
  int IcebergCompatVersion() const;
  bool HasUniForm(std::string_view format) const;
  bool ChangeFeedIsOn() const;
  bool HasOrWillHave(std::string_view key) const;
  void LeaveToEngine(std::string_view key);
  void Unset(std::string_view key);
};

}  // namespace deltapolicy

#endif  // LIB_TABLE_TABLE_STATE_H_
