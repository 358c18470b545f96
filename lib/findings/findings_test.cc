#include "lib/findings/findings.h"

#include <gtest/gtest.h>

#include <string>
#include <utility>

namespace deltapolicy {
namespace {

TEST(Findings, PutsErrorsFirstAndKeepsEachOnce) {
  Findings findings;
  findings.Note(Code::CHECK_SKIPPED, "a", "");
  findings.Error(Code::INVALID_REQUEST, "b", "");
  findings.Error(Code::INVALID_REQUEST, "b", "");
  const Findings::Report report = std::move(findings).Finish();
  ASSERT_EQ(report.shown.size(), 2);
  EXPECT_EQ(report.shown[0].subject, "b");
}

TEST(Findings, AFloodOfOneCodeDoesNotHideAnother) {
  Findings findings(3);
  for (int n = 0; n < 100; ++n) findings.Warn(Code::KEY_HAS_NO_EFFECT, std::to_string(n), "");
  findings.Warn(Code::UNKNOWN_FEATURE, "last", "");
  EXPECT_TRUE(findings.Has(Code::UNKNOWN_FEATURE));
  const Findings::Report report = std::move(findings).Finish();
  EXPECT_EQ(report.shown.size(), 3);
  EXPECT_EQ(report.omitted, 98);
}

TEST(Findings, OnlyANewFaultIsAnError) {
  const auto before = [](Findings& into) { into.Error(Code::MALFORMED_SCHEMA, "old", ""); };
  Findings findings;
  findings.AddChange(before, before);
  EXPECT_FALSE(findings.has_errors());
  EXPECT_TRUE(findings.all().at(0).preexisting);
  findings.AddChange(before, [](Findings& into) { into.Error(Code::MALFORMED_SCHEMA, "new", ""); });
  EXPECT_TRUE(findings.has_errors());
}

}  // namespace
}  // namespace deltapolicy
