#include "client/s3/job_environment.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace deltapolicy::s3 {
namespace {

using ::testing::EndsWith;

Variables Gated(const Variables& given) {
  const auto lookup = [&](const char* name) { return given.contains(name) ? given.at(name) : ""; };
  return ThroughGate(given, EndpointOf("", lookup).value(), "127.0.0.1:9");
}

TEST(JobEnvironment, OnAwsWritersSignItsOwnNameAndSdksAreLeftAlone) {
  Variables gated = Gated({{"AWS_REGION", "eu-west-1"}});
  EXPECT_EQ(gated["AWS_ENDPOINT"], "http://s3.eu-west-1.amazonaws.com");
  EXPECT_EQ(gated["HTTP_PROXY"], "http://127.0.0.1:9");
  EXPECT_EQ(gated.at("http_proxy"), "");
  EXPECT_FALSE(gated.contains("AWS_ENDPOINT_URL"));
}

TEST(JobEnvironment, NoSdkIsToldToSendPlaintextToAStoreThatHasTls) {
  EXPECT_EQ(Gated({{"AWS_ENDPOINT_URL", "https://store.example"}})["AWS_ENDPOINT_URL"],
            "http://127.0.0.1:9");
  EXPECT_FALSE(Gated({{"AWS_ENDPOINT_URL", "https://s3.eu-west-1.amazonaws.com"}})
                   .contains("AWS_ENDPOINT_URL"));
  EXPECT_EQ(Gated({{"AWS_ENDPOINT_URL", "http://localhost:1"}})["AWS_ENDPOINT_URL"],
            "http://localhost:1");
}

TEST(JobEnvironment, OtherTrafficKeepsItsProxyAndItsExceptions) {
  Variables gated = Gated({{"AWS_REGION", "eu-west-1"},
                           {"HTTP_PROXY", "http://proxy.example"},
                           {"NO_PROXY", "*, .amazonaws.com, lake.s3.amazonaws.com, wiki.example"}});
  EXPECT_EQ(gated["http_proxy"], "http://proxy.example");
  EXPECT_THAT(gated["no_proxy"], EndsWith(".23,wiki.example"));
  EXPECT_THAT(gated["NO_PROXY"], EndsWith(".23,wiki.example"));
}

}  // namespace
}  // namespace deltapolicy::s3
