#include "lib/policy/name_pattern.h"

#include <algorithm>
#include <utility>
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "lib/policy/location.h"
#include "lib/text/text.h"
#include "re2/re2.h"

namespace deltapolicy {
namespace {

constexpr size_t kMaxNamePatternBytes = 1024;
const LazyRE2 kPiece = {R"((\{\w+\}|[*?]|[^{}*?]+))"};

// Words in braces, wildcards, and the text between them. Empty if a brace is out of place.
std::vector<std::string> PiecesOf(std::string_view text) {
  std::vector<std::string> pieces;
  for (std::string piece; RE2::Consume(&text, *kPiece, &piece);)
    pieces.push_back(piece.starts_with('{') ? absl::AsciiStrToLower(piece) : piece);
  return text.empty() ? pieces : std::vector<std::string>();
}

absl::Status Fault(std::string_view text, std::string_view what) {
  return absl::InvalidArgumentError(absl::StrCat(Quote(text), " ", what));
}

}  // namespace

struct NamePattern::Form {
  explicit Form(std::string_view glob) : expression(Translate(glob, words), RE2::Quiet) {}

  static std::string Translate(std::string_view glob, std::vector<std::string>& words) {
    std::string pattern = "(?s)";
    for (const std::string& piece : PiecesOf(glob)) {
      if (piece.starts_with('{')) words.push_back(piece);
      pattern += piece.starts_with('{') ? "([^/]+)"
                 : piece == "*"         ? ".*"
                 : piece == "?"         ? "."
                                        : RE2::QuoteMeta(piece);
    }
    return pattern;
  }

  // With their braces, one for each group.
  std::vector<std::string> words;
  RE2 expression;
};

absl::StatusOr<NamePattern> NamePattern::Compile(std::string_view location, std::string_view name) {
  const std::string glob = WithoutEndSlashes(location);
  const std::vector<std::string> pieces = PiecesOf(Trim(name));
  if (glob.size() > kMaxNamePatternBytes || PiecesOf(glob).empty())
    return Fault(location, "is not a location pattern, such as s3://lake/{schema}/{table}");
  if (name.size() > kMaxNamePatternBytes || pieces.empty() ||
      name.find_first_of("*?") != std::string::npos)
    return Fault(name, "is not a name, such as {schema}.{table}");
  if (glob.find_first_of("/*") != 0 && !absl::StrContains(glob, ":/"))
    return Fault(location, "must match a whole location, so it starts with a scheme, / or *");

  NamePattern pattern;
  pattern.forms_.push_back(std::make_shared<Form>(glob));
  const std::vector<std::string>& words = pattern.forms_.front()->words;
  for (const std::string& word : words) {
    if (std::ranges::count(words, word) > 1) return Fault(location, "has " + word + " twice");
  }
  for (const std::string& piece : pieces) {
    if (piece.starts_with('{') && std::ranges::count(words, piece) == 0)
      return Fault(name, "uses " + piece + ", which the location lacks");
    pattern.name_ += piece;
  }
  if (const std::string normal = NormalizeLocationGlob(glob); normal != glob) {
    if (auto form = std::make_shared<Form>(normal); form->words == words)
      pattern.forms_.push_back(std::move(form));
  }
  return pattern;
}

std::optional<std::string> NamePattern::NameOf(std::string_view location) const {
  for (const std::shared_ptr<const Form>& form : forms_) {
    std::vector<std::string_view> groups(form->words.size() + 1);
    if (!form->expression.Match(location, 0, location.size(), RE2::ANCHOR_BOTH, groups.data(),
                                static_cast<int>(groups.size())))
      continue;
    std::vector<std::pair<std::string_view, std::string_view>> values;
    for (size_t at = 1; at < groups.size(); ++at)
      values.emplace_back(form->words[at - 1], groups[at]);
    return absl::StrReplaceAll(name_, values);
  }
  return std::nullopt;
}

}  // namespace deltapolicy
