#ifndef CLIENT_CLI_IO_STATUS_MACROS_H_
#define CLIENT_CLI_IO_STATUS_MACROS_H_

#include <utility>

#include "absl/status/status.h"

// Nearly every step of a command reads an input that may be bad, and ends the command if it is.
#define CLI_RETURN_IF_ERROR(expression) \
  if (absl::Status cli_status = (expression); !cli_status.ok()) return cli_status

#define CLI_ASSIGN_OR_RETURN(target, expression) \
  CLI_ASSIGN_OR_RETURN_AS(CLI_JOIN(cli_result_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define CLI_ASSIGN_OR_RETURN_AS(result, target, expression) \
  auto result = (expression);                               \
  if (!result.ok()) return result.status();                 \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#define CLI_JOIN(a, b) CLI_JOIN_EXPANDED(a, b)
#define CLI_JOIN_EXPANDED(a, b) a##b

#endif  // CLIENT_CLI_IO_STATUS_MACROS_H_
