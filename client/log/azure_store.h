#ifndef CLIENT_LOG_AZURE_STORE_H_
#define CLIENT_LOG_AZURE_STORE_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "client/log/object_store.h"
#include "client/log/store_settings.h"

namespace deltapolicy::delta_log {

// Reads a container through the Blob API, which accounts with a hierarchical namespace and OneLake
// serve too. Arrow's file system takes no timeout, no certificates and no whole endpoint.
absl::StatusOr<std::shared_ptr<const ObjectStore>> AzureStore(const AzureSettings& settings,
                                                              const std::string& roots_file,
                                                              RetryPolicy retry);

}  // namespace deltapolicy::delta_log

#endif  // CLIENT_LOG_AZURE_STORE_H_
