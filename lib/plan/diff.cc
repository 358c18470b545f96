#include "lib/plan/diff.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "lib/plan/alter_properties.h"
#include "lib/plan/coordination.h"
#include "lib/plan/planner.h"
#include "lib/properties/classify.h"
#include "lib/properties/feature_keys.h"
#include "lib/properties/scalars.h"
#include "lib/properties/validate.h"
#include "lib/properties/values.h"
#include "lib/releases/keys.h"
#include "lib/releases/vendor_features.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

// Keys that Spark SQL or a metastore shows among a table's properties, or treats as a clause.
constexpr std::string_view kKeysThatCatalogsAdd[] = {keys::kClusteringColumns,
                                                     keys::kComment,
                                                     keys::kUnityCatalogTableId,
                                                     "is_managed_location",
                                                     "path",
                                                     "transient_lastDdlTime",
                                                     "Type",
                                                     "ucTableId"};

// Delta's keys ignore letter case. Other keys are the user's, and do not.
std::string Identity(std::string_view key) {
  return HasPrefixInAnyCase(key, keys::kDeltaPrefix) ? Lowercase(key) : std::string(key);
}

// A key that no SET or UNSET of ours should touch.
bool IsManagedElsewhere(std::string_view key) {
  const PropertyInfo* property = FindPropertyOfAnyone(key);
  if (property != nullptr && property->engine_assigned) return true;
  const KeyKind kind = ClassifyKey(key).kind;
  return kind == KeyKind::kEngineAssigned || kind == KeyKind::kConstraint || IsReservedKey(key) ||
         std::ranges::count(kKeysThatCatalogsAdd, key) > 0 || key.starts_with("option.") ||
         key.starts_with("spark.sql.") || NormalizeKey(key) == keys::kIgnoreProtocolDefaults;
}

bool IsStamped(std::string_view key) {
  return std::ranges::any_of(VendorEntries(key), &PropertyInfo::stamped);
}

// A key that Spark set for the sake of another, which the table will still have.
bool IsDerived(std::string_view key, const TableState& wanted) {
  const int iceberg = wanted.IcebergCompatVersion();
  const bool managed = wanted.protocol.Supports(Feature::kCatalogManaged);
  if (std::ranges::count(keys::kCoordinatorKeys, key) > 0) return true;
  if (key == keys::kInCommitTimestamps) return managed || wanted.config.Has(keys::kCoordinator);
  if (key == keys::kIcebergAtomicConversion) return iceberg > 0;
  if (key == keys::kColumnMappingMode)
    return iceberg > 0 || wanted.protocol.Supports(Feature::kAdaptiveMetadata);
  return (key == keys::kRowTracking && iceberg == 3) ||
         (managed &&
          std::ranges::count(CatalogManagedExtras(), key, &CatalogManagedExtra::key) > 0);
}

bool Supports(const TableProtocol& protocol, std::string_view name) {
  if (const std::optional<Feature> feature = FindFeatureOfAnyRelease(name);
      feature && protocol.Supports(*feature))
    return true;
  const VendorFeature* vendors = FindVendorFeature(name);
  return std::ranges::binary_search(protocol.unknown_writer_features,
                                    vendors != nullptr ? vendors->name : name);
}

class Differ {
 public:
  Differ(const TableState& table, const Session& session, const Limits& limits, Findings& findings)
      : table_(table), session_(session), limits_(limits), findings_(findings) {
    for (const Properties::Entry& entry : table.config) {
      // A known key in another letter case is stored, but Spark never reads it.
      if (NormalizeKey(entry.key, table.dialect) == entry.key)
        stored_.emplace(Identity(entry.key), entry.value);
    }
  }

  PropertyDiff Run(const Properties& desired, bool keep_unlisted) {
    PropertyDiff diff;
    diff.set = ValidateConfiguration(Differences(desired), WithoutRetentionCheck(),
                                     Severity::kError, findings_);
    if (findings_.has_errors()) return diff;
    const Properties versions = TakeVersions(diff.set);
    if (!keep_unlisted) diff.unset = Unwanted(desired, diff.set);
    KeepRetentionsTogether(diff);
    diff.result = DryRun(diff);
    const size_t without_versions = diff.set.size();
    AddVersionsIfTheyMatter(versions, diff.result->protocol, diff.set);
    if (diff.set.size() > without_versions) diff.result = DryRun(diff);
    return diff;
  }

 private:
  Properties Differences(const Properties& desired) {
    std::vector<Properties::Entry> differing;
    absl::flat_hash_map<std::string, Properties::Entry> seen;
    for (const Properties::Entry& entry : desired) {
      const auto [first, fresh] = seen.emplace(Identity(entry.key), entry);
      if (!fresh && !SameValue(entry.key, first->second.value, entry.value)) {
        findings_.Error(
            Code::CONFLICTING_KEY_SPELLINGS, entry.key,
            absl::StrCat(Quote(first->second.key), " is the same key, with another value."),
            "Keep one of them.");
      }
      if (fresh && Differs(entry) && IsReachable(entry.key)) differing.push_back(entry);
    }
    return Properties(std::move(differing));
  }

  bool Differs(const Properties::Entry& entry) const {
    if (HasPrefixInAnyCase(entry.key, keys::kFeaturePrefix)) {
      Findings ignored(0);
      return !Supports(table_.protocol, entry.key.substr(keys::kFeaturePrefix.size())) ||
             !CheckFeatureStatus(entry.key, entry.value, Severity::kError, ignored);
    }
    const auto stored = stored_.find(Identity(entry.key));
    if (stored == stored_.end() || !SameValue(entry.key, stored->second, entry.value)) return true;
    // Other engines ignore the stored spelling, and would read the desired one.
    return Portable(entry.key, entry.value) == entry.value &&
           Portable(entry.key, stored->second) != stored->second;
  }

  bool IsReachable(std::string_view key) {
    const bool clustering = NormalizeKey(key) == kClusteringFeatureKey;
    if (!clustering && !IsManagedElsewhere(key)) return true;
    const bool constraint = HasPrefixInAnyCase(key, keys::kConstraintPrefix);
    if (clustering || constraint) {
      findings_.Warn(
          Code::PROPERTY_NOT_RECONCILABLE, key, "The table differs here, and SET cannot change it.",
          constraint ? "Use ALTER TABLE ADD CONSTRAINT." : "Use ALTER TABLE CLUSTER BY.");
    } else {
      findings_.Note(Code::PROPERTY_NOT_RECONCILABLE, key,
                     "The engine or the catalog manages this key, so it is not compared.");
    }
    return false;
  }

  // The retentions are compared once the diff is whole.
  Session WithoutRetentionCheck() {
    Properties settings = session_.settings();
    settings.Set(InfoOf(Switch::kEnforceRetentionOrder).key, "false");
    return {std::move(settings), findings_, session_.dialect()};
  }

  static Properties TakeVersions(Properties& set) {
    Properties versions;
    for (const std::string_view key : {keys::kMinReaderVersion, keys::kMinWriterVersion}) {
      if (const auto value = set.Find(key)) versions.Set(key, *value);
      set.Erase(key);
    }
    return versions;
  }

  std::vector<std::string_view> Unwanted(const Properties& desired, const Properties& set) const {
    absl::flat_hash_set<std::string> listed;
    for (const auto& [key, value] : desired) listed.insert(Identity(key));
    TableState wanted = table_;
    wanted.config.EraseIf([&](std::string_view key) {
      return key != keys::kCoordinator && !listed.contains(Identity(key));
    });
    wanted.config.SetAll(set);
    std::vector<std::string_view> unset;
    for (const auto& [key, value] : table_.config) {
      // UNSET normalizes its keys, and so cannot reach one that is stored in another spelling.
      if (listed.contains(Identity(key)) || IsProtocolKey(key) ||
          NormalizeKey(key, table_.dialect) != key || IsManagedElsewhere(key) || IsStamped(key) ||
          IsDerived(key, wanted)) {
        continue;
      }
      unset.push_back(key);
    }
    return unset;
  }

  // Spark compares a retention that is set with the other's default, unless both are set.
  void KeepRetentionsTogether(PropertyDiff& diff) const {
    const bool sets_log = diff.set.Has(keys::kLogRetention);
    if (sets_log == diff.set.Has(keys::kDeletedFileRetention)) return;
    Findings alone(1);
    ValidateConfiguration(diff.set, session_, Severity::kWarning, alone);
    const std::string_view other = sets_log ? keys::kDeletedFileRetention : keys::kLogRetention;
    const std::optional<std::string_view> value = table_.config.Find(other);
    if (alone.Has(Code::RETENTION_DURATIONS_CONFLICT) && value &&
        std::ranges::count(diff.unset, other) == 0) {
      diff.set.Set(other, *value);
    }
  }

  // Plans the two statements, and passes on what a person should know before running them.
  TableState DryRun(const PropertyDiff& diff) {
    Findings dry_run(limits_.max_findings);
    Planner planner{session_, limits_, dry_run};
    TableState result = table_;
    planner.SetAsideUnread(result.config);
    if (!diff.unset.empty()) result = PlanUnsetProperties(planner, result, diff.unset, false);
    if (!diff.set.empty()) result = PlanSetProperties(planner, result, diff.set);
    result.config.SetAll(planner.unread);
    for (Finding finding : dry_run.all()) {
      if (finding.code == Code::VENDOR_SETTING) continue;
      if (finding.severity == Severity::kWarning &&
          finding.code != Code::RESULT_DIFFERS_FROM_REQUEST)
        continue;
      if (finding.severity == Severity::kError)
        finding.message.insert(0, "Spark would refuse this change. ");
      finding.severity = Severity::kWarning;
      findings_.Add(std::move(finding));
    }
    return result;
  }

  // Versions are a floor, which Spark raises and lowers by itself. They differ only when setting
  // them would add a feature.
  void AddVersionsIfTheyMatter(const Properties& versions, const TableProtocol& reached,
                               Properties& set) {
    if (versions.empty()) return;
    const auto asked = [&](std::string_view key, int otherwise) {
      return ParseInteger(versions.Find(key).value_or("")).value_or(otherwise);
    };
    const Versions floor{std::min(asked(keys::kMinReaderVersion, reached.reader_version), 2),
                         asked(keys::kMinWriterVersion, reached.writer_version)};
    if (reached.Supported().Contains(ImpliedFeatures(floor))) {
      if (floor.writer <= reached.writer_version &&
          asked(keys::kMinReaderVersion, 1) <= reached.reader_version)
        return;
      findings_.Note(Code::PROPERTY_NOT_RECONCILABLE, versions.begin()->key,
                     "Spark keeps the lowest versions that hold the table's features, so setting "
                     "these does nothing.");
      return;
    }
    // Both, since Spark would pair one with the table's other, which may not go with it.
    set.Set(keys::kMinReaderVersion, set.Keep(absl::StrCat(floor.reader)));
    set.Set(keys::kMinWriterVersion, set.Keep(absl::StrCat(floor.writer)));
    const bool reader_follows =
        !versions.Has(keys::kMinReaderVersion) && floor.reader == table_.protocol.reader_version;
    if (reader_follows) set.Erase(keys::kMinReaderVersion);
  }

  const TableState& table_;
  const Session& session_;
  const Limits& limits_;
  Findings& findings_;
  absl::flat_hash_map<std::string, std::string_view> stored_;
};

}  // namespace

PropertyDiff DiffProperties(const TableState& table, const Properties& desired, bool keep_unlisted,
                            const Session& session, const Limits& limits, Findings& findings) {
  return Differ(table, session, limits, findings).Run(desired, keep_unlisted);
}

}  // namespace deltapolicy
