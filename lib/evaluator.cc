#include "lib/evaluator.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/findings/findings.h"
#include "lib/findings/refusal.h"
#include "lib/findings/report.h"
#include "lib/request_dialect.h"
#include "lib/rpcs.h"

namespace deltapolicy {
namespace {

// Each item's answer is small or in proportion to the item, but a thousand lists are not.
constexpr int64_t kMaxBatchResponseBytes = 32 << 20;

absl::Status Answer(const Evaluator& evaluator, const v1::BatchItem& item,
                    v1::BatchResult& result) {
  switch (item.request_case()) {
#define DELTA_POLICY_DISPATCH(Name, field) \
  case v1::BatchItem::k##Name:             \
    return evaluator.Name(item.field(), *result.mutable_##field());
    DELTA_POLICY_FOR_EACH_BATCHABLE_RPC(DELTA_POLICY_DISPATCH)
#undef DELTA_POLICY_DISPATCH
    case v1::BatchItem::REQUEST_NOT_SET:
      break;
  }
  Findings findings;
  findings.Error(Code::INVALID_REQUEST, "request",
                 "The item holds no request that this server knows.", "Set one.");
  return Refuse(std::move(findings));
}

absl::Status RefuseBatch(std::string message) {
  Findings findings;
  findings.Error(Code::LIMIT_EXCEEDED, "items", std::move(message), "Split the batch.");
  return Refuse(std::move(findings));
}

}  // namespace

Evaluator::Evaluator(std::shared_ptr<const Policy> policy, Limits limits, Release release)
    : policy_(std::move(policy)), limits_(limits), release_(release) {}

Evaluator Evaluator::WithCheckpoint(Checkpoint checkpoint) const {
  Evaluator copy = *this;
  copy.checkpoint_ = std::move(checkpoint);
  return copy;
}

Evaluator Evaluator::CalledBy(Caller caller) const {
  Evaluator copy = *this;
  copy.caller_ = std::move(caller);
  return copy;
}

Evaluator Evaluator::WithTableCache(std::shared_ptr<TableCache> tables) const {
  Evaluator copy = *this;
  copy.tables_ = std::move(tables);
  return copy;
}

absl::Status Evaluator::Batch(const v1::BatchRequest& request, v1::BatchResponse& response) const {
  const absl::StatusOr<Dialect> dialect = DialectOf(request, release_);
  if (!dialect.ok()) return dialect.status();
  if (request.items_size() > limits_.max_batch_items) {
    return RefuseBatch(absl::StrCat("The batch has ", request.items_size(),
                                    " items, and the limit is ", limits_.max_batch_items, "."));
  }
  response.mutable_results()->Reserve(request.items_size());
  int64_t bytes = 0;
  absl::Status stopped;
  Evaluator evaluator = WithCheckpoint([&](int64_t item_bytes) {
    stopped.Update(checkpoint_(bytes + item_bytes));
    return stopped;
  });
  evaluator.release_ = dialect->release;
  for (const v1::BatchItem& item : request.items()) {
    v1::BatchResult& result = *response.add_results();
    const absl::Status status = bytes > kMaxBatchResponseBytes
                                    ? RefuseBatch("The response is full.")
                                    : Answer(evaluator, item, result);
    if (!status.ok()) {
      v1::BatchFailure& failure = *result.mutable_failure();
      failure.set_code(status.raw_code());
      failure.set_message(status.message());
      *failure.mutable_refusal() = RefusalOf(status).value_or(v1::Refusal());
    }
    bytes += static_cast<int64_t>(result.ByteSizeLong());
    if (!evaluator.checkpoint_(0).ok()) return stopped;
  }
  return absl::OkStatus();
}

}  // namespace deltapolicy
