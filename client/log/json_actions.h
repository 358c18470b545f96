#ifndef CLIENT_LOG_JSON_ACTIONS_H_
#define CLIENT_LOG_JSON_ACTIONS_H_

#include <string>
#include <string_view>
#include "absl/status/statusor.h"
#include "client/log/actions.h"
#include "client/log/storage.h"

namespace deltapolicy::delta_log {

// Reads actions, one on each line, in memory that does not grow with the files. It fails only where
// it cannot tell what a line does: the gate checks the rest. A failure names the file.
absl::StatusOr<OtherActions> ReadJsonActions(const Storage& storage, const std::string& path,
                                             const FileSink& files);
absl::StatusOr<OtherActions> ParseJsonActions(std::string_view lines, const FileSink& files);

}  // namespace deltapolicy::delta_log

#endif  // CLIENT_LOG_JSON_ACTIONS_H_
