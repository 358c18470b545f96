#ifndef LIB_COMMIT_ACTION_PARSER_H_
#define LIB_COMMIT_ACTION_PARSER_H_

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "lib/commit/json_cursor.h"
#include "lib/commit/log_schema.h"
#include "lib/commit/read_context.h"

namespace deltapolicy {

// The values of one action, which last until the next line is read. A null one is absent.
class ParsedAction {
 public:
  // An entry of a map, or an item of a list, which has no key.
  struct Entry {
    std::string_view key;
    std::optional<std::string_view> value;
  };

  bool Has(Slot field) const { return present_[static_cast<size_t>(field)]; }
  std::string_view Text(Slot field) const { return Has(field) ? CellOf(field).text : ""; }
  std::optional<int64_t> Number(Slot field) const {
    return Has(field) ? std::optional(CellOf(field).number) : std::nullopt;
  }
  std::optional<bool> Flag(Slot field) const {
    return Has(field) ? std::optional(CellOf(field).number != 0) : std::nullopt;
  }
  // A map's entries are sorted by key.
  std::span<const Entry> Entries(Slot field) const {
    if (!Has(field)) return {};
    return std::span(entries_).subspan(CellOf(field).first_entry, CellOf(field).entry_count);
  }

 private:
  friend class ActionParser;
  static constexpr auto kFields = static_cast<size_t>(Slot::kCount);

  struct Cell {
    std::string_view text;
    int64_t number = 0;
    uint32_t first_entry = 0;
    uint32_t entry_count = 0;
  };
  const Cell& CellOf(Slot field) const { return cells_[static_cast<size_t>(field)]; }

  std::bitset<kFields> present_;
  std::array<Cell, kFields> cells_;
  std::vector<Entry> entries_;
};

// Reads actions by the log's schema, and reports wrong types, missing fields and repeated keys.
class ActionParser {
 public:
  explicit ActionParser(ReadContext& context) : context_(context) {}

  // Null when a value has the wrong type. Throws simdjson_error on what is not JSON.
  const ParsedAction* Parse(const LogAction& action, json::Value value);

 private:
  void ReadStruct(std::string_view name, std::span<const LogField> fields, json::Value value);
  void ReadField(const LogField& field, json::Value value);
  std::optional<int64_t> ReadNumber(const LogField& field, json::Value value);
  void ReadTimestamp(const LogField& field, json::Value value);
  std::string_view ReadText(const LogField& field, json::Value value);
  void ReadList(const LogField& field, json::Value value);
  void ReadMap(const LogField& field, json::Value value);
  bool Expect(simdjson::ondemand::json_type type, std::string_view name, json::Value value);
  void ReportType(std::string_view name, std::string_view expected);
  void ReportRepeat(std::string_view key, bool matters);

  ReadContext& context_;
  ParsedAction parsed_;
  bool well_typed_ = true;
  bool is_commit_info_ = false;
  // Reported only once the whole action has proved to be well typed.
  std::vector<const LogField*> missing_;
};

}  // namespace deltapolicy

#endif  // LIB_COMMIT_ACTION_PARSER_H_
