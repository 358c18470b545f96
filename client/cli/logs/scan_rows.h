#ifndef CLIENT_CLI_LOGS_SCAN_ROWS_H_
#define CLIENT_CLI_LOGS_SCAN_ROWS_H_

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "client/input/files.h"
#include "deltapolicy/v1/scan.pb.h"

namespace deltapolicy::cli {

// A scan's rows, kept in a temporary file so that a large lake's schemas need not fit in memory.
class ScanRows {
 public:
  static absl::StatusOr<ScanRows> Create();

  // A failure to store the row shows in ForEach.
  void Add(const v1::ScannedTable& row);
  // By location.
  absl::Status ForEach(absl::FunctionRef<void(v1::ScannedTable&)> use);
  size_t size() const { return index_.size(); }

 private:
  struct Stored {
    std::string location;
    int64_t offset;
    size_t bytes;
  };
  OwnedFile file_;
  std::vector<Stored> index_;
  int64_t end_ = 0;
  absl::Status status_;
};

}  // namespace deltapolicy::cli

#endif  // CLIENT_CLI_LOGS_SCAN_ROWS_H_
