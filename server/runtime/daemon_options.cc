#include "server/runtime/daemon_options.h"

#include "absl/strings/str_cat.h"
#include "lib/text/address.h"

namespace deltapolicy {
namespace {

std::string FaultOfHttpAddress(const std::string& address) {
  return FaultOfAddress(address.starts_with("unix:") ? "" : address);
}

bool IsExposed(const std::string& address, const DaemonOptions& options) {
  return !address.empty() && !options.allow_plaintext && !IsLoopback(address);
}

}  // namespace

void AddDaemonFlags(Flags& flags, DaemonOptions& options) {
  flags.Group("Security");
  const Flags::Flag certificate = flags.Text("--tls-cert", options.certificate_file,
                                             "Serve TLS with this PEM certificate chain");
  certificate.Needs(flags.Text("--tls-key", options.key_file, "The certificate's PEM private key")
                        .Needs(certificate));
  flags
      .Text("--tls-client-ca", options.client_ca_file,
            "Require a client certificate from these PEM roots")
      .Needs(certificate);
  flags.Switch("--allow-plaintext", options.allow_plaintext,
               "Listen, and send credentials, beyond loopback without TLS");

  flags.Group("Operation");
  flags
      .Text("--metrics-listen", options.metrics_listen,
            "Serve Prometheus metrics at HOST:PORT/metrics")
      .Checked(FaultOfHttpAddress);
  flags.Text("--decision-log", options.decision_log_file,
             "Append a JSON line for each decision; - is standard output");
  flags.Seconds("--reload-interval", options.reload_interval, 0,
                "Seconds between checks of the files; 0 leaves reloading to SIGHUP");
  flags.Seconds("--drain-delay", options.drain_delay, 0,
                "Seconds to go on serving after health goes off");
  flags.Seconds("--drain-timeout", options.drain_timeout, 0,
                "Seconds that calls then get to finish");
  flags.CheckTogether([&options]() -> std::string {
    if (!IsExposed(options.metrics_listen, options)) return {};
    return absl::StrCat("Metrics are plaintext, and ", options.metrics_listen,
                        " is not loopback. Give --allow-plaintext.");
  });
}

void AddTokenFlag(Flags& flags, DaemonOptions& options) {
  flags.Group("Security");
  flags.Text("--token-file", options.token_file,
             "Require a bearer token; each line is TOKEN or NAME TOKEN");
}

void AddListenFlag(Flags& flags, const std::string& name, Transport transport, std::string& address,
                   const DaemonOptions& options, const std::string& help) {
  flags.Text(name, address, help)
      .Checked(transport == Transport::kHttp ? FaultOfHttpAddress : FaultOfAddress);
  flags.CheckTogether([&address, &options]() -> std::string {
    if (!options.certificate_file.empty() || !IsExposed(address, options)) return {};
    return absl::StrCat(address,
                        " is not loopback. Give --tls-cert and --tls-key, or --allow-plaintext.");
  });
}

}  // namespace deltapolicy
