#include "client/s3/request.h"

#include <curl/curl.h>
#include <algorithm>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "lib/status_macros.h"
#include "lib/text/text.h"
#include "lib/text/unicode.h"
#include "re2/re2.h"

namespace deltapolicy::s3 {
namespace {

constexpr LazyRE2 kAbsoluteTarget = {R"((?is)https?://([^/?#]*)(.*))"};
constexpr LazyRE2 kHostAndPort = {R"(([a-z0-9._-]+|\[[0-9a-f:.]+\])(?::(\d{1,5}))?)"};
constexpr LazyRE2 kIpAddress = {R"(\d+\.\d+\.\d+\.\d+|\[.*)"};
constexpr LazyRE2 kBucketName = {R"([A-Za-z0-9][A-Za-z0-9._-]*)"};
constexpr LazyRE2 kInLog = {R"((?i)(?:^|[/\\])[\s+]*_delta_log)", RE2::Latin1};
// Spark takes any number of digits for a version.
constexpr LazyRE2 kLikeCommit = {R"((?is)_delta_log.*?[/\\]\s*\d+\.json[\s/\\.]*$)", RE2::Latin1};
constexpr LazyRE2 kCommitKey = {R"((?s)(?:(.+)/)?_delta_log/(00\d{18})\.json)"};
// Some stores clean these up, so that a write lands under another name.
constexpr LazyRE2 kUnclean = {R"(^/|//|(?:^|/)\.\.?(?:/|$)|[\\\x00-\x1F\x7F])", RE2::Latin1};
constexpr LazyRE2 kHarmlessParameter = {
    R"((?i)x-id|AWSAccessKeyId|Signature|Expires|x-amz-(?:algorithm|credential|date|expires|signedheaders|signature|security-token|sdk-checksum-algorithm|checksum-\w+))"};
// Each makes an object of something other than the request's body.
constexpr std::string_view kIndirectWrites[] = {"x-amz-copy-source", "x-amz-rename-source",
                                                "x-amz-write-offset-bytes"};
// Each can write to a key that the request does not name.
constexpr std::string_view kHiddenWrites[] = {"x-amz-meta-snowball-auto-extract", "x-http-method",
                                              "x-http-method-override", "x-method-override"};

absl::Status CannotCheck(std::string_view why) { return absl::InvalidArgumentError(why); }

// A malformed escape stays as it is. uriparser would stop at a NUL, and hide the rest of the key.
std::string Unescaped(const std::string& text) {
  int size = 0;
  const std::unique_ptr<char, void (*)(void*)> plain(
      curl_easy_unescape(nullptr, text.c_str(), static_cast<int>(text.size()), &size), curl_free);
  return {plain.get(), static_cast<size_t>(size)};
}

bool Has(const http::Request& request, std::string_view header) {
  return std::ranges::any_of(request.headers, [&](const auto& each) {
    return absl::EqualsIgnoreCase(each.first, header);
  });
}

// Stores differ on which value of a repeated header counts.
absl::StatusOr<std::string_view> OnlyValueOf(const http::Request& request,
                                             std::string_view header) {
  if (std::ranges::count_if(request.headers, [&](const auto& each) {
        return absl::EqualsIgnoreCase(each.first, header);
      }) > 1)
    return CannotCheck(absl::StrCat("The header ", header, " appears twice."));
  return http::ValueOf(request.headers, header);
}

absl::Status CheckWritesOnlyItsKey(const http::Request& request) {
  ASSIGN_OR_RETURN(const std::string_view type, OnlyValueOf(request, "Content-Type"));
  if (request.method == "POST" && absl::StrContainsIgnoreCase(type, "multipart/"))
    return CannotCheck("A form's upload names its key in its body. Use a PUT.");
  for (const std::string_view header : kHiddenWrites) {
    if (Has(request, header))
      return CannotCheck(absl::StrCat("With ", header, ", a request could write any key."));
  }
  return absl::OkStatus();
}

absl::Status CheckIsOnePut(const http::Request& request) {
  constexpr std::string_view kHow = " Write a commit with one PUT, with If-None-Match: *.";
  const std::string_view query =
      absl::StripPrefix(std::string_view(request.target).substr(request.path().size()), "?");
  for (const std::string_view pair :
       absl::StrSplit(query, absl::ByAnyChar("&;"), absl::SkipEmpty())) {
    const std::string name = Unescaped(std::string(pair.substr(0, pair.find('='))));
    if (name == "uploads" || name == "uploadId" || name == "partNumber")
      return CannotCheck(absl::StrCat("A multipart upload cannot be checked.", kHow));
    if (!RE2::FullMatch(name, *kHarmlessParameter) &&
        !absl::EqualsIgnoreCase(pair, "X-Amz-Content-Sha256=UNSIGNED-PAYLOAD"))
      return CannotCheck(absl::StrCat("The parameter ", Quote(name), " is not known.", kHow));
  }
  if (request.method != "PUT") return CannotCheck(absl::StrCat("This is not a PUT.", kHow));
  if (std::ranges::any_of(kIndirectWrites, std::bind_front(Has, std::cref(request))))
    return CannotCheck(absl::StrCat("A copy, a rename or an append cannot be checked.", kHow));
  ASSIGN_OR_RETURN(const std::string_view condition, OnlyValueOf(request, "If-None-Match"));
  if (Has(request, "If-Match") || (Has(request, "If-None-Match") && condition != "*"))
    return CannotCheck(absl::StrCat("A commit may not be overwritten.", kHow));
  return absl::OkStatus();
}

absl::StatusOr<std::optional<int64_t>> DecodedSizeOf(const http::Request& request) {
  ASSIGN_OR_RETURN(const std::string_view hash, OnlyValueOf(request, "x-amz-content-sha256"));
  ASSIGN_OR_RETURN(const std::string_view coding, OnlyValueOf(request, "Content-Encoding"));
  ASSIGN_OR_RETURN(const std::string_view size,
                   OnlyValueOf(request, "x-amz-decoded-content-length"));
  const bool in_chunks = hash.starts_with("STREAMING-");
  if (!coding.empty() && coding != "identity" && !(in_chunks && coding == "aws-chunked"))
    return CannotCheck(absl::StrCat("The Content-Encoding ", Quote(coding), " cannot be checked."));
  if (!in_chunks) return std::nullopt;
  if (int64_t bytes = 0; absl::SimpleAtoi(size, &bytes) && bytes >= 0) return bytes;
  return CannotCheck("An aws-chunked body needs x-amz-decoded-content-length.");
}

}  // namespace

absl::StatusOr<std::string> AddressToStore(const Hosts& hosts, http::Request& request) {
  if (request.method == "CONNECT") {
    return absl::PermissionDeniedError(absl::StrCat(
        "The gateway cannot see commits in a tunnel to ", Quote(request.target),
        ". Give the writer an http:// endpoint; the gateway reaches the store over TLS."));
  }
  std::string authority, rest;
  const bool as_proxy = RE2::FullMatch(request.target, *kAbsoluteTarget, &authority, &rest);
  if (as_proxy) {
    request.target = rest.starts_with('/') ? rest : "/" + rest;
    // The signature covers the header, which may spell a default port in another way.
    if (absl::StripSuffix(request.host, ":80") != absl::StripSuffix(authority, ":80"))
      request.host = authority;
  }
  const std::string given = absl::AsciiStrToLower(request.host);
  if (std::string host, port;
      request.target.starts_with('/') && RE2::FullMatch(given, *kHostAndPort, &host, &port)) {
    const bool is_stores_port =
        !as_proxy || port == hosts.store_port || port.empty() || port == "80";
    // An address without its port may be another service's.
    const bool is_address = host == "localhost" || RE2::FullMatch(host, *kIpAddress);
    const bool is_own = as_proxy ? given == hosts.gate_address : is_address;
    if (is_own || std::ranges::count(hosts.gate, host) > 0) return "";
    for (const std::string& name : hosts.store) {
      if (!is_stores_port || (is_address && port != hosts.store_port)) break;
      if (host == name) return "";
      std::string_view bucket = host;
      if (absl::ConsumeSuffix(&bucket, "." + name) && RE2::FullMatch(bucket, *kBucketName))
        return std::string(bucket);
    }
  }
  return absl::PermissionDeniedError(absl::StrCat(
      "The gateway serves only the store ", hosts.store.front(), ", and this request is for ",
      Quote(request.host), ". If that is the store, give it as --endpoint. If it is another ",
      "service, add it to NO_PROXY."));
}

absl::StatusOr<std::optional<Commit>> CommitOf(const http::Request& request, std::string bucket) {
  RETURN_IF_ERROR(CheckWritesOnlyItsKey(request));
  const std::string& method = request.method;
  if (method == "GET" || method == "HEAD" || method == "DELETE" || method == "OPTIONS")
    return std::nullopt;
  const std::string path = Unescaped(std::string(request.path().substr(1)));
  // Some stores decode a key twice, and some cut it at a #.
  const std::string loose = Unescaped(Unescaped(path));
  if (!RE2::PartialMatch(loose, *kInLog)) return std::nullopt;
  if (RE2::PartialMatch(loose, *kUnclean) || absl::StrContains(request.target, '#') ||
      !IsUtf8(path))
    return CannotCheck(
        "Stores interpret this key in different ways. Write it without //, .., \\ or #.");
  if (!RE2::PartialMatch(loose, *kLikeCommit)) return std::nullopt;
  std::string_view key = path;
  if (bucket.empty()) {
    bucket = path.substr(0, path.find('/'));
    key.remove_prefix(std::min(key.size(), bucket.size() + 1));
  }
  Commit commit{.bucket = bucket, .table = {}};
  // Some stores read a + as a space.
  if (!RE2::FullMatch(bucket, *kBucketName) || absl::StrContains(request.path(), '+') ||
      !RE2::FullMatch(key, *kCommitKey, &commit.table, &commit.version)) {
    return CannotCheck(
        "The key looks like a commit's. Spell it TABLE/_delta_log/, 20 digits and .json, with any "
        "+ as %2B.");
  }
  RETURN_IF_ERROR(CheckIsOnePut(request));
  ASSIGN_OR_RETURN(commit.decoded_size, DecodedSizeOf(request));
  return commit;
}

std::string AuthorizationOf(const http::Request& request) {
  if (const std::string_view token = http::ValueOf(request.headers, kTokenHeader); !token.empty())
    return absl::StrCat("Bearer ", token);
  std::string_view given = request.proxy_authorization;
  std::string pair;
  if (!absl::ConsumePrefix(&given, "Basic ") || !absl::Base64Unescape(given, &pair))
    return request.proxy_authorization;
  return "Bearer " + pair.substr(pair.find(':') + 1);
}

}  // namespace deltapolicy::s3
