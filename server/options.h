#ifndef SERVER_OPTIONS_H_
#define SERVER_OPTIONS_H_

#include <cstdint>
#include <string>

#include "absl/time/time.h"
#include "lib/limits.h"
#include "lib/releases/release.h"
#include "server/runtime/daemon_options.h"
#include "server/runtime/flags.h"

namespace deltapolicy {

// The server's flags. `--help` describes each.
struct ServerOptions {
  DaemonOptions daemon;
  std::string listen = "127.0.0.1:50051";
  std::string http_listen;
  std::string delta_version{NameOf(kLatestRelease)};
  std::string policy_file;

  Limits limits;
  int max_request_bytes = 16 << 20;
  absl::Duration stream_timeout = absl::Minutes(15);
  absl::Duration silence_timeout = absl::Seconds(30);
  int max_concurrent_calls = 1024;
  int max_memory_mib = 1024;
  int table_cache_mib = 64;

  // The memory's parts. The spare is for short calls alone.
  int64_t BytesForCalls() const { return int64_t{max_memory_mib} << 19; }
  int64_t SpareBytes() const { return BytesForCalls() / 8; }
  int64_t BytesForBuffers() const { return BytesForCalls() - SpareBytes(); }
};

void AddServerFlags(Flags& flags, ServerOptions& options);

}  // namespace deltapolicy

#endif  // SERVER_OPTIONS_H_
