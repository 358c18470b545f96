// The RPCs about property keys and values.

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/evaluator.h"
#include "lib/findings/report.h"
#include "lib/policy/table_policy.h"
#include "lib/properties/classify.h"
#include "lib/properties/feature_keys.h"
#include "lib/properties/foreign.h"
#include "lib/properties/session.h"
#include "lib/properties/validate.h"
#include "lib/properties/values.h"
#include "lib/releases/features.h"
#include "lib/releases/keys.h"
#include "lib/releases/properties.h"
#include "lib/releases/vendor_features.h"
#include "lib/request_dialect.h"
#include "lib/table/table_proto.h"

namespace deltapolicy {

// These enums are cast to the contract's.
static_assert(static_cast<int>(KeyKind::kProtocol) == v1::KEY_KIND_PROTOCOL);
static_assert(static_cast<int>(KeyKind::kFeature) == v1::KEY_KIND_FEATURE);
static_assert(static_cast<int>(KeyKind::kDeltaProperty) == v1::KEY_KIND_DELTA_PROPERTY);
static_assert(static_cast<int>(KeyKind::kEngineAssigned) == v1::KEY_KIND_ENGINE_ASSIGNED);
static_assert(static_cast<int>(KeyKind::kConstraint) == v1::KEY_KIND_CONSTRAINT);
static_assert(static_cast<int>(KeyKind::kUnknownDelta) == v1::KEY_KIND_UNKNOWN_DELTA);
static_assert(static_cast<int>(KeyKind::kSessionFeature) == v1::KEY_KIND_SESSION_FEATURE);
static_assert(static_cast<int>(KeyKind::kSessionProperty) == v1::KEY_KIND_SESSION_PROPERTY);
static_assert(static_cast<int>(KeyKind::kUser) == v1::KEY_KIND_USER);
static_assert(static_cast<int>(ValueType::kBoolean) == v1::PROPERTY_TYPE_BOOLEAN);
static_assert(static_cast<int>(ValueType::kInteger) == v1::PROPERTY_TYPE_INTEGER);
static_assert(static_cast<int>(ValueType::kLong) == v1::PROPERTY_TYPE_LONG);
static_assert(static_cast<int>(ValueType::kInterval) == v1::PROPERTY_TYPE_INTERVAL);
static_assert(static_cast<int>(ValueType::kEnum) == v1::PROPERTY_TYPE_ENUM);
static_assert(static_cast<int>(ValueType::kEnumList) == v1::PROPERTY_TYPE_ENUM_LIST);
static_assert(static_cast<int>(ValueType::kColumnList) == v1::PROPERTY_TYPE_COLUMN_LIST);
static_assert(static_cast<int>(ValueType::kVersion) == v1::PROPERTY_TYPE_VERSION);
static_assert(static_cast<int>(ValueType::kJsonMap) == v1::PROPERTY_TYPE_JSON_MAP);
static_assert(static_cast<int>(ValueType::kString) == v1::PROPERTY_TYPE_STRING);
static_assert(static_cast<int>(ValueType::kByteSize) == v1::PROPERTY_TYPE_BYTE_SIZE);

namespace {

void WriteOwners(std::string_view key, Release release, v1::KeyClassification& out) {
  const std::string table_key = TableKeyOf(key);
  const auto foreign = ForeignKey(table_key.empty() ? key : table_key, {.release = release});
  if (!foreign) return;
  if (foreign->releases) out.set_needs(foreign->releases->Describe());
  for (const VendorInfo& info : kVendors) {
    if (foreign->vendors.Has(info.id)) out.add_vendors(info.name);
  }
}

void WriteVendorFeature(const VendorFeature& feature, v1::Feature& out) {
  out.set_name(feature.name);
  out.set_reader_writer(feature.reader_writer);
  out.set_legacy(false);
  out.set_min_reader_version(feature.reader_writer ? kListingReaderVersion : 0);
  out.set_min_writer_version(kListingWriterVersion);
  out.set_removable(false);
  out.set_description(feature.description);
}

}  // namespace

absl::Status Evaluator::ClassifyKeys(const v1::ClassifyKeysRequest& request,
                                     v1::ClassifyKeysResponse& response) const {
  const absl::StatusOr<Dialect> dialect = DialectOf(request, release_);
  if (!dialect.ok()) return dialect.status();
  Findings findings;
  if (!CheckCount(request.keys_size(), "keys", limits_, findings))
    return Refuse(std::move(findings));
  response.mutable_classifications()->Reserve(request.keys_size());
  for (const std::string& key : request.keys()) {
    KeyClass found = ClassifyKey(key, *dialect);
    v1::KeyClassification& out = *response.add_classifications();
    out.set_key(key);
    out.set_is_table_protocol_property(IsProtocolKey(key));
    out.set_normalized_key(std::move(found.normalized));
    out.set_kind(static_cast<v1::KeyKind>(found.kind));
    if (found.feature) out.set_feature(NameOf(*found.feature));
    if (!found.likely_key.empty()) out.set_suggestion(std::move(found.likely_key));
    if (dialect->vendor ||
        (found.kind != KeyKind::kDeltaProperty && found.kind != KeyKind::kUser && !found.feature))
      WriteOwners(key, dialect->release, out);
  }
  return absl::OkStatus();
}

absl::Status Evaluator::GetFeatureKeys(const v1::GetFeatureKeysRequest& request,
                                       v1::GetFeatureKeysResponse& response) const {
  const absl::StatusOr<Dialect> dialect = DialectOf(request, release_);
  if (!dialect.ok()) return dialect.status();
  Findings findings;
  if (!CheckCount(request.features_size(), "features", limits_, findings))
    return Refuse(std::move(findings));
  for (const std::string& name : request.features()) {
    v1::FeatureKeys& out = *response.add_keys();
    out.set_feature(name);
    out.set_property_key(absl::StrCat(keys::kFeaturePrefix, name));
    out.set_default_property_key(absl::StrCat(keys::kSessionFeaturePrefix, name));
  }
  return absl::OkStatus();
}

absl::Status Evaluator::ComputeSupportedFeatures(
    const v1::ComputeSupportedFeaturesRequest& request,
    v1::ComputeSupportedFeaturesResponse& response) const {
  const absl::StatusOr<Dialect> dialect = DialectOf(request, release_);
  if (!dialect.ok()) return dialect.status();
  Findings findings(limits_.max_findings);
  if (!CheckCount(request.properties().size(), "properties", limits_, findings))
    return Refuse(std::move(findings));
  const Properties properties = Properties::Of(request.properties(), MayNameFeature);
  const FeatureSet features = CheckRequestedFeatures(properties, findings, *dialect);
  WriteFeatureSet(features, *response.mutable_features());
  WriteFeatureSet(WithDependencies(features, dialect->release),
                  *response.mutable_features_with_dependencies());
  if (dialect->vendor) {
    const TableProtocol vendors = ProtocolOfVendorFeatures(properties, *dialect);
    AddUnknownFeatures(vendors, *response.mutable_features());
    AddUnknownFeatures(vendors, *response.mutable_features_with_dependencies());
  }
  return ReportOrRefuse(std::move(findings), response);
}

absl::Status Evaluator::MergeSessionDefaults(const v1::MergeSessionDefaultsRequest& request,
                                             v1::MergeSessionDefaultsResponse& response) const {
  const absl::StatusOr<Dialect> dialect = DialectOf(request, release_);
  if (!dialect.ok()) return dialect.status();
  Findings findings(limits_.max_findings);
  const TablePolicy policy(policy_->rules(), IdentityOf(request), caller_, findings);
  if (!CheckCount(request.properties().size(), "properties", limits_, findings))
    return Refuse(std::move(findings));
  const Session session = policy.SessionOver(
      ReadSettings(request.session_conf(), limits_, findings), *dialect, findings);
  policy.WarnOfDefaultsLeftOut(session, findings);
  policy.ReportIfNoRuleMatched(Severity::kNote, findings);
  policy.WriteMatchedRules(*response.mutable_matched_rules());

  const Properties table = Properties::Of(request.properties());
  const bool ignore_protocol_defaults = request.has_ignore_protocol_defaults()
                                            ? request.ignore_protocol_defaults()
                                            : IgnoresProtocolDefaults(session, table, findings);
  SessionDefaults defaults = ReadSessionDefaults(session, ignore_protocol_defaults, findings);
  DropOverriddenDefaults(table, defaults, findings);
  WarnOfMiscasedOverrides(table, defaults, findings);
  WarnOfOverridingSettings(session, table, findings);
  WarnOfOverridingSettings(session, defaults.values, findings);
  *response.mutable_properties() = request.properties();
  WriteProperties(defaults.values, *response.mutable_properties());
  for (const auto& [key, session_key] : defaults.sources) {
    (*response.mutable_session_sources())[key] = session_key;
    if (const auto rule = session.RuleOf(session_key))
      (*response.mutable_policy_sources())[key] = *rule;
  }
  return ReportOrRefuse(std::move(findings), response);
}

absl::Status Evaluator::ValidateProperties(const v1::ValidatePropertiesRequest& request,
                                           v1::ValidatePropertiesResponse& response) const {
  const absl::StatusOr<Dialect> dialect = DialectOf(request, release_);
  if (!dialect.ok()) return dialect.status();
  Findings findings(limits_.max_findings);
  if (!CheckCount(request.properties().size(), "properties", limits_, findings))
    return Refuse(std::move(findings));
  const Session session(ReadSettings(request.session_conf(), limits_, findings), findings,
                        *dialect);
  const Properties valid = ValidateConfiguration(Properties::Of(request.properties()), session,
                                                 Severity::kWarning, findings);
  if (!findings.has_errors()) WriteProperties(valid, *response.mutable_properties());
  return ReportVerdict(std::move(findings), response);
}

absl::Status Evaluator::ListFeatures(const v1::ListFeaturesRequest& request,
                                     v1::ListFeaturesResponse& response) const {
  const absl::StatusOr<Dialect> dialect = DialectOf(request, release_);
  if (!dialect.ok()) return dialect.status();
  for (const Feature feature : FeaturesOf(dialect->release)) {
    const FeatureInfo& info = InfoOf(feature);
    v1::Feature& out = *response.add_features();
    out.set_name(info.name);
    out.set_reader_writer(info.reader_writer());
    out.set_legacy(info.legacy());
    out.set_min_reader_version(info.min_reader_version);
    out.set_min_writer_version(info.min_writer_version);
    WriteFeatureNames(info.RequiredIn(dialect->release), *out.mutable_required_features());
    out.set_removable(info.RemovableIn(dialect->release));
    out.set_description(info.description);
  }
  for (const VendorFeature& feature : VendorFeatures()) {
    if (feature.vendors.Has(dialect->vendor)) WriteVendorFeature(feature, *response.add_features());
  }
  std::sort(response.mutable_features()->pointer_begin(),
            response.mutable_features()->pointer_end(),
            [](const v1::Feature* a, const v1::Feature* b) { return a->name() < b->name(); });
  return absl::OkStatus();
}

absl::Status Evaluator::ListProperties(const v1::ListPropertiesRequest& request,
                                       v1::ListPropertiesResponse& response) const {
  const absl::StatusOr<Dialect> dialect = DialectOf(request, release_);
  if (!dialect.ok()) return dialect.status();
  for (const PropertyInfo* property : PropertiesOf(*dialect)) {
    const PropertyInfo& info = *property;
    v1::Property& out = *response.add_properties();
    out.set_key(info.key);
    out.set_type(static_cast<v1::PropertyType>(info.type));
    if (info.default_value) out.set_default_value(*info.default_value);
    for (std::string& value : AllowedValues(info)) out.add_allowed_values(std::move(value));
    out.set_value_syntax(ValueSyntax(info));
    if (info.settable) out.set_session_key(SessionKeyFor(info.key));
    if (const auto feature = FeatureSwitchedBy(info.key)) {
      const bool present = InfoOf(*feature).releases.Has(dialect->release);
      out.set_feature(NameOf(present ? *feature : PreviewOf(*feature).value_or(*feature)));
    }
    out.set_engine_assigned(info.engine_assigned);
    out.set_settable(info.settable);
    out.set_description(info.description);
  }
  return absl::OkStatus();
}

}  // namespace deltapolicy
