#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "absl/strings/str_cat.h"
#include "server/runtime/http/request_parser.h"

namespace deltapolicy::http {
namespace {

using ::testing::HasSubstr;

// The body, or what is wrong, when the text arrives `step` bytes at a time.
std::string BodyOf(std::string_view text, size_t step = 1 << 20) {
  RequestParser parser(/*max_body_bytes=*/10);
  std::string unread, body;
  const auto keep = [&](std::string_view bytes) { return body += bytes, bytes.size(); };
  while (!parser.is_done()) {
    const absl::StatusOr<size_t> taken = parser.Put(unread, keep);
    if (!taken.ok()) return std::string(taken.status().message());
    unread.erase(0, *taken);
    if (*taken > 0) continue;
    if (text.empty()) return "unfinished";
    unread += text.substr(0, step);
    text.remove_prefix(std::min(step, text.size()));
  }
  return body;
}

std::string Put(std::string_view headers, std::string_view body = "") {
  return absl::StrCat("PUT /a HTTP/1.1\r\n", headers, "\r\n\r\n", body);
}

TEST(RequestParser, ReadsABodyHoweverItIsCut) {
  for (const size_t step : {1, 3, 1000}) {
    EXPECT_EQ(BodyOf(Put("Content-Length: 5", "hello"), step), "hello");
    EXPECT_EQ(BodyOf(Put("Transfer-Encoding: chunked", "2\r\nhe\r\n3\r\nllo\r\n0\r\n\r\n"), step),
              "hello");
    EXPECT_EQ(BodyOf(Put("Content-Length: 5", "hell"), step), "unfinished");
  }
}

TEST(RequestParser, RefusesWhatTwoServersCouldReadInTwoWays) {
  for (const char* headers :
       {"Host: a\r\nHost: b", "Transfer-Encoding: gzip", "Content-Length: 1\r\nContent-Length: 2",
        "Content-Length: 1\r\nTransfer-Encoding: chunked"}) {
    EXPECT_THAT(BodyOf(Put(headers, "0\r\n\r\n")), HasSubstr("not HTTP/1.1")) << headers;
  }
}

TEST(RequestParser, BoundsTheHeadTheBodyAndAChunksFirstLine) {
  const std::string endless(2 * kMaxHeadBytes, 'a');
  EXPECT_THAT(BodyOf(Put("Content-Length: 11")), HasSubstr("more than 10 bytes"));
  std::string many = "A:";
  for (int count = 0; count < 300; ++count) many += "\r\nA:";
  EXPECT_THAT(BodyOf(Put(many)), HasSubstr("too many headers"));
  EXPECT_THAT(BodyOf(Put("A: " + endless), 4096), HasSubstr("not HTTP/1.1"));
  EXPECT_THAT(BodyOf(Put("Transfer-Encoding: chunked", "1;" + endless), 4096),
              HasSubstr("not HTTP/1.1"));
}

}  // namespace
}  // namespace deltapolicy::http
