#ifndef CLIENT_GATEWAY_CALL_H_
#define CLIENT_GATEWAY_CALL_H_

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include <optional>
#include "client/client.h"
#include "client/gateway/rule_checks.h"
#include "client/gateway/ruling.h"
#include "client/gateway/storage_access.h"
#include "server/runtime/daemon_state.h"
#include "server/runtime/recorder.h"

namespace deltapolicy::gateway {

// Who answers a gateway's questions. A reload replaces it whole.
struct Rules {
  std::shared_ptr<const Client> client;
  // Empty when a server holds the policy.
  std::string policy_digest;
};

// One request to a gateway: what it may ask and read, and its record. It is counted when it is
// destroyed. Not thread-safe.
class Call {
 public:
  Call(DaemonState& daemon, std::shared_ptr<const Rules> rules, StorageAccess& storage, Peer peer);
  ~Call();

  RuleChecks& checks() { return checks_; }
  StorageAccess::Visit& storage() { return storage_; }

  // Empty when a server holds the policy.
  const std::string& policy_digest() const { return rules_->policy_digest; }

  // A position among the gateway's operations. The first is the default.
  void SetOperation(size_t operation) { operation_ = operation; }
  // Names what is being checked, such as "version 3 of unity.bi.orders".
  void SetSubject(TableRef table, std::string words, std::optional<int64_t> version = std::nullopt);
  // Empty until it is set.
  const std::string& subject() const { return subject_; }

  // Counts and logs the verdict. Gives it in words for the writer.
  std::string Record(const Ruling& ruling);
  // The service behind the gateway did not answer.
  void RecordUnreachable() { status_ = absl::StatusCode::kUnavailable; }

 private:
  DaemonState& daemon_;
  std::shared_ptr<const Rules> rules_;
  StorageAccess::Visit storage_;
  Client client_;
  RuleChecks checks_;
  bool only_reports_;
  Recorder recorder_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  size_t operation_ = 0;
  TableRef table_;
  std::string subject_;
  std::optional<int64_t> version_;
  absl::StatusCode status_ = absl::StatusCode::kOk;
};

}  // namespace deltapolicy::gateway

#endif  // CLIENT_GATEWAY_CALL_H_
