#ifndef SERVER_RUNTIME_DECISION_LOG_H_
#define SERVER_RUNTIME_DECISION_LOG_H_

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include <cstdint>
#include <optional>
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

namespace deltapolicy {

// One line of the log. It has no place for a property's or a setting's value, nor for a finding's
// message, which may quote one.
struct Decision {
  absl::Time time;
  std::string_view rpc;
  std::string_view table_name;
  std::string_view table_location;
  // The token's or the certificate's name, if the caller has one.
  std::string_view caller;
  std::string_view peer;
  // An Outcome's name, or "refused".
  std::string_view verdict;
  std::vector<std::string_view> codes;
  std::vector<std::string_view> rules;
  std::string_view policy_digest;

  std::optional<int64_t> version = std::nullopt;
  std::string_view operation = {}, job = {};
  bool only_reports = false;
  struct Cause {
    std::string_view code, rule, subject, reason;
  };
  // The findings that denied it, and those that an exception kept from doing so.
  std::vector<Cause> errors = {}, waived = {};
};

std::string ToJsonLine(const Decision& decision);

// Appends lines to a file from a thread of its own. Write() never waits for the file: when the
// lines in memory pass a bound, or the file fails, they are dropped and counted. Thread-safe.
class DecisionLog {
 public:
  using DropCounter = std::function<void(size_t lines)>;

  // "-" is standard output.
  static absl::StatusOr<std::unique_ptr<DecisionLog>> Open(std::string path,
                                                           DropCounter count_drops);

  // Writes what is left, unless the file stalls.
  ~DecisionLog();
  // The same, for a process that must exit while calls still run. Later lines are lost.
  void Close();

  void Write(const Decision& decision);
  // Opens the path again before the next write, for log rotation.
  void Reopen() { reopen_ = true; }

 private:
  DecisionLog(std::string path, int file, DropCounter count_drops);
  void Run();
  void OpenAnew();
  void Flush(std::string_view lines);

  const std::string path_;
  const DropCounter count_drops_;
  int file_;
  // True when a failed write left half a line in the file.
  bool line_is_open_ = false;
  // So that a file that keeps failing is reported once.
  bool failing_ = false;
  std::atomic<bool> reopen_ = false;
  std::atomic<bool> closing_ = false;
  absl::Mutex mutex_;
  std::string pending_;
  std::thread writer_;
};

}  // namespace deltapolicy

#endif  // SERVER_RUNTIME_DECISION_LOG_H_
