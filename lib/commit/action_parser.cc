#include "lib/commit/action_parser.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/commit/partition_value.h"
#include "lib/text/text.h"
#include "re2/re2.h"

namespace deltapolicy {
namespace {

using JsonType = simdjson::ondemand::json_type;
using Entry = ParsedAction::Entry;

// Spark's history takes fewer forms of a time than its snapshot does.
constexpr LazyRE2 kIsoTime = {
    R"(\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d)?(?:\.\d+)?(?:Z|[+-]\d\d(?::?\d\d)?)?)?)"};

// Looks from `start` on first, since writers keep to one order.
size_t IndexOf(std::string_view name, std::span<const LogField> fields, size_t start) {
  for (size_t at = start; at < fields.size(); ++at) {
    if (fields[at].name == name) return at;
  }
  for (size_t at = 0; at < start; ++at) {
    if (fields[at].name == name) return at;
  }
  return fields.size();
}

}  // namespace

const ParsedAction* ActionParser::Parse(const LogAction& action, json::Value value) {
  parsed_.present_.reset();
  parsed_.entries_.clear();
  missing_.clear();
  well_typed_ = true;
  is_commit_info_ = action.kind == ActionKind::kCommitInfo;
  ReadStruct({}, action.fields, value);
  if (!well_typed_) return nullptr;
  for (const LogField* field : missing_) {
    context_.ReportMissing(field->name,
                           field->need == Need::kRequired ? Severity::kError : Severity::kWarning);
  }
  return &parsed_;
}

void ActionParser::ReadStruct(std::string_view name, std::span<const LogField> fields,
                              json::Value value) {
  if (!Expect(JsonType::object, name, value)) return;
  std::array<std::string_view, kMaxFieldsOfStruct> tokens;
  std::bitset<kMaxFieldsOfStruct> present;
  size_t next = 0;
  json::ForEachField(value.get_object(), [&](std::string_view key, json::Value member) {
    const size_t at = IndexOf(key, fields, next);
    if (at == fields.size()) return json::Skip(member);
    next = at + 1;
    const std::string_view token = member.raw_json_token();
    const std::string_view earlier = std::exchange(tokens[at], token);
    if (!earlier.empty() && (!is_commit_info_ || fields[at].read_as != Slot::kUnread)) {
      // The rest of commitInfo is free-form, so there the last value counts, as it does in Spark.
      const bool is_state = !is_commit_info_ || fields[at].read_as == Slot::kInCommitTimestamp;
      ReportRepeat(key, is_state && (!member.is_scalar().value() || earlier != token));
      if (!is_state) parsed_.present_[static_cast<size_t>(fields[at].read_as)] = false;
    }
    if (json::IsNull(member)) return;
    present[at] = true;
    ReadField(fields[at], member);
  });
  for (size_t at = 0; at < fields.size(); ++at) {
    if (!present[at] && fields[at].need != Need::kOptional) missing_.push_back(&fields[at]);
  }
}

[[gnu::always_inline]] inline void ActionParser::ReadField(const LogField& field,
                                                           json::Value value) {
  ParsedAction::Cell cell{.text = {},
                          .first_entry = static_cast<uint32_t>(parsed_.entries_.size())};
  switch (field.type) {
    case LogType::kText:
      cell.text = ReadText(field, value);
      break;
    case LogType::kTextList:
    case LogType::kStructList:
      ReadList(field, value);
      break;
    case LogType::kTextMap:
      ReadMap(field, value);
      break;
    case LogType::kTimestamp:
      ReadTimestamp(field, value);
      break;
    case LogType::kInteger:
    case LogType::kLong:
      cell.number = ReadNumber(field, value).value_or(0);
      break;
    case LogType::kBoolean:
      cell.number = Expect(JsonType::boolean, field.name, value) && value.get_bool().value();
      break;
    case LogType::kStruct:
      ReadStruct(field.name, field.fields, value);
      break;
  }
  cell.entry_count = static_cast<uint32_t>(parsed_.entries_.size()) - cell.first_entry;
  parsed_.cells_[static_cast<size_t>(field.read_as)] = cell;
  parsed_.present_[static_cast<size_t>(field.read_as)] = true;
}

[[gnu::always_inline]] inline std::optional<int64_t> ActionParser::ReadNumber(const LogField& field,
                                                                              json::Value value) {
  const std::optional<int64_t> number = json::LongOrSkip(value);
  const bool narrow = field.type == LogType::kInteger;
  if (!number || (narrow && !std::in_range<int32_t>(*number))) {
    ReportType(field.name, narrow ? "a whole number of 32 bits" : "a whole number of 64 bits");
  } else if (*number < 0 && !field.may_be_negative) {
    context_.Refuse(Code::INVALID_ACTION, field.name, absl::StrCat("has a negative ", field.name),
                    "Write 0 or more.");
  }
  return number;
}

void ActionParser::ReadTimestamp(const LogField& field, json::Value value) {
  const bool is_text = value.type() == JsonType::string;
  const std::string_view text = is_text ? json::String(value) : "";
  if (is_text ? !IsDateOrTime(text) : !json::LongOrSkip(value)) {
    ReportType(field.name, "a whole number of milliseconds");
  } else if (is_text && !RE2::FullMatch(text, *kIsoTime)) {
    context_.Warn(
        Code::HISTORY_UNREADABLE, absl::StrCat(context_.action, ".", field.name),
        absl::StrCat("has the ", field.name, " ", Quote(text), ", on which Spark's history fails"),
        "Write a whole number of milliseconds.");
  }
}

std::string_view ActionParser::ReadText(const LogField& field, json::Value value) {
  if (value.type() == JsonType::string) return json::String(value);
  const bool scalar = value.is_scalar().value();
  const std::string_view token = scalar ? json::Token(value) : "";
  json::Skip(value);
  if (field.form == TextForm::kString || (field.form == TextForm::kScalar && !scalar)) {
    ReportType(field.name, "a string");
  } else if (field.form == TextForm::kScalar) {
    context_.Warn(Code::ACTION_NOT_PORTABLE, absl::StrCat(context_.action, ".", field.name),
                  absl::StrCat("has ", Clip(token, 40), " in ", field.name,
                               ", where engines other than Spark need a string"),
                  "Put it in quotes.");
  } else if (field.form == TextForm::kFreeForm && !scalar) {
    context_.Warn(Code::HISTORY_UNREADABLE, absl::StrCat(context_.action, ".", field.name),
                  absl::StrCat("has an object or an array in ", field.name,
                               ", on which Spark's history fails"),
                  "Write it as a string.");
  }
  return token;
}

void ActionParser::ReadList(const LogField& field, json::Value value) {
  if (!Expect(JsonType::array, field.name, value)) return;
  for (auto item : value.get_array()) {
    if (field.type == LogType::kStructList) {
      ReadStruct(field.name, field.fields, item.value());
    } else {
      parsed_.entries_.push_back({{}, ReadText(field, item.value())});
    }
  }
}

void ActionParser::ReadMap(const LogField& field, json::Value value) {
  if (!Expect(JsonType::object, field.name, value)) return;
  std::vector<Entry>& entries = parsed_.entries_;
  const auto first = static_cast<ptrdiff_t>(entries.size());
  json::ForEachField(value.get_object(), [&](std::string_view key, json::Value text) {
    entries.push_back(
        {key, json::IsNull(text) ? std::nullopt : std::optional(ReadText(field, text))});
  });
  const std::span<Entry> map(entries.begin() + first, entries.end());
  if (map.size() < 2 || field.read_as == Slot::kUnread) return;
  std::ranges::stable_sort(map, {}, &Entry::key);
  for (size_t at = 1; at < map.size() && !is_commit_info_; ++at) {
    if (map[at].key == map[at - 1].key)
      ReportRepeat(map[at].key, map[at].value != map[at - 1].value);
  }
  // The rules see each key once, with its last value, as Spark does.
  const auto dropped = std::ranges::unique(map.rbegin(), map.rend(), {}, &Entry::key);
  entries.erase(entries.begin() + first, entries.begin() + first + std::ssize(dropped));
}

bool ActionParser::Expect(JsonType type, std::string_view name, json::Value value) {
  if (value.type() == type) return true;
  json::Skip(value);
  ReportType(name, type == JsonType::object  ? "an object"
                   : type == JsonType::array ? "an array"
                                             : "true or false");
  return false;
}

void ActionParser::ReportType(std::string_view name, std::string_view expected) {
  if (!std::exchange(well_typed_, false)) return;
  context_.ReportMalformed(
      absl::StrCat("has a value of the wrong type or range in ",
                   Quote(absl::StrCat(context_.action, name.empty() ? "" : ".", name))),
      absl::StrCat("Write ", expected, "."));
}

void ActionParser::ReportRepeat(std::string_view key, bool matters) {
  context_.Report(matters ? Severity::kError : Severity::kWarning, Code::REPEATED_KEY, key,
                  absl::StrCat("has the key ", Quote(key),
                               matters ? " twice, and readers differ on which value counts"
                                       : " twice, which some readers refuse"),
                  "Write it once.");
}

}  // namespace deltapolicy
