#include "lib/text/text.h"

#include <gtest/gtest.h>

#include "lib/text/address.h"
#include "lib/text/name_index.h"

namespace deltapolicy {
namespace {

TEST(Lowercase, FollowsJava) {
  EXPECT_EQ(Lowercase("GRÖSSE.Key"), "grösse.key");
  EXPECT_EQ(Lowercase("İ"), "i\u0307");
  EXPECT_EQ(Lowercase("ΟΔΟΣ ΣΑ"), "οδος σα");
  EXPECT_EQ(Lowercase("A\xFF"), "a\xFF");
}

TEST(JavaEqualsIgnoreCase, ComparesLetterByLetter) {
  EXPECT_TRUE(JavaEqualsIgnoreCase("sıra", "SIRA"));
  EXPECT_TRUE(JavaEqualsIgnoreCase("İl", "il"));
  EXPECT_TRUE(JavaEqualsIgnoreCase("οδος", "οδοσ"));
  EXPECT_FALSE(JavaEqualsIgnoreCase("İl", Lowercase("İl")));
  EXPECT_FALSE(JavaEqualsIgnoreCase("größe", "GRÖSSE"));
  EXPECT_FALSE(JavaEqualsIgnoreCase("a\xFE", "a\xFF"));
}

TEST(Clip, NeverSplitsACharacter) {
  EXPECT_EQ(Clip("aéb", 2), "a...");
  EXPECT_EQ(Clip("aéb", 4), "aéb");
}

TEST(Printable, EscapesWhatATerminalWouldObey) {
  EXPECT_EQ(Printable("é\n\x1b[2J\u009b\xFF"), R"(é\n\x1b[2J\u009b\xff)");
  EXPECT_EQ(Printable("\xE2\x80" + std::string("\xAE")), R"(\u202e)");
}

TEST(NameIndex, FindsNamesInAnyCase) {
  const NameIndex index({"checkpoint", "appendOnly"});
  EXPECT_EQ(index.Find("APPENDONLY"), 1);
  EXPECT_EQ(index.Find("chec\u212Apoint"), 0);
  EXPECT_EQ(index.Find("append"), std::nullopt);
}

TEST(NameIndex, SuggestsOnlyTheNearestOfNearNames) {
  const NameIndex index({"icebergCompatV1", "icebergCompatV2", "appendOnly"});
  EXPECT_EQ(index.Nearest("icebregCompatV2"), 1);
  EXPECT_EQ(index.Nearest("owner"), std::nullopt);
  EXPECT_EQ(index.Nearest(std::string(1 << 20, 'a')), std::nullopt);
}

TEST(IsLoopback, TrustsNoNameThatMerelyLooksLocal) {
  for (const char* local : {"127.0.0.1:1", "127.9.9.9:1", "[::1]:1", "dns:///localhost:1",
                            "unix:/s", "ipv4:127.0.0.1:1,127.0.0.1:2"}) {
    EXPECT_TRUE(IsLoopback(local)) << local;
  }
  for (const char* remote : {"0.0.0.0:1", "[::]:1", "127.0.0.1.example:1", "localhost.example:1",
                             "ipv4:127.0.0.1:1,192.0.2.1:1", ""}) {
    EXPECT_FALSE(IsLoopback(remote)) << remote;
  }
}

}  // namespace
}  // namespace deltapolicy
