#ifndef CLIENT_LOG_RECENT_COMMITS_H_
#define CLIENT_LOG_RECENT_COMMITS_H_

#include "absl/time/time.h"
#include "client/client.h"
#include "client/log/commit_history.h"
#include "client/log/log_listing.h"
#include "lib/messages.h"

namespace deltapolicy::delta_log {

// Replays the commits from that time on through the gate and the policy, and adds the errors that
// `findings` lacks. As in time travel, a commit's time is its in-commit timestamp, or else its
// file's.
HistoryResult CheckCommitsSince(History history, absl::Time since, FindingList& findings);

}  // namespace deltapolicy::delta_log

#endif  // CLIENT_LOG_RECENT_COMMITS_H_
