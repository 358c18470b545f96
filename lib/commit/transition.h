#ifndef LIB_COMMIT_TRANSITION_H_
#define LIB_COMMIT_TRANSITION_H_

#include <cstdint>
#include <optional>

#include <limits>
#include "lib/commit/actions.h"
#include "lib/findings/findings.h"
#include "lib/table/table_state.h"

namespace deltapolicy {

// One commit, as its rules see it.
struct Transition {
  // Null for a table's first commit.
  const TableState* before;
  const TableState& after;
  // Null when the caller proposed a state instead of sending the commit.
  const CommitActions* actions;

  std::optional<int64_t> version_before;
  std::optional<int64_t> timestamp_before;
  std::optional<int64_t> timestamp;

  // How many files `before` has, if the caller said.
  std::optional<int64_t> files_before;
  bool file_actions_omitted = false;

  // For a fault that RESTORE and CLONE may bring back, since it was valid when it was written.
  Severity FaultSeverity() const {
    return RestoresOrClones() ? Severity::kWarning : Severity::kError;
  }
  // The version that the commit makes, if it is known.
  std::optional<int64_t> Version() const {
    if (before == nullptr) return 0;
    if (!version_before || *version_before == std::numeric_limits<int64_t>::max())
      return std::nullopt;
    return *version_before + 1;
  }
  bool RestoresOrClones() const { return actions != nullptr && actions->RestoresOrClones(); }
  bool SupportedBefore(Feature feature) const {
    return before != nullptr && before->protocol.Supports(feature);
  }
  bool WasOn(std::string_view key) const { return before != nullptr && before->config.IsOn(key); }
};

}  // namespace deltapolicy

#endif  // LIB_COMMIT_TRANSITION_H_
