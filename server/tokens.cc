#include "server/tokens.h"

#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "lib/text/text.h"

namespace deltapolicy {

Tokens::Hash Tokens::HashOf(std::string_view token) {
  Hash hash{};
  SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(), hash.data());
  return hash;
}

absl::StatusOr<Tokens> Tokens::Parse(std::string_view text, std::string_view file_name) {
  Tokens tokens;
  absl::ConsumePrefix(&text, "\xEF\xBB\xBF");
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
    tokens.entries_.push_back({HashOf(words.back()), words.size() == 2
                                                         ? std::string(words.front())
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
