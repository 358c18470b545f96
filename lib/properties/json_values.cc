#include "lib/properties/json_values.h"

#include <re2/re2.h>
#include <simdjson.h>

#include <utility>

namespace deltapolicy {
namespace {

// simdjson is stricter than Jackson about surrogates, huge numbers and what follows the object.
constexpr LazyRE2 kNull = {R"re([ \t\r\n]*null(?:$|[^\pL\pN_\x7f]))re"};
constexpr LazyRE2 kMark = {R"re([ \t\r\n]*([{}:,]))re"};
constexpr LazyRE2 kScalar = {R"re([ \t\r\n]*(true|false|null)re"
                             R"re(|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)re"
                             R"re(|"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[[:xdigit:]]{4})*"))re"};

bool TakeMark(std::string_view& text, char wanted) {
  std::string_view rest = text;
  char mark = 0;
  if (!RE2::Consume(&rest, *kMark, &mark) || mark != wanted) return false;
  text = rest;
  return true;
}

// The scalar's JSON, with its escapes in one spelling where simdjson can read it.
std::optional<std::string> TakeScalar(std::string_view& text, simdjson::dom::parser& parser) {
  std::string token;
  if (!RE2::Consume(&text, *kScalar, &token)) return std::nullopt;
  simdjson::dom::element value;
  return parser.parse(token).get(value) == simdjson::SUCCESS ? simdjson::minify(value) : token;
}

}  // namespace

std::optional<std::map<std::string, std::string>> ParseJsonMap(std::string_view text) {
  std::map<std::string, std::string> map;
  if (RE2::Consume(&text, *kNull)) return map;
  if (!TakeMark(text, '{')) return std::nullopt;
  if (TakeMark(text, '}')) return map;
  simdjson::dom::parser parser;
  do {
    const std::optional<std::string> key = TakeScalar(text, parser);
    if (!key || !key->starts_with('"') || !TakeMark(text, ':')) return std::nullopt;
    std::optional<std::string> value = TakeScalar(text, parser);
    if (!value) return std::nullopt;
    map[*key] = *std::move(value);
  } while (TakeMark(text, ','));
  return TakeMark(text, '}') ? std::optional(std::move(map)) : std::nullopt;
}

std::optional<std::vector<ColumnPath>> ParseJsonPaths(std::string_view text) {
  simdjson::dom::parser parser;
  simdjson::dom::array lists;
  if (parser.parse(text.data(), text.size()).get(lists) != simdjson::SUCCESS) return std::nullopt;
  std::vector<ColumnPath> paths;
  for (const simdjson::dom::element list : lists) {
    simdjson::dom::array names;
    if (list.get(names) != simdjson::SUCCESS || names.size() == 0) return std::nullopt;
    ColumnPath& path = paths.emplace_back();
    for (const simdjson::dom::element name : names) {
      if (!name.is_string()) return std::nullopt;
      path.emplace_back(name.get_string().value_unsafe());
    }
  }
  return paths;
}

std::optional<std::string> ParseRedirectState(std::string_view text) {
  simdjson::dom::parser parser;
  simdjson::dom::parser spec_parser;
  const auto redirect = parser.parse(text.data(), text.size());
  std::string_view state;
  std::string_view spec;
  if (redirect["state"].get(state) != simdjson::SUCCESS ||
      redirect["spec"].get(spec) != simdjson::SUCCESS ||
      !spec_parser.parse(spec.data(), spec.size()).is_object()) {
    return std::nullopt;
  }
  return std::string(state);
}

bool IsInvariantJson(std::string_view text) {
  simdjson::dom::parser parser;
  return parser.parse(text.data(), text.size())["expression"]["expression"].is_string();
}

}  // namespace deltapolicy
