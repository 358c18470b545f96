#include "client/log/store_settings.h"

#include <algorithm>
#include <initializer_list>

#include <cstdlib>
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "re2/re2.h"

namespace deltapolicy::delta_log {
namespace {

struct AzureCloud {
  std::string_view suffix, login;
};
// The first is the default.
constexpr AzureCloud kAzureClouds[] = {
    {"core.windows.net", "login.microsoftonline.com"},
    {"core.usgovcloudapi.net", "login.microsoftonline.us"},
    {"core.chinacloudapi.cn", "login.chinacloudapi.cn"},
    {"core.chinacloudapi.cn", "login.partner.microsoftonline.cn"},
};
constexpr std::string_view kOneLake = "onelake";
constexpr std::string_view kFabric = "fabric.microsoft.com";

const LazyRE2 kAuthority = {R"(([A-Za-z0-9$_-]+)@((?i)[a-z0-9-]+)\.(?i:dfs|blob)\.([A-Za-z.]+))"};
// OneLake's host may start with a region.
const LazyRE2 kOneLakeLabel = {R"((?:[a-z0-9]+-)?onelake)"};
const LazyRE2 kAccount = {"[a-z0-9]+"};

// The first of these variables that is set.
std::string Setting(const Environment& environment, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (std::string value = environment(name); !value.empty()) return value;
  }
  return {};
}

std::string UrlOf(std::string_view setting, std::string_view usual_scheme = "https://") {
  return absl::StrCat(absl::StrContains(setting, "://") ? "" : usual_scheme,
                      absl::StripSuffix(setting, "/"));
}

// Accounts of one name in two clouds have two owners, and the clouds have two operators.
absl::Status CheckCloud(const AzureCloud& wanted, const Environment& environment) {
  const std::string login = UrlOf(absl::AsciiStrToLower(environment("AZURE_AUTHORITY_HOST")));
  const auto* own = std::ranges::find_if(
      kAzureClouds, [&](const AzureCloud& cloud) { return login == UrlOf(cloud.login); });
  if (own == std::end(kAzureClouds)) own = kAzureClouds;
  if (own->suffix == wanted.suffix) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("the credentials are for the cloud of ", own->suffix, "; for ", wanted.suffix,
                   ", set AZURE_AUTHORITY_HOST=https://", wanted.login));
}

}  // namespace

std::string ProcessEnvironment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

S3Settings S3SettingsOf(const Environment& environment) {
  S3Settings settings;
  const std::string endpoint = Setting(environment, {"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"});
  if (!endpoint.empty()) {
    const std::string url = UrlOf(endpoint);
    settings.scheme = url.substr(0, url.find("://"));
    settings.endpoint = url.substr(std::min(url.size(), settings.scheme.size() + 3));
  }
  settings.region = Setting(environment, {"AWS_REGION", "AWS_DEFAULT_REGION"});
  settings.region_is_hint = endpoint.empty() || settings.region.empty();
  return settings;
}

GcsSettings GcsSettingsOf(const Environment& environment) {
  if (const std::string emulator = environment("STORAGE_EMULATOR_HOST"); !emulator.empty())
    return {UrlOf(emulator, "http://") + "/storage/v1", /*anonymous=*/true};
  const std::string endpoint = environment("CLOUDSDK_API_ENDPOINT_OVERRIDES_STORAGE");
  return {UrlOf(endpoint.empty() ? "storage.googleapis.com/storage/v1" : endpoint)};
}

absl::StatusOr<AzureSettings> AzureSettingsOf(std::string_view authority,
                                              const Environment& environment) {
  std::string container, label, suffix;
  RE2::FullMatch(authority, *kAuthority, &container, &label, &suffix);
  absl::AsciiStrToLower(&label);
  absl::AsciiStrToLower(&suffix);
  const bool one_lake = suffix == kFabric && RE2::FullMatch(label, *kOneLakeLabel);
  const auto* cloud =
      one_lake ? kAzureClouds : std::ranges::find(kAzureClouds, suffix, &AzureCloud::suffix);
  // An ordinary account of OneLake's name would get OneLake's token.
  if (cloud == std::end(kAzureClouds) ||
      (!one_lake && (label == kOneLake || !RE2::FullMatch(label, *kAccount)))) {
    // The authority is not repeated, since what breaks it may be a credential.
    return absl::InvalidArgumentError(
        "expected abfss://CONTAINER@ACCOUNT.dfs.core.windows.net/PATH, or a host of OneLake or of "
        "Azure's US Government or China cloud, with any credentials in the environment");
  }
  if (absl::Status status = CheckCloud(*cloud, environment); !status.ok()) return status;

  const std::string endpoint = environment("AZURE_STORAGE_ENDPOINT");
  AzureSettings settings{
      one_lake ? std::string(kOneLake) : label,
      absl::StrCat(UrlOf(endpoint.empty() ? absl::StrCat(label, ".blob.", suffix) : endpoint), "/",
                   container),
      Setting(environment, {"AZURE_STORAGE_ACCOUNT_KEY", "AZURE_STORAGE_KEY"})};
  if (settings.key.empty())
    settings.sas_token = absl::StripPrefix(environment("AZURE_STORAGE_SAS_TOKEN"), "?");
  const std::string_view bound = !settings.key.empty()         ? "key"
                                 : !settings.sas_token.empty() ? "SAS token"
                                 : !endpoint.empty()           ? "endpoint"
                                                               : "";
  const std::string named =
      Setting(environment, {"AZURE_STORAGE_ACCOUNT_NAME", "AZURE_STORAGE_ACCOUNT"});
  if (bound.empty() || absl::EqualsIgnoreCase(named, settings.account)) return settings;
  return absl::InvalidArgumentError(
      named.empty()
          ? absl::StrCat("set AZURE_STORAGE_ACCOUNT_NAME to the account that the environment's ",
                         bound, " is for")
          : absl::StrCat("the environment's ", bound, " is for the account ", named, ", not ",
                         settings.account));
}

}  // namespace deltapolicy::delta_log
