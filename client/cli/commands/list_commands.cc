// list and requirements.

#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/commands/commands.h"
#include "client/cli/commands/report.h"
#include "client/client.h"

namespace deltapolicy::cli {
namespace {

void PrintFeatureList(const v1::ListFeaturesResponse& response) {
  Rows rows = {{"FEATURE", "KIND", "READER", "WRITER", "LEGACY", "REMOVABLE", "REQUIRES"}};
  for (const v1::Feature& feature : response.features()) {
    rows.push_back({feature.name(), feature.reader_writer() ? "reader-writer" : "writer",
                    feature.reader_writer() ? absl::StrCat(feature.min_reader_version()) : "-",
                    absl::StrCat(feature.min_writer_version()), YesOrNo(feature.legacy()),
                    YesOrNo(feature.removable()), Joined(feature.required_features())});
  }
  PrintColumns(rows);
}

std::string ValuesOf(const v1::Property& property) {
  if (property.engine_assigned()) return "(chosen by the engine)";
  if (!property.settable()) return "(cannot be set)";
  return property.value_syntax();
}

void PrintPropertyList(const v1::ListPropertiesResponse& response) {
  Rows rows = {{"KEY", "DEFAULT", "FEATURE", "VALUES"}};
  for (const v1::Property& property : response.properties()) {
    rows.push_back({property.key(), property.has_default_value() ? property.default_value() : "-",
                    property.feature().empty() ? "-" : property.feature(), ValuesOf(property)});
  }
  PrintColumns(rows);
}

std::string Extent(bool known, const v1::Capability& capability) {
  if (!known || capability.at_best() == v1::SUPPORT_UNKNOWN) return "unknown";
  if (capability.at_best() == v1::SUPPORT_BLOCKED) return "no";
  return absl::StrCat(capability.at_best() == v1::SUPPORT_LIMITED ? "limited, " : "",
                      Counted(static_cast<size_t>(capability.features_size()), "feature"));
}

void PrintEngineList(const v1::ListEnginesResponse& response) {
  Rows rows = {{"ENGINE", "READS", "WRITES", "EVIDENCE"}};
  for (const v1::EngineProfile& engine : response.engines()) {
    rows.push_back({engine.id(), Extent(engine.has_read(), engine.read()),
                    Extent(engine.has_write(), engine.write()),
                    Words(v1::Evidence_Name(engine.evidence()), "EVIDENCE_")});
  }
  PrintColumns(rows);
}

Rows BoundRows(const google::protobuf::Map<std::string, v1::Bounds>& all) {
  Rows rows;
  for (const auto& [key, bounds] : std::map<std::string, v1::Bounds>(all.begin(), all.end())) {
    std::vector<std::string> limits;
    if (!bounds.min().empty()) limits.push_back("at least " + bounds.min());
    if (!bounds.max().empty()) limits.push_back("at most " + bounds.max());
    rows.push_back({key, absl::StrJoin(limits, ", ")});
  }
  return rows;
}

void PrintRequirements(const v1::GetTableRequirementsResponse& response) {
  Rows rows;
  const auto add = [&](const std::string& label, const Names& names) {
    if (!names.empty()) rows.push_back({label, Joined(names)});
  };
  if (response.rules().empty()) PrintLine("No enforced rule applies.");
  add("Rules:", response.rules());
  add("Readers:", response.readers());
  add("Writers:", response.writers());
  add("Required features:", response.required_features());
  add("Required keys:", response.required_keys());
  add("Denied features:", response.denied_features());
  if (response.deny_unknown_features()) rows.push_back({"Unknown features:", "denied"});
  Names changes;
  for (const int change : response.denied_changes())
    changes.Add(Words(v1::SchemaChange_Name(change), "SCHEMA_CHANGE_"));
  add("Denied changes:", changes);
  PrintColumns(rows);
  PrintSection("Required properties:", PropertyRows(response.required_properties()));
  Rows patterns;
  for (const v1::PropertyPattern& each : response.property_patterns())
    patterns.push_back({each.key(), "~ " + each.pattern()});
  PrintSection("Properties that must match:", patterns);
  PrintSection("Bounds:", BoundRows(response.bounds()));
  PrintSection("Session defaults:", PropertyRows(response.session_defaults()));
  PrintSection("Create the table with:", PropertyRows(response.create_properties()));
  PrintFindings(response.findings());
}

}  // namespace

Result ListFeatures(const Arguments& arguments, const Client& client) {
  return Report(arguments, client.ListFeatures({}), PrintFeatureList);
}

Result ListProperties(const Arguments& arguments, const Client& client) {
  return Report(arguments, client.ListProperties({}), PrintPropertyList);
}

Result ListEngines(const Arguments& arguments, const Client& client) {
  return Report(arguments, client.ListEngines({}), PrintEngineList);
}

Result Requirements(const Arguments& arguments, const Client& client) {
  v1::GetTableRequirementsRequest request;
  request.set_table_name(arguments.table_name);
  request.set_table_location(arguments.table_location);
  return Report(arguments, client.GetTableRequirements(request), PrintRequirements);
}

}  // namespace deltapolicy::cli
