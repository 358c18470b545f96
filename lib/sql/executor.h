#ifndef LIB_SQL_EXECUTOR_H_
#define LIB_SQL_EXECUTOR_H_

#include <cstdint>
#include <string>
#include <vector>
#include "lib/messages.h"
#include "lib/policy/policy.h"
#include "lib/policy/table_policy.h"
#include "lib/sql/catalog.h"
#include "lib/sql/settings.h"
#include "lib/sql/statement.h"

namespace deltapolicy::sql {

// Each statement reads its whole table, so this bounds the time that a script can take.
inline constexpr int64_t kMaxPlannedBytes = 128 << 20;

// Applies statements to a catalog, with the planner and the policy. A statement that only the
// policy denies still takes effect, so that the later ones are checked on what Spark would leave.
class Executor {
 public:
  // The arguments must outlive it.
  Executor(const Policy& policy, const Caller& caller, Dialect dialect, const Limits& limits,
           Settings& settings, Catalog& catalog)
      : policy_(policy),
        caller_(caller),
        dialect_(dialect),
        limits_(limits),
        settings_(settings),
        catalog_(catalog) {}

  // False for a statement that is skipped.
  bool Run(Statement& statement, Findings& findings);

  // For a statement that is not understood, and may have done anything to its table.
  void LoseTrackOf(const Statement& statement);

  // Estimates of what the tables so far take in an answer, and of the memory that a statement takes
  // while it runs.
  int64_t kept_bytes() const { return kept_bytes_; }
  int64_t MemoryToRun(const Statement& statement) const;

 private:
  // False when the source cannot be copied.
  bool CopySource(Statement& statement, Findings& findings);
  void Refresh(Statement& statement, CatalogEntry& entry, Findings& findings);
  void Alter(Statement& statement, CatalogEntry& entry, Findings& findings);
  // Spark commits all of the statement's changes, or none.
  bool ApplyAll(Statement& statement, CatalogEntry& entry, Findings& findings);
  void ReplaceColumns(Statement& statement, CatalogEntry& entry, Findings& findings);
  // RESTORE, UNDROP, or a DataFrame write.
  bool RunUnplanned(const Statement& statement, Findings& findings);
  void Evolve(const Statement& statement, const ColumnPath& name, Findings& findings);
  // Leaves a Delta table there, of which little is known.
  void MakeUncertain(CatalogEntry& entry);
  Session SessionFor(const Statement& statement, const v1::PlanTableChangeRequest& change,
                     const TablePolicy& policy, Findings& findings);
  bool Define(Statement& statement, Findings& findings);
  bool RunOnTable(Statement& statement, Findings& findings);
  // Gives a table one more name, or another if `source` is dropped.
  void Link(CatalogEntry& entry, const CatalogEntry& source, Findings& findings);
  // False when Spark would refuse. `stored` then stays as it is.
  bool Apply(v1::PlanTableChangeRequest& change, CatalogEntry& entry, StoredTable& stored,
             Statement& statement, Findings& findings);
  // Where a table takes the name of one that was dropped, it replaces that one.
  void CheckSuccession(const TablePolicy& policy, const CatalogEntry& entry,
                       const TableState& table, Findings& findings);
  // Says so, once for each name, if no rule applies.
  TablePolicy PolicyOf(CatalogEntry& entry, const StoredTable& stored, Findings& findings);
  // A Delta table's state, with the keys that only the engine can fill in.
  std::optional<TableState> StateOf(const StoredTable& stored, Findings& findings);
  // The policy of a table that need not be known. Empty for one of another format.
  std::optional<TablePolicy> PolicyOfName(const ColumnPath& name, Findings& findings);
  // Each is false when no rule could forbid the statement, which is then skipped.
  bool CheckWrite(const Statement& statement, Findings& findings);
  bool Vacuum(const Statement& statement, Findings& findings);
  void DropSchema(const Statement& statement, Findings& findings);
  void Rename(const Statement& statement, CatalogEntry& entry, Findings& findings);
  // False past the limit on what a script may read.
  bool Spend(size_t bytes, Findings& findings);
  std::optional<TableState> Read(const v1::Table& table, Findings& findings);

  const Policy& policy_;
  const Caller& caller_;
  Dialect dialect_;
  const Limits& limits_;
  Settings& settings_;
  Catalog& catalog_;
  int64_t planned_bytes_ = 0, kept_bytes_ = 0, largest_table_bytes_ = 0;
  bool named_platform_ = false;
};

}  // namespace deltapolicy::sql

#endif  // LIB_SQL_EXECUTOR_H_
