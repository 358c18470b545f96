#ifndef CLIENT_CLI_TABLE_PARQUET_CHECKPOINT_H_
#define CLIENT_CLI_TABLE_PARQUET_CHECKPOINT_H_

#include <string>

#include "absl/status/statusor.h"
#include "deltapolicy/v1/table.pb.h"

namespace deltapolicy::cli {

// The protocol and the metadata in one Parquet file of a checkpoint. Either may be absent, as
// another part may hold it. The columns of file actions are never read.
absl::StatusOr<v1::Table> ReadParquetCheckpoint(const std::string& path);

}  // namespace deltapolicy::cli

#endif  // CLIENT_CLI_TABLE_PARQUET_CHECKPOINT_H_
