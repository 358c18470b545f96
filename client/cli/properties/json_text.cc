#include "client/cli/properties/json_text.h"

#include <re2/re2.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "absl/strings/match.h"
#include "client/input/encoding.h"

namespace deltapolicy::cli {
namespace {

// A comment, or else a run of text that holds none: a string may have the marks of one.
const LazyRE2 kPiece = {
    R"re((?s)((?:#|//|```)[^\n]*|/\*.*?\*/)|"(?:[^"\\\n]|\\[^\n])*"?|[^"#/`]+|/\*.*|.)re",
    RE2::Latin1};
const LazyRE2 kOpening = {R"re((?s)(?:\s|(?:#|//|```)[^\n]*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*[{\[])re",
                          RE2::Latin1};

// With spaces in place of comments, so that line numbers hold.
std::string WithoutComments(std::string_view text) {
  std::string plain(text);
  std::string_view comment;
  for (std::string_view rest = text; RE2::Consume(&rest, *kPiece, &comment);) {
    if (comment.empty()) continue;
    const auto start = plain.begin() + (comment.data() - text.data());
    std::replace_if(start, start + std::ssize(comment), [](char c) { return c != '\n'; }, ' ');
  }
  return plain;
}

// The parser's own message would repeat the text, which may hold a secret.
absl::Status SyntaxFault(std::string_view text, size_t at, std::string_view parser_said) {
  const size_t last_token = text.substr(0, at).find_last_not_of(" \t\n");
  if (absl::StrContains(parser_said, "UTF-8"))
    return LineFault(LineAt(text, at), "the text is not valid UTF-8; save the file as UTF-8");
  if (at >= text.size() || text[at] == '\n')
    return LineFault(LineAt(text, last_token),
                     "the JSON is cut off, or a string has no closing quote");
  if (text[last_token] == ',' && (text[at] == '}' || text[at] == ']'))
    return LineFault(LineAt(text, last_token), "JSON allows no comma after the last item");
  if (absl::StrContains(parser_said, "control character"))
    return LineFault(LineAt(text, at), "a JSON string holds a tab or another control character");
  return LineFault(LineAt(text, at),
                   "this is not valid JSON: look for a missing comma, colon or bracket, or text "
                   "without plain double quotes");
}

}  // namespace

bool LooksLikeJson(std::string_view text) { return RE2::Consume(&text, *kOpening); }

absl::StatusOr<std::vector<JsonDocument>> SplitJson(std::string_view text) {
  const std::string plain = WithoutComments(text);
  std::istringstream input(plain);
  std::vector<JsonDocument> documents;
  int line = 1;
  for (size_t counted = 0; !(input >> std::ws).eof();) {
    const auto start = static_cast<size_t>(input.tellg());
    line += LineAt(std::string_view(plain).substr(counted), start - counted) - 1;
    counted = start;
    if (plain[start] != '{' && plain[start] != '[')
      return LineFault(line, "there is text outside the JSON object");
    try {
      nlohmann::json document;
      input >> document;
    } catch (const nlohmann::json::parse_error& error) {
      return SyntaxFault(plain, start + error.byte - 1, error.what());
    } catch (const nlohmann::json::out_of_range&) {
      return LineFault(line, "the JSON that starts here has a number that is too large");
    }
    documents.push_back({line, plain.substr(start, static_cast<size_t>(input.tellg()) - start)});
  }
  return documents;
}

}  // namespace deltapolicy::cli
