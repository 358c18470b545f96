#ifndef CLIENT_LOG_AUDIT_SUMMARIES_H_
#define CLIENT_LOG_AUDIT_SUMMARIES_H_

#include <cstdint>
#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "client/log/file_digest.h"
#include "client/log/log_listing.h"
#include "client/log/log_state.h"
#include "lib/findings/findings.h"

namespace deltapolicy::delta_log {

// Follows a log forward, and compares each checkpoint and checksum file with the state so far. Each
// method fails only when the storage does.
class SummaryAudit {
 public:
  explicit SummaryAudit(const LogListing& log) : log_(log) {}

  // Starts again, after a gap or at the log's start.
  absl::Status StartAt(const Checkpoint& checkpoint, Findings& findings);
  // Takes the next commit.
  absl::Status Apply(int64_t version, Findings& findings);

 private:
  void Add(const FileEntry& file);
  void Remove(uint64_t key);
  absl::Status CompareAt(int64_t version, Findings& findings);

  const LogListing& log_;
  LogState state_;
  absl::flat_hash_map<uint64_t, FileDigest::Mark> files_;
  // False from a file that could not be read, which the audit reports, until the next start.
  bool known_ = true;
};

}  // namespace deltapolicy::delta_log

#endif  // CLIENT_LOG_AUDIT_SUMMARIES_H_
