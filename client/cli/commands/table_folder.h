#ifndef CLIENT_CLI_COMMANDS_TABLE_FOLDER_H_
#define CLIENT_CLI_COMMANDS_TABLE_FOLDER_H_

#include <string>
#include "absl/status/statusor.h"
#include "client/cli/commands/arguments.h"
#include "client/cli/table/table_file.h"

namespace deltapolicy::cli {

// What the commands need of a table's folder. client/cli/logs defines these for delta-policy-io,
// and client/cli/hand_over.cc for delta-policy, which does not load the libraries for them.

// Goes on in a program that can read logs and reach servers. Nothing may have been read or printed.
void NeedStorageOrServer(const Arguments& arguments);

absl::StatusOr<TableFile> ReadTableFolder(const TableSource& source);

// The folder as its storage names it. Local links are resolved, so that one log has one name.
absl::StatusOr<std::string> ResolveFolder(const std::string& location);

}  // namespace deltapolicy::cli

#endif  // CLIENT_CLI_COMMANDS_TABLE_FOLDER_H_
