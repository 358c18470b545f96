#ifndef LIB_COMMIT_RISK_TO_FILES_H_
#define LIB_COMMIT_RISK_TO_FILES_H_

#include <optional>
#include <string>
#include <string_view>
#include "lib/commit/transition.h"
#include "lib/findings/findings.h"

namespace deltapolicy {

// What a change of metadata may do to the files that the commit leaves in the table.
struct RiskToFiles {
  // An error only where some file surely stays.
  Severity severity;
  // Follows what the change does.
  std::string reason;
  std::string_view suggestion;
};

// Empty when no file stays.
std::optional<RiskToFiles> RiskToFilesOf(const Transition& commit);

// For a change that only a commit which starts the table over may make. Empty for such a commit,
// and a note for one that says it is but whose files cannot be counted.
std::optional<Severity> SeverityUnlessTableRestarts(const Transition& commit);

}  // namespace deltapolicy

#endif  // LIB_COMMIT_RISK_TO_FILES_H_
