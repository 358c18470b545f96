#include "client/gateway/options.h"

#include <algorithm>
#include <string_view>

#include "absl/strings/match.h"

namespace deltapolicy::gateway {
namespace {

void AddRuleFlags(Flags& flags, Options& options) {
  flags.Group("Rules");
  Connection& rules = options.rules;
  const Flags::Flag server =
      flags.Text("--server", rules.server, "Ask this HOST:PORT")
          .Excludes(flags.Text("--policy", rules.policy_file, "Apply this policy, in process"));
  for (const Flags::Flag flag : {
           flags.Switch("--server-tls", rules.tls, "Use TLS, trusting the system's roots"),
           flags.Text("--server-ca", rules.ca_file, "Use TLS, trusting these roots"),
           flags.Text("--server-name", rules.server_name, "The name in its certificate"),
           flags.Text("--server-client-cert", rules.certificate_file, "For mutual TLS"),
           flags.Text("--server-client-key", rules.key_file, "That certificate's key"),
           flags.Text("--server-token-file", rules.token_file, "Send this bearer token"),
           flags.Seconds("--server-timeout", options.server_timeout, 0.001,
                         "Seconds that a call may take"),
       }) {
    flag.Needs(server);
  }
}

bool IsAbsolute(std::string_view root) {
  return !absl::StrContains(root, '*') && (root.starts_with('/') || absl::StrContains(root, ":/"));
}

}  // namespace

void AddGatewayFlags(Flags& flags, Options& options) {
  AddListenFlag(flags, "--listen", Transport::kHttp, options.listen, options.daemon,
                "HOST:PORT to serve on; port 0 picks a free one");
  const Flags::Flag roots = flags.Texts("--storage-root", options.storage_roots,
                                        "Read only tables below these locations");
  if (options.storage_roots.empty()) roots.Required();
  flags.CheckTogether([&options] {
    return std::ranges::all_of(options.storage_roots, IsAbsolute)
               ? ""
               : "--storage-root must be an absolute path or a URI, with no wildcard.";
  });
  AddRuleFlags(flags, options);
  AddDaemonFlags(flags, options.daemon);
  flags.Group("Limits");
  http::ServerOptions& http = options.http;
  flags.Count("--max-request-bytes", http.max_body_bytes, 1,
              http.streams ? http.max_body_bytes : 1 << 30, "The size of a request's body");
  flags.Count("--max-connections", http.max_connections, 1, 1 << 20, "Open connections");
  flags.Count("--max-concurrent-calls", http.workers, 1, 1024,
              "Requests being worked on; the others wait");
  flags.Seconds("--timeout", http.timeout, 0.001,
                "Seconds for a client, or a service behind the gateway, to take one step");
}

}  // namespace deltapolicy::gateway
