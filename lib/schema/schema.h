#ifndef LIB_SCHEMA_SCHEMA_H_
#define LIB_SCHEMA_SCHEMA_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/releases/marks.h"
#include "lib/schema/data_type.h"

namespace deltapolicy {

// A struct's field, or the "element" of an array, or the "key" or "value" of a map.
struct Column {
  static constexpr int kTopLevel = -1;

  std::string_view name = {};
  DataType type = {};
  int parent = kTopLevel;
  // One past its last descendant, which is also where its next sibling is.
  int end = 0;
  bool is_field = true;
  bool in_collection = false;
  uint16_t marks = 0;
  // Of its whole path, which tells columns apart where PathOf() is cut short.
  size_t path_hash = 0;
  std::optional<int64_t> id = std::nullopt;
  std::optional<std::string_view> physical_name = std::nullopt;
  std::string_view default_expression = {};
  std::string_view generation_expression = {};
  std::string_view invariant = {};

  bool Has(uint16_t any_of) const { return (marks & any_of) != 0; }
  bool top_level() const { return parent == kTopLevel; }
};

// A Delta schema, with its columns flattened depth first. Immutable once parsed.
class Schema {
 public:
  struct Fault {
    std::string path;
    std::string message;
  };
  // What Spark opens, and then fails on.
  struct MetadataFault {
    int column;
    std::string what;
  };
  struct NestedId {
    int column;
    std::string_view path;
    int64_t id;
  };
  struct TypeChange {
    int column;
    DataType from;
    DataType to;
    // From the column through its arrays and maps, such as "value.element".
    std::string_view path;
  };
  struct Identity {
    int column;
    int64_t start;
    int64_t step;
    bool allows_explicit_insert;
    std::optional<int64_t> high_water_mark;
  };

  // Never fails: what is wrong is in faults() and too_deep(). Empty text means unknown columns.
  static std::shared_ptr<const Schema> Parse(std::string_view json, int max_depth);

  const std::string& json() const { return json_; }
  bool known() const { return !json_.empty(); }
  // True when the columns are known and can be relied on.
  bool valid() const { return known() && faults_.empty() && !too_deep_; }
  const std::vector<Fault>& faults() const { return faults_; }
  const std::vector<MetadataFault>& metadata_faults() const { return metadata_faults_; }
  bool too_deep() const { return too_deep_; }

  const std::vector<Column>& columns() const { return columns_; }
  const std::vector<NestedId>& nested_ids() const { return nested_ids_; }
  const std::vector<TypeChange>& type_changes() const { return type_changes_; }
  // Of the top-level columns whose identity metadata is whole, in their order.
  const std::vector<Identity>& identities() const { return identities_; }

  // These two cost nothing, so a rule can skip the columns of a schema that it has no quarrel with.
  bool Has(uint16_t any_mark) const { return (marks_ & any_mark) != 0; }
  bool Has(TypeKinds any_kind) const { return kinds_.Overlaps(any_kind); }

  // The fields of a struct or the parts of a collection; the top-level columns for null.
  std::vector<const Column*> ChildrenOf(const Column* parent) const;
  // Dotted, with Spark's backtick quoting. A very long path loses its start.
  std::string PathOf(const Column& column) const;
  int IndexOf(const Column& column) const { return static_cast<int>(&column - columns_.data()); }

 private:
  friend class SchemaParser;

  std::string json_;
  // Owns the text that the columns point into.
  std::shared_ptr<const void> strings_;
  std::vector<Column> columns_;
  std::vector<NestedId> nested_ids_;
  std::vector<TypeChange> type_changes_;
  std::vector<Identity> identities_;
  std::vector<Fault> faults_;
  std::vector<MetadataFault> metadata_faults_;
  bool too_deep_ = false;
  uint16_t marks_ = 0;
  TypeKinds kinds_;
};

inline constexpr std::string_view kMappingMetadataKeys[] = {
    "delta.columnMapping.id", "delta.columnMapping.physicalName", "delta.columnMapping.nested.ids",
    "parquet.field.id", "parquet.field.nested.ids"};
inline constexpr std::string_view kTypeChangeKeys[] = {"delta.typeChanges"};

}  // namespace deltapolicy

#endif  // LIB_SCHEMA_SCHEMA_H_
