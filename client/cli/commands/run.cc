#include <string_view>

#include <algorithm>
#include <array>
#include "absl/strings/str_split.h"
#include "client/cli/commands/commands.h"
#include "client/cli/commands/inputs.h"
#include "client/cli/commands/table_folder.h"
#include "client/cli/io/terminal.h"
#include "client/client.h"
#include "client/connection.h"

namespace deltapolicy::cli {
namespace {

bool MayNeedStorageOrServer(const Arguments& arguments) {
  const auto names_folder = [](const std::string& given) {
    return IsTableFolder(given) || IsTableFolder(given.substr(given.find('=') + 1));
  };
  // A policy's tests may name folders.
  return !arguments.connection.server.empty() || IsTableFolder(arguments.table.path) ||
         std::ranges::any_of(arguments.existing_tables, names_folder) ||
         !arguments.test_files.empty();
}

}  // namespace

ExitCode Run(Command& command, const Arguments& arguments) {
  if (std::ranges::count(std::array{CheckCommit, Audit, CheckTable, Scan, InitPolicy}, &command) >
          0 ||
      MayNeedStorageOrServer(arguments))
    NeedStorageOrServer(arguments);
  const absl::StatusOr<Client> client = Connect(arguments.connection);
  const Result result =
      client.ok()
          ? command(arguments, client->AnsweringAs(arguments.delta_version, arguments.vendor)
                                   .CalledBy({arguments.caller}))
          : client.status();
  if (result.ok()) return *result;
  for (const std::string_view line :
       absl::StrSplit(result.status().message(), '\n', absl::SkipEmpty())) {
    PrintDiagnostic(line);
  }
  return ExitCode::kBadInput;
}

}  // namespace deltapolicy::cli
