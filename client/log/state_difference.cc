#include "client/log/state_difference.h"

#include <simdjson.h>
#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include "absl/strings/str_cat.h"
#include "lib/text/text.h"

namespace deltapolicy::delta_log {
namespace {

using simdjson::dom::element;

// With sorted keys and no spaces, since writers serialize a schema again.
std::string Canonical(element json) {
  std::string text;
  if (simdjson::dom::array items; json.get(items) == simdjson::SUCCESS) {
    for (const element item : items) absl::StrAppend(&text, Canonical(item), ",");
    return "[" + text + "]";
  }
  simdjson::dom::object members;
  if (json.get(members) != simdjson::SUCCESS) return simdjson::minify(json);
  std::map<std::string_view, element> sorted;
  for (const auto [key, value] : members) sorted.emplace(key, value);
  for (const auto& [key, value] : sorted) {
    // Some writers leave out a column's empty metadata.
    if (const std::string inner = Canonical(value); inner != "{}" || key != "metadata")
      absl::StrAppend(&text, key.size(), ":", key, inner, ",");
  }
  return "{" + text + "}";
}

bool SameJson(const std::string& a, const std::string& b) {
  if (a == b) return true;
  simdjson::dom::parser first, second;
  element left, right;
  return first.parse(a).get(left) == simdjson::SUCCESS &&
         second.parse(b).get(right) == simdjson::SUCCESS && Canonical(left) == Canonical(right);
}

bool SameSet(const google::protobuf::RepeatedPtrField<std::string>& a,
             const google::protobuf::RepeatedPtrField<std::string>& b) {
  return std::set<std::string_view>(a.begin(), a.end()) ==
         std::set<std::string_view>(b.begin(), b.end());
}

bool SameProtocol(const v1::Protocol& a, const v1::Protocol& b) {
  return a.min_reader_version() == b.min_reader_version() &&
         a.min_writer_version() == b.min_writer_version() &&
         SameSet(a.reader_features(), b.reader_features()) &&
         SameSet(a.writer_features(), b.writer_features());
}

// The first key, in order, that the two maps do not agree on. Null if there is none.
template <typename Map, typename Same>
const std::string* FirstDifference(const Map& a, const Map& b, Same same) {
  const std::string* first = nullptr;
  for (const Map* side : {&a, &b}) {
    for (const auto& [key, unused] : *side) {
      const auto left = a.find(key), right = b.find(key);
      if (!same(left == a.end() ? nullptr : &left->second,
                right == b.end() ? nullptr : &right->second) &&
          (first == nullptr || key < *first))
        first = &key;
    }
  }
  return first;
}

std::string DifferenceInMetadata(const v1::Metadata& found, const v1::Metadata& log) {
  if (found.id() != log.id()) return "has another table id";
  if (!SameJson(found.schema_string(), log.schema_string())) return "has another schema";
  if (!std::ranges::equal(found.partition_columns(), log.partition_columns()))
    return "has other partition columns";
  if (log.has_format() && found.format().provider() != log.format().provider())
    return "has another format";
  const std::string* key = FirstDifference(found.configuration(), log.configuration(),
                                           [](auto* a, auto* b) { return a && b && *a == *b; });
  return key == nullptr ? "" : absl::StrCat("differs in the property ", Quote(*key));
}

}  // namespace

std::string DifferenceInTable(const OtherActions& found, const OtherActions& log) {
  if (found.protocol && !(log.protocol && SameProtocol(*found.protocol, *log.protocol)))
    return "has another protocol";
  if (!found.metadata) return {};
  return DifferenceInMetadata(*found.metadata, log.metadata.value_or(v1::Metadata()));
}

std::string DifferenceInTransactions(const OtherActions& found, const OtherActions& log) {
  const bool may_expire = log.metadata && log.metadata->configuration().contains(
                                              "delta.setTransactionRetentionDuration");
  const std::string* application =
      FirstDifference(found.transactions, log.transactions,
                      [&](auto* a, auto* b) { return a ? b && *a == *b : may_expire; });
  return application == nullptr
             ? ""
             : absl::StrCat("differs in the transaction of ", Quote(*application));
}

std::string DifferenceInDomains(const OtherActions& found, const OtherActions& log) {
  const auto text = [](const std::optional<std::string>* each) {
    return each != nullptr ? *each : std::nullopt;
  };
  const std::string* domain = FirstDifference(found.domains, log.domains, [&](auto* a, auto* b) {
    const std::optional<std::string> left = text(a), right = text(b);
    return left && right ? SameJson(*left, *right) : left == right;
  });
  return domain == nullptr ? "" : absl::StrCat("differs in the domain ", Quote(*domain));
}

std::string DifferenceInOtherActions(const OtherActions& found, const OtherActions& log) {
  for (const auto compare : {DifferenceInTable, DifferenceInTransactions, DifferenceInDomains}) {
    if (std::string how = compare(found, log); !how.empty()) return how;
  }
  return {};
}

}  // namespace deltapolicy::delta_log
