#include "client/log/parquet_footer.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include "absl/strings/str_cat.h"
#include "lib/text/unicode.h"

namespace deltapolicy::delta_log {
namespace {

// As Thrift's compact protocol numbers them. A field's header has a boolean's value as its type.
enum Wire : uint8_t {
  kStop,
  kTrue,
  kFalse,
  kByte,
  kI16,
  kI32,
  kI64,
  kDouble,
  kBinary,
  kList,
  kSet,
  kMap,
  kStruct
};
enum Trait : uint8_t { kRequired = 1, kListed = 2, kText = 4, kEmpty = 8 };

struct Member {
  int id;
  Wire type;
  int traits = 0;
  std::span<const Member> members = {};
  // Of an enum: a bit for each value.
  uint32_t values = 0;
};

constexpr uint32_t UpTo(int last) { return (2U << last) - 1; }

// From parquet.thrift. A field that is not listed may have any type.
constexpr uint32_t kEncodings = UpTo(9) & ~2U;
constexpr Member kKeyValue[] = {{1, kBinary, kRequired | kText}, {2, kBinary, kText}};
constexpr Member kDecimal[] = {{1, kI32, kRequired}, {2, kI32, kRequired}};
constexpr Member kUnit[] = {{1, kStruct, kEmpty}, {2, kStruct, kEmpty}, {3, kStruct, kEmpty}};
constexpr Member kTime[] = {{1, kTrue, kRequired}, {2, kStruct, kRequired, kUnit}};
constexpr Member kInteger[] = {{1, kByte, kRequired}, {2, kTrue, kRequired}};
constexpr Member kLogicalType[] = {{1, kStruct, kEmpty},       {2, kStruct, kEmpty},
                                   {3, kStruct, kEmpty},       {4, kStruct, kEmpty},
                                   {5, kStruct, 0, kDecimal},  {6, kStruct, kEmpty},
                                   {7, kStruct, 0, kTime},     {8, kStruct, 0, kTime},
                                   {10, kStruct, 0, kInteger}, {11, kStruct, kEmpty}};
constexpr int kConvertedTypeId = 6, kLogicalTypeId = 10;
constexpr Member kSchemaElement[] = {{1, kI32, 0, {}, UpTo(7)},
                                     {2, kI32},
                                     {3, kI32, 0, {}, UpTo(2)},
                                     {4, kBinary, kRequired | kText},
                                     {5, kI32},
                                     {kConvertedTypeId, kI32, 0, {}, UpTo(21)},
                                     {7, kI32},
                                     {8, kI32},
                                     {9, kI32},
                                     {kLogicalTypeId, kStruct, 0, kLogicalType}};
constexpr Member kColumnStatistics[] = {{1, kBinary}, {2, kBinary}, {3, kI64},  {4, kI64},
                                        {5, kBinary}, {6, kBinary}, {7, kTrue}, {8, kTrue}};
constexpr Member kPageCounts[] = {
    {1, kI32, kRequired, {}, UpTo(3)}, {2, kI32, kRequired, {}, kEncodings}, {3, kI32, kRequired}};
constexpr Member kSizes[] = {{1, kI64}, {2, kI64, kListed}, {3, kI64, kListed}};
constexpr Member kBox[] = {{1, kDouble, kRequired},
                           {2, kDouble, kRequired},
                           {3, kDouble, kRequired},
                           {4, kDouble, kRequired}};
constexpr Member kGeospatial[] = {{1, kStruct, 0, kBox}, {2, kI32, kListed}};
constexpr Member kColumn[] = {{1, kI32, kRequired, {}, UpTo(7)},
                              {2, kI32, kRequired | kListed, {}, kEncodings},
                              {3, kBinary, kRequired | kListed | kText},
                              {4, kI32, kRequired, {}, UpTo(7)},
                              {5, kI64, kRequired},
                              {6, kI64, kRequired},
                              {7, kI64, kRequired},
                              {8, kStruct, kListed, kKeyValue},
                              {9, kI64, kRequired},
                              {10, kI64},
                              {11, kI64},
                              {12, kStruct, 0, kColumnStatistics},
                              {13, kStruct, kListed, kPageCounts},
                              {14, kI64},
                              {15, kI32},
                              {16, kStruct, 0, kSizes},
                              {17, kStruct, 0, kGeospatial}};
constexpr Member kChunk[] = {{1, kBinary, kText},
                             {2, kI64, kRequired},
                             {3, kStruct, kRequired, kColumn},
                             {4, kI64},
                             {5, kI32},
                             {6, kI64},
                             {7, kI32},
                             {8, kStruct},
                             {9, kBinary}};
constexpr Member kRowGroup[] = {{1, kStruct, kRequired | kListed, kChunk},
                                {2, kI64, kRequired},
                                {3, kI64, kRequired},
                                {4, kStruct, kListed},
                                {5, kI64},
                                {6, kI64},
                                {7, kI16}};
constexpr Member kOrder[] = {{1, kStruct, kEmpty}};
constexpr Member kFile[] = {{1, kI32, kRequired},
                            {2, kStruct, kRequired | kListed, kSchemaElement},
                            {3, kI64, kRequired},
                            {4, kStruct, kRequired | kListed, kRowGroup},
                            {5, kStruct, kListed, kKeyValue},
                            {6, kBinary, kText},
                            {7, kStruct, kListed, kOrder}};

// A string, a map and a list each have an older annotation too, and some readers go by that.
bool Agree(int64_t converted, int64_t logical) {
  return logical == 1   ? converted == 0
         : logical == 2 ? converted == 1 || converted == 2
                        : logical != 3 || converted == 3;
}

// After a fault it stays at the end.
class Walker {
 public:
  explicit Walker(std::string_view bytes) : rest_(bytes) {}

  std::string_view Run() && {
    Struct({0, kStruct, 0, kFile}, 0);
    return fault_;
  }

 private:
  static constexpr int kMaxDepth = 64;

  void Require(bool holds, std::string_view fault) {
    if (holds || !fault_.empty()) return;
    fault_ = fault;
    rest_ = {};
  }

  std::string_view Bytes(uint64_t count) {
    Require(count <= rest_.size(), "is cut short");
    const std::string_view bytes = rest_.substr(0, count);
    rest_.remove_prefix(bytes.size());
    return bytes;
  }

  uint8_t Byte() {
    const std::string_view byte = Bytes(1);
    return byte.empty() ? 0 : static_cast<uint8_t>(byte[0]);
  }

  uint64_t Unsigned() {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const uint8_t byte = Byte();
      value |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) break;
    }
    return value;
  }

  int64_t Signed() {
    const uint64_t value = Unsigned();
    return static_cast<int64_t>(value >> 1) ^ -static_cast<int64_t>(value & 1);
  }

  // Gives a number's value, or the id of a struct's last field, which for a union is its kind.
  int64_t Value(const Member& member, int depth) {
    Require(depth < kMaxDepth, "is nested too deeply");
    if (!fault_.empty()) return 0;
    if (member.type == kStruct) return Struct(member, depth);
    if (member.type >= kI16 && member.type <= kI64) {
      const int64_t value = Signed();
      Require(member.values == 0 || (value >= 0 && value < 32 && (member.values >> value & 1) != 0),
              "has an unknown type or encoding");
      return value;
    }
    if (member.type == kBinary) {
      const std::string_view bytes = Bytes(Unsigned());
      Require((member.traits & kText) == 0 || IsUtf8(bytes), "has text that is not UTF-8");
    } else if (member.type == kList || member.type == kSet) {
      List(nullptr, depth);
    } else {
      Require(member.type != kStop && member.type <= kDouble, "has a field of an unknown type");
      Bytes(member.type == kDouble ? 8 : 1);
    }
    return 0;
  }

  void List(const Member* known, int depth) {
    const uint8_t header = Byte();
    const Member any{0, static_cast<Wire>(header & 15)};
    uint64_t count = header >> 4 == 15 ? Unsigned() : header >> 4;
    Require(known == nullptr || count == 0 || known->type == any.type,
            "has a list of the wrong type");
    for (; count > 0 && fault_.empty(); --count) Value(known != nullptr ? *known : any, depth + 1);
  }

  int64_t Field(const Member* known, Wire type, int depth) {
    const bool listed = known != nullptr && (known->traits & kListed) != 0;
    if (type == kFalse) type = kTrue;
    Require(known == nullptr || type == (listed ? kList : known->type),
            "has a field of the wrong type");
    if (listed) List(known, depth);
    return listed || type == kTrue ? 0
                                   : Value(known != nullptr ? *known : Member{0, type}, depth + 1);
  }

  int64_t Struct(const Member& member, int depth) {
    int64_t id = 0;
    uint32_t seen = 0;
    std::optional<int64_t> converted;
    const bool is_element = member.members.data() == kSchemaElement;
    while (const uint8_t header = Byte()) {
      Require((member.traits & kEmpty) == 0, "has a field where none belongs");
      id = header >> 4 == 0 ? static_cast<int16_t>(Signed()) : id + (header >> 4);
      const auto found = std::ranges::find(member.members, id, &Member::id);
      const Member* known = found != member.members.end() ? &*found : nullptr;
      if (known != nullptr) seen |= 1U << known->id;
      const int64_t value = Field(known, static_cast<Wire>(header & 15), depth);
      if (is_element && id == kConvertedTypeId) converted = value;
      Require(!converted || id != kLogicalTypeId || Agree(*converted, value),
              "gives a column two types");
    }
    for (const Member& each : member.members)
      Require((each.traits & kRequired) == 0 || (seen >> each.id & 1) != 0,
              "lacks a required field");
    return id;
  }

  std::string_view rest_, fault_;
};

}  // namespace

absl::Status CheckFooter(std::string_view bytes) {
  const std::string_view fault = Walker(bytes).Run();
  return fault.empty() ? absl::OkStatus()
                       : absl::InvalidArgumentError(absl::StrCat("its footer ", fault));
}

}  // namespace deltapolicy::delta_log
