#ifndef CLIENT_UNITY_TABLE_GATE_H_
#define CLIENT_UNITY_TABLE_GATE_H_

#include <cstdint>
#include <optional>

#include "client/gateway/call.h"
#include "client/unity/change.h"

namespace deltapolicy::unity {

inline gateway::TableRef RefOf(const CatalogTable& table) {
  return {table.name.Full(), table.location};
}

// Checks a change to one of the catalog's tables by that table's real files.
class TableGate {
 public:
  explicit TableGate(gateway::Call& call) : checks_(call.checks()), storage_(call.storage()) {}

  Ruling CheckCreation(const Creation& creation) const;

  // Takes the table's next commit, and gives the state after it. `known` is a state that the table
  // once had, or null.
  RulingOr<v1::Table> CheckCommit(const CatalogTable& table, const Update& update,
                                  const v1::Table* known) const;
  // Whether the table's commit of that version has the same lines, under whatever name.
  RulingOr<bool> HasLanded(const CatalogTable& table, const StagedCommit& commit) const;
  // The catalog must not forget a commit that the log lacks.
  Ruling CheckPublished(const CatalogTable& table, int64_t version) const;
  // An external table's commits have landed already, so only the request is checked.
  Ruling CheckExternalUpdate(const CatalogTable& table, const Update& update) const;

  Ruling CheckRename(const CatalogTable& table, const TableName& to) const;

 private:
  RulingOr<v1::Table> ReadState(const CatalogTable& table,
                                std::optional<int64_t> version = std::nullopt,
                                const v1::Table* known = nullptr) const;
  // Nothing when the table has no log yet.
  RulingOr<std::optional<v1::Table>> ReadStateIfWritten(const CatalogTable& table) const;

  gateway::RuleChecks& checks_;
  gateway::StorageAccess::Visit& storage_;
};

}  // namespace deltapolicy::unity

#endif  // CLIENT_UNITY_TABLE_GATE_H_
