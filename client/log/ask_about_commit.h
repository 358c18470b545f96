#ifndef CLIENT_LOG_ASK_ABOUT_COMMIT_H_
#define CLIENT_LOG_ASK_ABOUT_COMMIT_H_

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "client/client.h"
#include "lib/commit/live_files.h"

namespace deltapolicy::delta_log {

struct CommitAnswer {
  absl::StatusOr<v1::ValidateCommitResponse> answer;
  // Why the commit or the table's files could not be read, in which case there is no answer.
  absl::Status unread = {};
};

// Asks about a commit. Listing a table's files is slow, so `list_files` is called only when their
// count can change the answer.
CommitAnswer AskAboutCommit(const Client& client, v1::ValidateCommitRequest header,
                            const CommitFile& commit,
                            absl::FunctionRef<absl::StatusOr<LiveFiles>()> list_files);

}  // namespace deltapolicy::delta_log

#endif  // CLIENT_LOG_ASK_ABOUT_COMMIT_H_
