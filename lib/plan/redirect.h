#ifndef LIB_PLAN_REDIRECT_H_
#define LIB_PLAN_REDIRECT_H_

#include "lib/findings/findings.h"
#include "lib/table/table_state.h"

namespace deltapolicy {

// Checks a redirect that SET TBLPROPERTIES gives: its form, its kind and its change of state.
void CheckRedirectOfSet(const TableState& table, const Properties& properties, Findings& findings);

}  // namespace deltapolicy

#endif  // LIB_PLAN_REDIRECT_H_
