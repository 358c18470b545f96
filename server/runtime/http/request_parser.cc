#include "server/runtime/http/request_parser.h"

#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/status.hpp>
#include <optional>
#include <utility>
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace deltapolicy::http {

namespace wire = boost::beast::http;

// Each costs 64 bytes or more, and can be sent in four.
constexpr size_t kMaxHeaders = 256;

class RequestParser::Beast final : public wire::basic_parser<true> {
 public:
  using Error = boost::beast::error_code;
  using Text = boost::beast::string_view;

  Request request;
  int64_t max_body_bytes = 0;
  bool expects_continue = false, has_host = false;
  // What Beast accepts, and two servers could read in two ways.
  const char* ambiguity = nullptr;
  absl::FunctionRef<size_t(std::string_view)>* take_body = nullptr;

 private:
  void on_request_impl(wire::verb, Text method, Text target, int, Error&) override {
    request.method = method;
    request.target = target;
  }

  void on_field_impl(wire::field field, Text name, Text value, Error&) override {
    if (field == wire::field::host) {
      if (std::exchange(has_host, true)) ambiguity = "it has two Host headers";
      request.host = value;
    }
    if (field == wire::field::transfer_encoding && !absl::EqualsIgnoreCase(value, "chunked"))
      ambiguity = "the only Transfer-Encoding is chunked";
    if (field == wire::field::proxy_authorization) request.proxy_authorization = value;
    if (field == wire::field::expect)
      expects_continue = absl::EqualsIgnoreCase(value, "100-continue");
    if (request.headers.size() == kMaxHeaders) {
      ambiguity = "it has too many headers";
    } else if (!IsAboutConnection(name)) {
      request.headers.emplace_back(name, value);
    }
  }

  void on_header_impl(Error&) override {
    request.length =
        chunked() ? std::nullopt : std::optional<int64_t>(content_length().value_or(0));
  }

  size_t on_body_impl(Text bytes, Error&) override { return (*take_body)(bytes); }
  size_t on_chunk_body_impl(uint64_t, Text bytes, Error&) override { return (*take_body)(bytes); }

  void on_response_impl(int, Text, int, Error&) override {}
  void on_trailer_field_impl(wire::field, Text, Text, Error&) override {}
  void on_body_init_impl(const boost::optional<uint64_t>&, Error&) override {}
  void on_chunk_header_impl(uint64_t, Text, Error&) override {}
  void on_finish_impl(Error&) override {}
};

RequestParser::RequestParser(int64_t max_body_bytes) : parser_(std::make_unique<Beast>()) {
  parser_->max_body_bytes = max_body_bytes;
  parser_->header_limit(kMaxHeadBytes);
  parser_->body_limit(max_body_bytes);
}

RequestParser::~RequestParser() = default;

absl::StatusOr<size_t> RequestParser::Put(std::string_view bytes,
                                          absl::FunctionRef<size_t(std::string_view)> take_body) {
  if (bytes.empty()) return 0;
  Beast::Error error;
  parser_->take_body = &take_body;
  const size_t taken = parser_->put(boost::asio::const_buffer(bytes.data(), bytes.size()), error);
  if (error == wire::error::body_limit) {
    return absl::ResourceExhaustedError(
        absl::StrCat("The body has more than ", parser_->max_body_bytes, " bytes."));
  }
  // Beast would wait for the end of a chunk's first line for ever.
  if (error == wire::error::need_more && bytes.size() - taken > kMaxHeadBytes)
    error = wire::error::header_limit;
  if (parser_->ambiguity == nullptr && (!error || error == wire::error::need_more)) return taken;
  return absl::InvalidArgumentError(absl::StrCat(
      "This is not HTTP/1.1: ", parser_->ambiguity ? parser_->ambiguity : error.message(), "."));
}

bool RequestParser::has_head() const { return parser_->is_header_done(); }
bool RequestParser::is_done() const { return parser_->is_done(); }
Request& RequestParser::request() { return parser_->request; }
bool RequestParser::keeps_alive() const { return parser_->keep_alive(); }
bool RequestParser::expects_continue() const { return parser_->expects_continue; }

std::string_view ReasonOf(int status) { return wire::obsolete_reason(wire::int_to_status(status)); }

}  // namespace deltapolicy::http
