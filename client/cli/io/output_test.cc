#include <gtest/gtest.h>

#include "client/cli/io/sql.h"
#include "client/cli/io/terminal.h"

namespace deltapolicy::cli {
namespace {

TEST(ColumnsTest, AlignsByDisplayWidth) {
  EXPECT_EQ(FormatColumns({{"\u8868\u540D", "", "a"}, {"e\u0301", "", "b"}, {"abc", "", ""}}, 1),
            " \u8868\u540D  a\n e\u0301     b\n abc\n");
}

TEST(ColumnsTest, AVeryWideCellMovesOnlyItsOwnRow) {
  const std::string wide(100, 'x');
  EXPECT_EQ(FormatColumns({{wide, "a"}, {"k", "b"}}, 0), wide + "  a\nk  b\n");
}

TEST(ColumnsTest, KeepsControlCharactersFromTheTerminal) {
  const std::string text = FormatColumns({{"a\x1B[2J\nb"}}, 0);
  EXPECT_EQ(text.find('\x1B'), std::string::npos);
  EXPECT_EQ(text.find('\n'), text.size() - 1);
}

TEST(SqlTest, StringsCannotEndEarly) {
  EXPECT_EQ(SqlString(R"(it's \'); --)"), R"('it\'s \\\'); --')");
}

TEST(SqlTest, StringsHideVariablesAndInvisibleCharacters) {
  EXPECT_EQ(SqlString("$5 ${env:HOME}"), R"('$5 \u0024{env:HOME}')");
  EXPECT_EQ(SqlString("\u00e9\n\u200B\U000E0041"), "'\u00e9\\u000A\\u200B\\U000E0041'");
}

TEST(SqlTest, QuotesEachPartOfAName) {
  EXPECT_EQ(SqlTableName("prod.`a.``b`.c; d").value(), "`prod`.`a.``b`.`c; d`");
  EXPECT_EQ(SqlTablePath("/data/a`b.c").value(), "delta.`/data/a``b.c`");
}

TEST(SqlTest, RefusesNamesThatCannotBeQuoted) {
  for (const char* name : {"", "a..b", "`a", "a\nb", "${x}"}) {
    EXPECT_FALSE(SqlTableName(name).ok()) << name;
  }
}

TEST(SqlTest, UnsetsBeforeItSets) {
  EXPECT_EQ(AlterPropertiesSql("`t`", {"a", "b"}, {{"c", "1"}}),
            "ALTER TABLE `t` UNSET TBLPROPERTIES IF EXISTS (\n  'a',\n  'b'\n);\n"
            "ALTER TABLE `t` SET TBLPROPERTIES (\n  'c' = '1'\n);\n");
  EXPECT_EQ(AlterPropertiesSql("`t`", {}, {}), "");
}

}  // namespace
}  // namespace deltapolicy::cli
