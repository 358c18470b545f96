#include "client/s3/job_environment.h"

#include <algorithm>
#include <string_view>
#include <vector>
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace deltapolicy::s3 {
namespace {

constexpr const char* kSdkEndpoints[] = {"AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3"};
// Where instances, containers and pods get their credentials.
constexpr std::string_view kCredentialHosts = "169.254.169.254,169.254.170.2,169.254.170.23";

std::string ValueIn(const Variables& variables, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const auto found = variables.find(name); found != variables.end()) return found->second;
  }
  return {};
}

// A list for NO_PROXY, without the entries that would let requests to the store go around the gate.
std::string ExemptingOthers(std::string_view given, const Hosts& hosts) {
  std::vector<std::string_view> kept = {kCredentialHosts};
  for (std::string_view entry : absl::StrSplit(given, ',', absl::SkipWhitespace())) {
    entry = absl::StripAsciiWhitespace(entry);
    const std::string name =
        absl::AsciiStrToLower(absl::StripPrefix(absl::StripPrefix(entry, "*"), "."));
    const auto overlaps = [&](const std::string& store) {
      return ("." + store).ends_with("." + name) || name.ends_with("." + store);
    };
    if (!name.empty() && std::ranges::none_of(hosts.store, overlaps)) kept.push_back(entry);
  }
  return absl::StrJoin(kept, ",");
}

}  // namespace

Variables ThroughGate(Variables variables, const Endpoint& endpoint, const std::string& gate) {
  const std::string gate_url = "http://" + gate;
  // Python, curl and wget read this name first, so their own traffic goes as it did.
  // deltalake, Polars and DuckDB read the capitals.
  variables["http_proxy"] = ValueIn(variables, {"http_proxy", "HTTP_PROXY"});
  variables["HTTP_PROXY"] = gate_url;
  // But DuckDB reads no_proxy first, and would send its data files to the store in plaintext.
  const std::string lower = ValueIn(variables, {"no_proxy", "NO_PROXY"});
  const std::string upper = ValueIn(variables, {"NO_PROXY", "no_proxy"});
  variables["no_proxy"] = lower.empty() ? "" : ExemptingOthers(lower, endpoint.hosts);
  variables["NO_PROXY"] = ExemptingOthers(upper, endpoint.hosts);
  // deltalake sends all its requests there, whatever endpoint the job's code gives it.
  variables["AWS_PROXY_URL"] = gate_url;
  const std::string region = ValueIn(variables, {"AWS_REGION", "AWS_DEFAULT_REGION"});
  variables["AWS_PROXY_EXCLUDES"] =
      absl::StrCat(kCredentialHosts, ",sts.amazonaws.com,sts.", region, ".amazonaws.com");
  variables["AWS_ALLOW_HTTP"] = "true";

  // The writer signs the store's own name, with http:// so that the gate sees the request. But
  // AWS's SDKs take no proxy from the above, and must not send plaintext to the store. Where they
  // share the endpoint's variable, it is the gate's address, and the store gets that as the host's
  // name.
  const auto is_set = [&](const char* name) { return !ValueIn(variables, {name}).empty(); };
  const bool is_shared = std::ranges::any_of(kSdkEndpoints, is_set);
  const std::string authority =
      is_shared && endpoint.uses_tls && !endpoint.is_aws ? gate : endpoint.authority;
  for (const char* name : kSdkEndpoints) {
    if (endpoint.is_aws) variables.erase(name);
    if (is_set(name)) variables[name] = "http://" + authority;
  }
  variables["AWS_ENDPOINT"] = "http://" + authority;
  variables["DUCKDB_S3_ENDPOINT"] = authority;
  variables["DUCKDB_S3_USE_SSL"] = "false";
  return variables;
}

}  // namespace deltapolicy::s3
