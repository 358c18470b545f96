#ifndef LIB_PLAN_PLATFORM_DEFAULTS_H_
#define LIB_PLAN_PLATFORM_DEFAULTS_H_

#include "lib/findings/findings.h"
#include "lib/messages.h"
#include "lib/properties/properties.h"
#include "lib/properties/session.h"
#include "lib/table/table_state.h"

namespace deltapolicy {

// For a CREATE or a REPLACE under a vendor: adds to the session what that platform gives a new
// table by itself, unless the statement or the session says otherwise, and notes it.
void AddPlatformDefaults(const v1::PlanTableChangeRequest& request, Session& session,
                         Findings& findings);

// What the platform sets on an existing table that it starts to cluster, with a note. Only the
// table's own properties keep it from that.
Properties PlatformDefaultsOfClustering(const TableState& table, Findings& findings);

}  // namespace deltapolicy

#endif  // LIB_PLAN_PLATFORM_DEFAULTS_H_
