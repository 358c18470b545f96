#include "lib/policy/compliance.h"

#include "lib/engines/compatibility.h"
#include "lib/table/table_rules.h"

namespace deltapolicy {

void ComplianceCheck::Check(const TableState& table, Findings& findings) const {
  CheckTable(table, findings);
  TableState named = table;
  named.ForgetRetiredFeatures();
  policy.Check(nullptr, named, findings);
  if (!engines.empty()) {
    const TableDemands demands(named);
    for (const auto& [engine, side] : engines) RequireAccess(*engine, side, demands, findings);
  }
  policy.ReviseWarnings(findings);
}

}  // namespace deltapolicy
