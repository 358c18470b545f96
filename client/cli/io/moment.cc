#include "client/cli/io/moment.h"

#include <cstdint>
#include <string>
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"

namespace deltapolicy::cli {

std::optional<absl::Time> ParseMoment(std::string_view text, absl::Time now) {
  text = absl::StripAsciiWhitespace(text);
  if (uint32_t days = 0;
      text.ends_with('d') && absl::SimpleAtoi(absl::StripSuffix(text, "d"), &days))
    return now - days * absl::Hours(24);
  if (absl::Duration age; absl::ParseDuration(text, &age))
    return age > absl::ZeroDuration() ? std::optional(now - age) : std::nullopt;
  // Abseil would take "infinite-future", after which there is never a commit to check.
  if (text.empty() || !absl::ascii_isdigit(text.front())) return std::nullopt;
  const std::string given = absl::StrReplaceAll(text, {{" ", "T"}});
  for (const char* format : {"%E4Y-%m-%d%ET%H:%M:%E*S%Ez", "%E4Y-%m-%d%ET%H:%M:%E*S",
                             "%E4Y-%m-%d%ET%H:%M%Ez", "%E4Y-%m-%d%ET%H:%M", "%E4Y-%m-%d"}) {
    if (absl::Time time; absl::ParseTime(format, given, &time, nullptr)) return time;
  }
  return std::nullopt;
}

}  // namespace deltapolicy::cli
