#ifndef SERVER_DRAIN_H_
#define SERVER_DRAIN_H_

#include <grpcpp/server.h>

#include "absl/time/time.h"

namespace deltapolicy {

// Stops listening, asks each client to go away, and answers what they send until they have gone.
// Then, or at the deadline, it shuts the server down.
void Drain(grpc::Server& server, absl::Time deadline);

}  // namespace deltapolicy

#endif  // SERVER_DRAIN_H_
