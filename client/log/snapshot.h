#ifndef CLIENT_LOG_SNAPSHOT_H_
#define CLIENT_LOG_SNAPSHOT_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/log/actions.h"
#include "client/log/log_listing.h"
#include "deltapolicy/v1/table.pb.h"

namespace deltapolicy::delta_log {

// The state after one more commit file. A failure names the file.
absl::StatusOr<v1::Table> ApplyLogFile(v1::Table table, const Storage& storage,
                                       const std::string& path);

// The state at a checkpoint's version. A failure names the file.
absl::StatusOr<v1::Table> ReadCheckpoint(const LogListing& log, const Checkpoint& checkpoint);

// The same, from its actions.
absl::StatusOr<v1::Table> TableAt(const LogListing& log, const Checkpoint& checkpoint,
                                  const OtherActions& actions);

struct Snapshot {
  v1::Table table;
  // One for each checkpoint that was skipped.
  std::vector<std::string> warnings;
};

// The state at a version, from the newest usable checkpoint and the commits after it.
absl::StatusOr<Snapshot> ReadSnapshot(const LogListing& log, int64_t version,
                                      const OnProgress& on_progress = {});

}  // namespace deltapolicy::delta_log

#endif  // CLIENT_LOG_SNAPSHOT_H_
