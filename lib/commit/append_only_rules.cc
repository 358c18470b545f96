#include "lib/commit/append_only_rules.h"

#include "absl/strings/str_cat.h"
#include "lib/releases/keys.h"

namespace deltapolicy {

void CheckAppendOnly(const Transition& commit, const CommitActions& actions, Findings& findings) {
  if (!commit.WasOn(keys::kAppendOnly)) return;
  const auto report = [&](Severity severity, FirstLine line, std::string_view what) {
    findings.Add(severity, Code::DELTA_CANNOT_MODIFY_APPEND_ONLY, keys::kAppendOnly,
                 line.Says(what), "Set delta.appendOnly to false in an earlier commit.");
  };
  if (const FirstLine removal = actions.RemovesData())
    return report(commit.FaultSeverity(), removal, "removes data from an append-only table");
  const Rearranged &from = actions.rearranged_from, &to = actions.rearranged_to;
  if (actions.LosesRowsInRearranging(commit.file_actions_omitted)) {
    report(commit.file_actions_omitted ? Severity::kWarning : commit.FaultSeverity(), from.line,
           absl::StrCat("removes a file from an append-only table with dataChange false, and ",
                        to.line ? "the new files have fewer rows" : "no file takes its rows"));
  }
}

}  // namespace deltapolicy
