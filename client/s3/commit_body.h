#ifndef CLIENT_S3_COMMIT_BODY_H_
#define CLIENT_S3_COMMIT_BODY_H_

#include <cstdint>
#include <cstdio>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "client/commit_file.h"
#include "client/input/files.h"
#include "server/runtime/http/message.h"

namespace deltapolicy::s3 {

// Bytes that are kept in memory while they are few, and then in a temporary file.
class Spool {
 public:
  void Append(std::string_view bytes);
  // UNAVAILABLE if the file has failed.
  const absl::Status& status() const { return status_; }
  int64_t size() const { return size_; }
  // Gives fewer bytes at the end.
  absl::StatusOr<size_t> Read(int64_t offset, std::span<char> into) const;

 private:
  std::string start_;
  OwnedFile rest_;
  int64_t size_ = 0;
  absl::Status status_;
};

// The body of a commit's PUT. It is kept whole, so that the store gets just what was checked.
class CommitBody {
 public:
  // Reads it all. `decoded_size` is set if it is aws-chunked.
  absl::Status Receive(http::Stream& stream, std::optional<int64_t> decoded_size);

  // As it was sent.
  const Spool& sent() const { return sent_; }
  // As it will be stored, or why that cannot be told. It borrows the body.
  absl::StatusOr<CommitFile> File() const;

 private:
  Spool sent_;
  std::optional<Spool> decoded_;
  absl::Status decoding_;
};

}  // namespace deltapolicy::s3

#endif  // CLIENT_S3_COMMIT_BODY_H_
