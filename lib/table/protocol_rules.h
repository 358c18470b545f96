#ifndef LIB_TABLE_PROTOCOL_RULES_H_
#define LIB_TABLE_PROTOCOL_RULES_H_

#include "lib/findings/findings.h"
#include "lib/table/feature_uses.h"
#include "lib/table/table_state.h"

namespace deltapolicy {

// Versions that exist and go together, and each feature in the lists where it belongs.
void CheckProtocolShape(const TableProtocol& protocol, Findings& findings);

// Every feature that the metadata uses is supported, with what it depends on.
void CheckFeaturesSupported(const TableState& table, const FeatureUses& uses, Findings& findings);

// Reports each of `missing`, which `uses` or another of `supported` needs.
void ReportMissingFeatures(FeatureSet missing, FeatureSet supported, const FeatureUses& uses,
                           Findings& findings);

}  // namespace deltapolicy

#endif  // LIB_TABLE_PROTOCOL_RULES_H_
