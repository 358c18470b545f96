#include "lib/sql/secrets.h"

#include <array>
#include "absl/strings/str_cat.h"
#include "lib/properties/redaction.h"
#include "lib/text/secrets.h"
#include "re2/re2.h"

namespace deltapolicy::sql {
namespace {

// A key, and a value that the end of the line may cut off. Between quoted ones, = is optional.
const LazyRE2 kKeyAndValue = {
    R"re(([\w.:-]+)(?:['"`]?\s*=\s*|['"`]\s+)(?:'((?:[^'\\]|\\.)*)'?|"((?:[^"\\]|\\.)*)"?|([^\s,;()]+)))re"};

}  // namespace

std::string WithoutSecrets(std::string_view line) {
  std::string shown;
  std::array<std::string_view, 5> groups;
  while (kKeyAndValue->Match(line, 0, line.size(), RE2::UNANCHORED, groups.data(), groups.size())) {
    const std::string_view value = groups[2].data() != nullptr   ? groups[2]
                                   : groups[3].data() != nullptr ? groups[3]
                                                                 : groups[4];
    const auto start = static_cast<size_t>(value.data() - line.data());
    absl::StrAppend(&shown, line.substr(0, start), Redacted(groups[1], value));
    line.remove_prefix(start + value.size());
  }
  return WithoutPasswords(absl::StrCat(shown, line));
}

}  // namespace deltapolicy::sql
