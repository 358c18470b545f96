#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <system_error>
#include <variant>

#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "server/options.h"
#include "server/serve.h"

int main(int argc, char** argv) {
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kInfo);
  // `bazel run` starts in a folder of its own, and a relative --policy means the user's.
  if (const char* folder = std::getenv("BUILD_WORKING_DIRECTORY")) {
    std::error_code ignored;
    std::filesystem::current_path(folder, ignored);
  }
  const auto parsed = deltapolicy::ParseOptions(argc, argv);
  const auto* options = std::get_if<deltapolicy::ServerOptions>(&parsed);
  if (options == nullptr) return *std::get_if<int>(&parsed);
  const absl::Status status = deltapolicy::Serve(*options);
  if (!status.ok()) std::cerr << status.message() << "\n";
  return status.ok() ? EXIT_SUCCESS : EXIT_FAILURE;
}
