#include "server/options.h"

#include <limits>

#include "absl/strings/str_cat.h"
#include "server/runtime/admission.h"

namespace deltapolicy {
namespace {

constexpr int kMaxCount = 1 << 30;
// simdjson stops at 1,024 levels of JSON, and a struct takes three.
constexpr int kDeepestSchema = 300;

void AddLimitFlags(Flags& flags, ServerOptions& options) {
  flags.Group("Limits");
  Limits& limits = options.limits;
  flags.Count("--max-request-bytes", options.max_request_bytes, 1, kMaxCount,
              "The size of a request");
  flags.Count("--max-commit-bytes", limits.max_commit_bytes, 1, std::numeric_limits<int64_t>::max(),
              "The size of a streamed commit");
  flags.Seconds("--stream-timeout", options.stream_timeout, 0.001,
                "Seconds that a streamed commit may take");
  flags.Seconds("--silence-timeout", options.silence_timeout, 0.001,
                "Seconds that a caller may keep the server waiting");
  flags.Count("--max-properties", limits.max_properties, 1, kMaxCount,
              "Entries in one map or list");
  flags.Count("--max-schema-depth", limits.max_schema_depth, 1, kDeepestSchema,
              "Levels in a schema");
  flags.Count("--max-batch-items", limits.max_batch_items, 1, kMaxCount, "Items in a batch");
  flags.Count("--max-findings", limits.max_findings, 1, kMaxCount, "Findings in a response");
  flags.Count("--max-concurrent-calls", options.max_concurrent_calls, 1, kMaxCount,
              "Calls being answered at once");
  flags.Count("--max-memory-mib", options.max_memory_mib, 1, kMaxCount,
              "Memory for calls in flight");
  flags.Count("--table-cache-mib", options.table_cache_mib, 0, kMaxCount,
              "Memory for commits' parsed tables; 0 keeps none");
  flags.CheckTogether([&options]() -> std::string {
    const int64_t needed = Admission::MemoryFor(options.max_request_bytes);
    if (needed <= options.BytesForCalls()) return {};
    return absl::StrCat("--max-memory-mib must be at least ", (needed >> 19) + 1,
                        " for this --max-request-bytes.");
  });
}

}  // namespace

void AddServerFlags(Flags& flags, ServerOptions& options) {
  AddListenFlag(flags, "--listen", Transport::kGrpc, options.listen, options.daemon,
                "HOST:PORT to serve gRPC on; port 0 picks a free one");
  AddListenFlag(flags, "--http-listen", Transport::kHttp, options.http_listen, options.daemon,
                "HOST:PORT to serve HTTP and JSON on too");
  flags.Text("--policy", options.policy_file, "The operator's policy, in YAML");
  flags
      .Text("--delta-version", options.delta_version,
            "The release of Delta to answer as, unless a request names one")
      .Checked([](const std::string& text) {
        return ParseRelease(text) ? "" : "must be one of " + ReleaseNames();
      });
  AddDaemonFlags(flags, options.daemon);
  AddTokenFlag(flags, options.daemon);
  AddLimitFlags(flags, options);
}

}  // namespace deltapolicy
