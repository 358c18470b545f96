#include <grpcpp/impl/service_type.h>

#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/table/table_cache.h"
#include "lib/version.h"
#include "server/connect.h"
#include "server/options.h"
#include "server/reflection/reflection.h"
#include "server/runtime/daemon.h"
#include "server/runtime/policy_file.h"
#include "server/service.h"

namespace deltapolicy {
namespace {

HttpFront HttpFrontOf(const ServerOptions& options, int64_t buffer_bytes, ServiceState& state) {
  return {options.http_listen,
          {.max_body_bytes = options.max_request_bytes,
           .max_buffered_bytes = buffer_bytes,
           .timeout = options.silence_timeout,
           .workers = kMaxLongCallsAtWork,
           .lane_of = LaneOf,
           .refuse = RefuseOverHttp},
          [&state](const http::Request& request) { return AnswerOverHttp(state, request); }};
}

absl::Status Serve(const ServerOptions& options) {
  Daemon daemon(options.daemon, kRpcNames);
  ServiceState state(daemon.state(), options);
  const Release release = *ParseRelease(options.delta_version);
  const auto tables = options.table_cache_mib > 0
                          ? std::make_shared<TableCache>(int64_t{options.table_cache_mib} << 20)
                          : nullptr;
  WatchPolicy(daemon, options.policy_file, [&](std::shared_ptr<const Policy> policy) {
    state.evaluator.Set(std::make_shared<const Evaluator>(
        Evaluator(std::move(policy), options.limits, release).WithTableCache(tables)));
  });

  const std::unique_ptr<grpc::Service> service = MakePolicyService(state);
  const auto reflection = MakeReflectionServices();
  // Each transport's share of the memory for buffers.
  const int64_t buffer_bytes = options.BytesForBuffers() / (options.http_listen.empty() ? 1 : 2);
  Fronts fronts{absl::StrCat("delta-policy ", kVersion, " (Delta ", InfoOf(release).version, ")")};
  fronts.grpc = {.address = options.listen,
                 .services = {service.get(), reflection[0].get(), reflection[1].get()},
                 .health_name = "deltapolicy.v1.PolicyService",
                 .max_request_bytes = options.max_request_bytes,
                 .max_buffered_bytes = buffer_bytes,
                 .admission = &state.admission};
  if (!options.http_listen.empty()) fronts.http = HttpFrontOf(options, buffer_bytes, state);
  fronts.before_scrape = [&] {
    const TableCache::Usage usage = tables != nullptr ? tables->usage() : TableCache::Usage();
    daemon.state().metrics.SetTableCache(usage.hits, usage.misses, usage.bytes);
  };
  return daemon.Run(std::move(fronts));
}

}  // namespace
}  // namespace deltapolicy

int main(int argc, char** argv) {
  deltapolicy::Flags flags(
      "delta-policy-server",
      "Answers questions about Delta Lake table metadata over gRPC and HTTP.",
      absl::StrCat(deltapolicy::kVersion, " (Delta ", deltapolicy::kDeltaVersion, ")"));
  deltapolicy::ServerOptions options;
  deltapolicy::AddServerFlags(flags, options);
  return deltapolicy::DaemonMain(argc, argv, flags, [&] { return deltapolicy::Serve(options); });
}
