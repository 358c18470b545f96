#ifndef SERVER_RUNTIME_HTTP_GZIP_H_
#define SERVER_RUNTIME_HTTP_GZIP_H_

#include <cstdint>
#include <string>
#include <string_view>
#include "absl/status/statusor.h"

namespace deltapolicy::http {

// The size that a gzip body says it has when inflated, or 0 if it is too short to say.
int64_t InflatedSize(std::string_view gzip);

// Fails unless the body is one whole gzip member of just that size.
absl::StatusOr<std::string> Inflate(std::string_view gzip);

}  // namespace deltapolicy::http

#endif  // SERVER_RUNTIME_HTTP_GZIP_H_
