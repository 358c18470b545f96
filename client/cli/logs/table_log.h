#ifndef CLIENT_CLI_LOGS_TABLE_LOG_H_
#define CLIENT_CLI_LOGS_TABLE_LOG_H_

#include <optional>
#include <string>
#include "absl/status/statusor.h"
#include "client/cli/commands/arguments.h"
#include "client/log/depth.h"
#include "client/log/log_listing.h"
#include "client/log/stores.h"

namespace deltapolicy::cli {

// Each takes a local path or a URI. Local links are resolved, so that one log has one name.

absl::StatusOr<delta_log::Place> Locate(const std::string& location);

absl::StatusOr<delta_log::LogListing> ListTableLog(const std::string& location);
delta_log::Depth DepthOf(const Arguments& arguments);

std::optional<delta_log::CommitPlace> PlaceOfCommit(const std::string& location);

}  // namespace deltapolicy::cli

#endif  // CLIENT_CLI_LOGS_TABLE_LOG_H_
