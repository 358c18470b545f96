#ifndef CLIENT_GATEWAY_STORAGE_ACCESS_H_
#define CLIENT_GATEWAY_STORAGE_ACCESS_H_

#include <string>
#include <utility>
#include <vector>

#include <set>
#include <string_view>
#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "client/gateway/ruling.h"
#include "client/log/stores.h"

namespace deltapolicy::gateway {

// The storage that a gateway may read. Thread-safe.
class StorageAccess {
 public:
  // Only what lies below `roots`. A failed request is not repeated, since the writer tries again.
  StorageAccess(std::vector<std::string> roots, absl::Duration timeout, int workers)
      : roots_(std::move(roots)), stores_({timeout, /*attempts=*/1}), workers_(workers) {}

  // One request's use of it. So that a table or a store that stalls leaves threads for the others,
  // a table gets a quarter of the workers, and a store three quarters. Not thread-safe.
  class Visit {
   public:
    explicit Visit(StorageAccess& access) : access_(access) {}
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit();

    bool IsBelowRoot(std::string_view path) const;
    RulingOr<delta_log::Place> Locate(const std::string& location);

   private:
    bool Enter(const std::string& place, int most);

    StorageAccess& access_;
    std::set<std::string> entered_;
  };

 private:
  std::vector<std::string> roots_;
  delta_log::Stores stores_;
  int workers_;
  absl::Mutex mutex_;
  // By table, and by store.
  absl::flat_hash_map<std::string, int> visits_;
};

// What a failure to read a table's files means. Files that are damaged or missing deny the change.
inline Ruling FromStorage(const absl::Status& status) {
  return absl::IsUnavailable(status) ? CouldNotAsk(std::string(status.message())) : OrDeny(status);
}
template <typename T>
RulingOr<T> FromStorage(absl::StatusOr<T> result) {
  if (!result.ok()) return FromStorage(result.status());
  return *std::move(result);
}

}  // namespace deltapolicy::gateway

#endif  // CLIENT_GATEWAY_STORAGE_ACCESS_H_
