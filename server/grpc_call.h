#ifndef SERVER_GRPC_CALL_H_
#define SERVER_GRPC_CALL_H_

// What gRPC's unary and streaming handlers share. They take bytes, so that a request is parsed only
// once its caller is known and admitted.

#include <grpcpp/server_context.h>
#include <grpcpp/support/byte_buffer.h>

#include "absl/status/status.h"
#include "server/call.h"

namespace deltapolicy {

absl::Status Admit(Call& call, Admission::Kind kind, const grpc::CallbackServerContext& context);

// Refuses bytes that are not the message.
absl::Status Parse(const grpc::ByteBuffer& bytes, google::protobuf::MessageLite& message);
grpc::ByteBuffer Serialize(const google::protobuf::MessageLite& message);

// Ends the call and adds the response's headers. Gives the status to finish with.
grpc::Status End(Call& call, const absl::Status& status, grpc::CallbackServerContext& context);

}  // namespace deltapolicy

#endif  // SERVER_GRPC_CALL_H_
