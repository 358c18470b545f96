#ifndef SERVER_UNARY_H_
#define SERVER_UNARY_H_

#include <google/protobuf/message.h>

#include <cstdint>

#include "absl/status/status.h"
#include "server/call.h"

namespace deltapolicy {

// A unary call as its transport carries it.
class Exchange {
 public:
  virtual ~Exchange() = default;

  virtual int64_t RequestBytes() const = 0;
  // How much of a ValidateCommitRequest is known to be the commit's text, which parsing only
  // copies.
  virtual int64_t CommitBytes() const { return 0; }
  virtual absl::Status Parse(google::protobuf::Message& request) = 0;
  // Keeps the response to send, and gives its size.
  virtual int64_t Serialize(const google::protobuf::Message& response) = 0;
  // Fails once the caller has gone, or its deadline has passed.
  virtual absl::Status CheckAwaited() const = 0;
};

// Reserves what an admitted call's request takes, so that a call which waits for a thread counts.
absl::Status ReserveForRequest(Call& call, Rpc rpc, const Exchange& exchange);

// Answers a call that has reserved that, within its share of the memory, and records it.
absl::Status AnswerUnary(Call& call, Rpc rpc, Exchange& exchange);

}  // namespace deltapolicy

#endif  // SERVER_UNARY_H_
