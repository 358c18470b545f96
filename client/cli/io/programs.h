#ifndef CLIENT_CLI_IO_PROGRAMS_H_
#define CLIENT_CLI_IO_PROGRAMS_H_

#include <string>
#include <string_view>
#include <vector>

namespace deltapolicy::cli {

// Turns this process into another of our programs, which lies beside this one. If that fails, it
// says why and exits with 2.
[[noreturn]] void BecomeProgram(std::string_view name, std::vector<std::string> arguments);

}  // namespace deltapolicy::cli

#endif  // CLIENT_CLI_IO_PROGRAMS_H_
