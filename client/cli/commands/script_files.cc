#include "client/cli/commands/script_files.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <set>
#include <string_view>
#include <system_error>
#include <tuple>
#include <utility>
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "client/cli/io/terminal.h"
#include "client/input/files.h"
#include "re2/re2.h"

namespace deltapolicy::cli {
namespace {

namespace fs = std::filesystem;

constexpr LazyRE2 kScript = {R"((?i)\.(?:sql|py|ipynb))", RE2::Latin1};
constexpr LazyRE2 kVersioned = {R"(([VBU])(\d+(?:[._]\d+)*?)(?:[._]0+)*(?:__.*)?)", RE2::Latin1};
constexpr LazyRE2 kRun = {R"((?s)0*(\d+)|(\D+))", RE2::Latin1};

struct Script {
  enum Rank : uint8_t { kBefore, kMigration, kRepeatable, kOther };

  Rank rank = kOther;
  // Of the version, or else of the name. A number sorts by its length first.
  std::vector<std::pair<size_t, std::string>> order;
  std::string path;
  // V, B for a baseline, or U for an undo.
  std::string kind;
};

Script Classify(const fs::path& file) {
  const std::string name = file.stem();
  Script script{.order = {}, .path = file, .kind = ""};
  std::string key = script.path;
  if (RE2::FullMatch(name, *kVersioned, &script.kind, &key)) {
    script.rank = Script::kMigration;
    std::ranges::replace(key, '_', '.');
  } else if (name.starts_with("R__")) {
    script.rank = Script::kRepeatable;
    key = name;
  } else if (name.starts_with("beforeMigrate")) {
    script.rank = Script::kBefore;
  }
  std::string number, text;
  for (std::string_view rest = key; RE2::Consume(&rest, *kRun, &number, &text);)
    script.order.emplace_back(number.size(), number + absl::AsciiStrToLower(text));
  return script;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ScriptsIn(const std::string& folder) {
  std::vector<Script> scripts;
  std::error_code error;
  for (fs::recursive_directory_iterator each(
           folder, fs::directory_options::follow_directory_symlink, error);
       !error && each != fs::recursive_directory_iterator(); each.increment(error)) {
    if (each->path().filename().string().starts_with('.')) {
      each.disable_recursion_pending();
    } else if (!IsFolder(each->path()) &&
               RE2::FullMatch(each->path().extension().string(), *kScript)) {
      scripts.push_back(Classify(each->path()));
    }
  }
  if (error) return InFile(folder, absl::InvalidArgumentError(error.message()));
  // A baseline comes after the migration of its version, which it stands for.
  std::ranges::sort(scripts, {}, [](const Script& each) {
    return std::tuple<Script::Rank, decltype((each.order)), bool, const std::string&>(
        each.rank, each.order, each.kind == "B", each.path);
  });

  std::set<std::pair<std::string_view, decltype(Script::order)>> versions;
  for (const Script& script : scripts) {
    if (script.rank == Script::kMigration && !versions.emplace(script.kind, script.order).second)
      return InFile(script.path,
                    absl::InvalidArgumentError(
                        "another migration has the same version, which Flyway refuses. Renumber "
                        "one, or check each project's folder by itself"));
  }

  const Script* baseline = nullptr;
  for (const Script& script : scripts) baseline = script.kind == "B" ? &script : baseline;
  std::vector<std::string> paths;
  for (const Script& script : scripts) {
    const bool superseded =
        baseline != nullptr && script.rank == Script::kMigration && &script < baseline;
    if (superseded || script.kind == "U") {
      PrintDiagnostic(absl::StrCat(
          "warning: ", script.path, ": not checked, since ",
          script.kind == "U" ? "it undoes a migration" : "a later baseline replaces it"));
    } else {
      paths.push_back(script.path);
    }
  }
  if (paths.empty())
    return InFile(folder,
                  absl::InvalidArgumentError("it has no .sql, .py or .ipynb file to check"));
  return paths;
}

}  // namespace deltapolicy::cli
