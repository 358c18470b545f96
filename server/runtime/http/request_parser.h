#ifndef SERVER_RUNTIME_HTTP_REQUEST_PARSER_H_
#define SERVER_RUNTIME_HTTP_REQUEST_PARSER_H_

#include <cstdint>
#include <memory>
#include <string_view>
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "server/runtime/http/message.h"

namespace deltapolicy::http {

inline constexpr size_t kMaxHeadBytes = 64 << 10;

// Parses one HTTP/1.1 request from bytes that may be cut anywhere.
class RequestParser {
 public:
  explicit RequestParser(int64_t max_body_bytes);
  ~RequestParser();

  // Gives how many bytes it took, or 0 if it needs more after them. It stops after the head. The
  // failure is RESOURCE_EXHAUSTED for a body past the limit, and else INVALID_ARGUMENT.
  absl::StatusOr<size_t> Put(std::string_view bytes,
                             absl::FunctionRef<size_t(std::string_view)> take_body);

  bool has_head() const;
  bool is_done() const;

  // The rest needs the head.
  Request& request();
  bool keeps_alive() const;
  bool expects_continue() const;

 private:
  class Beast;
  std::unique_ptr<Beast> parser_;
};

// The reason phrase of a status, such as "Not Found".
std::string_view ReasonOf(int status);

}  // namespace deltapolicy::http

#endif  // SERVER_RUNTIME_HTTP_REQUEST_PARSER_H_
