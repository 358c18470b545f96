#include "lib/commit/feature_loss_rules.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "lib/releases/keys.h"
#include "lib/table/feature_uses.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

// The unknown names that the commit leaves out. Fixing a name's letter case loses nothing.
std::vector<std::string_view> LostUnknownFeatures(const TableProtocol& before,
                                                  const TableProtocol& after) {
  std::vector<std::string_view> lost;
  for (const std::string& name : before.unknown_writer_features) {
    const std::optional<Feature> meant = FindFeature(name);
    if (!std::ranges::binary_search(after.unknown_writer_features, name) &&
        !(meant && after.Supports(*meant))) {
      lost.push_back(name);
    }
  }
  return lost;
}

// Why the metadata cannot do without a feature that the protocol has just lost, if it cannot.
std::string RemainingUse(const TableState& after, const FeatureUses& uses, Feature feature) {
  if (feature == Feature::kCheckpointProtection) {
    const std::string_view version =
        after.config.Find(keys::kCheckpointProtectionVersion).value_or("0");
    return version == "0"
               ? ""
               : absl::StrCat("the property ", Quote(keys::kCheckpointProtectionVersion));
  }
  if (uses.Find(feature) == nullptr || after.protocol.SupportsEither(StableOf(feature))) return {};
  return uses.Describe(feature);
}

void ReportLoss(std::string_view name, std::string_view why, Findings& findings) {
  findings.Error(Code::DELTA_INVALID_PROTOCOL_DOWNGRADE, name,
                 absl::StrCat("The protocol loses ", Quote(name), why, "."),
                 "Keep every feature of the old protocol, or remove one with DROP FEATURE.");
}

void CheckSoleLoss(const Transition& commit, const FeatureUses& uses, std::string_view name,
                   Findings& findings) {
  const std::optional<Feature> feature = FindFeatureExactly(name);
  const CommitActions* actions = commit.actions;
  if (actions != nullptr && !actions->OperationIs("DROP FEATURE")) {
    ReportLoss(name, ", and the operation is not DROP FEATURE", findings);
  } else if (actions != nullptr && actions->info && !actions->info->dropped_feature.empty() &&
             Lowercase(actions->info->dropped_feature) != Lowercase(name)) {
    ReportLoss(name, ", and the DROP FEATURE names another", findings);
  } else if (feature && !InfoOf(*feature).drop) {
    ReportLoss(name, ", which can never be dropped", findings);
  } else if (const std::string use = feature ? RemainingUse(commit.after, uses, *feature) : "";
             !use.empty()) {
    ReportLoss(name, absl::StrCat(", which ", use, " still needs"), findings);
  } else if (actions == nullptr || !feature) {
    findings.Warn(Code::FEATURE_DROP_UNVERIFIED, name,
                  absl::StrCat("The protocol loses ", Quote(name),
                               feature ? ", which is right only if the operation is DROP FEATURE."
                                       : ", and whether that feature can be dropped is not known."),
                  "Check that the writer cleaned up after the feature first.");
  }
}

// What the protocol asks of readers. Writer features in their list ask nothing.
FeatureSet AskedOfReaders(const TableProtocol& protocol) {
  return protocol.reader_version == 2 ? FeatureSet{Feature::kColumnMapping}
                                      : protocol.reader_features & ReaderWriterFeatures();
}

// Readers that are no longer asked for a feature would misread the table without a word.
void CheckReadersStillAsked(const TableProtocol& before, const TableState& after,
                            Findings& findings) {
  const FeatureSet released = AskedOfReaders(before) - AskedOfReaders(after.protocol);
  for (const Feature feature : released - (before.writer_features | before.Implied())) {
    const std::string use = RemainingUse(after, FeatureUses(after), feature);
    if (!use.empty())
      ReportLoss(NameOf(feature), absl::StrCat(" for readers, which ", use, " still needs"),
                 findings);
  }
  for (const std::string& name : before.unknown_reader_features) {
    if (std::ranges::binary_search(after.protocol.unknown_writer_features, name) &&
        !std::ranges::binary_search(after.protocol.unknown_reader_features, name)) {
      ReportLoss(name, " for readers", findings);
    }
  }
}

}  // namespace

void CheckFeatureLoss(const Transition& commit, Findings& findings) {
  if (commit.before == nullptr || commit.before->protocol == commit.after.protocol) return;
  const TableProtocol& before = commit.before->protocol;
  CheckReadersStillAsked(before, commit.after, findings);
  const FeatureSet lost =
      (before.writer_features | before.Implied()) - commit.after.protocol.Supported();
  std::vector<std::string_view> losses = LostUnknownFeatures(before, commit.after.protocol);
  if (lost.empty() && losses.empty()) return;

  const FeatureUses uses(commit.after);
  const FeatureSet idle =
      before.Implied() - FeatureUses(*commit.before).features() - uses.features();
  const bool dropping = commit.actions != nullptr && commit.actions->OperationIs("DROP FEATURE");
  for (const Feature feature : lost) {
    if (!idle.Has(feature)) {
      losses.push_back(NameOf(feature));
    } else if (!(dropping && lost.size() == 1 && InfoOf(feature).drop)) {
      findings.Warn(
          Code::UNUSED_LEGACY_FEATURE_LOST, NameOf(feature),
          absl::StrCat("The old versions implied ", NameOf(feature),
                       ", and the new protocol leaves it out. The table does not use it now."),
          "Keep it, unless no version in the table's history uses it.");
    }
  }
  if (losses.size() == 1) {
    CheckSoleLoss(commit, uses, losses.front(), findings);
    return;
  }
  for (const std::string_view name : losses) ReportLoss(name, ", among other features", findings);
}

}  // namespace deltapolicy
