#ifndef CLIENT_CLI_LOGS_TABLE_LIST_H_
#define CLIENT_CLI_LOGS_TABLE_LIST_H_

#include <string_view>
#include <vector>
#include "absl/status/statusor.h"
#include "client/log/scan.h"

namespace deltapolicy::cli {

// Reads one location from each line, with any names after tabs. Quotes around a cell are dropped.
absl::StatusOr<std::vector<delta_log::ListedTable>> ParseTableList(std::string_view bytes);

}  // namespace deltapolicy::cli

#endif  // CLIENT_CLI_LOGS_TABLE_LIST_H_
