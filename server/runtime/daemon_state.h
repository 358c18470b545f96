#ifndef SERVER_RUNTIME_DAEMON_STATE_H_
#define SERVER_RUNTIME_DAEMON_STATE_H_

#include <memory>
#include <span>
#include <string_view>

#include "server/runtime/decision_log.h"
#include "server/runtime/metrics.h"
#include "server/runtime/threads/current.h"
#include "server/runtime/tokens.h"

namespace deltapolicy {

// What a daemon's calls share. It must outlive them.
struct DaemonState {
  // The names of its RPCs or routes, which must outlive it. Calls give a position among them.
  explicit DaemonState(std::span<const std::string_view> operations)
      : operations(operations), metrics(operations) {}

  std::span<const std::string_view> operations;
  Metrics metrics;
  // Null when there is none.
  std::unique_ptr<DecisionLog> decision_log;
  // Null when calls need no token.
  Current<Tokens> tokens;
};

}  // namespace deltapolicy

#endif  // SERVER_RUNTIME_DAEMON_STATE_H_
