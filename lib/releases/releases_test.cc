#include <gtest/gtest.h>

#include <optional>
#include <string>

#include "lib/releases/dialect.h"
#include "lib/releases/feature_set.h"
#include "lib/releases/features.h"
#include "lib/releases/properties.h"
#include "lib/releases/quirks.h"
#include "lib/releases/release.h"
#include "lib/releases/switches.h"
#include "lib/releases/vendor_features.h"

namespace deltapolicy {
namespace {

using enum Feature;
using enum Release;

std::string_view KeyOf(const PropertyInfo* property) {
  return property != nullptr ? property->key : "none";
}

std::string_view NameOrNone(std::optional<Feature> feature) {
  return feature ? NameOf(*feature) : "none";
}

TEST(Releases, AreNamedWithOrWithoutAPatch) {
  EXPECT_EQ(ParseRelease("3.2"), k3_2);
  EXPECT_EQ(ParseRelease("3.3.2"), k3_3);
  EXPECT_EQ(ParseRelease("4.0.10"), k4_0);
  for (const char* text : {"", "3", "3.1", "3.30", "3.3.", "3.3.x", "3.3.2.1", "v3.3", " 3.3"})
    EXPECT_EQ(ParseRelease(text), std::nullopt) << text;
}

TEST(Releases, RunFromTheFirstToTheLastInclusive) {
  const Releases run = {.first = k3_3, .last = k4_1};
  EXPECT_FALSE(run.Has(k3_2));
  EXPECT_TRUE(run.Has(k3_3));
  EXPECT_TRUE(run.Has(k4_1));
  EXPECT_FALSE(run.Has(k4_2));
}

TEST(Releases, AreDescribedByTheirEnds) {
  EXPECT_EQ(Since(k4_0).Describe(), "Delta 4.0 or later");
  EXPECT_EQ(Until(k3_2).Describe(), "Delta 3.2");
  EXPECT_EQ(Until(k4_0).Describe(), "Delta 3.2 to 4.0");
  EXPECT_EQ(quirks::After(Until(k3_3)).Describe(), "Delta 4.0 or later");
}

TEST(FeatureSet, CombinesAsASet) {
  const FeatureSet a = {kVariantTypePreview, kAdaptiveMetadata},
                   b = {kVariantTypePreview, kClustering};
  EXPECT_EQ(NamesOf(a | b), "adaptiveMetadata-preview, clustering, variantType-preview");
  EXPECT_EQ(NamesOf(a & b), "variantType-preview");
  EXPECT_EQ(NamesOf(a - b), "adaptiveMetadata-preview");
  EXPECT_EQ((a | b).size(), 3);
  EXPECT_TRUE((a | b).Contains(a));
  EXPECT_FALSE(a.Contains(b));
}

TEST(Features, IgnoreLetterCaseInPropertiesButNotInProtocols) {
  EXPECT_EQ(FindFeature("DELETIONvectors"), kDeletionVectors);
  EXPECT_EQ(FindFeatureExactly("DELETIONvectors"), std::nullopt);
  EXPECT_EQ(FindFeatureExactly("deletionVectors"), kDeletionVectors);
  EXPECT_EQ(FindFeature("deletionVector"), std::nullopt);
}

TEST(Features, AreFoundOnlyInTheReleasesThatHaveThem) {
  EXPECT_EQ(FindFeature("variantType", k3_3), std::nullopt);
  EXPECT_EQ(FindFeature("variantType", k4_0), kVariantType);
  EXPECT_EQ(FindFeature("inCommitTimestamp-preview", k3_3), std::nullopt);
  EXPECT_EQ(FindFeatureOfAnyRelease("inCommitTimestamp-preview"), kInCommitTimestampPreview);
}

TEST(Features, ComeAndGoWithReleases) {
  EXPECT_EQ(NamesOf(FeaturesOf(k4_0) - FeaturesOf(k3_3)),
            "catalogManaged, variantShredding-preview, variantType");
  EXPECT_EQ(NamesOf(FeaturesOf(k3_2) - FeaturesOf(kLatestRelease)), "inCommitTimestamp-preview");
}

TEST(Features, ThatAreLegacyHaveTheProtocolsVersions) {
  std::string legacy;
  for (const FeatureInfo& info : AllFeatures()) {
    if (info.legacy())
      legacy.append(info.name).append("=" + std::to_string(info.min_writer_version) + " ");
  }
  EXPECT_EQ(legacy,
            "appendOnly=2 changeDataFeed=4 checkConstraints=3 columnMapping=5 generatedColumns=4 "
            "identityColumns=6 invariants=2 ");
}

TEST(Features, ConcernReadersAsTheProtocolSays) {
  EXPECT_EQ(NamesOf(ReaderWriterFeatures() & FeaturesOf(k3_2)),
            "columnMapping, deletionVectors, timestampNtz, typeWidening-preview, v2Checkpoint, "
            "vacuumProtocolCheck");
}

TEST(Features, AreGuessedFromTyposOldNamesAndProperties) {
  EXPECT_EQ(NameOrNone(LikelyFeature("deletionVector")), "deletionVectors");
  EXPECT_EQ(NameOrNone(LikelyFeature("enableRowTracking")), "rowTracking");
  EXPECT_EQ(NameOrNone(LikelyFeature("catalogOwned-preview")), "catalogManaged");
  EXPECT_EQ(NameOrNone(LikelyFeature("catalogOwned-preview", k3_3)), "none");
  EXPECT_EQ(NameOrNone(LikelyFeature("unheardOf")), "none");
  EXPECT_EQ(NameOrNone(LikelyFeature("")), "none");
}

TEST(Features, BringWhatTheyNeedAtAnyDepth) {
  EXPECT_EQ(NamesOf(WithDependencies({kIcebergCompatV3})),
            "columnMapping, domainMetadata, icebergCompatV3, rowTracking");
  EXPECT_EQ(NamesOf(WithDependencies({kDomainMetadata})), "domainMetadata");
}

TEST(Features, ShreddingNeedsVariantsFrom43) {
  EXPECT_EQ(NamesOf(WithDependencies({kVariantShredding}, k4_2)), "variantShredding");
  EXPECT_EQ(NamesOf(WithDependencies({kVariantShredding}, k4_3)), "variantShredding, variantType");
}

TEST(Features, NeedNothingThatTheirReleaseLacks) {
  for (const ReleaseInfo& release : kReleases) {
    const FeatureSet known = FeaturesOf(release.id);
    EXPECT_EQ(NamesOf(WithDependencies(known, release.id) - known), "") << release.name;
  }
}

TEST(Features, HaveOnlyDirectDependents) {
  EXPECT_EQ(NamesOf(DependentsOf(kDomainMetadata, {kIcebergCompatV3, kRowTracking, kAppendOnly})),
            "rowTracking");
}

TEST(Features, PairWithTheirPreviews) {
  EXPECT_EQ(PreviewOf(kTypeWidening), kTypeWideningPreview);
  EXPECT_EQ(StableOf(kTypeWideningPreview), kTypeWidening);
  EXPECT_EQ(PreviewOf(kClustering), std::nullopt);
  EXPECT_EQ(StableOf(kClustering), kClustering);
}

TEST(Features, BecomeRemovableInSomeRelease) {
  EXPECT_FALSE(InfoOf(kDeletionVectors).RemovableIn(k3_3));
  EXPECT_TRUE(InfoOf(kDeletionVectors).RemovableIn(k4_0));
  EXPECT_FALSE(InfoOf(kTimestampNtz).RemovableIn(kLatestRelease));
}

TEST(Features, CoordinateCommitsUnderTheirOldNamesToo) {
  for (const char* name : {"catalogManaged", "catalogOwned-preview", "coordinatedCommits-preview",
                           "managedCommit-preview"})
    EXPECT_TRUE(CoordinatesCommits(name)) << name;
  for (const char* name : {"", "inCommitTimestamp", "liquid"})
    EXPECT_FALSE(CoordinatesCommits(name)) << name;
}

TEST(Features, AreSwitchedOnByEitherNameOfTheirProperty) {
  EXPECT_EQ(FeatureSwitchedBy("delta.enableChangeDataFeed"), kChangeDataFeed);
  EXPECT_EQ(FeatureSwitchedBy("delta.enableChangeDataCapture"), kChangeDataFeed);
  EXPECT_EQ(FeatureSwitchedBy("delta.checkpointInterval"), std::nullopt);
  EXPECT_EQ(FeatureSwitchedBy(""), std::nullopt);
}

TEST(Features, AreSwitchedOnOnlyByKnownProperties) {
  for (const FeatureInfo& info : AllFeatures()) {
    for (const std::string_view key : info.used_by.keys)
      EXPECT_EQ(KeyOf(FindPropertyOfAnyone(key)), key.empty() ? "none" : key) << info.name;
  }
}

TEST(PropertyKeys, AreFoundInAnyCaseButOnlyWithTheirPrefix) {
  EXPECT_EQ(KeyOf(FindProperty("DELTA.APPENDONLY")), "delta.appendOnly");
  for (const char* key : {"appendOnly", "delta.", "delta.appendOnl", "spark.appendOnly"})
    EXPECT_EQ(KeyOf(FindProperty(key)), "none") << key;
}

TEST(PropertyKeys, AreFoundOnlyInTheReleasesThatHaveThem) {
  const std::string_view key = "delta.enableVariantShredding";
  EXPECT_EQ(KeyOf(FindProperty(key, {.release = k3_3})), "none");
  EXPECT_EQ(KeyOf(FindProperty(key, {.release = k4_0})), key);
}

TEST(PropertyKeys, AreGuessedFromTyposAndShortForms) {
  EXPECT_EQ(KeyOf(LikelyPropertyNamed("apendOnly")), "delta.appendOnly");
  EXPECT_EQ(KeyOf(LikelyPropertyNamed("rowTracking")), "delta.enableRowTracking");
  EXPECT_EQ(KeyOf(LikelyPropertyNamed("logRetention")), "delta.logRetentionDuration");
  EXPECT_EQ(KeyOf(LikelyPropertyNamed("unheardOf")), "none");
}

TEST(PropertyKeys, HaveASessionKeyWithoutTheirPrefix) {
  EXPECT_EQ(SessionKeyFor("delta.columnMapping.mode"),
            "spark.databricks.delta.properties.defaults.columnMapping.mode");
}

TEST(Vendors, AreNamedInAnyCase) {
  EXPECT_EQ(ParseVendor("Delta-RS"), Vendor::kDeltaRs);
  EXPECT_EQ(ParseVendor("delta"), std::nullopt);
}

TEST(Vendors, AreListedAsASentence) {
  EXPECT_EQ(VendorsOfKey("delta.targetFileSize").Titles(),
            "Databricks, Microsoft Fabric, delta-rs and the Delta kernels");
  EXPECT_EQ(Vendors{Vendor::kFabric}.Titles(), "Microsoft Fabric");
  EXPECT_EQ((Vendors{Vendor::kFabric, Vendor::kDatabricks}).HowToAccept(),
            "To accept it, give databricks or fabric as the vendor.");
}

TEST(Vendors, HaveKeysThatOthersLack) {
  const std::string_view key = "delta.parquet.vorder.enabled";
  EXPECT_EQ(KeyOf(FindProperty(key, {.vendor = Vendor::kFabric})), key);
  EXPECT_EQ(KeyOf(FindProperty(key, {.vendor = Vendor::kDatabricks})), "none");
  EXPECT_EQ(KeyOf(FindProperty(key)), "none");
  EXPECT_EQ(KeyOf(FindPropertyOfAnyone(key)), key);
}

TEST(Vendors, ReplaceSparksEntryForAKeyThatBothHave) {
  const auto choices = [](Dialect dialect) {
    std::string all;
    for (const PropertyInfo* property : PropertiesOf(dialect)) {
      if (property->key == "delta.isolationLevel") all += property->choices;
    }
    return all;
  };
  EXPECT_EQ(choices({}), "Serializable");
  EXPECT_EQ(choices({.vendor = Vendor::kFabric}), "Serializable");
  EXPECT_EQ(choices({.vendor = Vendor::kDatabricks}), "Serializable,WriteSerializable");
}

TEST(Vendors, HaveFeaturesThatOthersLack) {
  EXPECT_NE(FindVendorFeature("LIQUID"), nullptr);
  EXPECT_NE(FindVendorFeature("liquid", {.vendor = Vendor::kDatabricks}), nullptr);
  EXPECT_EQ(FindVendorFeature("liquid", {.vendor = Vendor::kKernel}), nullptr);
  EXPECT_EQ(FindVendorFeature("liquid", {}), nullptr);
  for (const VendorFeature& feature : VendorFeatures())
    EXPECT_EQ(FindFeatureOfAnyRelease(feature.name), std::nullopt) << feature.name;
}

TEST(Switches, HaveTheDefaultOfTheirRelease) {
  EXPECT_FALSE(InfoOf(Switch::kFastDropFeature).DefaultIn(k3_3));
  EXPECT_TRUE(InfoOf(Switch::kFastDropFeature).DefaultIn(k4_0));
  EXPECT_FALSE(InfoOf(Switch::kAllowArbitraryProperties).DefaultIn(kLatestRelease));
}

}  // namespace
}  // namespace deltapolicy
