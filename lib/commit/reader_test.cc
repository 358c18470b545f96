#include <gtest/gtest.h>

#include <string>

#include "lib/commit/test_commits.h"

namespace deltapolicy::testing {
namespace {

TEST(Reader, DeniesAWrongTypeInAnyFieldOfSparksSchema) {
  for (const char* line :
       {"{'commitInfo':7}", "{'commitInfo':{'timestamp':1.5}}",
        "{'commitInfo':{'timestamp':'1700000000000'}}", "{'commitInfo':{'readVersion':'1'}}",
        "{'commitInfo':{'isBlindAppend':1}}", "{'commitInfo':{'job':'x'}}",
        "{'commitInfo':{'tags':[]}}",
        "{'commitInfo':{'lastManifestCommit':{'version':9223372036854775808}}}",
        "{'txn':{'appId':'a','version':1,'lastUpdated':1e3}}",
        "{'remove':{'path':'a','dataChange':true,'extendedFileMetadata':'true'}}",
        "{'remove':{'path':'a','dataChange':true,'deletionVector':{'offset':2147483648}}}",
        "{'cdc':{'path':'a','size':'1'}}", "{'metaData':{'format':{'options':[]}}}",
        "{'checkpoint':{'txns':[1]}}"})
    EXPECT_EQ(Gate({}, line), "error MALFORMED_COMMIT") << line;
}

TEST(Reader, AllowsWhatTheProtocolLeavesFree) {
  for (const char* info :
       {"'timestamp':'2024-01-01T00:00:00Z'", "'userId':7", "'x':1,'x':2",
        "'userName':'a','userName':'b'", "'operationParameters':{'a':1,'b':null}",
        "'x':100000000000000000000000"})
    EXPECT_EQ(Gate({}, absl::StrCat("{'commitInfo':{", info, "}}\r\n")), "") << info;
}

TEST(Reader, WarnsOfWhatBreaksOnlyHistory) {
  for (const char* info : {"'operationMetrics':{'a':{}}", "'operationParameters':{'a':[]}",
                           "'operationParameters':{'a':{'b':1}}", "'userMetadata':{}",
                           "'timestamp':'2024-01-02 03:04:05'", "'timestamp':'2024-1-2'",
                           "'timestamp':'2024-01-02T03:04:05 UTC'"})
    EXPECT_EQ(Gate({}, absl::StrCat("{'commitInfo':{", info, "}}")), "warning HISTORY_UNREADABLE")
        << info;
  EXPECT_EQ(Gate({}, "{'commitInfo':{}}\n\n"), "warning HISTORY_UNREADABLE");
}

TEST(Reader, DeniesABareCarriageReturn) {
  EXPECT_EQ(Gate({}, "{'commitInfo':\r{}}\n"), "error MALFORMED_COMMIT");
  EXPECT_EQ(Gate({}, "{'commitInfo':{}}\r"), "error MALFORMED_COMMIT");
}

TEST(Reader, KeepsToJacksonsLimits) {
  const auto with = [](std::string_view key, std::string_view number) {
    return Gate({}, absl::StrCat("{'commitInfo':{'", key, "':0.", number, "}}"));
  };
  EXPECT_EQ(with(std::string(50'000, 'k'), std::string(998, '1')), "");
  EXPECT_EQ(with(std::string(50'001, 'k'), "1"), "error MALFORMED_COMMIT");
  EXPECT_EQ(with("k", std::string(1001, '1')), "error MALFORMED_COMMIT");
}

TEST(Reader, DeniesARepeatedKeyWhoseValuesDiffer) {
  EXPECT_EQ(Gate({}, FileText{.more = ",'size':8"}.Add()), "error REPEATED_KEY");
  EXPECT_EQ(Gate({}, FileText{.more = ",'size':9"}.Add()), "warning REPEATED_KEY");
  EXPECT_EQ(Gate({}, FileText{.stats = "{`numRecords`:3,`numRecords`:4}"}.Add()),
            "error REPEATED_KEY");
  EXPECT_EQ(Gate({}, TableText{.configuration = "'a':'1','b':'','a':'2'"}.MetadataAction()),
            "error REPEATED_KEY");
  EXPECT_EQ(Gate({}, "{'txn':{'appId':'a','version':1},'txn':null}"), "error REPEATED_KEY");
  EXPECT_EQ(Gate({}, "{'commitInfo':{'inCommitTimestamp':1,'inCommitTimestamp':2}}"),
            "error REPEATED_KEY");
}

TEST(Reader, ChecksANullPropertyAsSparkReadsIt) {
  const auto with_null = [](std::string_view key) {
    return Gate({}, TableText{.configuration = absl::StrCat("'", key, "':null")}.MetadataAction());
  };
  EXPECT_EQ(with_null("delta.appendOnly"), "error INVALID_PROPERTY_VALUE");
  EXPECT_EQ(with_null("delta.constraints.c"), "error INVALID_PROPERTY_VALUE");
  EXPECT_EQ(with_null("delta.enableIcebergCompatV2"), "warning NULL_PROPERTY_DROPPED");
}

}  // namespace
}  // namespace deltapolicy::testing
