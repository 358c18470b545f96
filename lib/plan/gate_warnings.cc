#include "lib/plan/gate_warnings.h"

#include <utility>
#include "absl/strings/str_cat.h"
#include "lib/table/table_rules.h"

namespace deltapolicy {
namespace {

// The gate checks alike in every release.
TableState SeenBy(Dialect gate, TableState table) {
  table.ForgetRetiredFeatures();
  table.dialect = gate;
  return table;
}

// Those of one severity. An error that `before` has too comes out as a warning.
Findings FaultsOf(Severity severity, Dialect gate, const TableState* before,
                  const TableState& after) {
  const auto check = [&](const TableState* table, Findings& into) {
    if (table == nullptr) return;
    Findings all;
    CheckTable(SeenBy(gate, *table), all);
    for (const Finding& fault : all.all()) {
      if (fault.severity == severity) into.Add(fault);
    }
  };
  Findings faults;
  faults.AddChange([&](Findings& into) { check(before, into); },
                   [&](Findings& into) { check(&after, into); });
  return faults;
}

}  // namespace

void WarnOfWhatTheGateFinds(const TableState* before, const TableState& after, Findings& findings) {
  Findings any(0);
  CheckTable(SeenBy({}, after), any);
  if (any.empty()) return;

  const Findings errors = FaultsOf(Severity::kError, {}, before, after);
  for (Finding fault : errors.all()) {
    if (!fault.preexisting) {
      fault.severity = Severity::kWarning;
      fault.message.insert(0, absl::StrCat("Delta ", NameOf(after.dialect.release),
                                           " commits a table that the gate denies. "));
      // The statement's own warning of the same fault does not say this.
      ++fault.variant;
    }
    findings.Add(std::move(fault));
  }
  // A vendor's keys and features are no surprise to a caller who names the vendor.
  Findings warnings = FaultsOf(Severity::kWarning, {.vendor = after.dialect.vendor}, before, after);
  warnings.Revise(
      [&](const Finding& each) { return !each.preexisting && !findings.Has(each.code); });
  for (const Finding& warning : warnings.all()) findings.Add(warning);
}

}  // namespace deltapolicy
