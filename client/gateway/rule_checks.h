#ifndef CLIENT_GATEWAY_RULE_CHECKS_H_
#define CLIENT_GATEWAY_RULE_CHECKS_H_

#include <map>
#include <string>

#include <optional>
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "client/commit_file.h"
#include "client/gateway/ruling.h"
#include "deltapolicy/v1/finding.pb.h"
#include "deltapolicy/v1/policy_service.pb.h"
#include "deltapolicy/v1/table.pb.h"
#include "lib/messages.h"

namespace deltapolicy {
class Client;
class LiveFiles;
}  // namespace deltapolicy

namespace deltapolicy::gateway {

// A table, as the rules know it.
struct TableRef {
  std::string name;
  std::string location;
};

// One request's questions to the rules. A denial's reason has each error, with its rule and fix.
class RuleChecks {
 public:
  // The client must outlive it.
  explicit RuleChecks(const Client& client) : client_(client) {}

  // Each gives the state after the commit. `list_files` is as for delta_log::AskAboutCommit().
  RulingOr<v1::Table> CheckFirstCommit(const TableRef& table, const CommitFile& commit);
  RulingOr<v1::Table> CheckCommit(const TableRef& table, v1::Table current,
                                  const CommitFile& commit,
                                  absl::FunctionRef<absl::StatusOr<LiveFiles>()> list_files);

  // In these two, `read_state` is called only when the answer depends on it. It gives nothing for
  // a table that has not been written yet.
  using StateReader = absl::FunctionRef<RulingOr<std::optional<v1::Table>>()>;
  Ruling CheckRegistration(const TableRef& table, StateReader read_state);
  Ruling CheckRename(const TableRef& table, const std::string& new_name, StateReader read_state);
  Ruling CheckNamespaceRename();
  Ruling CheckDrop(const TableRef& table);
  Ruling CheckNamespaceDrop(const std::string& name, bool is_catalog);

  // The properties that the policy gives a new table.
  RulingOr<std::map<std::string, std::string>> DefaultsFor(const TableRef& table);

  // As SHOW TBLPROPERTIES has them.
  RulingOr<std::map<std::string, std::string>> DisplayedProperties(const v1::Table& table);

  // Those of all the answers so far.
  const FindingList& findings() const { return findings_; }
  // What the last commit that was checked calls itself.
  const std::string& operation() const { return operation_; }

 private:
  template <typename Response>
  RulingOr<Response> Take(absl::StatusOr<Response> answer);

  RulingOr<v1::Table> Validate(const v1::ValidateCommitRequest& header, const CommitFile& commit,
                               absl::FunctionRef<absl::StatusOr<LiveFiles>()> list_files);
  Ruling CheckCatalogChange(v1::CheckCatalogChangeRequest request, StateReader read_state);

  const Client& client_;
  FindingList findings_;
  std::string operation_;
};

}  // namespace deltapolicy::gateway

#endif  // CLIENT_GATEWAY_RULE_CHECKS_H_
