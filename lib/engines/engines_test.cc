#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "deltapolicy/v1/policy.pb.h"
#include "deltapolicy/v1/policy_service.pb.h"
#include "lib/engines/catalog.h"
#include "lib/engines/compatibility.h"
#include "lib/engines/engine.h"
#include "lib/table/table_proto.h"
#include "lib/table/test_tables.h"
#include "lib/yaml/proto_yaml.h"

namespace deltapolicy::testing {
namespace {

// A table's state, with the message that it borrows from.
struct Parsed {
  explicit Parsed(const TableText& text) : message(text.Message()) {}

  v1::Table message;
  Findings findings;
  TableState state = ReadTable(message, {}, findings).value();
};

TableText Legacy(int reader, int writer, std::string configuration = "") {
  return {.configuration = std::move(configuration),
          .protocol = absl::StrCat("'minReaderVersion':", reader, ",'minWriterVersion':", writer)};
}

TableText ForWriters(std::string_view features, std::string configuration = "") {
  return {.configuration = std::move(configuration),
          .protocol = absl::StrCat("'minReaderVersion':1,'minWriterVersion':7,'writerFeatures':[",
                                   features, "]")};
}

TableText ForBoth(std::string_view features, std::string configuration = "") {
  return {.configuration = std::move(configuration),
          .protocol = absl::StrCat("'minReaderVersion':3,'minWriterVersion':7,'readerFeatures':[",
                                   features, "],'writerFeatures':[", features, "]")};
}

// `profiles` is a YAML list without its brackets.
std::shared_ptr<const EngineCatalog> CatalogOf(std::string_view profiles,
                                               const EngineCatalog& base = {}) {
  v1::Policy file;
  YamlReport report = ParseYaml(absl::StrCat("engines: [", profiles, "]"), file);
  std::shared_ptr<const EngineCatalog> catalog = base.With(file, report);
  EXPECT_EQ(report.ToStatus("f"), absl::OkStatus());
  return catalog;
}

std::string FaultsOf(std::string_view profiles) {
  v1::Policy file;
  YamlReport report = ParseYaml(absl::StrCat("engines: [", profiles, "]"), file);
  EngineCatalog().With(file, report);
  return std::string(report.ToStatus("f").message());
}

Engine EngineOf(std::string_view sides) {
  return CatalogOf(absl::StrCat("{id: e@1, ", sides, "}"))->engines().at(0);
}

// Such as "supported/blocked appendOnly": reading, writing, and what stands in the way.
std::string Assess(std::string_view sides, const TableText& text) {
  constexpr std::string_view kNames[] = {"supported", "limited", "unknown", "blocked"};
  const Engine engine = EngineOf(sides);
  const Parsed table(text);
  const Assessment assessment = engine.Assess(TableDemands(table.state));
  std::string result = absl::StrCat(kNames[static_cast<int>(assessment.read)], "/",
                                    kNames[static_cast<int>(assessment.write)]);
  for (const Obstacle& obstacle : assessment.obstacles) {
    if (!obstacle.subject.empty()) absl::StrAppend(&result, " ", obstacle.subject);
  }
  return result;
}

// For an engine that has every feature, and whose writes are limited when `tests` hold.
bool Holds(std::string_view tests, const TableText& text) {
  return Assess(absl::StrCat("read: {other_features: supported}, write: {other_features: "
                             "supported, conditions: [{access: limited, ",
                             tests, "}]}"),
                text)
      .starts_with("supported/limited");
}

// The way past the first obstacle of an engine that has no features.
std::string WayPast(const TableText& text, Release release = kLatestRelease) {
  const Engine engine =
      EngineOf("read: {other_features: blocked}, write: {other_features: blocked}");
  Parsed table(text);
  table.state.ReadAs({.release = release});
  return FixFor(engine, engine.Assess(TableDemands(table.state)).obstacles.at(0), table.state);
}

std::string Lockouts(const TableText* before, const TableText& after) {
  const auto catalog = CatalogOf(
      "{id: all@1, read: {other_features: supported}, write: {other_features: supported}},"
      "{id: none@1, read: {other_features: blocked}, write: {other_features: blocked}},"
      "{id: reader@1, read: {other_features: blocked}, write: {at_best: blocked}}");
  const Parsed old_table(before != nullptr ? *before : after), new_table(after);
  google::protobuf::RepeatedPtrField<v1::EngineLockout> lockouts;
  WriteLockouts(*catalog, before != nullptr ? &old_table.state : nullptr, new_table.state,
                lockouts);
  return absl::StrJoin(lockouts, "; ", [](std::string* out, const v1::EngineLockout& each) {
    absl::StrAppend(out, each.engine(), " ", absl::StrJoin(each.blockers(), " "));
  });
}

std::string IdOf(const Engine* engine) { return engine != nullptr ? engine->id() : "none"; }

std::shared_ptr<const EngineCatalog> Several() {
  return CatalogOf(
      "{id: delta-spark@3.10.0}, {id: delta-spark@3.3.2}, {id: delta-spark@3.3.0}, {id: "
      "delta-rs@1.0}, {id: duckdb-delta@v1.5-variegata}");
}

TEST(Access, StartsFromTheBestThatAProfileClaims) {
  EXPECT_EQ(Assess("read: {}, write: {}", Legacy(1, 1)), "supported/supported");
  EXPECT_EQ(Assess("read: {}, write: {at_best: limited}", Legacy(1, 1)), "supported/limited");
  EXPECT_EQ(Assess("read: {}", Legacy(1, 1)), "supported/unknown");
}

TEST(Access, TakesVersionsAsASetAndNotAMaximum) {
  const char* sides = "read: {}, write: {versions: [2, 4], other_features: supported}";
  EXPECT_EQ(Assess(sides, Legacy(1, 4)), "supported/supported");
  EXPECT_EQ(Assess(sides, Legacy(1, 3)), "supported/blocked delta.minWriterVersion");
}

TEST(Access, NamesAVersionOnlyWhenNoFeatureExplainsIt) {
  EXPECT_EQ(Assess("read: {}, write: {versions: [2], features: [appendOnly, invariants], "
                   "other_features: blocked}",
                   Legacy(1, 3)),
            "supported/blocked checkConstraints");
}

TEST(Access, IsUnknownForAFeatureThatTheProfileDoesNotName) {
  const char* sides = "read: {}, write: {features: [appendOnly], refused_features: [invariants]}";
  EXPECT_EQ(Assess(sides, ForWriters("'appendOnly'")), "supported/supported");
  EXPECT_EQ(Assess(sides, ForWriters("'invariants'")), "supported/blocked invariants");
  EXPECT_EQ(Assess(sides, ForWriters("'domainMetadata'")), "supported/unknown domainMetadata");
}

TEST(Access, ChecksFeaturesThatDeltaDoesNotKnowByName) {
  const char* sides = "read: {}, write: {features: [good], refused_features: [bad]}";
  EXPECT_EQ(Assess(sides, ForWriters("'good'")), "supported/supported");
  EXPECT_EQ(Assess(sides, ForWriters("'bad'")), "supported/blocked bad");
  EXPECT_EQ(Assess(sides, ForWriters("'other'")), "supported/unknown other");
}

TEST(Access, ForWritingNeedsAllThatReadingDoes) {
  const char* sides = "read: {other_features: blocked}, write: {other_features: supported}";
  EXPECT_EQ(Assess(sides, ForWriters("'domainMetadata'")), "supported/supported");
  EXPECT_EQ(Assess(sides, ForBoth("'deletionVectors'")), "blocked/blocked deletionVectors");
  EXPECT_EQ(Assess(sides, Legacy(2, 5)), "blocked/blocked columnMapping");
}

TEST(Access, IsTheWorstThatApplies) {
  const char* sides = "read: {}, write: {at_best: limited, refused_features: [appendOnly]}";
  EXPECT_EQ(Assess(sides, ForWriters("'invariants'")), "supported/unknown invariants");
  EXPECT_EQ(Assess(sides, Legacy(1, 2)), "supported/blocked appendOnly invariants");
}

TEST(Conditions, TellImpliedFeaturesFromListedOnes) {
  EXPECT_TRUE(Holds("when_supported: appendOnly", Legacy(1, 2)));
  EXPECT_FALSE(Holds("when_supported: appendOnly", Legacy(1, 1)));
  EXPECT_TRUE(Holds("when_listed: appendOnly", ForWriters("'appendOnly'")));
  EXPECT_FALSE(Holds("when_listed: appendOnly", Legacy(1, 2)));
}

TEST(Conditions, CountAFeatureAsActiveWhenItIsSupportedAndUsed) {
  EXPECT_TRUE(Holds("when_active: appendOnly", Legacy(1, 2, "'delta.appendOnly':'true'")));
  EXPECT_FALSE(Holds("when_active: appendOnly", Legacy(1, 2, "'delta.appendOnly':'false'")));
  EXPECT_FALSE(Holds("when_active: appendOnly", Legacy(1, 1, "'delta.appendOnly':'true'")));
  EXPECT_TRUE(Holds("when_active: domainMetadata", ForWriters("'domainMetadata'")));
}

TEST(Conditions, CompareAPropertyByValueWithItsDefault) {
  const char* tests = "when_property: delta.deletedFileRetentionDuration, values: [7 days]";
  EXPECT_TRUE(Holds(tests, Legacy(1, 2)));
  EXPECT_TRUE(Holds(tests, Legacy(1, 2, "'delta.deletedFileRetentionDuration':'168 hours'")));
  EXPECT_FALSE(Holds(tests, Legacy(1, 2, "'delta.deletedFileRetentionDuration':'8 days'")));
}

TEST(Conditions, WithoutValuesNeedAPropertyThatIsNotEmpty) {
  EXPECT_TRUE(Holds("when_property: team", Legacy(1, 2, "'team':'a'")));
  EXPECT_FALSE(Holds("when_property: team", Legacy(1, 2, "'team':''")));
  EXPECT_FALSE(Holds("when_property: delta.appendOnly", Legacy(1, 2)));
}

TEST(Conditions, NeedAllTheirTests) {
  const char* tests = "when_supported: appendOnly, when_property: team";
  EXPECT_TRUE(Holds(tests, Legacy(1, 2, "'team':'a'")));
  EXPECT_FALSE(Holds(tests, Legacy(1, 1, "'team':'a'")));
  EXPECT_FALSE(Holds(tests, Legacy(1, 2)));
}

TEST(RequireAccess, IsMetOnlyByFullSupportOnThatSide) {
  const Parsed table(Legacy(1, 1));
  const auto require = [&](std::string_view sides, Side side) {
    Findings findings;
    RequireAccess(EngineOf(sides), side, TableDemands(table.state), findings);
    return Summary(findings);
  };
  EXPECT_EQ(require("read: {}, write: {}", Side::kWrite), "");
  EXPECT_EQ(require("read: {}, write: {at_best: blocked}", Side::kRead), "");
  EXPECT_EQ(require("read: {}, write: {at_best: limited}", Side::kWrite), "error ENGINE_LIMITED");
  EXPECT_EQ(require("read: {}", Side::kWrite), "error ENGINE_SUPPORT_UNKNOWN");
  EXPECT_EQ(require("read: {at_best: blocked}, write: {}", Side::kWrite), "error ENGINE_BLOCKED");
}

TEST(Lockouts, ListOnlyEnginesThatLoseAccess) {
  const TableText plain = Legacy(1, 1), guarded = Legacy(1, 2),
                  vectors = ForBoth("'deletionVectors'");
  EXPECT_EQ(Lockouts(&plain, vectors), "none@1 deletionVectors; reader@1 deletionVectors");
  EXPECT_EQ(Lockouts(&plain, guarded), "none@1 appendOnly invariants");
  EXPECT_EQ(Lockouts(&guarded, Legacy(1, 3)), "");
  EXPECT_EQ(Lockouts(&vectors, plain), "");
}

TEST(Lockouts, CompareANewTableWithTheBestThatAnEngineCanDo) {
  EXPECT_EQ(Lockouts(nullptr, Legacy(1, 1)), "");
  EXPECT_EQ(Lockouts(nullptr, Legacy(1, 2)), "none@1 appendOnly invariants");
}

TEST(FixFor, OffersADropOnlyWhereTheReleaseHasIt) {
  EXPECT_EQ(WayPast(ForBoth("'timestampNtz'")),
            "timestampNtz cannot be dropped. Copy the data to a new table without it.");
  EXPECT_EQ(WayPast(ForBoth("'deletionVectors'"), Release::k3_3),
            "Delta 3.3 cannot drop deletionVectors: that needs Delta 4.0 or later. Or copy the "
            "data to a new table without it.");
  EXPECT_EQ(WayPast(ForBoth("'v2Checkpoint'"), Release::k3_3),
            "Run ALTER TABLE DROP FEATURE v2Checkpoint TRUNCATE HISTORY, twice, 24 hours apart.");
}

TEST(FixFor, WarnsAnEngineThatCannotWriteWhatTheDropLeaves) {
  EXPECT_EQ(WayPast(ForBoth("'deletionVectors'")),
            "Run ALTER TABLE DROP FEATURE deletionVectors. That leaves checkpointProtection "
            "behind, which this engine cannot write. With TRUNCATE HISTORY, run twice 24 hours "
            "apart, it leaves nothing.");
}

TEST(FixFor, DropsDependentsFirst) {
  EXPECT_EQ(WayPast(ForWriters("'domainMetadata','rowTracking'")),
            "Drop rowTracking, then run ALTER TABLE DROP FEATURE domainMetadata.");
}

TEST(EngineCatalog, FindsAnIdOrTheNewestOfAName) {
  const auto catalog = Several();
  EXPECT_EQ(IdOf(catalog->Find("Delta-Spark@3.3.0")), "delta-spark@3.3.0");
  EXPECT_EQ(IdOf(catalog->Find("delta-spark")), "delta-spark@3.10.0");
  EXPECT_EQ(IdOf(catalog->Find("delta-spark@3.3")), "none");
  EXPECT_EQ(IdOf(catalog->Find("duckdb")), "none");
}

TEST(EngineCatalog, LooselyTakesWholePartsThatFitOneEngine) {
  const auto catalog = Several();
  EXPECT_EQ(IdOf(catalog->FindLoosely("delta-spark@3.3")), "delta-spark@3.3.2");
  EXPECT_EQ(IdOf(catalog->FindLoosely("duckdb@1.5")), "duckdb-delta@v1.5-variegata");
  for (const char* text : {"delta-spark@3.1", "delta-spark@", "delta", "duck", ""})
    EXPECT_EQ(IdOf(catalog->FindLoosely(text)), "none") << text;
}

TEST(EngineCatalog, SuggestsTheNearestVersionsOrNames) {
  const auto catalog = Several();
  EXPECT_EQ(catalog->Suggest("delta-spark@3.4.0"),
            "Did you mean delta-spark@3.3.2 or delta-spark@3.10.0?");
  EXPECT_EQ(catalog->Suggest("duckbd-delta"), "Did you mean duckdb-delta@v1.5-variegata?");
  EXPECT_EQ(catalog->Suggest("athena"), "The engines are delta-rs, delta-spark, duckdb-delta.");
}

TEST(EngineCatalog, ReplacesAProfileWithTheSameIdWhole) {
  const auto base = CatalogOf("{id: a@1, read: {}, write: {}}, {id: b@1}");
  const auto catalog = CatalogOf("{id: A@1, read: {}}", *base);
  ASSERT_EQ(catalog->engines().size(), 2U);
  EXPECT_EQ(catalog->engines()[0].AtBest(Side::kWrite), Access::kUnknown);
  EXPECT_EQ(base->engines()[0].AtBest(Side::kWrite), Access::kSupported);
}

TEST(EngineCatalog, HasDeltaSparkBuiltIn) {
  EXPECT_EQ(IdOf(EngineCatalog::BuiltIn()->Find("delta-spark@3.3.2")), "delta-spark@3.3.2");
}

TEST(Profiles, NeedADistinctIdWithANameAndAVersion) {
  for (const char* id : {"a", "a@", "@1", "a@1@2", "a b@1"}) {
    EXPECT_EQ(FaultsOf(absl::StrCat("{id: '", id, "'}")),
              "f:1: an engine's id must be a name, \"@\" and a version, such as my-engine@1.2")
        << id;
  }
  EXPECT_EQ(FaultsOf("{id: a@1}, {id: A@1}"), "f:1: the engine 'A@1' is defined twice");
  EXPECT_EQ(FaultsOf("{id: a@1}, {id: a@2}"), "");
}

TEST(Profiles, CannotMisspellOrContradictAFeature) {
  EXPECT_EQ(FaultsOf("{id: a@1, read: {features: [ColumnMapping]}}"),
            "f:1: write 'ColumnMapping' as columnMapping");
  EXPECT_EQ(FaultsOf("{id: a@1, write: {features: [x], refused_features: [x]}}"),
            "f:1: 'x' is both accepted and refused");
}

TEST(Profiles, NeedConditionsThatTestSomethingAndLowerAccess) {
  const auto faults = [](std::string_view condition) {
    return FaultsOf(absl::StrCat("{id: a@1, read: {conditions: [{", condition, "}]}}"));
  };
  EXPECT_EQ(faults("access: blocked"),
            "f:1: a condition needs when_supported, when_listed, when_active or when_property");
  EXPECT_EQ(faults("when_active: appendOnly, access: supported"),
            "f:1: a condition's access must be limited, unknown or blocked");
  EXPECT_EQ(faults("when_active: apendOnly, access: blocked"),
            "f:1: unknown feature 'apendOnly'. Did you mean appendOnly?");
  EXPECT_EQ(faults("when_active: appendOnly, values: [a], access: blocked"),
            "f:1: values need when_property");
}

}  // namespace
}  // namespace deltapolicy::testing
