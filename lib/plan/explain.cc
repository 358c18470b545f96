#include "lib/plan/explain.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "deltapolicy/v1/table.pb.h"
#include "lib/plan/stale_clustering.h"
#include "lib/properties/classify.h"
#include "lib/properties/feature_keys.h"
#include "lib/properties/scalars.h"
#include "lib/properties/values.h"
#include "lib/releases/keys.h"
#include "lib/releases/properties.h"
#include "lib/table/feature_uses.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

struct Cause {
  v1::CauseKind kind;
  std::string subject;
};

std::optional<Properties::Entry> FindRequest(const Properties& properties, Feature feature) {
  for (const Properties::Entry& entry : properties.WithPrefix(keys::kFeaturePrefix)) {
    if (FindFeatureOfAnyRelease(entry.key.substr(keys::kFeaturePrefix.size())) == feature)
      return entry;
  }
  return std::nullopt;
}

Cause CauseOfKey(const Planner& planner, std::string_view key) {
  const auto induced = std::ranges::find(planner.induced, key, &Planner::Induced::key);
  if (induced != planner.induced.end()) {
    return {v1::CAUSE_KIND_DEPENDENCY, std::string(NameOf(induced->by))};
  }
  if (const std::optional<std::string_view> session_key = planner.default_sources.Find(key)) {
    return {v1::CAUSE_KIND_SESSION_DEFAULT, std::string(*session_key)};
  }
  return {v1::CAUSE_KIND_PROPERTY, std::string(key)};
}

// A legacy feature comes with the versions that were asked for, or with a new table's.
Cause CauseInVersions(const Planner& planner, const TableProtocol& protocol, Feature feature) {
  const bool by_reader = InfoOf(feature).reader_writer() &&
                         !planner.asked.Has(keys::kMinWriterVersion) &&
                         !planner.default_sources.Has(keys::kMinWriterVersion);
  const std::string_view key = by_reader ? keys::kMinReaderVersion : keys::kMinWriterVersion;
  if (const std::optional<std::string_view> session_key = planner.default_sources.Find(key)) {
    return {v1::CAUSE_KIND_SESSION_DEFAULT, std::string(*session_key)};
  }
  if (const std::optional<std::string_view> asked = planner.asked.Find(key))
    return {v1::CAUSE_KIND_PROTOCOL_VERSION, absl::StrCat(key, "=", *asked)};
  // Another legacy feature may have raised the version past a new table's 2.
  const bool raised =
      !by_reader && InfoOf(feature).min_writer_version > 2 && !protocol.lists_writer_features();
  return {v1::CAUSE_KIND_PROTOCOL_VERSION,
          absl::StrCat(key, "=", raised ? protocol.writer_version : 2)};
}

Cause CauseOf(const Planner& planner, const TableState& table, const FeatureUses& uses,
              FeatureSet requested, Feature feature) {
  if (planner.operation_features.Has(feature)) {
    return {v1::CAUSE_KIND_OPERATION, std::string(planner.operation)};
  }
  if (requested.Has(feature)) return {v1::CAUSE_KIND_PROPERTY, FeatureKey(feature)};
  const FeatureUses::Use* use = uses.Find(feature);
  if (use != nullptr && use->column != nullptr) {
    return {v1::CAUSE_KIND_COLUMN, table.schema->PathOf(*use->column)};
  }
  if (use != nullptr && planner.asked.Has(use->key)) return CauseOfKey(planner, use->key);
  if (const auto request = FindRequest(planner.default_sources, feature)) {
    return {v1::CAUSE_KIND_SESSION_DEFAULT, std::string(request->value)};
  }
  if (use != nullptr) return CauseOfKey(planner, use->key);
  if (const FeatureSet dependents = DependentsOf(feature, table.protocol.Supported());
      !dependents.empty()) {
    return {v1::CAUSE_KIND_DEPENDENCY, std::string(NameOf(*dependents.begin()))};
  }
  if (InfoOf(feature).legacy()) return CauseInVersions(planner, table.protocol, feature);
  // REPLACE adds the feature of a default that it then discards.
  return {v1::CAUSE_KIND_OPERATION, "REPLACE TABLE"};
}

void WarnOfVersion(const Planner& planner, std::string_view key, std::string_view side,
                   int version) {
  const std::optional<std::string_view> asked = planner.asked.Find(key);
  if (!asked || ParseInteger(*asked) == version) return;
  planner.findings.Warn(
      Code::RESULT_DIFFERS_FROM_REQUEST, key,
      absl::StrCat("The statement asks for ", side, " version ", *asked, ", and gets ", version,
                   ": Spark picks the lowest that holds the table's features."),
      "Add features by name with delta.feature.*. Only dropping a removable feature lowers a "
      "version.");
}

std::string HowToRemove(Feature feature, Release release) {
  const FeatureInfo& info = InfoOf(feature);
  if (!info.drop) return "Only a new table can leave it out.";
  if (info.RemovableIn(release))
    return absl::StrCat("Use ALTER TABLE DROP FEATURE ", info.name, ".");
  return absl::StrCat("Dropping it needs ", info.drop->releases.Describe(), ".");
}

// Switching a feature off, which people do to let a reader back in, does not.
void WarnOfFeaturesLeft(const Planner& planner, const TableState& before, const TableState& table) {
  const FeatureSet stopped =
      ActiveFeatures(before, FeatureUses(before)) - ActiveFeatures(table, FeatureUses(table));
  for (const Feature feature : stopped& table.protocol.Supported() & ReaderWriterFeatures()) {
    planner.findings.Warn(
        Code::RESULT_DIFFERS_FROM_REQUEST, NameOf(feature),
        absl::StrCat("The table stops using ", NameOf(feature),
                     ", but it stays in the protocol, and readers still need it."),
        HowToRemove(feature, planner.release()));
  }
}

}  // namespace

void ExplainFeatures(const Planner& planner, const TableState& table, FeatureSet added,
                     google::protobuf::RepeatedPtrField<v1::FeatureCause>& causes) {
  if (added.empty()) return;
  const FeatureUses uses(table);
  const FeatureSet requested = RequestedFeatures(planner.asked, planner.release());
  causes.Reserve(added.size());
  for (const Feature feature : added) {
    Cause cause = CauseOf(planner, table, uses, requested, feature);
    v1::FeatureCause& out = *causes.Add();
    out.set_feature(NameOf(feature));
    const bool from_platform = planner.session.from_platform().Has(cause.subject);
    out.set_kind(from_platform ? v1::CAUSE_KIND_PLATFORM_DEFAULT : cause.kind);
    if (const auto rule = planner.session.RuleOf(cause.subject)) out.set_rule(*rule);
    out.set_subject(std::move(cause.subject));
  }
}

void WarnOfSurprises(const Planner& planner, const TableState* before, const TableState& table) {
  WarnOfVersion(planner, keys::kMinReaderVersion, "reader", table.protocol.reader_version);
  WarnOfVersion(planner, keys::kMinWriterVersion, "writer", table.protocol.writer_version);
  for (const auto& [key, value] : planner.asked) {
    if (IsProtocolKey(key) || key == keys::kComment || key == keys::kUniFormFormats) continue;
    const std::optional<std::string_view> result = table.config.Find(key);
    if (result && SameValue(key, *result, value)) continue;
    planner.findings.Warn(Code::RESULT_DIFFERS_FROM_REQUEST, key,
                          "Spark overrides the value, because the table depends on this key.",
                          "Leave it out.");
  }
  if (before == nullptr) return;
  WarnOfFeaturesLeft(planner, *before, table);
  WarnIfClusteringGoesStale(*before, table, planner.findings);
}

}  // namespace deltapolicy
