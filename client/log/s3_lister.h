#ifndef CLIENT_LOG_S3_LISTER_H_
#define CLIENT_LOG_S3_LISTER_H_

#include <string>

#include "absl/status/statusor.h"
#include "client/log/storage.h"

namespace arrow::fs {
struct S3Options;
}  // namespace arrow::fs

namespace deltapolicy::delta_log {

inline constexpr int kS3Connections = 256;

// Asks in the region of `options`, which thus picks the partition, such as China. That region is
// the answer unless S3 refuses and names another.
absl::StatusOr<std::string> S3RegionOf(const std::string& bucket,
                                       const arrow::fs::S3Options& options, std::string ca_file,
                                       int attempts);

// Arrow cannot start a listing after a name, which is what spares a long log's older pages.
Lister S3Lister(const arrow::fs::S3Options& options, std::string ca_file, int attempts);

}  // namespace deltapolicy::delta_log

#endif  // CLIENT_LOG_S3_LISTER_H_
