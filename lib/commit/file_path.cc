#include "lib/commit/file_path.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <string>

#include "absl/hash/hash.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace deltapolicy {
namespace {

constexpr LazyRE2 kBracketedHost = {
    R"((?:[A-Za-z][A-Za-z0-9+.-]*:)?//(?:[^/\[\]]*@)?\[[[:xdigit:]:.]+\])"};
constexpr LazyRE2 kScheme = {R"([A-Za-z][A-Za-z0-9+.-]*:/)"};
constexpr LazyRE2 kSpaceOrControl = {R"([\p{Z}\p{Cc}])"};
constexpr LazyRE2 kVectorFile = {R"((?:^|/)deletion_vector_[[:xdigit:]-]{36}\.bin$)"};

constexpr auto kPlain = [] {
  std::array<bool, 256> plain{};
  for (const unsigned char c :
       std::string_view("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                        "0123456789_-!.~'()*@&=+$,;/"))
    plain[c] = true;
  return plain;
}();

bool IsPlain(unsigned char c) { return kPlain[c]; }

std::string_view FaultOfCharacters(std::string_view path) {
  bool beyond_ascii = false;
  for (size_t at = 0; at < path.size(); ++at) {
    const unsigned char c = path[at];
    if (IsPlain(c) || c == ':') continue;
    if (c >= 0x80) {
      beyond_ascii = true;
    } else if (c == '%') {
      if (at + 2 >= path.size() || !absl::ascii_isxdigit(path[at + 1]) ||
          !absl::ascii_isxdigit(path[at + 2]))
        return "has a % that starts no escape";
    } else if (c == '?' || c == '#') {
      return "has a ? or a #, at which readers cut it";
    } else {
      return c == ' ' ? "has a space" : "has a character that a URI cannot hold";
    }
  }
  return beyond_ascii && RE2::PartialMatch(path, *kSpaceOrControl)
             ? "has a space or a control character"
             : "";
}

}  // namespace

std::string_view FaultOfPath(std::string_view path) {
  // Nearly every path is plain, and a loop without a branch runs through it faster.
  bool plain = true;
#pragma GCC unroll 8
  for (const char c : path) plain &= IsPlain(c);
  if (!plain) {
    const size_t colon = path.find(':');
    if (colon < path.find('/') && !HasScheme(path)) return "has a colon in its first segment";
    // Only a host's address may have brackets.
    if (absl::StrContains(path, '[')) RE2::Consume(&path, *kBracketedHost);
    if (const std::string_view fault = FaultOfCharacters(path); !fault.empty()) return fault;
  }
  const std::string_view name = path.substr(path.rfind('/') + 1);
  const bool host_alone = path.substr(0, path.size() - name.size()).ends_with("://");
  return name.empty() || name == "." || name == ".." || host_alone ? "names a folder" : "";
}

bool HasScheme(std::string_view path) { return RE2::Consume(&path, *kScheme); }

size_t PathId(std::string_view path) {
  if (path.starts_with("file:/")) path.remove_prefix(5);
  bool is_normal = !absl::StrContains(path, '%');
  for (size_t at = path.find('/', 1); is_normal && at != std::string_view::npos;
       at = path.find('/', at + 1))
    is_normal = path[at - 1] != '/' && path[at - 1] != '.';
  if (is_normal) return absl::HashOf(path);
  std::string normal = path.starts_with('/') ? "/" : "";
  for (const std::string_view segment : absl::StrSplit(path, '/', absl::SkipEmpty())) {
    if (segment != ".") absl::StrAppend(&normal, segment, "/");
  }
  for (size_t at = normal.find('%'); at != std::string::npos; at = normal.find('%', at + 1)) {
    for (size_t digit = at + 1; digit < std::min(at + 3, normal.size()); ++digit)
      normal[digit] = absl::ascii_toupper(normal[digit]);
  }
  return absl::HashOf(absl::StripSuffix(normal, "/"));
}

bool IsDeletionVectorFile(std::string_view path) {
  return path.ends_with(".bin") && RE2::PartialMatch(path, *kVectorFile);
}

}  // namespace deltapolicy
