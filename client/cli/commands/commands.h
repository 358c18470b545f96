#ifndef CLIENT_CLI_COMMANDS_COMMANDS_H_
#define CLIENT_CLI_COMMANDS_COMMANDS_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "client/cli/commands/arguments.h"

namespace deltapolicy {
// Only declared, which keeps protobuf's headers apart from CLI11's: each is slow to compile.
class Client;
}  // namespace deltapolicy

namespace deltapolicy::cli {

enum class ExitCode : uint8_t { kAllowed = 0, kDenied = 1, kBadInput = 2, kCouldNotAsk = 3 };

// A command prints its answer. A failed status is bad usage or an unreadable file.
using Result = absl::StatusOr<ExitCode>;
using Command = Result(const Arguments& arguments, const Client& client);

Command Classify;
Command Features;
Command Merge;
Command Validate;
Command ListFeatures;
Command ListProperties;
Command ListEngines;
Command Describe;
Command Plan;
Command CheckSql;
Command Diff;
Command CheckCommit;
Command Audit;
Command Compat;
Command CheckTable;
Command Scan;
Command Requirements;
Command InitPolicy;
Command CheckPolicy;
Command TestPolicy;

// Runs a command with the client that the arguments ask for.
ExitCode Run(Command& command, const Arguments& arguments);

}  // namespace deltapolicy::cli

#endif  // CLIENT_CLI_COMMANDS_COMMANDS_H_
