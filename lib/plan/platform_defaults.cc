#include "lib/plan/platform_defaults.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "deltapolicy/v1/policy_service.pb.h"
#include "lib/properties/classify.h"
#include "lib/releases/keys.h"
#include "lib/releases/properties.h"

namespace deltapolicy {
namespace {

using enum Vendor;

struct PlatformDefault {
  Vendor vendor;
  std::string_view setting, value;
  bool only_if_clustered = false;
};

constexpr std::string_view kVectors =
    "spark.databricks.delta.properties.defaults.enableDeletionVectors";

// From the vendors' documentation. None of these was run.
constexpr PlatformDefault kDefaults[] = {
    // https://docs.databricks.com/aws/en/admin/workspace-settings/deletion-vectors
    {kDatabricks, kVectors, "true"},
    // https://docs.databricks.com/aws/en/delta/clustering
    {kDatabricks, "spark.databricks.delta.properties.defaults.checkpointPolicy", "v2", true},
    {kDatabricks, "spark.databricks.delta.properties.defaults.enableRowTracking", "true", true},
    // https://learn.microsoft.com/en-us/fabric/fundamentals/delta-lake-interoperability
    {kFabric, kVectors, "true"},
};

// Fabric has its default only in Runtime 2.0.
bool HasDefaults(Dialect dialect) {
  return dialect.vendor != kFabric || dialect.release == Release::k4_0 ||
         dialect.release == Release::k4_1;
}

// These cannot be combined with deletion vectors.
bool BarsVectors(absl::FunctionRef<std::optional<std::string_view>(std::string_view)> value_of) {
  const auto is_on = [&](std::string_view key) {
    return absl::EqualsIgnoreCase(value_of(key).value_or(""), "true");
  };
  return is_on(keys::kIcebergCompatV1) || is_on(keys::kIcebergCompatV2) ||
         is_on(keys::kSymlinkManifest) ||
         absl::StrContains(value_of(keys::kUniFormFormats).value_or(""), "hudi");
}

}  // namespace

void AddPlatformDefaults(const v1::PlanTableChangeRequest& request, Session& session,
                         Findings& findings) {
  const std::optional<Vendor> vendor = session.dialect().vendor;
  if (!vendor || !HasDefaults(session.dialect()) ||
      !(request.has_create() || request.has_replace()))
    return;
  const v1::TableDefinition& definition =
      request.has_create() ? request.create() : request.replace();
  const auto value_of = [&](std::string_view key) {
    for (const auto& [own, value] : definition.properties()) {
      if (absl::EqualsIgnoreCase(own, key)) return std::optional<std::string_view>(value);
    }
    return session.settings().Find(SessionKeyFor(key));
  };
  const bool bars_vectors = BarsVectors(value_of);
  const bool clustered =
      definition.cluster_automatically() || !definition.clustering_columns().empty();

  std::vector<std::string> given;
  for (const PlatformDefault& each : kDefaults) {
    const std::string key = TableKeyOf(each.setting);
    if (each.vendor != vendor || (each.only_if_clustered && !clustered) || value_of(key) ||
        (each.setting == kVectors && bars_vectors))
      continue;
    session.AddPlatformDefault(each.setting, each.value);
    given.push_back(absl::StrCat(key, "=", each.value));
  }
  if (given.empty()) return;
  findings.Note(Code::PLATFORM_DEFAULT_APPLIED, "vendor",
                absl::StrCat("By its documentation, ", Vendors{*vendor}.Titles(),
                             " gives a new table ", absl::StrJoin(given, ", "), "."),
                "To avoid that, set the property in the statement. If your workspace differs, give "
                "its default as a session setting.");
}

Properties PlatformDefaultsOfClustering(const TableState& table, Findings& findings) {
  Properties given;
  if (table.dialect.vendor != kDatabricks) return given;
  const bool bars_vectors =
      BarsVectors([&](std::string_view key) { return table.config.Find(key); });
  for (const PlatformDefault& each : kDefaults) {
    const std::string key = TableKeyOf(each.setting);
    if (each.vendor == kDatabricks && !table.config.Has(key) &&
        !(each.setting == kVectors && bars_vectors))
      given.Set(FindProperty(key)->key, each.value);
  }
  if (given.empty()) return given;
  std::vector<std::string> shown;
  for (const auto& [key, value] : given) shown.push_back(absl::StrCat(key, "=", value));
  findings.Note(
      Code::PLATFORM_DEFAULT_APPLIED, "vendor",
      absl::StrCat("By its documentation, Databricks gives a table that it starts to cluster ",
                   absl::StrJoin(shown, ", "), "."),
      "To avoid that, first set the property on the table.");
  return given;
}

}  // namespace deltapolicy
