#ifndef CLIENT_LOG_COMMIT_HISTORY_H_
#define CLIENT_LOG_COMMIT_HISTORY_H_

#include <cstdint>
#include <functional>
#include <string>
#include <vector>
#include "absl/status/statusor.h"
#include "client/client.h"
#include "client/log/log_listing.h"

namespace deltapolicy::delta_log {

// Sends commits that have landed through the gate, one after another.
struct History {
  const LogListing& log;
  const Client& client;
  // A commit must meet the rules of each. There is one, perhaps empty, at least.
  std::vector<std::string> names = {""};
  std::string location = {};
  // Gets each new error and warning, which names its commit file, and the table after that commit.
  std::function<void(const v1::Finding&, const v1::Table& after)> on_finding = {};
};

struct HistoryResult {
  // The state after the last commit, or why a file could not be read.
  absl::StatusOr<v1::Table> table;
  // The call that got no answer and ended the replay, if one did.
  absl::Status unanswered = {};
};

// `table` is the state before the version `first`, and is empty for version 0.
HistoryResult CheckCommits(const History& history, v1::Table table, int64_t first, int64_t last);

}  // namespace deltapolicy::delta_log

#endif  // CLIENT_LOG_COMMIT_HISTORY_H_
