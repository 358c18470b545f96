#include "lib/sql/settings.h"

#include <algorithm>
#include "absl/strings/match.h"
#include "lib/properties/session.h"
#include "lib/sql/create_table.h"
#include "lib/text/text.h"

namespace deltapolicy::sql {
namespace {

constexpr std::string_view kDefaultFormat = "spark.sql.sources.default";
constexpr std::string_view kTimestampType = "spark.sql.timestampType";
constexpr std::string_view kInitialCatalog = "spark.databricks.sql.initial.catalog.name";
constexpr std::string_view kAutoMerge = "spark.databricks.delta.schema.autoMerge.enabled";
constexpr std::string_view kOtherSyntaxes[] = {
    "spark.sql.ansi.doubleQuotedIdentifiers", "spark.sql.caseSensitive",
    "spark.sql.parser.escapedStringLiterals", "spark.sql.legacy.charVarcharAsString"};

}  // namespace

std::vector<std::string_view> SettingsOfScripts() {
  std::vector<std::string_view> keys = {kDefaultFormat, kTimestampType, kAutoMerge,
                                        kInitialCatalog};
  keys.insert(keys.end(), std::begin(kOtherSyntaxes), std::end(kOtherSyntaxes));
  return keys;
}

bool HasOwnSpark(const Dialect& dialect) {
  return dialect.vendor == Vendor::kDatabricks || dialect.vendor == Vendor::kFabric;
}

Settings::Settings(const StringMap& initial, const StringMap& variables, Dialect dialect,
                   const Limits& limits)
    : dialect_(dialect), max_depth_(limits.max_schema_depth) {
  for (const auto& [key, value] : initial) Store(key, value);
  for (const auto& [name, value] : variables) Count(variables_[BareName(name)] = value);
}

void Settings::Count(std::string_view value) {
  bytes_ += value.size();
  longest_value_ = std::max(longest_value_, value.size());
}

void Settings::Check(std::string_view key, std::string_view value, Findings& findings) const {
  if (std::ranges::count(kOtherSyntaxes, key) > 0 &&
      !absl::EqualsIgnoreCase(Trim(value), "false")) {
    findings.Error(Code::SQL_NOT_UNDERSTOOD, key,
                   "Scripts are read only as Spark reads them with this setting off.",
                   "Leave it off.");
  }
  Properties one;
  one.Set(key, value);
  findings.AddErrors([&](Findings& into) { const Session session(one, into, dialect_); });
}

void Settings::Store(const std::string& key, const std::optional<std::string>& value) {
  variables_.erase(key);
  delta_settings_.erase(key);
  if (!value) return;
  Count(variables_[key] = *value);
  if (MayConcernDelta(key)) delta_settings_[key] = *value;
}

void Settings::Set(std::string_view key, const std::string& value) {
  const std::string name(BareName(key));
  const auto old = variables_.find(name);
  originals_.try_emplace(name, old != variables_.end() ? std::optional(old->second) : std::nullopt);
  Store(name, value);
  // In a compound statement, SET assigns a variable.
  declared_.erase(Lowercase(name));
}

void Settings::Declare(const std::string& name, const std::optional<std::string>& value) {
  if (name.empty()) {
    declared_ = {};
  } else if (value) {
    Count(declared_[name] = *value);
  } else {
    declared_.erase(name);
  }
}

void Settings::Reset(const std::string& key) {
  if (key.empty()) {
    for (const auto& [name, value] : originals_) Store(name, value);
    originals_.clear();
  } else if (const auto original = originals_.find(key); original != originals_.end()) {
    Store(key, original->second);
  }
}

bool Settings::Is(std::string_view key, std::string_view value) const {
  const auto found = variables_.find(key);
  return found != variables_.end() && absl::EqualsIgnoreCase(Trim(found->second), value);
}

Syntax Settings::syntax() const {
  const bool vendor = HasOwnSpark(dialect_);
  const auto format = variables_.find(kDefaultFormat);
  return {.release = dialect_.release,
          .delta_by_default =
              format != variables_.end() ? IsDeltaProvider(Trim(format->second)) : vendor,
          .vendor = vendor,
          .timestamp_is_ntz = Is(kTimestampType, "TIMESTAMP_NTZ"),
          .max_depth = max_depth_,
          .databricks = dialect_.vendor == Vendor::kDatabricks,
          .parameters = &variables_,
          .declared = &declared_};
}

std::string_view Settings::default_catalog() const {
  auto found = variables_.find(kDefaultCatalogSetting);
  if (found == variables_.end()) found = variables_.find(kInitialCatalog);
  return found != variables_.end() ? std::string_view(found->second) : "";
}

bool Settings::WritesChangeSchemas() const { return Is(kAutoMerge, "true"); }

}  // namespace deltapolicy::sql
