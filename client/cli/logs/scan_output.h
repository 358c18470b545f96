#ifndef CLIENT_CLI_LOGS_SCAN_OUTPUT_H_
#define CLIENT_CLI_LOGS_SCAN_OUTPUT_H_

#include <ostream>
#include <string>
#include <string_view>
#include <vector>
#include "absl/status/status.h"
#include "client/cli/logs/scan_rows.h"

namespace deltapolicy::cli {

// A row that has engines has those of `engines`, in that order.

absl::Status PrintScanSummary(ScanRows& rows, const std::vector<std::string>& engines);
absl::Status PrintScanCsv(ScanRows& rows, const std::vector<std::string>& engines);
// `about` has a line for each fact of the scan, such as its roots.
absl::Status WriteScanHtml(ScanRows& rows, const std::vector<std::string>& engines,
                           const std::vector<std::string>& about, std::ostream& out);

inline constexpr std::string_view kLogNotVerified = "With --quick, the logs were not verified.";
inline constexpr std::string_view kFilesNotLookedAt =
    "The data files were not checked; use --files for that.";

std::string StatusWord(v1::TableStatus status);

}  // namespace deltapolicy::cli

#endif  // CLIENT_CLI_LOGS_SCAN_OUTPUT_H_
