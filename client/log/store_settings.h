#ifndef CLIENT_LOG_STORE_SETTINGS_H_
#define CLIENT_LOG_STORE_SETTINGS_H_

#include <functional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

// Where a location's requests go, and with which credentials. Nothing here makes a request.
namespace deltapolicy::delta_log {

// The value of a variable, or empty.
using Environment = std::function<std::string(const char* name)>;
std::string ProcessEnvironment(const char* name);

// How long a request to a store is waited for.
struct RetryPolicy {
  // An attempt fails once the store has been silent for so long.
  absl::Duration timeout = absl::Seconds(30);
  int attempts = 3;
};

struct S3Settings {
  std::string scheme = "https";
  // HOST[:PORT], or empty for AWS.
  std::string endpoint;
  std::string region;
  // The bucket may lie in another region, so it must be asked.
  bool region_is_hint = true;
};

struct GcsSettings {
  // The root of the JSON API, with no "/" at its end.
  std::string url;
  bool anonymous = false;
};

struct AzureSettings {
  std::string account, container_url;
  // At most one is set. With neither, Azure's default chain gives the credentials.
  std::string key = {}, sas_token = {};
};

S3Settings S3SettingsOf(const Environment& environment);
GcsSettings GcsSettingsOf(const Environment& environment);
// `authority` is CONTAINER@HOST. INVALID_ARGUMENT unless the host is Microsoft's, in the
// environment's cloud, and of the account that any key, token or endpoint is for.
absl::StatusOr<AzureSettings> AzureSettingsOf(std::string_view authority,
                                              const Environment& environment);

}  // namespace deltapolicy::delta_log

#endif  // CLIENT_LOG_STORE_SETTINGS_H_
