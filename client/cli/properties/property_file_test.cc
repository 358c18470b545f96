#include "client/cli/properties/property_file.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_replace.h"

namespace deltapolicy::cli {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;
using Map = std::map<std::string, std::string>;
using enum PropertyFormat;

Map Read(std::string_view bytes, PropertyFormat format = kAuto) {
  const absl::StatusOr<PropertyFile> file = ParsePropertyFile(bytes, format);
  return file.ok() ? file->properties : Map{{"refused", std::string(file.status().message())}};
}

std::string Fault(std::string_view bytes, PropertyFormat format = kAuto) {
  return std::string(ParsePropertyFile(bytes, format).status().message());
}

std::vector<std::string> Warnings(std::string_view bytes, PropertyFormat format = kAuto) {
  return ParsePropertyFile(bytes, format).value().warnings;
}

auto At(int line, const std::string& cause) {
  return AllOf(StartsWith("line " + std::to_string(line) + ": "), HasSubstr(cause));
}

std::string Widen(std::string_view ascii, size_t unit_bytes, bool big_endian) {
  std::string wide;
  for (const char c : ascii) {
    const std::string zeros(unit_bytes - 1, '\0');
    wide += big_endian ? zeros + c : c + zeros;
  }
  return wide;
}

class EveryFormatTest : public ::testing::TestWithParam<const char*> {
 protected:
  const std::string text_ = GetParam();
  const Map expected_ = {{"delta.a", "true"}, {"delta.b", "7 days"}, {"n", "10"}};
};

INSTANTIATE_TEST_SUITE_P(
    Samples, EveryFormatTest,
    ::testing::Values("{\n\"delta.a\": true,\n\"delta.b\": \"7 days\",\n\"n\": 10\n}\n",
                      "delta.a=true\ndelta.b = 7 days\nn: 10\n",
                      "delta.a   true\ndelta.b\t\t7 days\nn 10\n",
                      "+-------+------+\n|    key| value|\n+-------+------+\n|delta.a|  true|\n"
                      "|delta.b|7 days|\n|      n|    10|\n+-------+------+\n",
                      "+---------+--------+\n|   key   | value  |\n+---------+--------+\n"
                      "| delta.a | true   |\n| delta.b | 7 days |\n| n       | 10     |\n"
                      "+---------+--------+\n3 rows selected (0.1 seconds)\n",
                      "key,value\ndelta.a,true\n\"delta.b\",\"7 days\"\nn,10\n",
                      "delta.a,true\ndelta.b, 7 days\nn,10\n",
                      "sep=;\nValue;Key;\ntrue;delta.a;\n;;\n7 days;delta.b;\n10;n;\n",
                      ",key,value\n0,delta.a,true\n1,delta.b,7 days\n2,n,10\n",
                      "key\tvalue\ndelta.a\ttrue\ndelta.b\t7 days\nn\t10\n",
                      "spark-sql (default)> SHOW TBLPROPERTIES t;\ndelta.a\ttrue\n"
                      "delta.b\t7 days\nn\t10\nTime taken: 0.1 seconds, Fetched 3 row(s)\n"));

TEST_P(EveryFormatTest, IsDetected) { EXPECT_EQ(Read(text_), expected_); }

TEST_P(EveryFormatTest, LineEndingsChangeNothing) {
  EXPECT_EQ(Read(absl::StrReplaceAll(text_, {{"\n", "\r\n"}})), expected_);
  EXPECT_EQ(Read(absl::StrReplaceAll(text_, {{"\n", "\r"}})), expected_);
  EXPECT_EQ(Read(text_.substr(0, text_.size() - 1)), expected_);
}

TEST_P(EveryFormatTest, EncodingsChangeNothing) {
  EXPECT_EQ(Read("\xEF\xBB\xBF" + text_), expected_);
  EXPECT_EQ(Read("\xFF\xFE" + Widen(text_, 2, false)), expected_);
  EXPECT_EQ(Read("\xFE\xFF" + Widen(text_, 2, true)), expected_);
  EXPECT_EQ(Read(Widen(text_, 2, false)), expected_);
  EXPECT_EQ(Read(Widen(text_, 2, true)), expected_);
  EXPECT_EQ(Read(std::string("\xFF\xFE\0\0", 4) + Widen(text_, 4, false)), expected_);
}

TEST_P(EveryFormatTest, BlankLinesAndCommentsChangeNothing) {
  const std::string filler = "\n\n  # it's \"caf\xE9\", {a=b\n \n";
  EXPECT_EQ(Read(filler + absl::StrReplaceAll(text_, {{"\n", filler}})), expected_);
}

TEST_P(EveryFormatTest, AMarkdownFenceChangesNothing) {
  EXPECT_EQ(Read("```text\n" + text_ + "```\n"), expected_);
}

TEST(EncodingTest, DecodesSurrogatePairs) {
  EXPECT_EQ(Read("\xFF\xFE" + Widen("a=", 2, false) + std::string("\x3D\xD8\x00\xDE", 4)),
            (Map{{"a", "\U0001F600"}}));
}

TEST(EncodingTest, NamesTheLineThatIsNotText) {
  EXPECT_THAT(Fault("a=1\nb=caf\xE9\n"), At(2, "not valid UTF-8"));
  EXPECT_THAT(Fault("{\n\"b\": \"caf\xE9\"}"), At(2, "not valid UTF-8"));
  EXPECT_THAT(Fault("\xFF\xFE" + Widen("a=1\nb=2", 2, false) + "x"), At(2, "UTF-16"));
  EXPECT_THAT(Fault(std::string("a=1\nb=\0", 7)), At(2, "not a text file"));
}

TEST(JsonTest, NumbersKeepTheirSpelling) {
  EXPECT_EQ(Read(R"({"a": 1.0 , "b": 12345678901234567890123, "c": -1e3, "d": false})"),
            (Map{{"a", "1.0"}, {"b", "12345678901234567890123"}, {"c", "-1e3"}, {"d", "false"}}));
}

TEST(JsonTest, CommentMarksInStringsStay) {
  EXPECT_EQ(Read("/* x */ {\"a\": \"s3://b/*#\\\"\\u00e9\" // y\n}"),
            (Map{{"a", "s3://b/*#\"\u00e9"}}));
}

TEST(JsonTest, NamesTheLineOfEachFault) {
  EXPECT_THAT(Fault("{\n\"a\": 1,\n\"b\": null}"), At(3, "'b' is null"));
  EXPECT_THAT(Fault("{\n\"a\": {\"b\": 1}}"), At(2, "nested"));
  EXPECT_THAT(Fault("{\n\"a\": True}"), At(2, "not valid JSON"));
  EXPECT_THAT(Fault("{\n\"a\": 010}"), At(2, "not valid JSON"));
  EXPECT_THAT(Fault("{\n\"a\": \"\\ud800\"}"), At(2, "not valid JSON"));
  EXPECT_THAT(Fault("{\n\"a\": 1\n\"b\": 2\n\n\n}"), At(3, "missing comma"));
  EXPECT_THAT(Fault("{\n\"a\": 1,\n\nb: 2\n\n}"), At(4, "double quote"));
  EXPECT_THAT(Fault("{\n\"a\": 1,\n}"), At(2, "no comma"));
  EXPECT_THAT(Fault("{\n'a': 1}"), At(2, "double quotes"));
  EXPECT_THAT(Fault("{\n\"a\": \"tru"), At(2, "cut off"));
  EXPECT_THAT(Fault("{\n\"a\": 1\n"), At(2, "cut off"));
  EXPECT_THAT(Fault("{}\n{}"), At(2, "second"));
  EXPECT_THAT(Fault("[1]"), At(1, "not a list"));
}

TEST(JavaTest, ReadsEscapesAndContinuations) {
  EXPECT_EQ(
      Read("a\\ b\\:c=x\\ty\\\\\nlist=one,\\\n   #two\nu=\\u00e9\\uD83D\\uDE00\nempty=\n"),
      (Map{{"a b:c", "x\ty\\"}, {"list", "one,#two"}, {"u", "\u00e9\U0001F600"}, {"empty", ""}}));
}

TEST(JavaTest, TrailingBlanksDependOnTheFormat) {
  EXPECT_EQ(Read("a=1 \n", kProperties), (Map{{"a", "1 "}}));
  EXPECT_EQ(Read("a=1 \n", kConf), (Map{{"a", "1"}}));
  EXPECT_EQ(Read("a=1 \nb=2\\  \n"), (Map{{"a", "1"}, {"b", "2 "}}));
  EXPECT_THAT(Warnings("a=1 \nspark.b=2 \n"), ElementsAre(At(1, "--format=properties")));
}

TEST(JavaTest, WarnsOfSurprises) {
  EXPECT_THAT(
      Warnings("a=true # why\nb=\\d+\nc.d 1\nsome title\ne=\"1\"\n"),
      ElementsAre(At(1, "not a comment"), At(2, "backslash"), At(4, "'some'"), At(5, "quotes")));
}

TEST(JavaTest, RefusesLinesOfOtherFormats) {
  for (const std::string line :
       {"Table properties", "SET a.b=c", "'a.b' = 'c',", "a.b,c d", "a.b | c"}) {
    EXPECT_THAT(Fault("x.y=1\n" + line), At(2, "--format")) << line;
  }
  EXPECT_THAT(Fault("Table properties\nx.y 1"), At(1, "--format"));
  EXPECT_EQ(Read("Table properties", kProperties), (Map{{"Table", "properties"}}));
}

TEST(JavaTest, RefusesWhatIsCutOff) {
  EXPECT_THAT(Fault("a=1\ndelta.appendOn"), At(2, "cut off"));
  EXPECT_THAT(Fault("a=1\nb=x,\\\n"), At(2, "cut off"));
  EXPECT_THAT(Fault("a=\\u00"), At(1, "four hex digits"));
  EXPECT_THAT(Fault("a=\\uD83D"), At(1, "surrogate"));
}

TEST(RepeatedKeyTest, IsAmbiguousUnlessJavaDecides) {
  EXPECT_EQ(Read("a=1\na=1"), (Map{{"a", "1"}}));
  EXPECT_THAT(Fault("a=secret\na=2"), AllOf(At(2, "on line 1"), Not(HasSubstr("secret"))));
  EXPECT_THAT(Fault("{\"a\": 1,\n\"a\": 2}"), At(2, "on line 1"));
  EXPECT_EQ(Read("a=1\na=2", kConf), (Map{{"a", "2"}}));
}

std::string Box(const std::string& heading, const std::string& rows) {
  std::string border = heading;
  for (char& c : border) c = c == '|' ? '+' : '-';
  return border + "\n" + heading + "\n" + border + "\n" + rows + border + "\n";
}

TEST(BoxedTest, CellsMayHoldBarsOrNothing) {
  EXPECT_EQ(Read(Box("|key|value |", "|a|b|x || y|\n|c  |      |\n|d  |hmm...|\n")),
            (Map{{"a|b", "x || y"}, {"c", ""}, {"d", "hmm..."}}));
  EXPECT_EQ(Read(Box("|key|value|", "")), Map{});
}

TEST(BoxedTest, RefusesTruncatedCells) {
  EXPECT_THAT(Fault(Box("|                 key|value|", "|delta.enableDelet...| true|\n")),
              At(4, "cut off"));
  EXPECT_THAT(Fault(Box("|key|               value|", "|  a|interval 30 days ...|\n")),
              At(4, "'a' is cut off"));
  EXPECT_THAT(Fault(Box("|key|   value|", "|  a|inter...|\n")), At(4, "'a' is cut off"));
}

TEST(BoxedTest, RefusesMissingRows) {
  const std::string box = Box("|key|value|", "|a  |1    |\n");
  EXPECT_THAT(Fault(box + "only showing top 1 row\n"), At(6, "cut off"));
  for (size_t length = 2; length < box.size() - 1; ++length) {
    EXPECT_THAT(Fault(box.substr(0, length)), StartsWith("line ")) << length;
  }
}

TEST(BoxedTest, RefusesStrayText) {
  EXPECT_THAT(Fault("b=2\n" + Box("|key|value|", "")), At(1, "outside the table"));
  EXPECT_THAT(Fault(Box("|key|value|more|", "")), At(1, "two columns"));
}

TEST(DelimitedTest, ReadsBothWaysOfQuoting) {
  EXPECT_EQ(Read("a,\"[\"\"x\"\",1]\"\nb,\"[\\\"x\\\",1]\"\nc,\"two\n# lines\"\nd,\n"),
            (Map{{"a", "[\"x\",1]"}, {"b", "[\"x\",1]"}, {"c", "two\n# lines"}, {"d", ""}}));
  EXPECT_EQ(Read("a\t\"x\" > 1\nb\t\nc d\tx=1\n"),
            (Map{{"a", "\"x\" > 1"}, {"b", ""}, {"c d", "x=1"}}));
}

TEST(DelimitedTest, TabsNeedNoHeading) {
  EXPECT_EQ(Read("my key\t1\na.b\t2\n"), (Map{{"my key", "1"}, {"a.b", "2"}}));
  EXPECT_EQ(Read("a.b\t\"two\nmore lines\"\n"), (Map{{"a.b", "two\nmore lines"}}));
}

TEST(DelimitedTest, NamesTheLineOfEachFault) {
  EXPECT_THAT(Fault("key,value\nc,\"x\ny\"\na,b,c\n"), At(4, "double quotes"));
  EXPECT_THAT(Fault("key,value\ndelta.app"), At(2, "cut off"));
  EXPECT_THAT(Fault("key,value\na,\"b\n"), At(2, "cut off"));
  EXPECT_THAT(Fault("Report,2024\nkey,value\n"), At(1, "above the heading"));
  EXPECT_THAT(Fault("key,value\n,b\n"), At(2, "no key"));
  EXPECT_THAT(Fault("true,delta.appendOnly\n"), At(1, "swapped"));
}

TEST(DelimitedTest, BackslashAfterATabNeedsAFormat) {
  EXPECT_THAT(Fault("a\t\\n\n"), At(1, "--format=tsv"));
  EXPECT_EQ(Read("a\t\\n\n", kTsv), (Map{{"a", "\\n"}}));
  EXPECT_EQ(Read("key\tvalue\na\t\\n\n"), (Map{{"a", "\\n"}}));
  EXPECT_EQ(Read("spark.a\tx\\:y\n"), (Map{{"spark.a", "x:y"}}));
}

}  // namespace
}  // namespace deltapolicy::cli
