#include <simdjson.h>

#include <algorithm>
#include <array>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/hash/hash.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "lib/schema/collation.h"
#include "lib/schema/column_metadata.h"
#include "lib/schema/schema.h"
#include "lib/text/repeat_filter.h"
#include "lib/text/text.h"
#include "lib/text/unicode.h"

namespace deltapolicy {
namespace {

namespace dom = simdjson::dom;

constexpr size_t kMaxFaults = 1000;
// A thread keeps its parser's buffers for the next schema, up to this size.
constexpr size_t kMaxRetainedBytes = size_t{64} * 1024;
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
// Spark ignores these on a nested field. Its row-based reader does read EXISTS_DEFAULT there.
constexpr std::string_view kTopLevelKeys[] = {"CURRENT_DEFAULT", "delta.generationExpression",
                                              "__CHAR_VARCHAR_TYPE_STRING"};

// Unlike ==, it always compiles to a few comparisons of whole words.
template <size_t kSize>
[[gnu::always_inline]] inline bool Is(std::string_view text, const char (&word)[kSize]) {
  return text.size() == kSize - 1 && std::equal(word, word + kSize - 1, text.begin());
}

bool NeedsMapping(std::string_view name) {
  static constexpr auto kForbidden = [] {
    std::array<bool, 256> forbidden{};
    for (const unsigned char c : std::string_view(" ,;{}()\n\t=")) forbidden[c] = true;
    return forbidden;
  }();
  return std::ranges::any_of(name, [](unsigned char c) { return kForbidden[c]; });
}

// Equal for ASCII names that differ only in letter case, and seldom for others.
uint64_t SketchOf(std::string_view name) {
  uint64_t sketch = 0;
  for (const unsigned char c : name) sketch = sketch * 131 + (c | ' ');
  return sketch;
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
    parser.number_as_string(true);
    const auto document = std::make_shared<dom::document>();
    schema_.strings_ = document;
    dom::element root;
    const simdjson::error_code error =
        parser.parse_into_document(*document, schema_.json_).get(root);
    if (parser.capacity() > kMaxRetainedBytes) parser = dom::parser();
    if (error == simdjson::DEPTH_ERROR) {
      schema_.too_deep_ = true;
    } else if (error != simdjson::SUCCESS) {
      Fail(Column::kTopLevel, "is not valid JSON");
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

  void Flag(int column, std::string what) {
    if (schema_.metadata_faults_.size() < kMaxFaults)
      schema_.metadata_faults_.push_back({column, std::move(what)});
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
      Fail(parent, R"(is a struct, which must have only "type" and a list of "fields")");
      return;
    }
    if (parent == Column::kTopLevel) columns_.reserve(fields->size());
    for (const dom::element field : *fields) ParseField(parent, field, depth);
    MarkDuplicates(parent + 1);
  }

  void ParseField(int parent, dom::element element, int depth) {
    std::optional<std::string_view> name;
    std::optional<dom::element> type;
    std::optional<bool> nullable;
    std::optional<dom::object> metadata;
    const auto field = As<dom::object>(element);
    if (field) {
      for (const auto [key, value] : *field) {
        if (Is(key, "name")) {
          name = As<std::string_view>(value);
        } else if (Is(key, "type")) {
          type = value;
        } else if (Is(key, "nullable")) {
          nullable = As<bool>(value);
        } else if (Is(key, "metadata")) {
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
    if (!metadata) columns_[at].marks |= kTerse;
    if (nullable == false) columns_[at].marks |= kNotNull;
    if (NeedsMapping(*name)) columns_[at].marks |= kNeedsMapping;
    if (type) ParseType(at, *type, depth);
    Close(at);
    if (!metadata || metadata->size() == 0) return;
    size_t others = 0;
    for (const auto [key, value] : *metadata) {
      if (TakeIdOrPhysicalName(columns_[at], key, value)) continue;
      ParseMetadata(at, key, value);
      ++others;
    }
    if (others > 0 && metadata->size() > 1)
      CheckKeysDiffer(at, *metadata, /*only_known_keys=*/true);
    if (parent == Column::kTopLevel && columns_[at].Has(kIdentity)) ParseIdentity(at, *metadata);
    schema_.marks_ |= columns_[at].marks;
  }

  void ParseType(int at, dom::element element, int depth) {
    if (const auto name = As<std::string_view>(element)) {
      columns_[at].type = ParsePrimitiveType(*name);
      if (name->empty()) Fail(at, "has an empty string as its type");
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
    } else if (name == "udt") {
      ParseUserDefined(at, element.get_object().value_unsafe(), depth + 1);
    } else {
      Fail(at, "has a type that is not a name, a struct, an array or a map");
    }
  }

  void ParseUserDefined(int at, dom::object type, int depth) {
    const auto stored = As<dom::element>(type["sqlType"]);
    const auto python_class = As<dom::element>(type["pyClass"]);
    auto name = As<std::string_view>(type["class"]);
    if (!name && python_class && type["serializedClass"].is_string())
      name = As<std::string_view>(*python_class);
    if (!stored || !python_class || !name || type.size() != 4) {
      Fail(
          at,
          R"(is a user-defined type, which must have "sqlType", "pyClass", and "class" or "serializedClass")");
      return;
    }
    // It must parse, but no rule on columns applies inside it.
    Schema inside;
    SchemaParser parser(inside, max_depth_);
    parser.ParsePart(Column::kTopLevel, "sqlType", *stored, true, depth);
    schema_.too_deep_ |= inside.too_deep_;
    if (!inside.faults_.empty() || inside.Has(TypeKinds{TypeKind::kUnknown}))
      Fail(at, R"(is a user-defined type whose "sqlType" is malformed)");
    columns_[at].type = {TypeKind::kUserDefined, *name};
    if (type["class"].is_string()) columns_[at].marks |= kNeedsClass;
  }

  void ParseCollection(int at, std::string_view name, dom::object type, int depth) {
    const bool array = name == "array";
    columns_[at].type = {array ? TypeKind::kArray : TypeKind::kMap, name};
    const auto key = As<dom::element>(type["keyType"]);
    const auto value = As<dom::element>(type[array ? "elementType" : "valueType"]);
    const auto nullable = As<bool>(type[array ? "containsNull" : "valueContainsNull"]);
    if (!value || !nullable || key.has_value() == array || type.size() != (array ? 3 : 4)) {
      Fail(
          at,
          array
              ? R"(is an array, which must have only "elementType" and a boolean "containsNull")"
              : R"(is a map, which must have only "keyType", "valueType" and a boolean "valueContainsNull")");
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

  // Each column of a mapped table has these two, and most have nothing else.
  static bool TakeIdOrPhysicalName(Column& column, std::string_view key, dom::element value) {
    if (Is(key, "delta.columnMapping.id") && !column.id &&
        value.type() == dom::element_type::INT64) {
      column.id = value.get_int64().value_unsafe();
    } else if (Is(key, "delta.columnMapping.physicalName") && !column.physical_name &&
               value.is_string()) {
      column.physical_name = value.get_string().value_unsafe();
    } else {
      return false;
    }
    column.marks |= kMappingMetadata;
    return true;
  }

  void CheckMetadataValue(int at, std::string_view key, dom::element value) {
    if (const std::string_view expected = UnmetType(key, value); !expected.empty()) {
      Flag(at, absl::StrCat("has a ", key, " that is not ", expected));
    } else if (key == "__CHAR_VARCHAR_TYPE_STRING" &&
               !FitsCharType(value.get_string().value_unsafe(), columns_[at].type.kind)) {
      Flag(at, absl::StrCat("has a ", key, " that is not SQL for its type"));
    }
  }

  void ParseMetadata(int at, std::string_view key, dom::element value) {
    Column& column = columns_[at];
    if (key == "__COLLATIONS") return ParseCollations(at, value);
    if (key == "comment" && !value.is_string() && !value.is_null()) column.marks |= kOddComment;
    if (!IsReadableMetadata(value)) {
      Fail(at, absl::StrCat("has an array of mixed types, nulls or arrays in its metadata ",
                            Quote(key)));
    } else if (column.top_level() || std::ranges::count(kTopLevelKeys, key) == 0) {
      CheckMetadataValue(at, key, value);
    }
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
    if (marked->second == kGenerated)
      column.generation_expression = As<std::string_view>(value).value_or("");
    if (marked->second == kInvariant) column.invariant = As<std::string_view>(value).value_or("");
    if (marked->second == kTypeChanges) ParseTypeChanges(at, value);
  }

  // Each is "provider.name", under the path from the field to a string in its arrays and maps.
  void ParseCollations(int at, dom::element value) {
    const auto collations = As<dom::object>(value);
    if (!collations) return;
    CheckKeysDiffer(at, *collations);
    absl::flat_hash_map<std::string_view, std::string_view> names;
    for (const auto [path, collation] : *collations) {
      const auto text = As<std::string_view>(collation);
      if (!text) continue;
      const std::pair<std::string_view, std::string_view> parts =
          absl::StrSplit(*text, absl::MaxSplits('.', 1));
      if (!absl::StrContains(*text, '.') || !(absl::EqualsIgnoreCase(parts.first, "spark") ||
                                              absl::EqualsIgnoreCase(parts.first, "icu")))
        Fail(at, absl::StrCat("has the collation ", Quote(*text),
                              ", whose provider is not spark or icu"));
      std::string_view rest = path;
      if (absl::ConsumePrefix(&rest, columns_[at].name)) names[rest] = parts.second;
    }
    CheckCollations(at, "", names);
  }

  void CheckCollations(int at, const std::string& path,
                       const absl::flat_hash_map<std::string_view, std::string_view>& names) {
    if (const auto found = names.find(path); found != names.end()) {
      if (columns_[at].type.name != "string") Fail(at, "has a collation, and is not a string");
      if (!IsCollation(found->second))
        Fail(at, absl::StrCat("has the unknown collation ", Quote(found->second)));
    }
    for (int part = at + 1; part < columns_[at].end && !columns_[part].is_field;
         part = columns_[part].end)
      CheckCollations(part, absl::StrCat(path, ".", columns_[part].name), names);
  }

  // Readers differ on which of two values counts.
  void CheckKeysDiffer(int at, dom::object object, bool only_known_keys = false) {
    keys_.clear();
    for (const dom::key_value_pair member : object) {
      if (!only_known_keys || member.key.starts_with("delta.") ||
          member.key.ends_with("_DEFAULT") || member.key.starts_with("__"))
        keys_.push_back(member.key);
    }
    std::ranges::sort(keys_);
    if (const auto twice = std::ranges::adjacent_find(keys_); twice != keys_.end())
      Flag(at, absl::StrCat("has ", Quote(*twice), " twice in its metadata"));
  }

  void ParseMapping(int at, std::string_view key, dom::element value) {
    Column& column = columns_[at];
    column.marks |= kMappingMetadata;
    if (key == "delta.columnMapping.id") column.id = As<int64_t>(value);
    if (key == "delta.columnMapping.physicalName")
      column.physical_name = As<std::string_view>(value);
    const auto ids = As<dom::object>(value);
    if (!ids || key != "delta.columnMapping.nested.ids") return;
    CheckKeysDiffer(at, *ids);
    for (const auto [path, id] : *ids) {
      if (const auto number = As<int64_t>(id)) schema_.nested_ids_.push_back({at, path, *number});
    }
  }

  void ParseIdentity(int at, dom::object metadata) {
    const auto start = As<int64_t>(metadata["delta.identity.start"]);
    const auto step = As<int64_t>(metadata["delta.identity.step"]);
    const auto explicit_insert = As<bool>(metadata["delta.identity.allowExplicitInsert"]);
    if (!start || !step || !explicit_insert) return;
    schema_.identities_.push_back({at, *start, *step, *explicit_insert,
                                   As<int64_t>(metadata["delta.identity.highWaterMark"])});
  }

  void ParseTypeChanges(int at, dom::element value) {
    const auto changes = As<dom::array>(value);
    if (!changes) {
      Fail(at, "has a delta.typeChanges that is not a list");
      return;
    }
    for (const dom::element change : *changes) {
      if (const auto fields = As<dom::object>(change)) CheckKeysDiffer(at, *fields);
      const auto from = As<std::string_view>(change["fromType"]);
      const auto to = As<std::string_view>(change["toType"]);
      if (from && to) {
        schema_.type_changes_.push_back({at, ParseSqlType(*from), ParseSqlType(*to),
                                         As<std::string_view>(change["fieldPath"]).value_or("")});
      } else {
        Fail(at, R"(has a type change without a "fromType" and a "toType")");
      }
    }
  }

  void MarkDuplicates(int first) {
    size_t count = 0;
    for (int at = first; at < std::ssize(columns_); at = columns_[at].end) ++count;
    if (!MayHaveDuplicates(first, count)) return;
    absl::flat_hash_set<std::string> seen(count);
    for (int at = first; at < std::ssize(columns_); at = columns_[at].end) {
      if (seen.insert(Lowercase(columns_[at].name)).second) continue;
      columns_[at].marks |= kDuplicate;
      schema_.marks_ |= kDuplicate;
    }
  }

  bool MayHaveDuplicates(int first, size_t count) {
    sketches_.Reset(count);
    for (int at = first; at < std::ssize(columns_); at = columns_[at].end) {
      const std::string_view name = columns_[at].name;
      if (!IsAscii(name) || !sketches_.Add(SketchOf(name))) return true;
    }
    return false;
  }

  Schema& schema_;
  std::vector<Column>& columns_;
  int max_depth_;
  std::vector<std::string_view> keys_;
  RepeatFilter sketches_;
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

}  // namespace deltapolicy
