#ifndef LIB_TEXT_TEXT_H_
#define LIB_TEXT_TEXT_H_

#include <cstddef>
#include <string>
#include <string_view>

namespace deltapolicy {

// Java's toLowerCase(Locale.ROOT), for UTF-8.
std::string Lowercase(std::string_view text);

// Equal for two texts that Java's equalsIgnoreCase takes as equal. It differs from Lowercase on the
// Turkish I's, the long s and the final sigma, among others.
std::string FoldCase(std::string_view text);

bool JavaEqualsIgnoreCase(std::string_view a, std::string_view b);

// The prefix is in lower case. Inline, because it runs on every key, and most are written as the
// prefix is.
inline bool HasPrefixInAnyCase(std::string_view text, std::string_view prefix) {
  if (text.size() < prefix.size()) return false;
  if (text.starts_with(prefix)) return true;
  for (size_t i = 0; i < prefix.size(); ++i) {
    const bool upper = text[i] >= 'A' && text[i] <= 'Z';
    if ((upper ? text[i] - 'A' + 'a' : text[i]) != prefix[i]) return false;
  }
  return true;
}

// Java's String.trim: drops spaces and control characters from both ends.
std::string_view Trim(std::string_view text);

// At most `max_bytes` of the text, cut between characters, with "..." after it when cut.
std::string Clip(std::string_view text, size_t max_bytes);

// A caller's text for use in a message: clipped, and in single quotes.
std::string Quote(std::string_view text);

// Text that is safe for a terminal or a log line: control characters, direction overrides and
// invalid UTF-8 become backslash escapes.
std::string Printable(std::string_view text);

}  // namespace deltapolicy

#endif  // LIB_TEXT_TEXT_H_
