#include "client/input/files.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace deltapolicy {
namespace {

// Protocol Buffers hold no more than 2 GiB, and a device such as /dev/zero never ends.
constexpr size_t kMaxBytes = size_t{2000} << 20;

absl::Status ReadFault(std::string_view path, std::string_view reason) {
  return absl::InvalidArgumentError(absl::StrCat("cannot read ", DisplayName(path), ": ", reason));
}

absl::StatusOr<std::string> ReadAll(std::FILE* file, std::string_view path) {
  std::string bytes;
  std::array<char, 1 << 16> block;
  while (std::feof(file) == 0) {
    const size_t count = std::fread(block.data(), 1, block.size(), file);
    if (std::ferror(file) != 0) return ReadFault(path, std::generic_category().message(errno));
    if (bytes.size() + count > kMaxBytes) return ReadFault(path, "it is larger than 2000 MiB");
    bytes.append(block.data(), count);
  }
  return bytes;
}

}  // namespace

absl::StatusOr<std::string> ReadFile(const std::string& path) {
  if (path == kStandardInput) {
    if (std::feof(stdin) != 0) return ReadFault(path, "only one input can come from it");
    return ReadAll(stdin, path);
  }
  const OwnedFile file(std::fopen(path.c_str(), "rb"));
  if (file != nullptr) return ReadAll(file.get(), path);
  const std::string reason = std::generic_category().message(errno);
  return ReadFault(path, absl::StrContains(path, "://") ? "only local paths can be read" : reason);
}

std::string DisplayName(std::string_view path) {
  return std::string(path == kStandardInput ? "standard input" : path);
}

absl::Status InFile(std::string_view path, const absl::Status& status) {
  return {status.code(), absl::StrCat(DisplayName(path), ": ", status.message())};
}

bool IsFolder(const std::string& path) {
  std::error_code ignored;
  return path != kStandardInput && std::filesystem::is_directory(path, ignored);
}

}  // namespace deltapolicy
