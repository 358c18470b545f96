#ifndef SERVER_RUNTIME_HTTP_MESSAGE_H_
#define SERVER_RUNTIME_HTTP_MESSAGE_H_

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <cstdint>
#include <optional>
#include <span>
#include "absl/status/statusor.h"
#include "absl/strings/match.h"

namespace deltapolicy::http {

// Only those that are about the message. The library writes those about the connection.
using Headers = std::vector<std::pair<std::string, std::string>>;

// Whether a header concerns one connection alone, such as the `Upgrade: h2c` of Java's client.
inline bool IsAboutConnection(std::string_view name) {
  for (const std::string_view each :
       {"Connection", "Content-Length", "Expect", "Host", "HTTP2-Settings", "Keep-Alive",
        "Proxy-Authorization", "Proxy-Connection", "TE", "Trailer", "Transfer-Encoding",
        "Upgrade"}) {
    if (each.size() == name.size() && absl::EqualsIgnoreCase(each, name)) return true;
  }
  return false;
}

// The first value of a header, or empty.
inline std::string_view ValueOf(const Headers& headers, std::string_view name) {
  for (const auto& [each, value] : headers) {
    if (absl::EqualsIgnoreCase(each, name)) return value;
  }
  return {};
}

inline void Remove(std::string_view name, Headers& headers) {
  std::erase_if(headers,
                [&](const auto& each) { return absl::EqualsIgnoreCase(each.first, name); });
}

// For a handler that takes a request's body, and perhaps writes the response, as the bytes come.
// Each call blocks, and fails once the client has gone or has been silent for the timeout.
class Stream {
 public:
  virtual ~Stream() = default;

  // Gives 0 at the body's end.
  virtual absl::StatusOr<size_t> Read(std::span<char> into) = 0;
  // After this, what the handler returns is ignored.
  virtual absl::Status WriteHead(int status, const Headers& headers,
                                 std::optional<int64_t> length) = 0;
  virtual absl::Status Write(std::string_view bytes) = 0;
  // Without it, the connection is cut, so that the client cannot take a part for the whole.
  virtual absl::Status Finish() = 0;
};

struct Request {
  std::string method;
  // The path and the query, as they were sent.
  std::string target;
  Headers headers = {};
  std::string body = {};

  // The rest is of a request that a server took.
  std::string host = {};
  std::string proxy_authorization = {};
  // Of the body. Empty if that comes in chunks.
  std::optional<int64_t> length = 0;
  // Set in place of `body`, if the server streams.
  Stream* stream = nullptr;
  // As gRPC writes it, such as "ipv4:127.0.0.1:41234".
  std::string peer = {};
  // The first name in the client's certificate, if it showed one.
  std::string certificate_name = {};
  // True once the client has closed the connection. Only the request's handler may ask.
  std::function<bool()> is_abandoned = [] { return false; };

  std::string_view path() const { return std::string_view(target).substr(0, target.find('?')); }
};

struct Response {
  int status = 200;
  Headers headers = {};
  std::string body = {};
  // A server keeps it until the response has been written.
  std::shared_ptr<void> held = {};
};

inline Response Plain(int status, std::string_view text) {
  return {status, {{"Content-Type", "text/plain"}}, std::string(text) + "\n"};
}

}  // namespace deltapolicy::http

#endif  // SERVER_RUNTIME_HTTP_MESSAGE_H_
