#ifndef CLIENT_LOG_STATE_AT_H_
#define CLIENT_LOG_STATE_AT_H_

#include <cstdint>
#include <map>
#include <string>
#include "absl/status/statusor.h"
#include "client/log/log_listing.h"
#include "client/log/stores.h"
#include "deltapolicy/v1/table.pb.h"

namespace deltapolicy::delta_log {

// Paths, by version, of commits that a catalog has accepted. They stand for any others.
using Accepted = std::map<int64_t, std::string>;

std::string CommitPath(const Place& table, int64_t version);

// Enough of the log to read a version that exists. Of a long log, it lists only the end.
absl::StatusOr<LogListing> ListUpTo(const Place& table, int64_t version, const Accepted& accepted);

// Whether reading the commits after `known` up to `version` is cheaper than reading a checkpoint.
bool CanCatchUp(const v1::Table& known, int64_t version);

// The state at a version that exists. `known` is a state that the table once had, or null. If that
// is recent, only the commits since are read.
absl::StatusOr<v1::Table> ReadStateAt(const Place& table, int64_t version, const Accepted& accepted,
                                      const v1::Table* known);

}  // namespace deltapolicy::delta_log

#endif  // CLIENT_LOG_STATE_AT_H_
