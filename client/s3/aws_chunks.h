#ifndef CLIENT_S3_AWS_CHUNKS_H_
#define CLIENT_S3_AWS_CHUNKS_H_

#include <cstdint>
#include <string>
#include <string_view>
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace deltapolicy::s3 {

// Decodes S3's aws-chunked encoding, from bytes that may be cut anywhere. The chunks' signatures
// and the trailer's checksum are the store's to check.
class ChunkDecoder {
 public:
  absl::Status Put(std::string_view bytes, absl::FunctionRef<void(std::string_view)> take);
  // Whether the last chunk has come.
  bool is_done() const { return state_ == kTrailer; }

 private:
  enum State : uint8_t { kSize, kData, kEndOfData, kTrailer };

  absl::Status TakeLine();

  State state_ = kSize;
  std::string line_;
  uint64_t left_ = 0;
};

}  // namespace deltapolicy::s3

#endif  // CLIENT_S3_AWS_CHUNKS_H_
