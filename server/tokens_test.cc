#include "server/tokens.h"

#include <gtest/gtest.h>

namespace deltapolicy {
namespace {

TEST(Tokens, NamesTheCaller) {
  const absl::StatusOr<Tokens> tokens =
      Tokens::Parse("\xEF\xBB\xBF# staff\r\netl one\r\n\r\ntwo", "f");
  ASSERT_TRUE(tokens.ok());
  EXPECT_EQ(tokens->CallerOf("Bearer one"), "etl");
  EXPECT_EQ(tokens->CallerOf("bearer two"), "token on line 4");
  for (const char* header :
       {"one", "Bearer etl", "Bearer ", "Bearer on", "Basic one", "Bearer staff"}) {
    EXPECT_EQ(tokens->CallerOf(header), std::nullopt) << header;
  }
}

TEST(Tokens, RefusesAnAmbiguousFileWithoutShowingIt) {
  EXPECT_EQ(Tokens::Parse("a\nsecret #ours", "f").status().message(),
            "f:2: a line is TOKEN or NAME TOKEN, in printable ASCII");
  EXPECT_FALSE(Tokens::Parse("a b c", "f").ok());
  EXPECT_FALSE(Tokens::Parse("# none\n", "f").ok());
}

}  // namespace
}  // namespace deltapolicy
