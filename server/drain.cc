#include "server/drain.h"

#include <grpcpp/alarm.h>

#include <memory>

#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"

// Shutdown() fails with CANCELLED, which clients do not retry, every call that was sent before its
// client saw the GOAWAY (grpc/grpc#41785). libgrpc exports the steps that avoid this, but installs
// no header for them. The toolchain pins its version, and //tests/server:lifecycle_test checks
// them.
namespace grpc_core {
class Server {
 public:
  void StopListening();
  void SendGoaways();
  bool HasOpenConnections();
};
}  // namespace grpc_core

namespace deltapolicy {

void Drain(grpc::Server& server, absl::Time deadline) {
  auto* core = reinterpret_cast<grpc_core::Server*>(server.c_server());
  // An alarm's callback runs in the execution context that these two need.
  const auto sent = std::make_shared<absl::Notification>();
  grpc::Alarm alarm;
  alarm.Set(absl::ToChronoTime(absl::Now()), [core, sent](bool /*fired*/) {
    core->StopListening();
    core->SendGoaways();
    sent->Notify();
  });
  sent->WaitForNotification();
  while (core->HasOpenConnections() && absl::Now() < deadline)
    absl::SleepFor(absl::Milliseconds(2));
  server.Shutdown(absl::ToChronoTime(deadline));
}

}  // namespace deltapolicy
