#include "lib/policy/policy.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "lib/policy/glob.h"

namespace deltapolicy {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

std::string FaultsOf(const std::string& text) {
  return std::string(Policy::Parse(text, "p").status().message());
}

// The rules start on line 3.
std::string FaultsOfRules(const std::string& rules) {
  return FaultsOf("version: 1\nrules:\n" + rules);
}

TEST(Policy, ReportsEveryFaultWithItsLine) {
  EXPECT_THAT(
      FaultsOfRules(R"(- name: a
  deny_feature: [x]
  require_features: [deletionVector]
  readers: [delta-spark]
  writers: [trino@1]
  mode: audit
  require_properties: {delta.appendOnly: yes}
  session_defaults: {delta.appendOnly: true}
  bounds: {delta.appendOnly: {min: 1}}
  warnings: {UNKNOWN_FEATUR: off}
  tables: ["a[bc]"]
  allow_features: []
- name: a
)"),
      AllOf(HasSubstr("p:4: unknown key 'deny_feature'; did you mean deny_features?"),
            HasSubstr("p:5: unknown feature 'deletionVector'. Did you mean deletionVectors?"),
            HasSubstr("p:6: 'delta-spark' needs a version"), HasSubstr("p:7: unknown engine"),
            HasSubstr("p:8: rules/0/mode must be enforce or warn"),
            HasSubstr("p:9: 'yes' is not a valid value"), HasSubstr("p:10: 'delta.appendOnly'"),
            HasSubstr("p:11: "), HasSubstr("p:12: unknown finding code"),
            HasSubstr("p:13: 'a[bc]' is not a glob"), HasSubstr("p:14: an empty allow_features"),
            HasSubstr("p:15: another rule")));
}

TEST(Policy, RefusesFilesThatCouldBeMisread) {
  EXPECT_THAT(FaultsOf(""), HasSubstr("version: 1"));
  EXPECT_THAT(FaultsOf("version: 2\nrules: []"), HasSubstr("p:1:"));
  EXPECT_THAT(FaultsOf("version: 1\nrules: []\nrules: []"),
              HasSubstr("p:3: the key 'rules' appears twice"));
  EXPECT_THAT(FaultsOf("version: 1\nrules: []\n---\nrules: []"),
              HasSubstr("p:4: the file must hold one"));
  EXPECT_THAT(FaultsOf("version: 1\nrules: [\n"), HasSubstr("not valid YAML"));
  EXPECT_THAT(FaultsOfRules("- name: a\n  tables:\n"),
              HasSubstr("p:4: rules/0/tables must be a list"));
  EXPECT_EQ(FaultsOf("---\nversion: 1\nrules: []\n---\n"), "");
}

TEST(Policy, CountsLinesAtAnyLineEnd) {
  EXPECT_THAT(FaultsOf("# note\rversion: 1\r\nrules:\r- {name: a, mode: audit}\r"),
              HasSubstr("p:4: rules/0/mode must be"));
}

TEST(Policy, NamesCharactersThatLookRight) {
  EXPECT_THAT(FaultsOfRules("- name: a\n\tmode: warn\n"),
              HasSubstr("p:4: this line is indented with a tab"));
  EXPECT_THAT(FaultsOfRules("- name: a\n\u00a0\u00a0mode: warn\n"),
              HasSubstr("p:4: this line has a no-break space"));
  for (const char* glob : {"\u201cprod.*\u201d", "prod.*\u00a0"}) {
    EXPECT_THAT(FaultsOfRules(std::string("- {name: a, tables: [") + glob + "]}"),
                AllOf(HasSubstr("p:3: "), HasSubstr("a curly quote or an invisible space")));
  }
  EXPECT_EQ(FaultsOf("{\n\t\"version\": 1,\n\t\"rules\": []\n}"), "");
}

TEST(Policy, RefusesARuleThatNoTableCouldSatisfy) {
  for (const char* rule : {
           "require_features: [rowTracking], deny_features: [domainMetadata]",
           "require_properties: {delta.enableRowTracking: true}, writers: [delta-spark@3.1.0]",
           "require_properties: {delta.checkpointInterval: 5}, bounds: {delta.checkpointInterval: "
           "{min: 6}}",
           "bounds: {delta.logRetentionDuration: {min: 2 weeks, max: 13 days}}",
           "session_defaults: {spark.databricks.delta.properties.defaults.checkpointPolicy: v2}, "
           "deny_features: [v2Checkpoint]",
       }) {
    EXPECT_THAT(FaultsOfRules(std::string("- {name: a, ") + rule + "}"),
                HasSubstr("p:3: the rule 'a' contradicts itself"))
        << rule;
  }
}

TEST(Policy, RulesContradictOnlyWhereBothAreEnforced) {
  const auto beside = [](const std::string& scope) {
    return FaultsOfRules(
        "- {name: a, tables: [prod.*], require_features: [v2Checkpoint]}\n- {name: b, " + scope +
        ", deny_features: [v2Checkpoint]}");
  };
  EXPECT_THAT(beside("tables: ['*.bi']"), HasSubstr("p:4: the rule 'b' contradicts 'a' (line 3)"));
  EXPECT_EQ(beside("tables: [dev.*]"), "");
  EXPECT_EQ(beside("mode: warn"), "");
}

TEST(Glob, Matches) {
  EXPECT_TRUE(GlobMatches("a*b*c", "a.bb.bc"));
  EXPECT_TRUE(GlobMatches("a?", "aé"));
  EXPECT_TRUE(GlobMatches("a**", "a"));
  EXPECT_FALSE(GlobMatches("a*b", "abc"));
  EXPECT_FALSE(GlobMatches("a?", "a"));
}

TEST(Glob, Overlaps) {
  EXPECT_TRUE(GlobsOverlap("a*", "*b"));
  EXPECT_TRUE(GlobsOverlap("a?c", "*b*"));
  EXPECT_FALSE(GlobsOverlap("*a", "*b"));
  EXPECT_FALSE(GlobsOverlap("??", "???*"));
}

}  // namespace
}  // namespace deltapolicy
