#include "client/s3/commit_body.h"

#include <unistd.h>
#include <algorithm>
#include <cerrno>
#include <cstring>
#include "absl/strings/str_cat.h"
#include "client/s3/aws_chunks.h"
#include "lib/status_macros.h"

namespace deltapolicy::s3 {
namespace {

constexpr size_t kBytesInMemory = 256 << 10;

absl::Status FaultOfSpool() {
  return absl::UnavailableError(
      absl::StrCat("cannot keep the commit in a temporary file: ", std::strerror(errno)));
}

}  // namespace

void Spool::Append(std::string_view bytes) {
  size_ += std::ssize(bytes);
  const std::string_view first = bytes.substr(0, kBytesInMemory - start_.size());
  start_ += first;
  bytes.remove_prefix(first.size());
  if (bytes.empty() || !status_.ok()) return;
  if (rest_ == nullptr) rest_.reset(std::tmpfile());
  if (rest_ == nullptr || std::fwrite(bytes.data(), 1, bytes.size(), rest_.get()) != bytes.size())
    status_ = FaultOfSpool();
}

absl::StatusOr<size_t> Spool::Read(int64_t offset, std::span<char> into) const {
  RETURN_IF_ERROR(status_);
  const size_t first =
      start_.copy(into.data(), into.size(), std::min(static_cast<size_t>(offset), start_.size()));
  if (first == into.size() || rest_ == nullptr) return first;
  if (std::fflush(rest_.get()) != 0) return FaultOfSpool();
  const ssize_t more = pread(fileno(rest_.get()), &into[first], into.size() - first,
                             std::max<int64_t>(offset - std::ssize(start_), 0));
  if (more < 0) return FaultOfSpool();
  return first + more;
}

absl::Status CommitBody::Receive(http::Stream& stream, std::optional<int64_t> decoded_size) {
  if (decoded_size) decoded_.emplace();
  ChunkDecoder decoder;
  for (std::string buffer(64 << 10, 0);;) {
    ASSIGN_OR_RETURN(const size_t count, stream.Read(buffer));
    if (count == 0) break;
    const std::string_view bytes(buffer.data(), count);
    sent_.Append(bytes);
    if (decoded_ && decoding_.ok())
      decoding_ = decoder.Put(bytes, [this](std::string_view data) { decoded_->Append(data); });
  }
  if (decoded_ && decoding_.ok() && (!decoder.is_done() || decoded_->size() != decoded_size))
    decoding_ = absl::InvalidArgumentError("The aws-chunked body has another size than it says.");
  return sent_.status();
}

absl::StatusOr<CommitFile> CommitBody::File() const {
  RETURN_IF_ERROR(decoding_);
  const Spool& stored = decoded_ ? *decoded_ : sent_;
  return CommitFile{stored.size(),
                    [&stored](int64_t at, int64_t count) -> absl::StatusOr<std::string> {
                      std::string piece(count, 0);
                      ASSIGN_OR_RETURN(const size_t read, stored.Read(at, piece));
                      piece.resize(read);
                      return piece;
                    }};
}

}  // namespace deltapolicy::s3
