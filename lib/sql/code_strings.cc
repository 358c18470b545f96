#include "lib/sql/code_strings.h"

#include <algorithm>
#include <utility>
#include "absl/strings/str_cat.h"
#include "re2/re2.h"

namespace deltapolicy::sql {
namespace {

constexpr int kMaxDepth = 20;
constexpr LazyRE2 kField = {R"((\{\{|\}\}|\{[^{}]*\}))"};
constexpr LazyRE2 kNotOfAName = {R"([\s{}'"$`;])"};
constexpr LazyRE2 kScalaField = {R"(\$(?:(\w+)|\{([^{}]*)\}))"};
constexpr LazyRE2 kMargin = {R"((?m)^[ \t]*\|)"};
constexpr LazyRE2 kPercentField = {R"(%(?:\((\w+)\))?([sd]))"};

CodeToken PeekCode(CodeLexer& in) {
  while (in.Peek().kind == CodeToken::kComment) in.Next();
  return in.Peek();
}

bool Take(CodeLexer& in, std::string_view word) {
  return PeekCode(in).Is(word) && (in.Next(), true);
}

// Gives the last token.
CodeToken SkipBrackets(CodeLexer& in) {
  const int outside = in.depth();
  CodeToken token = in.Next();
  while (in.depth() > outside && token.kind != CodeToken::kEnd) token = in.Next();
  return token;
}

}  // namespace

std::string CodeStrings::TextOf(std::string_view name, bool is_whole) {
  if (const auto found = values_.find(name); found != values_.end()) {
    Value& value = found->second;
    if ((is_whole || value.certain) && value.text.text.size() <= bytes_left_) {
      bytes_left_ -= value.text.text.size();
      value.used |= is_whole;
      return value.text.text;
    }
  }
  std::string plain(name);
  RE2::GlobalReplace(&plain, *kNotOfAName, "");
  return absl::StrCat("${", plain.empty() ? "0" : plain, "}");
}

std::string CodeStrings::Fill(std::string_view format, bool from_names) {
  std::string text;
  const char* copied = format.data();
  for (std::string_view field; RE2::FindAndConsume(&format, *kField, &field);
       copied = format.data()) {
    text.append(copied, field.begin());
    const std::string_view name = field.substr(1, field.size() - 2);
    if (field == "{{" || field == "}}") {
      text += field.front();
    } else if (text.ends_with('$')) {
      text += field;
    } else {
      // The arguments of format() are not followed.
      text += TextOf(absl::StrCat(from_names ? "" : " ", name), /*is_whole=*/false);
    }
  }
  return text.append(copied, format.data() + format.size());
}

void CodeStrings::ReadTerm(CodeLexer& in, int depth, CodeText& out) {
  // This changes only the indentation.
  if (CodeLexer ahead = in; (!Take(ahead, "textwrap") || Take(ahead, ".")) &&
                            Take(ahead, "dedent") && ahead.Peek().Is("("))
    in = ahead;
  const CodeToken first = PeekCode(in);
  std::string text;
  if (first.kind == CodeToken::kString) {
    if (out.line == 0) out.line = first.line;
    while (PeekCode(in).kind == CodeToken::kString) {
      const CodeToken literal = in.Next();
      std::string value = literal.Value();
      if (literal.HasPrefix('s')) RE2::GlobalReplace(&value, *kScalaField, R"({\1\2})");
      text += literal.HasPrefix('f') || literal.HasPrefix('s') ? Fill(value, /*from_names=*/true)
                                                               : value;
    }
  } else if (depth < kMaxDepth && Take(in, "(")) {
    CodeText inner{"", out.line};
    const int inside = in.depth();
    ReadSum(in, depth + 1, inner);
    if (!Take(in, ")")) {
      inner = {"${0}", out.line, true};
      while (in.depth() >= inside && in.Next().kind != CodeToken::kEnd) continue;
    }
    text = std::move(inner.text);
    out.line = inner.line;
    out.calls |= inner.calls;
  } else if (first.kind == CodeToken::kName) {
    CodeToken last = in.Next();
    for (CodeLexer ahead = in; ahead.Peek().Is("(") || ahead.Peek().Is("[") ||
                               (ahead.Next().Is(".") && !values_.contains(first.text));
         ahead = in) {
      out.calls |= !in.Peek().Is(".");
      last = Take(in, ".") ? in.Next() : SkipBrackets(in);
    }
    text = TextOf({first.text.begin(), last.text.end()}, out.text.empty() && !PeekCode(in).Is("+"));
  } else {
    text = "${0}";
    out.calls = true;
  }

  while (Take(in, ".")) {
    const CodeToken method = in.Next();
    if (in.Peek().Is("(")) SkipBrackets(in);
    if (method.Is("format")) {
      text = Fill(text, /*from_names=*/false);
    } else if (method.Is("stripMargin")) {
      RE2::GlobalReplace(&text, *kMargin, "");
    } else if (!method.Is("strip") && !method.Is("trim")) {
      text = absl::StrCat("${", method.text, "}");
      out.calls = true;
    }
    // Each pass costs the whole text.
    if (text.size() > bytes_left_) text = "${0}";
    bytes_left_ -= std::min(text.size(), bytes_left_);
  }
  if (Take(in, "%")) {
    SkipBrackets(in);
    RE2::GlobalReplace(&text, *kPercentField, R"(${\1\2})");
  }
  out.text += text;
}

void CodeStrings::ReadSum(CodeLexer& in, int depth, CodeText& out) {
  do {
    ReadTerm(in, depth, out);
  } while (Take(in, "+"));
}

CodeText CodeStrings::Read(CodeLexer& in) {
  CodeText text;
  ReadSum(in, 0, text);
  return text;
}

CodeText CodeStrings::ReadArgument(CodeLexer& in) {
  in.Next();
  CodeLexer ahead = in;
  if (ahead.Next().kind == CodeToken::kName && ahead.Next().Is("=")) in = ahead;
  CodeText text = Read(in);
  if (!in.Peek().IsOneOf({",", ")"})) text = {"${0}"};
  return text;
}

std::optional<CodeStrings::Value> CodeStrings::Forget(std::string_view name) {
  auto node = values_.extract(name);
  return node ? std::optional(std::move(node.mapped())) : std::nullopt;
}

std::optional<CodeStrings::Value> CodeStrings::Assign(std::string_view name, Value value) {
  std::optional<Value> old = Forget(name);
  values_[name] = std::move(value);
  return old;
}

}  // namespace deltapolicy::sql
