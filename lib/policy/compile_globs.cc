#include "lib/policy/compile_globs.h"

#include <algorithm>
#include <string_view>
#include <utility>
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "google/protobuf/repeated_ptr_field.h"
#include "lib/policy/location.h"
#include "lib/policy/table_name.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

constexpr size_t kMaxGlobBytes = 1024;

// Left by a word processor or a web page. Such a glob would match nothing, and its rule with it.
bool HasPasteMarks(std::string_view glob) {
  constexpr std::string_view kMarks[] = {"\u00a0", "\u200b", "\u2018",
                                         "\u2019", "\u201c", "\u201d"};
  return std::ranges::any_of(kMarks, [&](auto mark) { return absl::StrContains(glob, mark); });
}

std::vector<std::string> CompileEach(const StringList& given, const std::string& path,
                                     std::string (*normalize)(std::string_view),
                                     YamlReport& report) {
  std::vector<std::string> globs;
  for (int at = 0; at < given.size(); ++at) {
    const std::string& glob = globs.emplace_back(normalize(given[at]));
    const auto fault = [&](std::string_view what) {
      report.AddFault(absl::StrCat(path, "/", at), absl::StrCat(Quote(given[at]), what));
    };
    if (glob.empty() || glob.size() > kMaxGlobBytes ||
        glob.find_first_of("[]{}\\") != std::string::npos) {
      fault(" is not a glob. A glob has 1 to 1024 characters, and only * and ? as wildcards.");
    } else if (HasPasteMarks(glob)) {
      fault(
          " has a curly quote or an invisible space. Use straight quotes, or ? for a character "
          "that the name really has.");
    }
  }
  return globs;
}

}  // namespace

std::vector<std::string> CompileNameGlobs(const StringList& given, const std::string& path,
                                          YamlReport& report) {
  return CompileEach(given, path, NormalizeName, report);
}

std::vector<std::string> CompileLocationGlobs(const StringList& given, const std::string& path,
                                              YamlReport& report) {
  std::vector<std::string> globs = CompileEach(given, path, WithoutEndSlashes, report);
  for (const std::string& glob : std::vector(globs)) {
    if (std::string normal = NormalizeLocationGlob(glob); normal != glob)
      globs.push_back(std::move(normal));
  }
  return globs;
}

}  // namespace deltapolicy
