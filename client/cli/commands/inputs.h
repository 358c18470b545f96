#ifndef CLIENT_CLI_COMMANDS_INPUTS_H_
#define CLIENT_CLI_COMMANDS_INPUTS_H_

// Reads what the arguments point to. Warnings go to standard error, and failures name the file.

#include <string>

#include "absl/status/statusor.h"
#include "client/cli/commands/arguments.h"
#include "deltapolicy/v1/policy_service.pb.h"
#include "deltapolicy/v1/table.pb.h"

namespace deltapolicy::cli {

using StringMap = google::protobuf::Map<std::string, std::string>;

absl::StatusOr<StringMap> ReadProperties(const PropertySource& source);

// Reads standard input when no file is named, unless it is a terminal.
absl::StatusOr<StringMap> ReadRequiredProperties(PropertySource source);

// Only what the rules read of the settings, since the others may hold secrets.
absl::StatusOr<StringMap> ReadSession(const Arguments& arguments);

absl::StatusOr<v1::Table> ReadTable(const TableSource& source);

// --table-location, or else the table's own folder. Empty for a table that was given as a file.
std::string LocationOf(const Arguments& arguments);

// False for a local file, and for standard input.
bool IsTableFolder(const std::string& location);

// Takes Delta's JSON or SQL's list of columns, or a file with either. Those of ADD COLUMNS may be
// `placed`.
absl::StatusOr<v1::AddColumns> ReadColumns(const std::string& schema, bool placed);

}  // namespace deltapolicy::cli

#endif  // CLIENT_CLI_COMMANDS_INPUTS_H_
