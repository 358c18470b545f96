#include "client/log/log_state.h"

#include <algorithm>
#include <utility>
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "client/log/state_difference.h"
#include "lib/status_macros.h"
#include "lib/text/text.h"

namespace deltapolicy::delta_log {
namespace {

bool CanDoWithout(const LogListing& log, const Checkpoint& checkpoint) {
  return log.HasCommits(-1, checkpoint.version) ||
         std::ranges::any_of(log.checkpoints, [&](const Checkpoint& other) {
           return &other != &checkpoint && other.complete() &&
                  other.version <= checkpoint.version &&
                  log.HasCommits(other.version, checkpoint.version);
         });
}

std::string HowToRemove(const Checkpoint& checkpoint) {
  return absl::StrCat(
      "Move ", checkpoint.parts > 1 ? "all its parts" : "it",
      " out of the log, with _last_checkpoint if that names it, before log cleanup runs.");
}

}  // namespace

FileSet LogState::Files(const LogListing& log) const {
  return {files, [&log, this](const OnFile& visit) {
            return Replay(log, segment, {.live = visit}).status();
          }};
}

absl::StatusOr<LogState> ReadState(const LogListing& log, Segment segment, Reading reading) {
  LogState state{std::move(segment)};
  ASSIGN_OR_RETURN(ReplayResult result,
                   Replay(log, state.segment, {.live = state.files.Adder(), .reading = reading}));
  state.actions = std::move(result.latest);
  return state;
}

absl::StatusOr<std::string> Difference(const LogListing& log, const LogState& found,
                                       const LogState& expected) {
  ASSIGN_OR_RETURN(const std::string how,
                   FileComparison::Describe(found.Files(log), expected.Files(log)));
  return how.empty() ? DifferenceInOtherActions(found.actions, expected.actions) : how;
}

std::string Sentence(const LogListing& log, const absl::Status& failure) {
  const std::string text =
      absl::StrReplaceAll(failure.message(), {{log.folder + "/", ""}, {"\n", " "}});
  return Printable(absl::StripSuffix(absl::StripTrailingAsciiWhitespace(text), ".")) + ".";
}

Finding UnusableCheckpoint(const LogListing& log, const Checkpoint& checkpoint,
                           const absl::Status& why) {
  return {.code = Code::AUDIT_CHECKPOINT_UNUSABLE,
          .subject = Printable(FileName(checkpoint.files.front())),
          .message = absl::StrCat("The checkpoint of version ", checkpoint.version, " is damaged. ",
                                  Sentence(log, why)),
          .suggestion = CanDoWithout(log, checkpoint)
                            ? "The commits can replace it. " + HowToRemove(checkpoint)
                            : "Restore it from a backup. The commits that it covers are gone, "
                              "so do not delete it."};
}

Finding WrongCheckpoint(const LogListing& log, const Checkpoint& checkpoint,
                        const std::string& how) {
  const std::string name = Printable(FileName(checkpoint.files.front()));
  return {.code = Code::CHECKPOINT_DIFFERS_FROM_LOG,
          .subject = name,
          .message = absl::StrCat("Compared with the commits before it, ", name, " ", how, "."),
          // A commit that lost a line would look the same, so a copy must stay.
          .suggestion = CanDoWithout(log, checkpoint)
                            ? "Unless one of those commits was changed, they can replace it. " +
                                  HowToRemove(checkpoint)
                            : "Restore it from a backup."};
}

}  // namespace deltapolicy::delta_log
