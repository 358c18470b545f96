#ifndef LIB_ENGINES_COMPATIBILITY_H_
#define LIB_ENGINES_COMPATIBILITY_H_

#include <string>

#include "lib/engines/catalog.h"
#include "lib/engines/engine.h"
#include "lib/findings/findings.h"
#include "lib/limits.h"
#include "lib/messages.h"

namespace deltapolicy {

// "trino@449 cannot read a table with typeWidening."
std::string Describe(const Engine& engine, const Obstacle& obstacle, const TableState& table);

// The statement that clears an obstacle and what that leaves behind, or why there is none.
std::string FixFor(const Engine& engine, const Obstacle& obstacle, const TableState& table);

void WriteCompatibility(const Engine& engine, const TableDemands& demands, const Limits& limits,
                        v1::EngineCompatibility& out);

// Reports, as errors, what keeps the engine from full access on this side.
void RequireAccess(const Engine& engine, Side side, const TableDemands& demands,
                   Findings& findings);

// Lists the engines that had some access to `before`, on either side, and lose it. For a new table
// `before` is null, and stands for the most that an engine can do.
void WriteLockouts(const EngineCatalog& catalog, const TableState* before, const TableState& after,
                   google::protobuf::RepeatedPtrField<v1::EngineLockout>& out);

}  // namespace deltapolicy

#endif  // LIB_ENGINES_COMPATIBILITY_H_
