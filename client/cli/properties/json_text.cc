#include "client/cli/properties/json_text.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "client/cli/properties/encoding.h"

namespace deltapolicy::cli {
namespace {

constexpr size_t kNone = std::string_view::npos;

// The length of the comment that starts the text: 0 for none, and kNone when it never ends.
size_t CommentLength(std::string_view text) {
  if (text.starts_with('#') || text.starts_with("//") || text.starts_with("```")) {
    return std::min(text.find('\n'), text.size());
  }
  if (!text.starts_with("/*")) return 0;
  const size_t end = text.find("*/", 2);
  return end == kNone ? kNone : end + 2;
}

class Splitter {
 public:
  explicit Splitter(std::string_view text) : rest_(text) {}

  absl::StatusOr<std::vector<JsonDocument>> Split() && {
    while (!rest_.empty()) {
      if (absl::Status status = Step(); !status.ok()) return status;
    }
    if (closers_.empty()) return std::move(documents_);
    return LineFault(last_token_line_, absl::StrCat("the JSON that starts on line ",
                                                    documents_.back().line, " is cut off"));
  }

 private:
  absl::Status Step() {
    const size_t comment = CommentLength(rest_);
    if (comment == kNone) return LineFault(line_, "a comment is never closed");
    if (comment > 0 || absl::ascii_isspace(static_cast<unsigned char>(rest_[0]))) {
      SkipBlank(std::max<size_t>(comment, 1));
      return absl::OkStatus();
    }
    const char next = rest_[0];
    if (next == '{' || next == '[') {
      if (closers_.empty()) documents_.push_back({line_, ""});
      closers_.push_back(next == '{' ? '}' : ']');
    } else if (closers_.empty()) {
      return LineFault(line_, "text stands outside the JSON object");
    } else if (next == '"') {
      return TakeString();
    } else if (next == '}' || next == ']') {
      if (next != closers_.back()) return LineFault(line_, "the JSON's brackets do not match");
      if (after_comma_)
        return LineFault(last_token_line_, "JSON allows no comma after the last item");
      closers_.pop_back();
    } else if (next == '\'' || !absl::ascii_isprint(static_cast<unsigned char>(next))) {
      return LineFault(line_, "this is not valid JSON: text needs plain double quotes");
    }
    Take(1);
    return absl::OkStatus();
  }

  absl::Status TakeString() {
    size_t end = 1;
    while (end < rest_.size() && rest_[end] != '"' && rest_[end] != '\n') {
      if (static_cast<unsigned char>(rest_[end]) < ' ') {
        return LineFault(line_, "a JSON string holds a tab or another control character");
      }
      end += rest_[end] == '\\' ? 2 : 1;
    }
    if (end >= rest_.size() || rest_[end] != '"') {
      return LineFault(line_, "a JSON string is cut off: it has no closing quote");
    }
    if (!IsUtf8(rest_.substr(0, end))) {
      return LineFault(line_, "the text is not valid UTF-8; save the file as UTF-8");
    }
    Take(end + 1);
    return absl::OkStatus();
  }

  void Take(size_t length) {
    after_comma_ = rest_[0] == ',';
    last_token_line_ = line_;
    documents_.back().text.append(rest_.substr(0, length));
    rest_.remove_prefix(length);
  }

  void SkipBlank(size_t length) {
    for (const char c : rest_.substr(0, length)) {
      if (c == '\n') ++line_;
      if (!closers_.empty()) documents_.back().text.push_back(c == '\n' ? c : ' ');
    }
    rest_.remove_prefix(length);
  }

  std::string_view rest_;
  int line_ = 1;
  int last_token_line_ = 1;
  bool after_comma_ = false;
  // What closes each open bracket, innermost last.
  std::string closers_;
  std::vector<JsonDocument> documents_;
};

}  // namespace

bool LooksLikeJson(std::string_view text) {
  while (true) {
    text = absl::StripLeadingAsciiWhitespace(text);
    const size_t comment = CommentLength(text);
    if (comment == 0 || comment == kNone) return text.starts_with('{') || text.starts_with('[');
    text.remove_prefix(comment);
  }
}

absl::StatusOr<std::vector<JsonDocument>> SplitJson(std::string_view text) {
  return Splitter(text).Split();
}

}  // namespace deltapolicy::cli
