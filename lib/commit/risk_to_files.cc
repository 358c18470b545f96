#include "lib/commit/risk_to_files.h"

#include <optional>
#include <string_view>
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace deltapolicy {
namespace {

using enum Severity;

// Whether the operation is one that would have removed every file, had there been any.
bool ClaimsToReplace(const CommitActions& actions) {
  if (!actions.info) return false;
  const CommitInfo& info = *actions.info;
  if (absl::StrContains(info.operation, "REPLACE TABLE") ||
      info.operation == "REMOVE COLUMN MAPPING")
    return true;
  if (info.operation == "STREAMING UPDATE") return absl::EqualsIgnoreCase(info.mode, "Complete");
  return info.operation == "WRITE" &&
         (info.mode.empty() ? info.is_blind_append == false
                            : absl::EqualsIgnoreCase(info.mode, "Overwrite"));
}

}  // namespace

std::optional<RiskToFiles> RiskToFilesOf(const Transition& commit) {
  constexpr std::string_view kReplace =
      "Remove every file in the same commit, and write the data again.";
  constexpr std::string_view kCount =
      "Check that every file is replaced. Send the table's file count to have that checked.";
  const CommitActions* actions = commit.actions;
  const int64_t removed = actions != nullptr ? actions->files_removed : 0;
  if (commit.files_before == removed || commit.files_before == 0) return std::nullopt;
  if (commit.files_before && removed > *commit.files_before) {
    return RiskToFiles{kWarning,
                       "The commit removes more files than the table has, so it may miss some",
                       "Remove exactly the live files."};
  }
  if (commit.RestoresOrClones()) {
    return RiskToFiles{kWarning, "The remaining files must have been written for this metadata",
                       "This is safe if it is a real RESTORE or CLONE."};
  }
  const bool sees_all = actions != nullptr && !commit.file_actions_omitted;
  if (!sees_all)
    return RiskToFiles{kWarning,
                       "That breaks any data file that remains, and not all actions were sent",
                       "Send the whole commit."};
  if (commit.files_before) {
    return RiskToFiles{kError,
                       absl::StrCat("That breaks the data files that remain: ",
                                    *commit.files_before - removed, " of ", *commit.files_before),
                       kReplace};
  }
  if (actions->remove || ClaimsToReplace(*actions))
    return RiskToFiles{kWarning, "That breaks any data file that the commit does not remove",
                       kCount};
  return RiskToFiles{
      kError, "That breaks the table's data files, and the commit removes none",
      "Remove every file in the same commit. If the table has none, send a file count of 0."};
}

std::optional<Severity> SeverityUnlessTableRestarts(const Transition& commit) {
  const std::optional<RiskToFiles> risk = RiskToFilesOf(commit);
  if (!risk || commit.RestoresOrClones()) return std::nullopt;
  const bool claimed = commit.actions != nullptr && ClaimsToReplace(*commit.actions);
  return claimed && risk->severity == kWarning ? kNote : risk->severity;
}

}  // namespace deltapolicy
