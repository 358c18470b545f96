#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "lib/commit/test_commits.h"

namespace deltapolicy::testing {
namespace {

TEST(Paths, AreUrisAsJavaParsesThem) {
  for (const char* path : {"a b", "5%", "%2", "%zz", "a:b", ":a", "a#b", "a?b", "a[0]", "a|b",
                           "a\\\\b", "a\\u00a0b", "a/", ".", "s3://lake"})
    EXPECT_EQ(Gate({}, FileText{path}.Add()), "error INVALID_FILE_PATH") << path;
  for (const char* path : {"a%20b", "./d=1:2/a", "é/中", "file:/a", "s3://u@lake:1/a",
                           "hdfs://[::1]:1/a", "/a+b,c;$(!)"})
    EXPECT_EQ(Gate({}, FileText{path}.Add()), "") << path;
  EXPECT_EQ(Gate({}, FileText{"a b"}.Remove()), "error INVALID_FILE_PATH");
  EXPECT_EQ(Gate({}, FileText{.path = "a b", .changes_data = false}.Action("cdc", "")),
            "error INVALID_FILE_PATH");
}

TEST(Paths, NameOneFileInAnySpelling) {
  EXPECT_EQ(Gate({}, FileText{"a/%3a"}.Add() + FileText{"./a//%3A"}.Add()),
            "error DELTA_DUPLICATE_ACTIONS_FOUND");
}

TEST(PartitionValues, HaveTheirColumnsTypeAndTheProtocolsForm) {
  struct Values {
    const char* type;
    std::vector<const char*> exact, loose, wrong;
  };
  for (const auto& [type, exact, loose, wrong] : std::vector<Values>{
           {"byte",
            {"-128", "007", ""},
            {"1.0"},
            {"128", "1.5", " 1", "x", "__HIVE_DEFAULT_PARTITION__"}},
           {"long", {"9223372036854775807"}, {}, {"9223372036854775808", "1e3"}},
           {"float", {"1.0E10", "NaN", "-Infinity", "inf"}, {}, {"1e39", "1,5", "0x1", "."}},
           {"decimal(4,2)",
            {"-12.50", "0.00", "1E-2"},
            {"7.2", "1.500", "0"},
            {"-1.-50", "1.505", "100.00", "-"}},
           {"boolean", {"true"}, {"False"}, {"2"}},
           {"date",
            {"2024-02-29", "+10000-01-01"},
            {"2024-7-5"},
            {"2023-02-29", "07/25/2024", "2024-07-25 00:00:00"}},
           {"timestamp",
            {"2024-07-25 01:02:03", "2024-07-25T01:02:03.123456Z"},
            {"2024-07-25", "2024-07-25T01:02:03+02:00"},
            {"2024-07-25 24:00:00", "2024-07-25 01%3A02%3A03", "1700000000"}}}) {
    const TableText table{
        .fields = Field("id", "'long'") + "," + Field("p", absl::StrCat("'", type, "'")),
        .partition_columns = "'p'"};
    const auto expect = [&](const std::vector<const char*>& values, std::string_view findings) {
      for (const char* value : values)
        EXPECT_EQ(
            Gate(table, FileText{.partition_values = absl::StrCat("'p':'", value, "'")}.Add()),
            findings)
            << value;
    };
    expect(exact, "");
    expect(loose, "warning INVALID_PARTITION_VALUE");
    expect(wrong, "error INVALID_PARTITION_VALUE");
  }
}

TEST(PartitionValues, AreCheckedByMetadataThatFollowsThem) {
  const TableText table{.fields = Field("id", "'long'") + "," + Field("p", "'string'", "", false),
                        .partition_columns = "'p'"};
  EXPECT_EQ(Gate({}, FileText{.partition_values = "'p':''"}.Add() + table.MetadataAction(), 0),
            "error INVALID_PARTITION_VALUE");
}

TEST(Statistics, ThatHideRowsAreDenied) {
  for (const char* stats : {"{`numRecords`:-1}", "{`minValues`:{`id`:2},`maxValues`:{`id`:1}}",
                            "{`minValues`:{`id`:2},`nullCount`:{`id`:3},`numRecords`:3}"})
    EXPECT_EQ(Gate({}, FileText{.stats = stats}.Add()), "error INVALID_STATISTICS") << stats;
  EXPECT_EQ(
      Gate({Field("id", "'long'", "", false)}, FileText{.stats = "{`nullCount`:{`id`:1}}"}.Add()),
      "error INVALID_STATISTICS");
}

TEST(Statistics, InTextAreOrderedWhereTheTypeSortsAsText) {
  const auto bounds = [](std::string_view type, std::string_view first, std::string_view last) {
    return Gate({Field("x", type)},
                FileText{.stats = absl::StrCat("{`minValues`:{`x`:`", first,
                                               "`},`maxValues`:{`x`:`", last, "`}}")}
                    .Add());
  };
  EXPECT_EQ(bounds("'string'", "z", "ab"), "error INVALID_STATISTICS");
  EXPECT_EQ(bounds("'date'", "2024-02-01", "2024-01-31"), "error INVALID_STATISTICS");
  EXPECT_EQ(bounds("'timestamp'", "2024-10-27T02:30:00+02:00", "2024-10-27T02:10:00+01:00"), "");
  EXPECT_EQ(bounds("'decimal(5,0)'", "9", "10"), "");
}

TEST(Statistics, ThatSparkIgnoresAreAWarning) {
  for (const char* stats :
       {"", "[]", "{}x", "{`maxValues`:{`id`:NaN}}", "{`numRecords`:`3`}", "{`tightBounds`:1}",
        "{`minValues`:{`id`:`x`}}", "{`nullCount`:{`id`:{}}}", "{`minValues`:{`other`:1}}"})
    EXPECT_EQ(Gate({}, FileText{.stats = stats}.Add()), "warning INVALID_STATISTICS") << stats;
}

TEST(Statistics, OfANewFileAreUnderPhysicalNames) {
  const TableText table{Mapped("a", 1, "col-1"),
                        "'delta.columnMapping.mode':'name','delta.columnMapping.maxColumnId':'1'"};
  EXPECT_EQ(Gate(table, FileText{.stats = "{`minValues`:{`a`:1}}"}.Add()),
            "error INVALID_STATISTICS");
  EXPECT_EQ(Gate(table, FileText{.stats = "{`minValues`:{`col-1`:1}}"}.Add()), "");
  EXPECT_EQ(Gate(table, FileText{.stats = "{`minValues`:{`a`:1}}", .changes_data = false}.Add()),
            "");
}

TEST(DeletionVectors, CanBeLoaded) {
  const TableText table{.configuration = "'delta.enableDeletionVectors':'true'",
                        .protocol = std::string(kWithVectors)};
  const auto with = [&](std::string_view storage, std::string_view location,
                        std::string_view rest) {
    return Gate(table, FileText{}.Remove() +
                           FileText{.more = absl::StrCat(",'deletionVector':{'storageType':'",
                                                         storage, "','pathOrInlineDv':'", location,
                                                         "','cardinality':1,", rest, "}")}
                               .Add());
  };
  const std::string bitmap = "^Bg9^0rr910000000000iXQKl0rr91000005c8Xg00000",
                    denied = "error INVALID_DELETION_VECTOR";
  EXPECT_EQ(with("i", bitmap, "'sizeInBytes':34"), "");
  EXPECT_EQ(with("i", bitmap, "'sizeInBytes':40"), denied);
  EXPECT_EQ(with("i", bitmap, "'sizeInBytes':34,'offset':1"), denied);
  EXPECT_EQ(with("i", "0" + bitmap.substr(1), "'sizeInBytes':34"), denied);
  EXPECT_EQ(with("p", "file:/v.bin", "'sizeInBytes':34,'offset':1"), "");
  EXPECT_EQ(with("p", "file:/v.bin", "'sizeInBytes':34"), denied);
  EXPECT_EQ(with("p", "v.bin", "'sizeInBytes':34,'offset':1"), denied);
  EXPECT_EQ(with("p", "file:/a b", "'sizeInBytes':34,'offset':1"), denied);
  EXPECT_EQ(with("u", "_-aqEH.-t@S}K{vb[*k^", "'sizeInBytes':34,'offset':1"), denied);
  EXPECT_EQ(Gate(table, FileText{}.Remove() + FileText{.more = Vector(3)}.Add()), "");
  EXPECT_EQ(Gate(table, FileText{}.Remove() + FileText{.more = Vector(4)}.Add()), denied);
  EXPECT_EQ(Gate(table, FileText{.more = Vector(1)}.Add()),
            "warning DELETION_VECTOR_WITHOUT_REMOVE");
}

TEST(AppendOnly, DoesNotRestOnDataChange) {
  const TableText table{
      .configuration = "'delta.appendOnly':'true','delta.enableDeletionVectors':'true'",
      .protocol = std::string(kWithVectors)};
  const auto file = [](const char* path, int rows, std::string more = "") {
    return FileText{path, absl::StrCat("{`numRecords`:", rows, "}"), "", std::move(more), false};
  };
  const std::string denied = "error DELTA_CANNOT_MODIFY_APPEND_ONLY";
  EXPECT_EQ(Gate(table, file("a", 3).Remove()), denied);
  EXPECT_EQ(Gate(table, file("a", 3).Remove() + FileText{"b"}.Add()), denied);
  EXPECT_EQ(Gate(table, file("a", 3).Remove() + file("b", 2).Add()), denied);
  EXPECT_EQ(Gate(table, file("a", 3).Remove() + file("a", 3, Vector(1)).Add()), denied);
  EXPECT_EQ(Gate(table, file("a", 3, Vector(1)).Remove() + file("b", 2).Add()), "");
  EXPECT_EQ(Gate(table, file("a", 3, Vector(1)).Remove() + file("a", 3, Vector(1, 99)).Add()), "");
  EXPECT_EQ(Gate(table, file("a", 0).Remove()), "");
  EXPECT_EQ(Gate(table,
                 "{'remove':{'path':'x/"
                 "deletion_vector_67bc892e-2979-4760-a78c-856aba806564.bin','dataChange':false}}"),
            "");
}

TEST(SystemDomains, ParseAndAgreeWithTheCommit) {
  const TableText table{.protocol =
                            "'minReaderVersion':1,'minWriterVersion':7,'writerFeatures':['"
                            "clustering','domainMetadata','rowTracking']"};
  const auto domain = [](std::string_view name, std::string_view json,
                         std::string_view removed = "false") {
    return absl::StrCat("{'domainMetadata':{'domain':'delta.", name, "','configuration':'", json,
                        "','removed':", removed, "}}\n");
  };
  const auto file = [](const char* path, int first) {
    return FileText{.path = path,
                    .more = absl::StrCat(",'defaultRowCommitVersion':1,'baseRowId':", first)}
        .Add();
  };
  EXPECT_EQ(
      Gate(table, file("a", 0) + file("b", 3) + domain("rowTracking", "{`rowIdHighWaterMark`:5}")),
      "");
  EXPECT_EQ(Gate(table, file("a", 3) + domain("rowTracking", "{`rowIdHighWaterMark`:4}")),
            "error ROW_IDS_CONFLICT");
  EXPECT_EQ(Gate(table, file("a", 2) + file("b", 0)), "error ROW_IDS_CONFLICT");
  EXPECT_EQ(Gate(table, domain("rowTracking", "{}", "true")), "error ROW_IDS_CONFLICT");
  EXPECT_EQ(Gate(table, domain("rowTracking", "{}")), "error INVALID_DOMAIN");
  EXPECT_EQ(Gate(table, domain("clustering", "{`clusteringColumns`:[[`id`]]}")), "");
  EXPECT_EQ(Gate(table, domain("clustering", "{`clusteringColumns`:[[`id`,`x`]]}")),
            "warning INVALID_DOMAIN");
  EXPECT_EQ(Gate(table, domain("clustering", "x")), "error INVALID_DOMAIN");
}

}  // namespace
}  // namespace deltapolicy::testing
