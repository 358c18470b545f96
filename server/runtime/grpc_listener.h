#ifndef SERVER_RUNTIME_GRPC_LISTENER_H_
#define SERVER_RUNTIME_GRPC_LISTENER_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/runtime/admission.h"
#include "server/runtime/tls.h"

namespace grpc {
class Server;
class Service;
}  // namespace grpc

namespace deltapolicy {

// How far a caller may send ahead of what a stream has read.
inline constexpr int kStreamWindowBytes = 512 << 10;

struct GrpcFront {
  std::string address;
  std::vector<grpc::Service*> services;
  // The service that health checks may name.
  std::string health_name;
  int max_request_bytes;
  // For all connections together.
  int64_t max_buffered_bytes;
  // That of the services' calls, by which a drain knows when they have ended.
  const Admission* admission;
};

// Serves gRPC, with its health service.
class GrpcListener {
 public:
  explicit GrpcListener(GrpcFront front);
  ~GrpcListener();

  // Starts serving, and gives the port. `tls` is null for plaintext.
  absl::StatusOr<int> Listen(TlsIdentity* tls);
  void TurnHealthOff();
  // As Drain() in server/runtime/drain.h.
  bool Drain(absl::Time deadline);

 private:
  GrpcFront front_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace deltapolicy

#endif  // SERVER_RUNTIME_GRPC_LISTENER_H_
