#include "server/runtime/http/gzip.h"

#include <zlib.h>
#include <cstring>
#include "absl/strings/str_cat.h"

namespace deltapolicy::http {

int64_t InflatedSize(std::string_view gzip) {
  uint32_t size = 0;
  if (gzip.size() > sizeof size) std::memcpy(&size, &gzip[gzip.size() - sizeof size], sizeof size);
  return size;
}

absl::StatusOr<std::string> Inflate(std::string_view gzip) {
  constexpr int kGzipHeader = 16;
  std::string text(InflatedSize(gzip), 0);
  z_stream stream{};
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(gzip.data()));
  stream.avail_in = gzip.size();
  stream.next_out = reinterpret_cast<Bytef*>(text.data());
  stream.avail_out = text.size();
  const bool whole = inflateInit2(&stream, kGzipHeader + MAX_WBITS) == Z_OK &&
                     inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_in == 0;
  const char* cause = stream.msg != nullptr ? stream.msg : "it is cut short, or has several parts";
  inflateEnd(&stream);
  if (whole) return text;
  return absl::InvalidArgumentError(absl::StrCat("The body is not gzip: ", cause, "."));
}

}  // namespace deltapolicy::http
