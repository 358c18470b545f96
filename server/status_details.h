#ifndef SERVER_STATUS_DETAILS_H_
#define SERVER_STATUS_DETAILS_H_

#include <grpcpp/support/status.h>

#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace deltapolicy {

// A refusal as gRPC sends it: with an ErrorInfo whose reason is the first error's code, and as
// many findings as fit the 8 KiB that clients allow for trailers.
grpc::Status RefusalToGrpc(const absl::Status& status);

// The refusal of bytes that are not the RPC's request.
absl::Status UnparsedRequestStatus();

// A failure that is about the call and not about the request's contents, with only an ErrorInfo.
grpc::Status CallFailure(grpc::StatusCode code, std::string_view reason,
                         const std::string& message);

}  // namespace deltapolicy

#endif  // SERVER_STATUS_DETAILS_H_
