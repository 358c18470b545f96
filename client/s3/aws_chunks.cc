#include "client/s3/aws_chunks.h"

#include <utility>
#include "re2/re2.h"

namespace deltapolicy::s3 {
namespace {

constexpr size_t kMaxLineBytes = 4096;
constexpr LazyRE2 kSizeLine = {R"(([0-9A-Fa-f]{1,15})(?:;chunk-signature=[0-9A-Za-z*]+)?\r\n)"};
// Nothing that a store could take for one more chunk.
constexpr LazyRE2 kTrailerLine = {R"((?i)(?:x-amz-[a-z0-9-]+:[ -~]*)?\r?\n)"};

absl::Status Malformed() {
  return absl::InvalidArgumentError("The aws-chunked body is malformed.");
}

}  // namespace

absl::Status ChunkDecoder::Put(std::string_view bytes,
                               absl::FunctionRef<void(std::string_view)> take) {
  while (!bytes.empty()) {
    if (state_ == kData) {
      const std::string_view data = bytes.substr(0, left_);
      take(data);
      bytes.remove_prefix(data.size());
      left_ -= data.size();
      if (left_ == 0) state_ = kEndOfData;
      continue;
    }
    const size_t end = bytes.find('\n');
    const std::string_view part = bytes.substr(0, end == std::string_view::npos ? end : end + 1);
    if (line_.size() + part.size() > kMaxLineBytes) return Malformed();
    line_ += part;
    bytes.remove_prefix(part.size());
    if (absl::Status status = line_.ends_with('\n') ? TakeLine() : absl::OkStatus(); !status.ok())
      return status;
  }
  return absl::OkStatus();
}

absl::Status ChunkDecoder::TakeLine() {
  const std::string line = std::exchange(line_, {});
  if (state_ == kTrailer)
    return RE2::FullMatch(line, *kTrailerLine) ? absl::OkStatus() : Malformed();
  if (state_ == kEndOfData) {
    state_ = kSize;
    return line == "\r\n" ? absl::OkStatus() : Malformed();
  }
  if (!RE2::FullMatch(line, *kSizeLine, RE2::Hex(&left_))) return Malformed();
  state_ = left_ == 0 ? kTrailer : kData;
  return absl::OkStatus();
}

}  // namespace deltapolicy::s3
