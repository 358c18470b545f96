#include "lib/schema/schema.h"

#include <gtest/gtest.h>

#include <string>

#include "lib/schema/rewrite.h"

namespace deltapolicy {
namespace {

std::string Struct(const std::string& fields) {
  return R"({"type":"struct","fields":[)" + fields + "]}";
}

std::string Field(const std::string& name, const std::string& type,
                  const std::string& metadata = "") {
  return R"({"name":")" + name + R"(","type":)" + type + R"(,"nullable":true,"metadata":{)" +
         metadata + "}}";
}

TEST(Schema, FlattensCollectionsIntoPaths) {
  const std::string map =
      R"({"type":"map","keyType":"string","valueContainsNull":true,"valueType":)" +
      Struct(Field("b.c", R"("variant")")) + "}";
  const auto schema = Schema::Parse(Struct(Field("a", map)), 100);
  ASSERT_TRUE(schema->valid());
  EXPECT_EQ(schema->PathOf(schema->columns().back()), "a.value.`b.c`");
  EXPECT_TRUE(schema->columns().back().in_collection);
  EXPECT_TRUE(schema->Has(TypeKinds{TypeKind::kVariant}));
}

TEST(Schema, ReportsEachMalformedColumn) {
  const auto schema =
      Schema::Parse(Struct(Field("a", R"({"type":"array"})") + "," + Field("b", "7")), 100);
  ASSERT_EQ(schema->faults().size(), 2);
  EXPECT_EQ(schema->faults()[1].path, "b");
}

TEST(Schema, IsNotSoundUnlessItIsAStruct) {
  for (const char* json : {"", "{", "[]", R"("string")", R"({"type":"struct"})"}) {
    EXPECT_FALSE(Schema::Parse(json, 100)->valid()) << json;
  }
}

TEST(Schema, FindsDuplicatesAmongFewAndAmongMany) {
  for (const int count : {2, 100}) {
    std::string fields = Field("C0", R"("long")");
    for (int n = count; n > 0; --n) fields += "," + Field("c" + std::to_string(n), R"("long")");
    EXPECT_FALSE(Schema::Parse(Struct(fields), 100)->Has(kDuplicate));
    EXPECT_TRUE(
        Schema::Parse(Struct(fields + "," + Field("c0", R"("long")")), 100)->Has(kDuplicate));
  }
}

TEST(Rewrite, DropsOnlyTheNamedMetadata) {
  const std::string kept = R"("com\"ment":{"delta.typeChanges":1})";
  const auto schema =
      Schema::Parse(Struct(Field("a", R"("long")", R"("delta.typeChanges":[],)" + kept)), 100);
  EXPECT_EQ(WithoutMetadata(*schema, kTypeChangeKeys), Struct(Field("a", R"("long")", kept)));
}

TEST(Widening, FollowsTheProtocol) {
  const auto widens = [](const char* from, const char* to) {
    return IsWidening(ParseSqlType(from), ParseSqlType(to));
  };
  EXPECT_TRUE(widens("int", "decimal(12,2)"));
  EXPECT_TRUE(widens("decimal(5,2)", "decimal(7,4)"));
  EXPECT_TRUE(widens("date", "timestamp_ntz"));
  EXPECT_FALSE(widens("long", "decimal(19,0)"));
  EXPECT_FALSE(widens("decimal(5,2)", "decimal(6,4)"));
  EXPECT_FALSE(widens("long", "double"));
  EXPECT_FALSE(widens("long", "integer"));
}

}  // namespace
}  // namespace deltapolicy
