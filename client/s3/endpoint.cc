#include "client/s3/endpoint.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "re2/re2.h"

namespace deltapolicy::s3 {
namespace {

constexpr LazyRE2 kEndpointUrl = {R"((https?)://(([a-z0-9._-]+|\[[0-9a-f:]+\])(?::(\d{1,5}))?)/?)"};
constexpr LazyRE2 kAwsHost = {R"((?:.+\.)?s3[.-](?:.+\.)?amazonaws\.com(?:\.cn)?)"};

std::string UrlIn(const delta_log::Environment& environment) {
  const delta_log::S3Settings settings = delta_log::S3SettingsOf(environment);
  if (!settings.endpoint.empty()) return absl::StrCat(settings.scheme, "://", settings.endpoint);
  // As deltalake and Polars also spell it.
  if (std::string url = environment("AWS_ENDPOINT"); !url.empty()) return url;
  if (settings.region.empty()) return {};
  return absl::StrCat("https://s3.", settings.region, ".amazonaws.com",
                      settings.region.starts_with("cn-") ? ".cn" : "");
}

}  // namespace

absl::StatusOr<Endpoint> EndpointOf(const std::string& given,
                                    const delta_log::Environment& environment) {
  const std::string url = absl::AsciiStrToLower(given.empty() ? UrlIn(environment) : given);
  if (url.empty()) {
    return absl::InvalidArgumentError(
        "Name the store: give --endpoint, or set AWS_ENDPOINT_URL, or for AWS set AWS_REGION.");
  }
  std::string scheme, authority, host, port;
  if (!RE2::FullMatch(url, *kEndpointUrl, &scheme, &authority, &host, &port)) {
    return absl::InvalidArgumentError(
        "The store's endpoint must be a URL without a path, such as "
        "https://s3.us-east-1.amazonaws.com.");
  }
  Endpoint endpoint{absl::StrCat(scheme, "://", authority),
                    authority,
                    scheme == "https",
                    RE2::FullMatch(host, *kAwsHost),
                    {{host}, port}};
  // DuckDB's default.
  if (endpoint.is_aws && host.ends_with(".com"))
    endpoint.hosts.store.emplace_back("s3.amazonaws.com");
  return endpoint;
}

}  // namespace deltapolicy::s3
