// delta-policy-s3. With a job's command after --, it is `delta-policy run`.

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include "absl/log/globals.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "client/gateway/options.h"
#include "client/gateway/serve.h"
#include "client/log/store_settings.h"
#include "client/s3/endpoint.h"
#include "client/s3/gateway.h"
#include "client/s3/job.h"
#include "client/system_roots.h"
#include "lib/status_macros.h"
#include "lib/text/address.h"
#include "lib/version.h"
#include "server/runtime/daemon.h"

namespace deltapolicy::s3 {
namespace {

constexpr const char* kProgram = "delta-policy-s3";
constexpr int kBadUsage = 2;
// The largest PUT that S3 takes, and room for the chunks' signatures.
constexpr int64_t kMaxPutBytes = int64_t{6} << 30;

struct Options {
  gateway::Options gateway;
  std::string endpoint;
  std::vector<std::string> names;
  std::string mode = "enforce";
  bool requires_commit = false;
};

void AddFlags(Flags& flags, Options& options, bool has_job) {
  gateway::Options& shared = options.gateway;
  shared.listen = has_job ? "127.0.0.1:0" : "127.0.0.1:8082";
  shared.storage_roots = {"s3://"};
  shared.http.max_body_bytes = kMaxPutBytes;
  shared.http.streams = true;
  shared.http.refuse = [](int status, std::string_view message) {
    return status == 413 ? Error(400, "EntityTooLarge", message)
                         : Error(status, "BadRequest", message);
  };
  flags.Text("--endpoint", options.endpoint,
             "The store; by default AWS_ENDPOINT_URL, or AWS in AWS_REGION");
  flags.Text("--mode", options.mode, "enforce, or report to log verdicts and stop nothing")
      .Checked([](const std::string& mode) {
        return mode == "enforce" || mode == "report" ? "" : "must be enforce or report";
      });
  if (has_job) {
    flags.Footer("Example:\n  delta-policy run --policy policy.yaml -- python job.py");
    flags.Switch("--require-commit", options.requires_commit,
                 "Exit 1 if the job succeeds and no commit was checked");
  } else {
    flags.Texts("--host-name", options.names,
                "A host name of this gateway that writers use as their endpoint");
  }
  gateway::AddGatewayFlags(flags, shared);
  if (!has_job) AddTokenFlag(flags, shared.daemon);
  flags.CheckTogether([&shared, has_job] {
    const DaemonOptions& daemon = shared.daemon;
    if (has_job && !daemon.certificate_file.empty())
      return "A job connects to its gateway over loopback, so TLS options do not apply.";
    const bool knows_callers = !daemon.token_file.empty() || !daemon.client_ca_file.empty();
    return IsLoopback(shared.listen) || (knows_callers && !daemon.certificate_file.empty())
               ? ""
               : "Findings reveal a table's metadata, so beyond loopback the gateway needs "
                 "--tls-cert, and "
                 "--token-file or --tls-client-ca.";
  });
}

// Says what the gate saw of a job, and gives the code to exit with.
int Summarize(const Gateway::Counts& counts, const Options& options, int exit_code) {
  const int64_t checked = counts.allowed + counts.denied;
  std::cerr << "delta-policy: checked " << checked << (checked == 1 ? " commit" : " commits");
  if (checked > 0) {
    std::cerr << ": " << counts.allowed << " allowed, " << counts.denied
              << (options.gateway.only_reports ? " would have been denied" : " denied");
  }
  if (counts.could_not_ask > 0) std::cerr << "; could not ask " << counts.could_not_ask << " times";
  if (counts.misdirected > 0)
    std::cerr << "; refused " << counts.misdirected << " requests for other hosts";
  std::cerr << ".\n";
  if (checked == 0)
    std::cerr << "delta-policy: warning: any table that the job wrote was not checked. Only writes "
                 "to the gateway's store on S3 are.\n";
  return exit_code == 0 && checked == 0 && options.requires_commit ? 1 : exit_code;
}

absl::Status Serve(Options& options, std::optional<Job>& job, int& exit_code) {
  options.gateway.only_reports = options.mode == "report";
  ASSIGN_OR_RETURN(Endpoint endpoint, EndpointOf(options.endpoint, delta_log::ProcessEnvironment));
  for (const std::string& name : options.names)
    endpoint.hosts.gate.push_back(absl::AsciiStrToLower(name));
  ASSIGN_OR_RETURN(http::Client store, http::Client::Make(endpoint.url, SystemRootsFile(),
                                                          options.gateway.http.timeout));
  if (!endpoint.uses_tls && !options.gateway.daemon.allow_plaintext &&
      !IsLoopback(store.address())) {
    return absl::InvalidArgumentError(
        "Data would reach the store in plaintext. Use https, or give --allow-plaintext.");
  }
  // The gate's own reads go to the same store.
  setenv("AWS_ENDPOINT_URL_S3", endpoint.url.c_str(), /*replace=*/1);
  Gateway gate(std::move(store), endpoint, options.gateway.only_reports);
  gateway::Routes routes{kProgram, kOperations, std::bind_front(&Gateway::Handle, &gate),
                         AuthorizationOf,
                         Error(407, "DeltaPolicyTokenRequired",
                               "Give the gateway's token as the password in the proxy's URL.")};
  routes.unauthorized.headers.emplace_back("Proxy-Authenticate", R"(Basic realm="delta-policy")");
  if (!job) return gateway::Serve(options.gateway, routes);
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kWarning);
  routes.job = [&](const std::string& address) {
    gate.SetAddress(address);
    exit_code = job->Run(ThroughGate(job->variables(), endpoint, address));
  };
  RETURN_IF_ERROR(gateway::Serve(options.gateway, routes));
  exit_code = Summarize(gate.counts(), options, exit_code);
  return absl::OkStatus();
}

int Main(int argc, char** argv) {
  char** const end = argv + argc;
  char** const dashes = std::find(argv, end, std::string_view("--"));
  const bool has_job = dashes != end;
  Flags flags(has_job ? "delta-policy run" : kProgram,
              has_job ? "Runs a job, and forwards to S3 only the commits that are allowed."
                      : "A proxy for an S3 store that forwards only the commits that are allowed.",
              std::string(kVersion));
  Options options;
  AddFlags(flags, options, has_job);
  std::optional<Job> job;
  if (has_job && dashes + 1 != end) job.emplace(std::vector<std::string>(dashes + 1, end));
  flags.CheckTogether([&] { return has_job && !job ? "Give the job's command after --." : ""; });
  int exit_code = 0;
  const int own_code = DaemonMain(static_cast<int>(dashes - argv), argv, flags,
                                  [&] { return Serve(options, job, exit_code); });
  return own_code == 0 ? exit_code : has_job ? kBadUsage : own_code;
}

}  // namespace
}  // namespace deltapolicy::s3

int main(int argc, char** argv) { return deltapolicy::s3::Main(argc, argv); }
