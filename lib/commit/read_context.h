#ifndef LIB_COMMIT_READ_CONTEXT_H_
#define LIB_COMMIT_READ_CONTEXT_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/commit/actions.h"
#include "lib/findings/findings.h"

namespace deltapolicy {

// Where the commit reader is, and where its results go.
struct ReadContext {
  CommitActions& actions;
  Findings& findings;
  int line = 0;
  std::string_view action = {};
  // An upper estimate of the memory that stays in use until the commit is checked.
  int64_t kept_bytes = 0;

  // These report "Line <n>: the <action> action <what>."
  void Refuse(Code code, std::string_view subject, std::string_view what,
              std::string_view suggestion) const {
    Report(Severity::kError, code, subject, what, suggestion);
  }
  void Warn(Code code, std::string_view subject, std::string_view what,
            std::string_view suggestion) const {
    Report(Severity::kWarning, code, subject, what, suggestion);
  }
  [[gnu::cold, gnu::noinline]] void Report(Severity severity, Code code, std::string_view subject,
                                           std::string_view what,
                                           std::string_view suggestion) const {
    findings.Add(severity, code, subject,
                 absl::StrCat("Line ", line, ": the ", action, " action ", what, "."),
                 std::string(suggestion));
  }

  void ReportMissing(std::string_view name, Severity severity = Severity::kError) const {
    Report(severity, Code::INVALID_ACTION, absl::StrCat(action, ".", name),
           absl::StrCat("has no ", name), "Write every field that PROTOCOL.md requires.");
  }

  // Reports "Line <n> <what>."
  [[gnu::cold, gnu::noinline]] void ReportMalformed(std::string_view what,
                                                    std::string_view suggestion) const {
    ++actions.malformed_lines;
    findings.Error(Code::MALFORMED_COMMIT, absl::StrCat("line ", line),
                   absl::StrCat("Line ", line, " ", what, "."), std::string(suggestion));
  }
};

}  // namespace deltapolicy

#endif  // LIB_COMMIT_READ_CONTEXT_H_
