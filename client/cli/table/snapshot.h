#ifndef CLIENT_CLI_TABLE_SNAPSHOT_H_
#define CLIENT_CLI_TABLE_SNAPSHOT_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "client/cli/table/log_listing.h"
#include "client/cli/table/table_file.h"
#include "deltapolicy/v1/table.pb.h"

namespace deltapolicy::cli {

// The state at a checkpoint's version. A failure names the file.
absl::StatusOr<v1::Table> ReadCheckpoint(const LogListing& log, const Checkpoint& checkpoint);

// The state at a version, from the newest usable checkpoint and the commits after it. Warns of each
// checkpoint that it passed over.
absl::StatusOr<TableFile> ReadSnapshot(const LogListing& log, int64_t version);

}  // namespace deltapolicy::cli

#endif  // CLIENT_CLI_TABLE_SNAPSHOT_H_
