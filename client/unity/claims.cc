#include "client/unity/claims.h"

#include <algorithm>
#include <set>
#include <string>

#include "absl/strings/str_cat.h"
#include "client/unity/json.h"
#include "lib/text/text.h"

namespace deltapolicy::unity {
namespace {

// The catalog keeps these beside the table's own properties.
constexpr std::string_view kCatalogKeys[] = {"delta.lastCommitTimestamp", "delta.lastUpdateVersion",
                                             "delta.rowTracking.rowIdHighWaterMark"};

Ruling DenyMismatch(std::string_view what) {
  return gateway::Deny(absl::StrCat("The request and the table's log differ on ", what, "."));
}

std::set<std::string> SetOf(const google::protobuf::RepeatedPtrField<std::string>& list) {
  return {list.begin(), list.end()};
}

std::set<std::string> ColumnsOf(const v1::Metadata& metadata) {
  std::set<std::string> names;
  const Json schema = Json::parse(metadata.schema_string());
  for (const Json& column : Items(schema, "fields")) names.insert(Text(column, "name"));
  return names;
}

Ruling CheckProperties(const Claims& claims, const v1::Table& table, gateway::RuleChecks& checks) {
  const auto& stored = table.metadata().configuration();
  for (const std::string& key : claims.removed_properties) {
    if (stored.contains(key)) return DenyMismatch(absl::StrCat("the property ", Quote(key)));
  }
  if (claims.properties.empty()) return gateway::Allow();
  ASSIGN_OR_STOP(const auto displayed, checks.DisplayedProperties(table));
  for (const auto& [key, value] : claims.properties) {
    const auto found = displayed.find(key);
    // Engines add keys of their own, such as `provider`, which the log does not have.
    const bool untrue =
        found != displayed.end() ? found->second != value : HasPrefixInAnyCase(key, "delta.");
    if (untrue && std::ranges::count(kCatalogKeys, key) == 0)
      return DenyMismatch(absl::StrCat("the property ", Quote(key)));
  }
  return gateway::Allow();
}

}  // namespace

Ruling CheckClaims(const Claims& claims, const v1::Table& table, gateway::RuleChecks& checks) {
  const v1::Protocol& protocol = table.protocol();
  const v1::Metadata& metadata = table.metadata();
  if (claims.protocol && claims.protocol != Claims::Protocol{protocol.min_reader_version(),
                                                             protocol.min_writer_version(),
                                                             SetOf(protocol.reader_features()),
                                                             SetOf(protocol.writer_features())})
    return DenyMismatch("the protocol");
  if (claims.columns && claims.columns != ColumnsOf(metadata)) return DenyMismatch("the columns");
  if (claims.partition_columns && claims.partition_columns != SetOf(metadata.partition_columns()))
    return DenyMismatch("the partition columns");
  if (claims.comment && claims.comment != metadata.description())
    return DenyMismatch("the comment");
  return CheckProperties(claims, table, checks);
}

}  // namespace deltapolicy::unity
