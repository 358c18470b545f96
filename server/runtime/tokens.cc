#include "server/runtime/tokens.h"

#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

constexpr size_t kLeastSafeBytes = 16;

// Why a line, which is valid, may not be what was meant.
std::string_view DoubtOf(const std::vector<std::string_view>& words) {
  const std::string_view token = words.back();
  if (words.front().size() >= 2 * kLeastSafeBytes && words.front().size() > token.size())
    return "the name is longer than the token; the order is NAME TOKEN, and names are logged";
  if (token.size() < kLeastSafeBytes)
    return "the token has fewer than 16 characters; `openssl rand -hex 32` makes a good one";
  if (token.starts_with('"') || token.starts_with('\'')) return "the quotes are part of the token";
  // Base64 has an = only at its end.
  if (token.find('=') < token.find_last_not_of('='))
    return "the = is part of the token; a space separates a name from its token";
  return {};
}

}  // namespace

Tokens::Hash Tokens::HashOf(std::string_view token) {
  Hash hash{};
  SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(), hash.data());
  return hash;
}

absl::StatusOr<Tokens> Tokens::Parse(std::string_view text, std::string_view file_name) {
  Tokens tokens;
  absl::ConsumePrefix(&text, "\xEF\xBB\xBF");
  std::set<Hash> seen;
  int number = 0;
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    const std::vector<std::string_view> words =
        absl::StrSplit(line, absl::ByAnyChar(" \t\r"), absl::SkipEmpty());
    if (words.empty() || words.front().starts_with('#')) continue;
    // A comment after a token would otherwise become the token.
    if (words.size() > 2 || words.back().starts_with('#') ||
        !std::ranges::all_of(words.back(), absl::ascii_isgraph)) {
      return absl::InvalidArgumentError(absl::StrCat(
          file_name, ":", number, ": a line is TOKEN or NAME TOKEN, in printable ASCII"));
    }
    // "$NAME $TOKEN" with the second unset would otherwise make the name a token.
    if (words.size() == 1 && absl::ascii_isblank(absl::StripSuffix(line, "\r").back())) {
      return absl::InvalidArgumentError(absl::StrCat(
          file_name, ":", number,
          ": a name is followed by no token; if this is a token, remove the space after it"));
    }
    const Hash hash = HashOf(words.back());
    const std::string_view doubt =
        seen.insert(hash).second ? DoubtOf(words) : "an earlier line has the same token";
    if (!doubt.empty())
      tokens.warnings_.push_back(absl::StrCat(file_name, ":", number, ": ", doubt));
    tokens.entries_.push_back({hash, words.size() == 2 ? std::string(words.front())
                                                       : absl::StrCat("token on line ", number)});
  }
  if (tokens.entries_.empty())
    return absl::InvalidArgumentError(absl::StrCat(file_name, ": there are no tokens"));
  return tokens;
}

std::optional<std::string_view> Tokens::CallerOf(std::string_view authorization) const {
  constexpr std::string_view kScheme = "bearer ";
  if (!HasPrefixInAnyCase(authorization, kScheme)) return std::nullopt;
  const Hash given = HashOf(Trim(authorization.substr(kScheme.size())));
  std::optional<std::string_view> caller;
  for (const Entry& entry : entries_) {
    if (CRYPTO_memcmp(given.data(), entry.hash.data(), given.size()) == 0) caller = entry.name;
  }
  return caller;
}

}  // namespace deltapolicy
