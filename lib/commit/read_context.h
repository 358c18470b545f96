#ifndef LIB_COMMIT_READ_CONTEXT_H_
#define LIB_COMMIT_READ_CONTEXT_H_

#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "lib/commit/actions.h"
#include "lib/findings/findings.h"

namespace deltapolicy {

// Where the commit reader is, and where its results go.
struct ReadContext {
  CommitActions& actions;
  Findings& findings;
  int line = 0;
  // The action and the field being read, for a message about their type.
  std::string_view action = {};
  std::string_view field = {};

  // Reports "Line <n>: the <action> action <what>."
  [[gnu::cold, gnu::noinline]] void Refuse(Code code, std::string_view subject,
                                           std::string_view what, std::string suggestion) const {
    findings.Add({.code = code,
                  .subject = std::string(subject),
                  .message = absl::StrCat("Line ", line, ": the ", action, " action ", what, "."),
                  .suggestion = std::move(suggestion)});
  }

  void Require(bool present, std::string_view name) const {
    if (present) return;
    Refuse(Code::INVALID_ACTION, absl::StrCat(action, ".", name), absl::StrCat("has no ", name),
           "Write every field that PROTOCOL.md requires.");
  }
};

}  // namespace deltapolicy

#endif  // LIB_COMMIT_READ_CONTEXT_H_
