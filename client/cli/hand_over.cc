// Stands in for gRPC and client/cli/logs in delta-policy. Loading their hundred libraries would
// take most of a short command's time, so a command that needs them goes on in delta-policy-io.

#include "client/cli/commands/commands.h"
#include "client/cli/commands/table_folder.h"
#include "client/cli/io/programs.h"
#include "client/connection.h"
#include "client/policy_file.h"

namespace deltapolicy {

absl::StatusOr<Client> Connect(const Connection& connection) {
  return ApplyPolicyFile(connection.policy_file);
}

namespace cli {
namespace {

// Run() hands over before any of these, unless a file becomes a folder meanwhile.
absl::Status NotHere() { return absl::AbortedError("an input changed while it was read"); }

}  // namespace

void NeedStorageOrServer(const Arguments& arguments) {
  BecomeProgram("delta-policy-io", arguments.command_line);
}

absl::StatusOr<TableFile> ReadTableFolder(const TableSource&) { return NotHere(); }
absl::StatusOr<std::string> ResolveFolder(const std::string&) { return NotHere(); }
Result CheckCommit(const Arguments&, const Client&) { return NotHere(); }
Result Audit(const Arguments&, const Client&) { return NotHere(); }
Result CheckTable(const Arguments&, const Client&) { return NotHere(); }
Result InitPolicy(const Arguments&, const Client&) { return NotHere(); }
Result Scan(const Arguments&, const Client&) { return NotHere(); }

}  // namespace cli
}  // namespace deltapolicy
