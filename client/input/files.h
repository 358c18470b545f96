#ifndef CLIENT_INPUT_FILES_H_
#define CLIENT_INPUT_FILES_H_

#include <string>
#include <string_view>

#include <cstdio>
#include <memory>
#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace deltapolicy {

struct FileCloser {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using OwnedFile = std::unique_ptr<std::FILE, FileCloser>;

// The path that stands for standard input.
inline constexpr std::string_view kStandardInput = "-";

// A file's bytes. Standard input can be read only once.
absl::StatusOr<std::string> ReadFile(const std::string& path);

// The path, or "standard input".
std::string DisplayName(std::string_view path);

// The status, with the file's name before its message.
absl::Status InFile(std::string_view path, const absl::Status& status);

bool IsFolder(const std::string& path);

}  // namespace deltapolicy

#endif  // CLIENT_INPUT_FILES_H_
