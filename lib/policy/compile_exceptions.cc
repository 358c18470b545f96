#include "lib/policy/compile_exceptions.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include "absl/strings/str_cat.h"
#include "lib/policy/caller.h"
#include "lib/policy/compile_globs.h"
#include "lib/policy/table_name.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

Exception Compile(const v1::PolicyException& given, const std::string& path, YamlReport& report) {
  Exception exception;
  exception.tables = CompileNameGlobs(given.tables(), path + "/tables", report);
  exception.locations = CompileLocationGlobs(given.locations(), path + "/locations", report);
  if (given.tables().empty() && given.locations().empty())
    report.AddFault(path,
                    "an exception needs `tables` or `locations`; write tables: ['*'] for all");
  exception.reason = Trim(given.reason());
  if (exception.reason.empty()) report.AddFault(path + "/reason", "an exception needs a reason");
  exception.until = ParseDay(given.until());
  if (report.Has(path + "/until") && !exception.until)
    report.AddFault(path + "/until",
                    absl::StrCat(Quote(given.until()), " is not a date, such as 2027-03-31"));

  // A list that a template left empty must not widen the exception.
  for (const auto& [field, list] :
       {std::pair{"subjects", &given.subjects()}, {"callers", &given.callers()}}) {
    const std::string place = absl::StrCat(path, "/", field);
    if (report.Has(place) && (list->empty() || std::ranges::count(*list, "") > 0))
      report.AddFault(place,
                      absl::StrCat("`", field, "` has an empty value; leave it out to mean all"));
  }
  for (const std::string& subject : given.subjects())
    exception.subjects.push_back(NormalizeName(subject));
  exception.callers.assign(given.callers().begin(), given.callers().end());
  return exception;
}

}  // namespace

std::vector<Exception> CompileExceptions(const v1::Policy& file, std::string_view file_name,
                                         const std::vector<Rule>& rules, YamlReport& report) {
  std::map<std::string_view, const Rule*> by_name;
  for (const Rule& rule : rules) by_name.emplace(rule.name, &rule);
  std::vector<Exception> exceptions;
  for (int at = 0; at < file.exceptions_size(); ++at) {
    const std::string path = absl::StrCat("/exceptions/", at);
    Exception& exception = exceptions.emplace_back(Compile(file.exceptions(at), path, report));
    exception.place = absl::StrCat(Printable(file_name), ":", report.LineOf(path));
    const std::string& name = file.exceptions(at).rule();
    if (const auto rule = by_name.find(name); rule != by_name.end()) {
      exception.rule = rule->second;
    } else {
      report.AddFault(path + "/rule", absl::StrCat("no rule is named ", Quote(name)));
    }
  }
  return exceptions;
}

}  // namespace deltapolicy
