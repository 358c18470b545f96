#include "lib/schema/schema.h"

#include <simdjson.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/hash/hash.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "lib/properties/column_list.h"
#include "lib/text/text.h"
#include "lib/text/unicode.h"

namespace deltapolicy {
namespace {

namespace dom = simdjson::dom;

constexpr size_t kMaxFaults = 1000;
// These bound the cost of a path, however long and many the names above a column are.
constexpr size_t kMaxNameBytesInPath = 255;
constexpr size_t kMaxPathBytes = 400;
// A thread keeps its parser's buffers for the next schema, up to this size.
constexpr size_t kMaxRetainedBytes = size_t{64} * 1024;
constexpr size_t kMaxPairwiseSiblings = 32;
constexpr size_t kSketches = 512;

constexpr std::pair<std::string_view, Mark> kMarkedKeys[] = {
    {"delta.generationExpression", kGenerated},
    {"delta.identity.start", kIdentityStart},
    {"delta.identity.step", kIdentityStep},
    {"delta.identity.allowExplicitInsert", kIdentityInsertRule},
    {"delta.invariants", kInvariant},
    {"delta.typeChanges", kTypeChanges},
    {"CURRENT_DEFAULT", kDefault},
    {"EXISTS_DEFAULT", kExistsDefault},
};

bool NeedsMapping(std::string_view name) {
  static constexpr auto kForbidden = [] {
    std::array<bool, 256> forbidden{};
    for (const unsigned char c : std::string_view(" ,;{}()\n\t=")) forbidden[c] = true;
    return forbidden;
  }();
  return std::ranges::any_of(name, [](unsigned char c) { return kForbidden[c]; });
}

// Equal for ASCII names that differ only in letter case, and seldom for others.
size_t SketchOf(std::string_view name) {
  if (name.empty()) return 0;
  const auto folded = [](unsigned char c) -> size_t { return c | ' '; };
  return (name.size() * 67 + folded(name.front()) * 13 + folded(name.back())) % kSketches;
}

template <typename T>
std::optional<T> As(simdjson::simdjson_result<dom::element> element) {
  T value;
  return element.get(value) == simdjson::SUCCESS ? std::optional(value) : std::nullopt;
}

template <typename T>
std::optional<T> As(dom::element element) {
  T value;
  return element.get(value) == simdjson::SUCCESS ? std::optional(value) : std::nullopt;
}

}  // namespace

// Accepts exactly the shapes that Spark's DataType.fromJson does, since Spark cannot open a table
// with any other.
class SchemaParser {
 public:
  SchemaParser(Schema& schema, int max_depth)
      : schema_(schema), columns_(schema.columns_), max_depth_(max_depth) {}

  void Run() {
    thread_local dom::parser parser;
    const auto document = std::make_shared<dom::document>();
    schema_.strings_ = document;
    dom::element root;
    const simdjson::error_code error =
        parser.parse_into_document(*document, schema_.json_).get(root);
    if (parser.capacity() > kMaxRetainedBytes) parser = dom::parser();
    if (error == simdjson::DEPTH_ERROR) {
      schema_.too_deep_ = true;
    } else if (error != simdjson::SUCCESS) {
      Fail(Column::kTopLevel, absl::StrCat("is not JSON (", simdjson::error_message(error), ")"));
    } else if (As<std::string_view>(root["type"]) != "struct") {
      Fail(Column::kTopLevel, R"(is not an object whose "type" is "struct")");
    } else {
      ParseFields(Column::kTopLevel, root.get_object().value_unsafe(), 1);
    }
  }

 private:
  void Fail(int column, std::string_view what) {
    if (schema_.faults_.size() >= kMaxFaults) return;
    const bool whole = column == Column::kTopLevel;
    std::string path = whole ? "" : schema_.PathOf(columns_[column]);
    std::string message =
        absl::StrCat(whole ? "The schema" : "Column " + Quote(path), " ", what, ".");
    schema_.faults_.push_back({std::move(path), std::move(message)});
  }

  int Open(int parent, std::string_view name, bool is_field) {
    const bool in_collection =
        !is_field || (parent != Column::kTopLevel && columns_[parent].in_collection);
    const size_t parent_hash = parent == Column::kTopLevel ? 0 : columns_[parent].path_hash;
    // Filling it in place avoids a slow copy of a struct that was just written field by field.
    Column& column = columns_.emplace_back();
    column.name = name;
    column.parent = parent;
    column.is_field = is_field;
    column.in_collection = in_collection;
    column.path_hash = absl::HashOf(name, parent_hash);
    return static_cast<int>(columns_.size()) - 1;
  }

  void Close(int at) {
    columns_[at].end = static_cast<int>(columns_.size());
    schema_.marks_ |= columns_[at].marks;
    schema_.kinds_.Add(columns_[at].type.kind);
  }

  void ParseFields(int parent, dom::object type, int depth) {
    const auto fields = As<dom::array>(type["fields"]);
    if (!fields || type.size() != 2) {
      Fail(parent, R"(is a struct, which has only "type" and a list of "fields")");
      return;
    }
    if (parent == Column::kTopLevel) columns_.reserve(fields->size());
    for (const dom::element field : *fields) ParseField(parent, field, depth);
    MarkDuplicates(parent + 1, fields->size());
  }

  void ParseField(int parent, dom::element element, int depth) {
    std::optional<std::string_view> name;
    std::optional<dom::element> type;
    std::optional<bool> nullable;
    std::optional<dom::object> metadata;
    const auto field = As<dom::object>(element);
    if (field) {
      for (const auto [key, value] : *field) {
        if (key == "name") {
          name = As<std::string_view>(value);
        } else if (key == "type") {
          type = value;
        } else if (key == "nullable") {
          nullable = As<bool>(value);
        } else if (key == "metadata") {
          metadata = As<dom::object>(value);
        }
      }
    }
    if (!field || !name) {
      Fail(parent, R"(has a field without a "name")");
      return;
    }
    const int at = Open(parent, *name, true);
    const size_t expected_size = metadata ? 4 : nullable ? 3 : 2;
    if (!type || field->size() != expected_size || (metadata && !nullable)) {
      Fail(at,
           R"(must have "name", "type", a boolean "nullable", an object "metadata" and no more)");
    }
    if (nullable == false) columns_[at].marks |= kNotNull;
    if (NeedsMapping(*name)) columns_[at].marks |= kNeedsMapping;
    if (metadata) {
      for (const auto [key, value] : *metadata) ParseMetadata(at, key, value);
    }
    if (type) ParseType(at, *type, depth);
    Close(at);
  }

  void ParseType(int at, dom::element element, int depth) {
    if (const auto name = As<std::string_view>(element)) {
      columns_[at].type = ParsePrimitiveType(*name);
      return;
    }
    if (depth >= max_depth_) {
      schema_.too_deep_ = true;
      return;
    }
    const std::string_view name = As<std::string_view>(element["type"]).value_or("");
    if (name == "struct") {
      columns_[at].type = {TypeKind::kStruct, name};
      ParseFields(at, element.get_object().value_unsafe(), depth + 1);
    } else if (name == "array" || name == "map") {
      ParseCollection(at, name, element.get_object().value_unsafe(), depth + 1);
    } else if (const auto stored = As<dom::element>(element["sqlType"]); name == "udt" && stored) {
      ParseType(at, *stored, depth + 1);
    } else {
      Fail(at, "has a type that is not a name, a struct, an array or a map");
    }
  }

  void ParseCollection(int at, std::string_view name, dom::object type, int depth) {
    const bool array = name == "array";
    columns_[at].type = {array ? TypeKind::kArray : TypeKind::kMap, name};
    const auto key = As<dom::element>(type["keyType"]);
    const auto value = As<dom::element>(type[array ? "elementType" : "valueType"]);
    const auto nullable = As<bool>(type[array ? "containsNull" : "valueContainsNull"]);
    if (!value || !nullable || key.has_value() == array || type.size() != (array ? 3 : 4)) {
      Fail(at,
           array
               ? R"(is an array, which has "elementType" and a boolean "containsNull")"
               : R"(is a map, which has "keyType", "valueType" and a boolean "valueContainsNull")");
      return;
    }
    if (key) ParsePart(at, "key", *key, true, depth);
    ParsePart(at, array ? "element" : "value", *value, *nullable, depth);
  }

  void ParsePart(int parent, std::string_view name, dom::element type, bool nullable, int depth) {
    const int at = Open(parent, name, false);
    if (!nullable) columns_[at].marks |= kNotNull;
    ParseType(at, type, depth);
    Close(at);
  }

  void ParseMetadata(int at, std::string_view key, dom::element value) {
    Column& column = columns_[at];
    if (std::ranges::count(kMappingMetadataKeys, key) > 0) {
      ParseMapping(at, key, value);
      return;
    }
    const auto* marked = std::ranges::find(kMarkedKeys, key, [](auto& row) { return row.first; });
    if (marked == std::end(kMarkedKeys)) return;
    column.marks |= marked->second;
    if (marked->second == kIdentityStep && As<int64_t>(value) == 0)
      column.marks |= kIdentityStepIsZero;
    if (marked->second == kDefault)
      column.default_expression = As<std::string_view>(value).value_or("");
    if (marked->second == kInvariant) column.invariant = As<std::string_view>(value).value_or("");
    if (marked->second == kTypeChanges) ParseTypeChanges(at, value);
  }

  void ParseMapping(int at, std::string_view key, dom::element value) {
    Column& column = columns_[at];
    column.marks |= kMappingMetadata;
    if (key == "delta.columnMapping.id") column.id = As<int64_t>(value);
    if (key == "delta.columnMapping.physicalName")
      column.physical_name = As<std::string_view>(value);
    const auto ids = As<dom::object>(value);
    if (!ids || key != "delta.columnMapping.nested.ids") return;
    for (const auto [path, id] : *ids) {
      if (const auto number = As<int64_t>(id)) schema_.nested_ids_.push_back({at, path, *number});
    }
  }

  void ParseTypeChanges(int at, dom::element value) {
    const auto changes = As<dom::array>(value);
    if (!changes) {
      Fail(at, "has a delta.typeChanges that is not a list");
      return;
    }
    for (const dom::element change : *changes) {
      const auto from = As<std::string_view>(change["fromType"]);
      const auto to = As<std::string_view>(change["toType"]);
      if (from && to) {
        schema_.type_changes_.push_back({at, ParseSqlType(*from), ParseSqlType(*to)});
      } else {
        Fail(at, R"(has a type change without a "fromType" and a "toType")");
      }
    }
  }

  void MarkDuplicates(int first, size_t count) {
    const int end = static_cast<int>(columns_.size());
    bool pairwise = count <= kMaxPairwiseSiblings;
    for (int at = first; pairwise && at < end; at = columns_[at].end)
      pairwise = IsAscii(columns_[at].name);
    absl::flat_hash_set<std::string> seen;
    if (!pairwise) seen.reserve(count);
    std::bitset<kSketches> sketched;
    for (int at = first; at < end; at = columns_[at].end) {
      const std::string_view name = columns_[at].name;
      if (const size_t sketch = SketchOf(name); pairwise && !sketched[sketch]) {
        sketched[sketch] = true;
        continue;
      }
      if (pairwise ? !HasEarlierTwin(first, at) : seen.insert(Lowercase(name)).second) continue;
      columns_[at].marks |= kDuplicate;
      schema_.marks_ |= kDuplicate;
    }
  }

  bool HasEarlierTwin(int first, int at) const {
    const std::string_view name = columns_[at].name;
    for (int other = first; other < at; other = columns_[other].end) {
      const std::string_view other_name = columns_[other].name;
      // Numbered columns differ at the end, so look there first.
      if (other_name.size() != name.size()) continue;
      if (!name.empty() && (other_name.back() | ' ') != (name.back() | ' ')) continue;
      if (absl::EqualsIgnoreCase(other_name, name)) return true;
    }
    return false;
  }

  Schema& schema_;
  std::vector<Column>& columns_;
  int max_depth_;
};

std::shared_ptr<const Schema> Schema::Parse(std::string_view json, int max_depth) {
  auto schema = std::make_shared<Schema>();
  if (json.empty()) return schema;
  // With this spare capacity, simdjson reads the string in place.
  schema->json_.reserve(json.size() + simdjson::SIMDJSON_PADDING);
  schema->json_ = json;
  SchemaParser(*schema, max_depth).Run();
  return schema;
}

std::vector<const Column*> Schema::ChildrenOf(const Column* parent) const {
  std::vector<const Column*> children;
  const int end = parent != nullptr ? parent->end : static_cast<int>(columns_.size());
  for (int at = parent != nullptr ? IndexOf(*parent) + 1 : 0; at < end; at = columns_[at].end) {
    children.push_back(&columns_[at]);
  }
  return children;
}

std::string Schema::PathOf(const Column& column) const {
  std::vector<std::string> names;
  size_t bytes = 0;
  for (int at = IndexOf(column); at != Column::kTopLevel; at = columns_[at].parent) {
    if (bytes > kMaxPathBytes) {
      names.emplace_back("..");
      break;
    }
    bytes +=
        names.emplace_back(QuoteColumnName(Clip(columns_[at].name, kMaxNameBytesInPath))).size() +
        1;
  }
  return absl::StrJoin(names.rbegin(), names.rend(), ".");
}

}  // namespace deltapolicy
