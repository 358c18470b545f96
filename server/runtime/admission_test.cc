#include "server/runtime/admission.h"

#include <gtest/gtest.h>

#include <list>

namespace deltapolicy {
namespace {

using enum Admission::Kind;

TEST(Admission, LongCallsLeavePlacesForShortOnes) {
  Admission admission(/*max_calls=*/4, 100, 10);
  std::list<Admission::Place> held;
  for (int count = 0; count < 3; ++count)
    EXPECT_TRUE(held.emplace_back(admission, kLong).admitted());
  EXPECT_FALSE(Admission::Place(admission, kLong).admitted());
  EXPECT_TRUE(held.emplace_back(admission, kShort).admitted());
  EXPECT_FALSE(Admission::Place(admission, kShort).admitted());
  EXPECT_TRUE(Admission::Place(admission, kWaiting).admitted());
  held.front().EndWork();
  EXPECT_TRUE(Admission::Place(admission, kLong).admitted());
}

TEST(Admission, OnlyShortCallsGetTheSpareMemory) {
  Admission admission(4, /*max_bytes=*/100, /*spare_bytes=*/10);
  Admission::Place large(admission, kLong), stream(admission, kWaiting), small(admission, kShort);
  EXPECT_TRUE(large.Reserve(100));
  EXPECT_FALSE(stream.Reserve(1));
  EXPECT_FALSE(small.Reserve(11));
  EXPECT_TRUE(small.Reserve(10));
}

}  // namespace
}  // namespace deltapolicy
