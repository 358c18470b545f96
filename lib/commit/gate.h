#ifndef LIB_COMMIT_GATE_H_
#define LIB_COMMIT_GATE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "lib/commit/reader.h"
#include "lib/commit/transition.h"
#include "lib/findings/findings.h"
#include "lib/limits.h"
#include "lib/messages.h"
#include "lib/table/table_cache.h"
#include "lib/table/table_state.h"

namespace deltapolicy {

// Further rules on a commit. Its `before` is its `after` itself when it changes neither protocol
// nor metadata.
using ExtraRules = absl::FunctionRef<void(const Transition& commit)>;

// Applies every rule on commits. Its arguments must outlive it.
class CommitGate {
 public:
  // The commit's text comes through Read(), and never from the request.
  CommitGate(const v1::ValidateCommitRequest& request, const Limits& limits, Findings& findings,
             TableCache* tables = nullptr);

  void Read(std::string_view piece);
  int64_t MemoryToRead(int64_t piece_bytes) const { return reader_.MemoryToRead(piece_bytes); }
  // Unless there is an error among the findings, it fills in the response's table.
  void Finish(ExtraRules extra_rules, v1::ValidateCommitResponse& response);

 private:
  bool CanCheck() const;

  const v1::ValidateCommitRequest& request_;
  const Limits& limits_;
  Findings& findings_;
  // Null unless `before_` borrows from it.
  std::shared_ptr<const TableCache::Entry> cached_;
  std::optional<TableState> before_;
  CommitReader reader_;
  // Empty until the first piece.
  std::optional<int64_t> bytes_read_;
};

}  // namespace deltapolicy

#endif  // LIB_COMMIT_GATE_H_
