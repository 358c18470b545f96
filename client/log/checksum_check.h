#ifndef CLIENT_LOG_CHECKSUM_CHECK_H_
#define CLIENT_LOG_CHECKSUM_CHECK_H_

#include <string>
#include "absl/status/status.h"
#include "client/log/log_listing.h"
#include "client/log/log_state.h"
#include "lib/findings/findings.h"

namespace deltapolicy::delta_log {

// Compares a version's checksum file with the log's state at that version. Engines take the
// protocol, the metadata and even the files from it, so a difference is an error. One that does not
// parse is skipped, and is a warning. It fails only when the storage does.
absl::Status CheckChecksumFile(const LogListing& log, const std::string& path,
                               const LogState& state, Findings& findings);

}  // namespace deltapolicy::delta_log

#endif  // CLIENT_LOG_CHECKSUM_CHECK_H_
