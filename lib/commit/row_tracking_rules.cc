#include "lib/commit/row_tracking_rules.h"

#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/commit/domains.h"
#include "lib/releases/keys.h"

namespace deltapolicy {
namespace {

void CheckMark(const Transition& commit, const CommitActions& actions, Findings& findings) {
  const SystemDomain& domain = actions.row_tracking;
  const auto report = [&](std::string message) {
    findings.Add(commit.FaultSeverity(), Code::ROW_IDS_CONFLICT, kRowTrackingDomain,
                 std::move(message), "Record the highest row id given out as rowIdHighWaterMark.");
  };
  if (domain.removed) {
    return report(domain.line.Says("removes the high-water mark, so that row ids would repeat"));
  }
  if (!actions.highest_row_id) return;
  // Only an earlier commit can have reserved the ids.
  if (!domain.line && commit.before == nullptr) {
    return report("The table's first files have row ids, and it has no high-water mark.");
  }
  const std::optional<int64_t> mark = ParseHighWaterMark(domain.configuration);
  if (mark && *mark < *actions.highest_row_id) {
    report(
        domain.line.Says(absl::StrCat("sets the high-water mark to ", *mark, ", below the row id ",
                                      *actions.highest_row_id, " that the commit gives out")));
  }
}

// A file that was there before keeps its version, even a wrong one.
void CheckRowVersions(const Transition& commit, const CommitActions& actions, Findings& findings) {
  const auto check = [&](const RowVersion& highest, Severity severity) {
    const std::optional<int64_t> version = commit.Version();
    if (!highest.line) return;
    if (!version) {
      findings.Note(Code::CHECK_SKIPPED, "current.version",
                    "Without the table's version, defaultRowCommitVersion is not checked.");
    } else if (highest.version > *version) {
      findings.Add(
          severity, Code::INVALID_ACTION, "defaultRowCommitVersion",
          highest.line.Says(absl::StrCat("gives its rows the commit version ", highest.version,
                                         ", and this commit is version ", *version)),
          absl::StrCat("Write ", *version, " for a new file."));
    }
  };
  check(actions.row_version_without_vector,
        actions.WritesFiles() ? commit.FaultSeverity() : Severity::kWarning);
  check(actions.row_version_with_vector, Severity::kWarning);
}

}  // namespace

void CheckRowTracking(const Transition& commit, const CommitActions& actions, Findings& findings) {
  const SystemDomain& domain = actions.row_tracking;
  if (domain.line && !domain.removed && !ParseHighWaterMark(domain.configuration)) {
    findings.Error(
        Code::INVALID_DOMAIN, kRowTrackingDomain,
        domain.line.Says("has no whole number of -1 or more as the row id high-water mark"),
        R"(Write a configuration such as {"rowIdHighWaterMark":99}.)");
  }
  if (!commit.after.protocol.Supports(Feature::kRowTracking) ||
      commit.after.config.IsOn(keys::kRowTrackingSuspended) ||
      commit.WasOn(keys::kRowTrackingSuspended)) {
    return;
  }
  if (actions.add_without_row_ids) {
    findings.Add(commit.FaultSeverity(), Code::ROW_IDS_MISSING, NameOf(Feature::kRowTracking),
                 actions.add_without_row_ids.Says(
                     "adds a file without row ids to a table with row tracking"),
                 "Write baseRowId and defaultRowCommitVersion on every added file.");
  }
  if (actions.overlapping_row_ids) {
    findings.Add(commit.FaultSeverity(), Code::ROW_IDS_CONFLICT, "baseRowId",
                 actions.overlapping_row_ids.Says(
                     "adds a file with row ids that another file of the commit has"),
                 "Start each file's ids after the last one's.");
  }
  CheckMark(commit, actions, findings);
  CheckRowVersions(commit, actions, findings);
}

}  // namespace deltapolicy
