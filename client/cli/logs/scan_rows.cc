#include "client/cli/logs/scan_rows.h"

#include <unistd.h>
#include <algorithm>
#include <cerrno>

namespace deltapolicy::cli {
namespace {

absl::Status SpoolFault() {
  return absl::ErrnoToStatus(errno != 0 ? errno : EIO, "cannot keep the rows in a temporary file");
}

}  // namespace

absl::StatusOr<ScanRows> ScanRows::Create() {
  ScanRows rows;
  rows.file_.reset(std::tmpfile());
  if (rows.file_ == nullptr) return SpoolFault();
  return rows;
}

void ScanRows::Add(const v1::ScannedTable& row) {
  const std::string bytes = row.SerializeAsString();
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size())
    status_.Update(SpoolFault());
  index_.push_back({row.location(), end_, bytes.size()});
  end_ += std::ssize(bytes);
}

absl::Status ScanRows::ForEach(absl::FunctionRef<void(v1::ScannedTable&)> use) {
  if (std::fflush(file_.get()) != 0) status_.Update(SpoolFault());
  if (!status_.ok()) return status_;
  std::ranges::sort(index_, {}, &Stored::location);
  std::string bytes;
  v1::ScannedTable row;
  for (const Stored& stored : index_) {
    bytes.resize(stored.bytes);
    if (pread(fileno(file_.get()), bytes.data(), bytes.size(), stored.offset) !=
            std::ssize(bytes) ||
        !row.ParseFromString(bytes))
      return SpoolFault();
    use(row);
  }
  return absl::OkStatus();
}

}  // namespace deltapolicy::cli
