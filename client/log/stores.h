#ifndef CLIENT_LOG_STORES_H_
#define CLIENT_LOG_STORES_H_

#include <string>
#include <string_view>

#include <set>
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "client/log/storage.h"
#include "client/log/store_settings.h"
#include "lib/cache/lru_cache.h"

namespace deltapolicy::delta_log {

// A file or a folder, as its storage names it.
struct Place {
  Storage storage;
  std::string path;
};

// A location as its storage names it, with s3a: as s3: and abfs: as abfss:. It opens nothing.
absl::StatusOr<std::string> PathOf(std::string_view location);

// Finds the storage behind a location, with each cloud's usual credentials and endpoint settings.
// Those come from the environment alone, so a location cannot send a credential elsewhere.
// Thread-safe.
class Stores {
 public:
  explicit Stores(RetryPolicy retry = {}) : retry_(retry) {}

  // Takes a local path, or a file:, s3:, s3a:, abfss: or gs: URI.
  absl::StatusOr<Place> Locate(std::string_view location);

 private:
  struct Opened {
    absl::StatusOr<Storage> storage;
    absl::Time until;
  };

  RetryPolicy retry_;
  // By scheme and bucket, within a count.
  LruCache<std::string, Opened> opened_{256};
  // Many threads start on one bucket at once, and should share its connections.
  absl::Mutex mutex_;
  std::set<std::string> opening_;
};

}  // namespace deltapolicy::delta_log

#endif  // CLIENT_LOG_STORES_H_
