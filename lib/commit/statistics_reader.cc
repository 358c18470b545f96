#include "lib/commit/statistics_reader.h"

#include "absl/strings/str_cat.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

using JsonType = simdjson::ondemand::json_type;

constexpr int kMaxDepth = 200;
constexpr size_t kDateBytes = 10;
constexpr std::string_view kFixStatistics =
    "Write the statistics as PROTOCOL.md describes, or leave them out.";

}  // namespace

std::optional<int64_t> StatisticsReader::Read(std::string_view stats, bool columns) {
  records_.reset();
  in_this_file_.clear();
  try {
    simdjson::ondemand::document document =
        parser_.iterate(stats.data(), stats.size(), stats.size() + simdjson::SIMDJSON_PADDING);
    json::ForEachField(document.get_object(), [&](std::string_view key, json::Value value) {
      if (!json::IsNull(value)) ReadField(key, value, columns);
    });
    if (!document.at_end()) throw simdjson::simdjson_error(simdjson::TRAILING_CONTENT);
  } catch (const simdjson::simdjson_error&) {
    context_.Warn(Code::INVALID_STATISTICS, absl::StrCat(context_.action, ".stats"),
                  "has statistics that are not one JSON object. Spark ignores them, and other "
                  "engines refuse the table",
                  kFixStatistics);
    return std::nullopt;
  }
  CheckAgreement();
  return records_;
}

[[gnu::always_inline]] inline void StatisticsReader::ReadField(std::string_view key,
                                                               json::Value value, bool columns) {
  if (key == "numRecords") {
    const std::optional<int64_t> earlier = std::exchange(records_, json::LongOrSkip(value));
    if (earlier && earlier != records_) {
      context_.Refuse(Code::REPEATED_KEY, key, "has two values of numRecords", "Write it once.");
    } else if (!records_) {
      WarnOfType(key);
    } else if (*records_ < 0) {
      context_.Refuse(Code::INVALID_STATISTICS, key, "has a negative row count", kFixStatistics);
      records_.reset();
    }
  } else if (columns && (key == "minValues" || key == "maxValues" || key == "nullCount")) {
    if (value.type() != JsonType::object) {
      WarnOfType(key);
      return json::Skip(value);
    }
    next_ = 0;
    ReadColumns(key == "minValues"   ? Section::kMinimum
                : key == "maxValues" ? Section::kMaximum
                                     : Section::kNullCount,
                StatisticsKey::kTopLevel, value, 0);
  } else {
    if (key == "tightBounds" && value.type() != JsonType::boolean) WarnOfType(key);
    json::Skip(value);
  }
}

void StatisticsReader::ReadColumns(Section section, int parent, json::Value value, int depth) {
  if (depth > kMaxDepth) throw simdjson::simdjson_error(simdjson::DEPTH_ERROR);
  json::ForEachField(value.get_object(), [&](std::string_view name, json::Value member) {
    const int at = IndexOf(parent, name);
    if (values_[at].line != context_.line) {
      values_[at] = {.line = context_.line};
      in_this_file_.push_back(at);
      ++context_.actions.statistics_keys[at].files;
    }
    if (!json::IsNull(member)) ReadColumn(section, at, member, depth);
  });
}

[[gnu::always_inline]] inline void StatisticsReader::ReadColumn(Section section, int at,
                                                                json::Value value, int depth) {
  StatisticsKey& key = context_.actions.statistics_keys[at];
  Values& values = values_[at];
  const JsonType type = value.type().value();
  if (type == JsonType::object) {
    key.nested.Saw(context_.line);
    ReadColumns(section, at, value, depth + 1);
  } else if (section == Section::kNullCount) {
    key.null_count.Saw(context_.line);
    values.null_count = json::LongOrSkip(value);
    if (!values.null_count) WarnOfType("nullCount");
    if (values.null_count > 0) key.has_nulls.Saw(context_.line);
  } else if (type == JsonType::number) {
    key.number.Saw(context_.line);
    (section == Section::kMinimum ? values.minimum : values.maximum) = value.get_double().value();
  } else if (type == JsonType::array) {
    WarnOfType(section == Section::kMinimum ? "minValues" : "maxValues");
    json::Skip(value);
  } else if (type == JsonType::string) {
    (section == Section::kMinimum ? values.first_text : values.last_text) = json::String(value);
    key.text.Saw(context_.line);
  } else {
    json::Skip(value);
    key.boolean.Saw(context_.line);
  }
}

int StatisticsReader::IndexOf(int parent, std::string_view name) {
  std::vector<StatisticsKey>& keys = context_.actions.statistics_keys;
  if (next_ >= std::ssize(keys) || keys[next_].parent != parent || keys[next_].name != name) {
    const auto [found, fresh] = index_.try_emplace({parent, std::string(name)}, keys.size());
    if (fresh) {
      keys.push_back({.name = std::string(name), .parent = parent, .line = {context_.line}});
      values_.emplace_back();
      context_.kept_bytes +=
          static_cast<int64_t>(3 * (sizeof(StatisticsKey) + sizeof(Values) + name.size()));
    }
    next_ = found->second;
  }
  return next_++;
}

// Spark skips a file by these, so a contradiction hides rows from queries.
void StatisticsReader::CheckAgreement() {
  for (const int at : in_this_file_) {
    const Values& values = values_[at];
    StatisticsKey& key = context_.actions.statistics_keys[at];
    const bool inverted = values.minimum && values.maximum && *values.minimum > *values.maximum;
    const bool all_null = records_ && values.null_count.value_or(0) >= *records_;
    if (inverted || (all_null && (values.minimum || values.maximum)))
      key.contradiction.Saw(context_.line);
    if (values.null_count.value_or(0) < 0 || (records_ && values.null_count > records_)) {
      context_.Warn(Code::INVALID_STATISTICS, "nullCount",
                    "has a null count that is negative or above the row count", kFixStatistics);
    }
    if (!values.first_text || !values.last_text || *values.first_text <= *values.last_text)
      continue;
    const std::string_view first = *values.first_text, last = *values.last_text;
    key.text_inverted.Saw(context_.line);
    if (first.size() == last.size() &&
        (first.size() == kDateBytes || (first.ends_with('Z') && last.ends_with('Z'))))
      key.time_inverted.Saw(context_.line);
  }
}

void StatisticsReader::WarnOfType(std::string_view key) {
  context_.Warn(Code::INVALID_STATISTICS, key,
                absl::StrCat("has a value of the wrong type in the statistic ", Quote(key)),
                kFixStatistics);
}

}  // namespace deltapolicy
