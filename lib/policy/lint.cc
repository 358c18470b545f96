#include "lib/policy/lint.h"

#include <string_view>
#include <vector>
#include "absl/strings/str_cat.h"
#include "lib/plan/alter_properties.h"
#include "lib/releases/keys.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

void LintKey(const std::string& key, const std::string& path, YamlReport& report) {
  if (!IsReservedKey(key) && key != keys::kComment) return;
  report.AddWarning(path, absl::StrCat("Spark reserves the key ", Quote(key),
                                       ", and never stores it among a table's properties. Choose "
                                       "another name, such as 'data_",
                                       key, "'."));
}

void LintGlobs(const std::vector<std::string>& globs, const std::string& path, YamlReport& report) {
  for (const std::string& glob : globs) {
    if (!glob.starts_with('!')) continue;
    report.AddWarning(
        path,
        absl::StrCat(Quote(glob), " excludes nothing. Use except_tables or except_locations."));
    return;
  }
}

}  // namespace

void LintRule(const Rule& rule, const std::string& path, YamlReport& report) {
  LintGlobs(rule.tables, path + "/tables", report);
  LintGlobs(rule.locations, path + "/locations", report);
  for (const std::string& key : rule.required_keys) LintKey(key, path + "/require_keys", report);
  for (const auto& [key, value] : rule.required_properties)
    LintKey(key, absl::StrCat(path, "/require_properties/", key), report);
  for (const auto& [key, pattern] : rule.patterns)
    LintKey(key, absl::StrCat(path, "/match_properties/", key), report);
  for (const auto* codes : {&rule.escalated_warnings, &rule.silenced_warnings}) {
    for (const Code code : *codes) {
      const CodeInfo& info = InfoOf(code);
      if (info.warns == Warns::kMayWarn) continue;
      report.AddWarning(absl::StrCat(path, "/warnings/", info.name),
                        absl::StrCat(info.name, " is never a warning, so this changes nothing."));
    }
  }
  if (!rule.ChecksState() && rule.denied_changes.empty() && rule.session_defaults.empty() &&
      rule.silenced_warnings.empty())
    report.AddWarning(path, absl::StrCat("the rule ", Quote(rule.name), " has no requirements."));
}

}  // namespace deltapolicy
