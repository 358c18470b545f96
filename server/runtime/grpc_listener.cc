#include "server/runtime/grpc_listener.h"

#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <utility>

#include "absl/strings/str_cat.h"
#include "server/runtime/drain.h"

namespace deltapolicy {
namespace {

constexpr int kMinPingIntervalMilliseconds = 10'000;

}  // namespace

GrpcListener::GrpcListener(GrpcFront front) : front_(std::move(front)) {}
GrpcListener::~GrpcListener() = default;

absl::StatusOr<int> GrpcListener::Listen(TlsIdentity* tls) {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::ServerBuilder builder;
  int port = 0;
  builder.AddListeningPort(front_.address,
                           tls == nullptr ? grpc::InsecureServerCredentials() : tls->Credentials(),
                           &port);
  // With SO_REUSEPORT, a second server on the port would silently take some of the calls.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             kMinPingIntervalMilliseconds);
  // Left to itself, gRPC lets each stream run so far ahead of its reader that a few fill the quota,
  // and it then resets calls at random. A message that is being read gets room for all of it.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, kStreamWindowBytes);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_FRAME_SIZE, kStreamWindowBytes);
  builder.SetMaxReceiveMessageSize(front_.max_request_bytes);
  builder.SetResourceQuota(grpc::ResourceQuota().Resize(front_.max_buffered_bytes));
  for (grpc::Service* service : front_.services) builder.RegisterService(service);
  server_ = builder.BuildAndStart();
  if (server_ == nullptr) {
    return absl::UnavailableError(
        absl::StrCat("cannot listen on ", front_.address,
                     ": the port is in use, or the address is not this machine's"));
  }
  server_->GetHealthCheckService()->SetServingStatus(front_.health_name, true);
  return port;
}

void GrpcListener::TurnHealthOff() { server_->GetHealthCheckService()->Shutdown(); }

bool GrpcListener::Drain(absl::Time deadline) {
  return deltapolicy::Drain(*server_, *front_.admission, deadline);
}

}  // namespace deltapolicy
