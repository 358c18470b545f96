#ifndef SERVER_RUNTIME_HTTP_EXCHANGE_H_
#define SERVER_RUNTIME_HTTP_EXCHANGE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/runtime/http/message.h"
#include "server/runtime/http/request_parser.h"
#include "server/runtime/http/transport.h"

namespace deltapolicy::http {

inline constexpr std::string_view kContinue = "HTTP/1.1 100 Continue\r\n\r\n";

// The bytes that a connection has received, and no request has taken yet.
class Inbox {
 public:
  std::string_view unread() const { return std::string_view(bytes_).substr(start_, end_ - start_); }
  void Take(size_t count) { start_ += count; }
  // Reads once, up to `most` bytes.
  Transport::Progress Fill(Transport& transport, size_t most);
  // Frees what a large request left.
  void Shrink();

 private:
  std::string bytes_;
  size_t start_ = 0, end_ = 0;
};

// With no `length`, the body comes in chunks.
std::string HeadOf(int status, const Headers& headers, std::optional<int64_t> length,
                   bool keeps_alive);

// The rest of one exchange, on a handler's thread. Its arguments must outlive it.
class BlockingStream final : public Stream {
 public:
  BlockingStream(Transport& transport, Inbox& inbox, RequestParser& parser, absl::Duration timeout,
                 absl::FunctionRef<bool()> may_keep_alive);

  absl::StatusOr<size_t> Read(std::span<char> into) override;
  absl::Status WriteHead(int status, const Headers& headers,
                         std::optional<int64_t> length) override;
  absl::Status Write(std::string_view bytes) override;
  absl::Status Finish() override;

  // Reads the body to its end, unless the client is still waiting to be asked for it. Many clients
  // read no response until they have sent all.
  void SkipBody();
  bool has_responded() const { return has_responded_; }
  bool keeps_alive() const { return keeps_alive_ && finished_; }

 private:
  absl::Status Await(Transport::Progress::Need need) const;
  absl::Status Send(std::string_view bytes);

  Transport& transport_;
  Inbox& inbox_;
  RequestParser& parser_;
  absl::Duration timeout_;
  absl::FunctionRef<bool()> may_keep_alive_;
  bool is_head_, owes_continue_;
  absl::Status reading_;
  bool has_responded_ = false, in_chunks_ = false, keeps_alive_ = false, finished_ = false;
};

}  // namespace deltapolicy::http

#endif  // SERVER_RUNTIME_HTTP_EXCHANGE_H_
