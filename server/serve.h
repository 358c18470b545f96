#ifndef SERVER_SERVE_H_
#define SERVER_SERVE_H_

#include "absl/status/status.h"
#include "server/options.h"

namespace deltapolicy {

// Serves until SIGTERM or SIGINT, and reloads files on SIGHUP or when they change. A failed status
// says why the server could not start. Call it before any thread exists: it takes over signals.
absl::Status Serve(const ServerOptions& options);

}  // namespace deltapolicy

#endif  // SERVER_SERVE_H_
