#include "server/runtime/http/exchange.h"

#include <poll.h>
#include <algorithm>
#include <utility>
#include "absl/strings/str_cat.h"
#include "lib/status_macros.h"

namespace deltapolicy::http {
namespace {

constexpr size_t kStreamedBytes = 256 << 10;
constexpr size_t kKeptBytes = 16 << 10;

bool HasNoBody(int status) { return status == 204 || status == 304; }

}  // namespace

Transport::Progress Inbox::Fill(Transport& transport, size_t most) {
  if (start_ > 0) std::ranges::copy(unread(), bytes_.begin());
  end_ -= std::exchange(start_, 0);
  if (bytes_.size() < end_ + most) bytes_.resize(end_ + most);
  const Transport::Progress progress = transport.Read(std::span(bytes_).subspan(end_, most));
  end_ += progress.bytes;
  return progress;
}

void Inbox::Shrink() {
  if (bytes_.size() <= kKeptBytes) return;
  std::string(unread()).swap(bytes_);
  start_ = 0;
  end_ = bytes_.size();
}

std::string HeadOf(int status, const Headers& headers, std::optional<int64_t> length,
                   bool keeps_alive) {
  std::string head = absl::StrCat("HTTP/1.1 ", status, " ", ReasonOf(status), "\r\n");
  for (const auto& [name, value] : headers) absl::StrAppend(&head, name, ": ", value, "\r\n");
  if (!HasNoBody(status)) {
    absl::StrAppend(&head, length ? absl::StrCat("Content-Length: ", *length, "\r\n")
                                  : "Transfer-Encoding: chunked\r\n");
  }
  absl::StrAppend(&head, "Connection: ", keeps_alive ? "keep-alive" : "close", "\r\n\r\n");
  return head;
}

BlockingStream::BlockingStream(Transport& transport, Inbox& inbox, RequestParser& parser,
                               absl::Duration timeout, absl::FunctionRef<bool()> may_keep_alive)
    : transport_(transport),
      inbox_(inbox),
      parser_(parser),
      timeout_(timeout),
      may_keep_alive_(may_keep_alive),
      is_head_(parser.request().method == "HEAD"),
      owes_continue_(parser.expects_continue()) {}

absl::Status BlockingStream::Await(Transport::Progress::Need need) const {
  using enum Transport::Progress::Need;
  if (need == kNothing) return absl::OkStatus();
  if (need == kClosed) return absl::CancelledError("the client closed the connection");
  pollfd ready{transport_.socket(), static_cast<short>(need == kReadable ? POLLIN : POLLOUT), 0};
  return poll(&ready, 1, static_cast<int>(absl::ToInt64Milliseconds(timeout_))) != 0
             ? absl::OkStatus()
             : absl::DeadlineExceededError("the client was silent for too long");
}

absl::Status BlockingStream::Send(std::string_view bytes) {
  while (!bytes.empty()) {
    const Transport::Progress progress = transport_.Write(bytes);
    bytes.remove_prefix(progress.bytes);
    RETURN_IF_ERROR(Await(progress.need));
  }
  return absl::OkStatus();
}

absl::StatusOr<size_t> BlockingStream::Read(std::span<char> into) {
  if (std::exchange(owes_continue_, false) && !has_responded_) reading_ = Send(kContinue);
  size_t count = 0;
  const auto copy = [&](std::string_view bytes) {
    return count = bytes.copy(into.data(), into.size());
  };
  while (reading_.ok() && count == 0 && !parser_.is_done()) {
    const absl::StatusOr<size_t> taken = parser_.Put(inbox_.unread(), copy);
    inbox_.Take(taken.value_or(0));
    reading_ = taken.value_or(1) == 0 ? Await(inbox_.Fill(transport_, kStreamedBytes).need)
                                      : taken.status();
  }
  if (!reading_.ok()) return reading_;
  return count;
}

void BlockingStream::SkipBody() {
  if (owes_continue_ || parser_.is_done()) return;
  for (std::string ignored(kKeptBytes, 0); Read(ignored).value_or(0) > 0;) continue;
}

absl::Status BlockingStream::WriteHead(int status, const Headers& headers,
                                       std::optional<int64_t> length) {
  has_responded_ = true;
  in_chunks_ = !length && !is_head_ && !HasNoBody(status);
  keeps_alive_ = parser_.is_done() && parser_.keeps_alive() && may_keep_alive_();
  return Send(HeadOf(status, headers, length, keeps_alive_));
}

absl::Status BlockingStream::Write(std::string_view bytes) {
  if (is_head_ || bytes.empty()) return absl::OkStatus();
  return in_chunks_ ? Send(absl::StrCat(absl::Hex(bytes.size()), "\r\n", bytes, "\r\n"))
                    : Send(bytes);
}

absl::Status BlockingStream::Finish() {
  RETURN_IF_ERROR(Send(in_chunks_ ? "0\r\n\r\n" : ""));
  finished_ = true;
  return absl::OkStatus();
}

}  // namespace deltapolicy::http
