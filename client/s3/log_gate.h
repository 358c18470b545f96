#ifndef CLIENT_S3_LOG_GATE_H_
#define CLIENT_S3_LOG_GATE_H_

#include <memory>
#include <optional>
#include <string>
#include "client/commit_file.h"
#include "client/gateway/call.h"
#include "client/gateway/ruling.h"
#include "client/s3/request.h"
#include "deltapolicy/v1/table.pb.h"
#include "lib/cache/lru_cache.h"

namespace deltapolicy::s3 {

// Checks commits by their tables' logs. Thread-safe.
class LogGate {
 public:
  // Gives the state after the commit, or nothing if the log has that version already. With a state
  // remembered, it takes one request to the store.
  gateway::RulingOr<std::optional<v1::Table>> Check(gateway::Call& call, const Commit& commit,
                                                    const CommitFile& file);

  // `etag` is that of the commit which led to the state. It tells a table from one that has taken
  // its place.
  void Remember(const Commit& commit, v1::Table state, std::string etag);

 private:
  struct Known {
    v1::Table state;
    std::string etag;
  };

  // By location, within a count of bytes.
  LruCache<std::string, Known> known_{32 << 20};
};

}  // namespace deltapolicy::s3

#endif  // CLIENT_S3_LOG_GATE_H_
