#include "lib/properties/values.h"

#include <gtest/gtest.h>

#include <vector>

#include "lib/properties/column_list.h"
#include "lib/properties/interval.h"
#include "lib/properties/scalars.h"

namespace deltapolicy {
namespace {

TEST(Interval, SumsItsParts) {
  EXPECT_EQ(ParseInterval(" INTERVAL 1 week - 2 Days 1.5 seconds ")->TotalMicroseconds(),
            432'001'500'000);
  EXPECT_EQ(ParseInterval("1 year -12 months")->months, 0);
  EXPECT_EQ(ParseInterval("-.5 second")->microseconds, -500'000);
}

TEST(Interval, RefusesWhatSparkDoes) {
  for (const char* text :
       {"interval", "7", "7days", "1.5 days", "1 dayss", ". seconds", "2147483648 days",
        "1.0000000001 seconds", "9223372036854775807 hours", "1 day,"}) {
    EXPECT_FALSE(ParseInterval(text).has_value()) << text;
  }
}

TEST(Interval, PortableSpellingUsesTheLargestWholeUnit) {
  EXPECT_EQ(PortableInterval(86'400'000'000), "interval 1 day");
  EXPECT_EQ(PortableInterval(1'500'000), "interval 1500 milliseconds");
}

TEST(ColumnList, ReadsPathsAndBackticks) {
  const std::vector<ColumnPath> expected = {{"a", "b"}, {"c,`d"}};
  EXPECT_EQ(ParseColumnList(" a . b /* note */, `c,``d`")->paths, expected);
  EXPECT_FALSE(ParseColumnList("a,,b").has_value());
  EXPECT_FALSE(ParseColumnList("`open").has_value());
}

TEST(ColumnList, SaysWhatSparkIgnores) { EXPECT_EQ(ParseColumnList("a b, c")->ignored, "b, c"); }

TEST(Integers, AreJavas) {
  EXPECT_EQ(ParseInteger("+007"), 7);
  EXPECT_EQ(ParseInteger("٤٢"), 42);
  EXPECT_EQ(ParseLong("-9223372036854775808"), std::numeric_limits<int64_t>::min());
  for (const char* text : {"", "-", " 5", "1e3", "+-1", "2147483648"})
    EXPECT_EQ(ParseInteger(text), std::nullopt) << text;
}

TEST(SameValue, ComparesDeltasValuesByMeaningAndOthersByText) {
  EXPECT_TRUE(SameValue("delta.universalFormat.enabledFormats", "hudi,iceberg", "iceberg,hudi,"));
  EXPECT_FALSE(SameValue("delta.checkpointPolicy", "v2", "V2"));
  EXPECT_FALSE(SameValue("delta.logRetentionDuration", "soon", "later"));
  EXPECT_FALSE(SameValue("team", "true", "TRUE"));
}

}  // namespace
}  // namespace deltapolicy
