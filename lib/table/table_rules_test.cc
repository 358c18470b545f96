#include "lib/table/table_rules.h"

#include <gtest/gtest.h>

#include <string>

#include "lib/table/column_changes.h"
#include "lib/table/table_proto.h"
#include "lib/table/test_tables.h"

namespace deltapolicy::testing {
namespace {

std::string Check(const TableText& text) {
  const v1::Table table = text.Message();
  Findings findings;
  CheckTable(*ReadTable(table, {}, findings), findings);
  return Summary(findings);
}

std::string CheckColumn(std::string_view type, std::string_view metadata = "") {
  return Check({.fields = Field("x", type, metadata)});
}

TEST(Schemas, HaveOnlyTypesThatSparkParses) {
  for (const char* type :
       {"'decimal(0,0)'", "'decimal(+5,2)'", "'decimal(5,-1)'", "'decimal(39,2)'", "'char(-1)'",
        "'varchar(99999999999)'", "'interval week'", "'time(7)'", "'string collate nope'"})
    EXPECT_EQ(CheckColumn(type), "error MALFORMED_SCHEMA") << type;
  EXPECT_EQ(CheckColumn("'decimal( 10 , 2 )'"), "");
}

TEST(Schemas, HaveOnlyTypesThatSparkWrites) {
  for (const char* type : {"'char(3)'", "'varchar(3)'", "'interval day to hour'", "'time(6)'"})
    EXPECT_EQ(CheckColumn(type), "error DELTA_UNSUPPORTED_DATA_TYPES") << type;
  EXPECT_EQ(CheckColumn("'string collate de_CI'"), "warning DELTA_UNSUPPORTED_DATA_TYPES");
  EXPECT_EQ(CheckColumn(Struct("")), "warning DELTA_CANNOT_WRITE_EMPTY_SCHEMA");
}

TEST(ColumnMetadata, ArraysHoldOneKindOfValue) {
  for (const char* value : {"[1,'a']", "[1,2.5]", "[null]", "[[]]", "{'deep':[{'k':[true,1]}]}"})
    EXPECT_EQ(CheckColumn("'long'", absl::StrCat("'k':", value)), "error MALFORMED_SCHEMA")
        << value;
  for (const char* value : {"[]", "[1,100000000000000000000000]", "[{},{'a':null}]", "null"})
    EXPECT_EQ(CheckColumn("'long'", absl::StrCat("'k':", value)), "") << value;
}

TEST(ColumnMetadata, CollationsExistAndAreForStrings) {
  const std::string array = "{'type':'array','elementType':'string','containsNull':true}";
  EXPECT_EQ(CheckColumn("'string'", "'__COLLATIONS':{'x':'icu.sr_Cyrl_SRB_CI_AI'}"), "");
  EXPECT_EQ(CheckColumn(array, "'__COLLATIONS':{'x.element':'spark.UTF8_LCASE'}"), "");
  EXPECT_EQ(CheckColumn(array, "'__COLLATIONS':{'x.element':'icu.nope'}"),
            "error MALFORMED_SCHEMA");
  EXPECT_EQ(CheckColumn("'string'", "'__COLLATIONS':{'x':'de'}"), "error MALFORMED_SCHEMA");
  EXPECT_EQ(CheckColumn("'long'", "'__COLLATIONS':{'x':'icu.de'}"), "error MALFORMED_SCHEMA");
}

TEST(ColumnMetadata, KeysThatSparkReadsHaveTheirTypes) {
  for (const char* metadata :
       {"'EXISTS_DEFAULT':1", "'delta.generationExpression':null",
        "'delta.identity.highWaterMark':'9'", "'__CHAR_VARCHAR_TYPE_STRING':'varchar'",
        "'__CHAR_VARCHAR_TYPE_STRING':'array<char(2)>'",
        "'delta.generationExpression':'1','delta.generationExpression':'2'"})
    EXPECT_EQ(CheckColumn("'string'", metadata), "error INVALID_COLUMN_METADATA") << metadata;
  EXPECT_EQ(CheckColumn("'string'", "'__CHAR_VARCHAR_TYPE_STRING':'VARCHAR(3)','other':1"), "");
  EXPECT_EQ(CheckColumn("'string'", "'comment':1"), "warning INVALID_COLUMN_METADATA");
  EXPECT_EQ(CheckColumn("'long'", "'__CHAR_VARCHAR_TYPE_STRING':'char(3)'"),
            "error INVALID_COLUMN_METADATA");
}

TEST(UserDefinedTypes, HoldNoColumns) {
  const auto vector = [](std::string_view name, std::string_view stored) {
    return absl::StrCat("{'type':'udt','class':'", name, "','pyClass':null,'sqlType':", stored,
                        "}");
  };
  const std::string known = "org.apache.spark.ml.linalg.VectorUDT";
  const std::string inside = Struct(Field("a b", "'byte'", "", false));
  EXPECT_EQ(Check({.fields = Field("x", vector(known, inside)),
                   .protocol = "'minReaderVersion':1,'minWriterVersion':7"}),
            "");
  EXPECT_EQ(CheckColumn(vector("our.Point", inside)), "warning UNKNOWN_USER_DEFINED_TYPE");
  EXPECT_EQ(CheckColumn(vector(known, "'nope'")), "error MALFORMED_SCHEMA");
  EXPECT_EQ(CheckColumn("{'type':'udt','sqlType':'long'}"), "error MALFORMED_SCHEMA");
}

TEST(StoredValues, AreErrorsWhereSparkFailsOnThem) {
  EXPECT_EQ(Check({.configuration = "'delta.randomPrefixLength':'0'"}),
            "error INVALID_PROPERTY_VALUE");
  EXPECT_EQ(Check({.configuration = "'delta.dataSkippingStatsColumns':'-2'"}),
            "error INVALID_PROPERTY_VALUE");
  EXPECT_EQ(Check({.configuration = "'delta.dataSkippingNumIndexedCols':'-2'"}),
            "warning INVALID_PROPERTY_VALUE");
}

TEST(PairColumns, FollowsPhysicalNamesAcrossARename) {
  const std::string mapping = "'delta.columnMapping.mode':'name'";
  const v1::Table before =
      TableText{Mapped("a", 1, "p") + "," + Mapped("b", 2, "q"), mapping}.Message();
  const v1::Table after =
      TableText{Mapped("b", 1, "p") + "," + Mapped("c", 3, "r"), mapping}.Message();
  Findings findings;
  const TableState old_state = *ReadTable(before, {}, findings),
                   new_state = *ReadTable(after, {}, findings);
  std::string pairs;
  for (const auto [from, to] : PairColumns(old_state, new_state))
    absl::StrAppend(&pairs, from != nullptr ? from->name : "-", to != nullptr ? to->name : "-",
                    " ");
  EXPECT_EQ(pairs, "ab b- -c ");
}

}  // namespace
}  // namespace deltapolicy::testing
