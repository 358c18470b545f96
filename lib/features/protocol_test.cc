#include "lib/features/protocol.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cstdint>

namespace deltapolicy {
namespace {

// Any valid protocol, legacy or listing, normalized or not.
TableProtocol AnyProtocol() {
  const auto pick = [](int from, int to) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(from, to));
  };
  TableProtocol legacy{pick(1, 3), pick(1, 7)};
  if (pick(0, 3) == 0) return legacy;
  FeatureSet features = pick(0, 2) == 0 ? legacy.Implied() : FeatureSet();
  for (int count = pick(0, 5); count > 0; --count)
    features.Add(static_cast<Feature>(pick(0, kFeatureCount)));
  features = WithDependencies(features);
  TableProtocol listing{3, 7, features & ReaderWriterFeatures(), features};
  if (pick(0, 4) == 0) listing.unknown_writer_features = {pick(0, 2) == 0 ? "ours" : "theirs"};
  if (pick(0, 2) == 0) listing.unknown_reader_features = listing.unknown_writer_features;
  return listing;
}

TEST(Protocol, NormalizingIsIdempotentAndKeepsTheFeatures) {
  EXPECT_TRUE(rc::check([] {
    const TableProtocol protocol = AnyProtocol();
    const TableProtocol normal = protocol.Normalized();
    RC_ASSERT(normal.Normalized() == normal);
    RC_ASSERT(normal.Supported() == protocol.Supported());
    RC_ASSERT(normal.UnknownFeatures() == protocol.UnknownFeatures());
    RC_ASSERT(protocol.Denormalized().Supported() == protocol.Supported());
    RC_ASSERT(normal.reader_version <= protocol.reader_version);
  }));
}

TEST(Protocol, MergingIsCommutativeAndLosesNothing) {
  EXPECT_TRUE(rc::check([] {
    const TableProtocol a = AnyProtocol(), b = AnyProtocol();
    const TableProtocol merged = a.MergedWith(b);
    RC_ASSERT(merged == b.MergedWith(a));
    RC_ASSERT(merged.Supported().Contains(a.Supported() | b.Supported()));
    RC_ASSERT(std::ranges::includes(merged.UnknownFeatures(), a.UnknownFeatures()));
    RC_ASSERT(merged.Normalized() == merged);
  }));
}

TEST(Protocol, TwoLegacyVersionsCanImplyMoreTogether) {
  EXPECT_EQ((TableProtocol{2, 2}.MergedWith({1, 5})), (TableProtocol{2, 5}));
  EXPECT_EQ((TableProtocol{1, 2}.MergedWith({1, 5})), (TableProtocol{1, 4}));
}

TEST(Protocol, DroppingReturnsToLegacyVersionsWhereTheyFit) {
  const TableProtocol vectors = TableProtocol{1, 2}.With({Feature::kDeletionVectors});
  EXPECT_EQ(vectors.reader_version, 3);
  EXPECT_EQ(vectors.Without(Feature::kDeletionVectors), (TableProtocol{1, 2}));
}

}  // namespace
}  // namespace deltapolicy
