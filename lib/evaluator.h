#ifndef LIB_EVALUATOR_H_
#define LIB_EVALUATOR_H_

#include <memory>

#include "absl/status/status.h"
#include "deltapolicy/v1/policy_service.pb.h"
#include "lib/checkpoint.h"
#include "lib/limits.h"
#include "lib/policy/caller.h"
#include "lib/policy/policy.h"
#include "lib/releases/release.h"

namespace deltapolicy {

class TableCache;

// Answers every RPC of PolicyService. Immutable, cheap to copy and safe to share between threads.
class Evaluator {
 public:
  // It answers as `release`, unless a request names its own `delta_version`.
  explicit Evaluator(std::shared_ptr<const Policy> policy = Policy::Default(), Limits limits = {},
                     Release release = kLatestRelease);

  // A copy that asks `checkpoint` between a batch's items and a script's statements.
  Evaluator WithCheckpoint(Checkpoint checkpoint) const;
  // A copy that keeps commits' current tables in `tables`, which only evaluators with the same
  // limits may share. No answer changes.
  Evaluator WithTableCache(std::shared_ptr<TableCache> tables) const;

  // A copy that applies the exceptions which hold for this caller and day.
  Evaluator CalledBy(Caller caller) const;

  // Each method fills an empty response, which the caller owns so that it can live in an arena or a
  // batch. A failed status is a refusal: see lib/findings/refusal.h. The response is then
  // unspecified.

  // What kind of key each is, and how Spark spells it.
  absl::Status ClassifyKeys(const v1::ClassifyKeysRequest& request,
                            v1::ClassifyKeysResponse& response) const;
  // The table key and the session key of each feature name, known or not.
  absl::Status GetFeatureKeys(const v1::GetFeatureKeysRequest& request,
                              v1::GetFeatureKeysResponse& response) const;
  // The features that `delta.feature.*` keys name. Refuses an unknown name or status.
  absl::Status ComputeSupportedFeatures(const v1::ComputeSupportedFeaturesRequest& request,
                                        v1::ComputeSupportedFeaturesResponse& response) const;
  // A table's properties over its session's defaults. Refuses an invalid default.
  absl::Status MergeSessionDefaults(const v1::MergeSessionDefaultsRequest& request,
                                    v1::MergeSessionDefaultsResponse& response) const;
  // A verdict on properties, with every fault.
  absl::Status ValidateProperties(const v1::ValidatePropertiesRequest& request,
                                  v1::ValidatePropertiesResponse& response) const;
  // Delta's table features.
  absl::Status ListFeatures(const v1::ListFeaturesRequest& request,
                            v1::ListFeaturesResponse& response) const;
  // Delta Spark's table properties.
  absl::Status ListProperties(const v1::ListPropertiesRequest& request,
                              v1::ListPropertiesResponse& response) const;
  // A table's displayed properties, and its supported and active features.
  absl::Status DescribeTable(const v1::DescribeTableRequest& request,
                             v1::DescribeTableResponse& response) const;
  // A verdict on a DDL statement, the table that it leaves, and whom that locks out.
  absl::Status PlanTableChange(const v1::PlanTableChangeRequest& request,
                               v1::PlanTableChangeResponse& response) const;
  // A verdict on scripts of Spark SQL, and the tables that they leave.
  absl::Status CheckSql(const v1::CheckSqlRequest& request, v1::CheckSqlResponse& response) const;
  // The least UNSET and SET that give the desired properties. Refuses what the policy forbids.
  absl::Status DiffProperties(const v1::DiffPropertiesRequest& request,
                              v1::DiffPropertiesResponse& response) const;
  // A verdict on a commit, and the state after it. lib/commit_stream.h takes one in pieces.
  absl::Status ValidateCommit(const v1::ValidateCommitRequest& request,
                              v1::ValidateCommitResponse& response) const;
  // Which engines can read and write a table.
  absl::Status CheckCompatibility(const v1::CheckCompatibilityRequest& request,
                                  v1::CheckCompatibilityResponse& response) const;
  // A verdict on a table as it is now, and the SQL that fixes it.
  absl::Status CheckCompliance(const v1::CheckComplianceRequest& request,
                               v1::CheckComplianceResponse& response) const;
  // A verdict on a change that makes no commit, such as a rename, a drop or a VACUUM.
  absl::Status CheckCatalogChange(const v1::CheckCatalogChangeRequest& request,
                                  v1::CheckCatalogChangeResponse& response) const;
  // The built-in engine profiles, and the policy's.
  absl::Status ListEngines(const v1::ListEnginesRequest& request,
                           v1::ListEnginesResponse& response) const;
  // What the policy demands of a new table.
  absl::Status GetTableRequirements(const v1::GetTableRequirementsRequest& request,
                                    v1::GetTableRequirementsResponse& response) const;
  // Any mix of the above, in order. An item's refusal is its result, and fails nothing else.
  absl::Status Batch(const v1::BatchRequest& request, v1::BatchResponse& response) const;

  const Policy& policy() const { return *policy_; }
  const Limits& limits() const { return limits_; }
  const Caller& caller() const { return caller_; }
  Release release() const { return release_; }
  // Null when there is none.
  TableCache* table_cache() const { return tables_.get(); }

 private:
  std::shared_ptr<const Policy> policy_;
  Limits limits_;
  Release release_;
  Caller caller_;
  Checkpoint checkpoint_ = [](int64_t /*answer_bytes*/) { return absl::OkStatus(); };
  std::shared_ptr<TableCache> tables_;
};

}  // namespace deltapolicy

#endif  // LIB_EVALUATOR_H_
