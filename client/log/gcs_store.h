#ifndef CLIENT_LOG_GCS_STORE_H_
#define CLIENT_LOG_GCS_STORE_H_

#include <memory>
#include <string>

#include "absl/time/time.h"
#include "client/log/object_store.h"
#include "client/log/store_settings.h"

namespace deltapolicy::delta_log {

// Reads a bucket through Google's JSON API. Arrow's file system leaves out each folder that has no
// marker object, and can take a failed listing for a folder that is not there.
std::shared_ptr<const ObjectStore> GcsStore(const GcsSettings& settings, const std::string& bucket,
                                            const std::string& roots_file, RetryPolicy retry);

}  // namespace deltapolicy::delta_log

#endif  // CLIENT_LOG_GCS_STORE_H_
