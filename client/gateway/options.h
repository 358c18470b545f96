#ifndef CLIENT_GATEWAY_OPTIONS_H_
#define CLIENT_GATEWAY_OPTIONS_H_

#include <string>
#include <vector>

#include "client/connection.h"
#include "server/runtime/daemon_options.h"
#include "server/runtime/flags.h"
#include "server/runtime/http/server.h"

namespace deltapolicy::gateway {

// The flags that every gateway has. `--help` describes each.
struct Options {
  DaemonOptions daemon;
  std::string listen;
  // Changes are checked and recorded, and then passed on whatever the verdict.
  bool only_reports = false;
  Connection rules;
  absl::Duration server_timeout = absl::Seconds(5);
  std::vector<std::string> storage_roots;
  http::ServerOptions http{.max_body_bytes = 4 << 20, .workers = 256};
};

// Without --storage-root, the roots that `options` has already hold. With none, it is required.
void AddGatewayFlags(Flags& flags, Options& options);

}  // namespace deltapolicy::gateway

#endif  // CLIENT_GATEWAY_OPTIONS_H_
