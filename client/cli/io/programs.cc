#include "client/cli/io/programs.h"

#include <unistd.h>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include "absl/strings/str_cat.h"
#include "client/cli/io/terminal.h"

namespace deltapolicy::cli {

void BecomeProgram(std::string_view name, std::vector<std::string> arguments) {
  std::string path = std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
  std::vector<char*> words = {path.data()};
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);
  execv(path.c_str(), words.data());
  PrintDiagnostic(absl::StrCat("this command needs ", path, ": ", std::strerror(errno)));
  std::exit(2);
}

}  // namespace deltapolicy::cli
