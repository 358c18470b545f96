#ifndef CLIENT_CLIENT_H_
#define CLIENT_CLIENT_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "client/commit_file.h"
#include "deltapolicy/v1/policy_service.pb.h"
#include "lib/evaluator.h"
#include "lib/findings/refusal.h"

namespace deltapolicy {

struct ClientOptions {
  // HOST:PORT, or any other gRPC target, such as "dns:///policy.internal:50051".
  std::string target;
  // For each call, retries included, so that a hung server cannot hang a commit. A commit
  // gets one more second for each 8 MiB.
  absl::Duration deadline = absl::Seconds(5);

  // Implied by any of the PEM fields.
  bool tls = false;
  // The roots to trust. Empty means the system's.
  std::string ca_pem;
  // This client's identity, for mutual TLS.
  std::string certificate_pem;
  std::string private_key_pem;
  // The name to expect in the server's certificate, when it is not the target's.
  std::string server_name;

  // Sent as a bearer token. Without TLS it goes only to loopback, unless `allow_plaintext_token`.
  std::string token;
  bool allow_plaintext_token = false;
};

// Asks PolicyService, remotely or in process. Cheap to copy and safe to share between threads.
//
// A failed status is either a refusal of the request, whose findings RefusalOf() gives, or a
// failure to ask. OutcomeOf() in client/outcome.h tells them apart.
class Client {
 public:
  // Does not wait for a connection. Calls go round robin over the target's addresses and are
  // retried while they are UNAVAILABLE or the server is busy, which is safe because no RPC changes
  // anything.
  static absl::StatusOr<Client> Connect(const ClientOptions& options);

  static Client InProcess(Evaluator evaluator = Evaluator());

  // A client that fills in `delta_version` and `vendor` where a request has none. Either may be
  // empty.
  Client AnsweringAs(std::string delta_version, std::string vendor = {}) const;

  // In process, a client that gets the exceptions for this caller, and for this day instead of the
  // clock's. A server decides both by itself.
  Client CalledBy(const Caller& caller) const;

  // What kind of key each is, and how Spark spells it.
  absl::StatusOr<v1::ClassifyKeysResponse> ClassifyKeys(
      const v1::ClassifyKeysRequest& request) const;
  // The table key and the session key of each feature name, known or not.
  absl::StatusOr<v1::GetFeatureKeysResponse> GetFeatureKeys(
      const v1::GetFeatureKeysRequest& request) const;
  // The features that `delta.feature.*` keys name. Refuses an unknown name or status.
  absl::StatusOr<v1::ComputeSupportedFeaturesResponse> ComputeSupportedFeatures(
      const v1::ComputeSupportedFeaturesRequest& request) const;
  // A table's properties over its session's defaults. Refuses an invalid default.
  absl::StatusOr<v1::MergeSessionDefaultsResponse> MergeSessionDefaults(
      const v1::MergeSessionDefaultsRequest& request) const;
  // A verdict on properties, with every fault.
  absl::StatusOr<v1::ValidatePropertiesResponse> ValidateProperties(
      const v1::ValidatePropertiesRequest& request) const;
  // Delta's table features.
  absl::StatusOr<v1::ListFeaturesResponse> ListFeatures(
      const v1::ListFeaturesRequest& request) const;
  // Delta Spark's table properties.
  absl::StatusOr<v1::ListPropertiesResponse> ListProperties(
      const v1::ListPropertiesRequest& request) const;
  // A table's displayed properties, and its supported and active features.
  absl::StatusOr<v1::DescribeTableResponse> DescribeTable(
      const v1::DescribeTableRequest& request) const;
  // A verdict on a DDL statement, the table that it leaves, and whom that locks out.
  absl::StatusOr<v1::PlanTableChangeResponse> PlanTableChange(
      const v1::PlanTableChangeRequest& request) const;
  // A verdict on scripts of Spark SQL, and the tables that they leave.
  absl::StatusOr<v1::CheckSqlResponse> CheckSql(const v1::CheckSqlRequest& request) const;
  // The least UNSET and SET that give the desired properties. Refuses what the policy forbids.
  absl::StatusOr<v1::DiffPropertiesResponse> DiffProperties(
      const v1::DiffPropertiesRequest& request) const;
  // A verdict on a commit, and the state after it. A large one is streamed.
  absl::StatusOr<v1::ValidateCommitResponse> ValidateCommit(
      const v1::ValidateCommitRequest& request) const;
  // The same, with the commit read from a file in pieces. A failure to read is passed on.
  absl::StatusOr<v1::ValidateCommitResponse> ValidateCommitFile(v1::ValidateCommitRequest header,
                                                                const CommitFile& commit) const;
  // Which engines can read and write a table.
  absl::StatusOr<v1::CheckCompatibilityResponse> CheckCompatibility(
      const v1::CheckCompatibilityRequest& request) const;
  // A verdict on a table as it is now, and the SQL that fixes it.
  absl::StatusOr<v1::CheckComplianceResponse> CheckCompliance(
      const v1::CheckComplianceRequest& request) const;
  // A verdict on a change that makes no commit, such as a rename, a drop or a VACUUM.
  absl::StatusOr<v1::CheckCatalogChangeResponse> CheckCatalogChange(
      const v1::CheckCatalogChangeRequest& request) const;
  // The built-in engine profiles, and the policy's.
  absl::StatusOr<v1::ListEnginesResponse> ListEngines(const v1::ListEnginesRequest& request) const;
  // What the policy demands of a new table.
  absl::StatusOr<v1::GetTableRequirementsResponse> GetTableRequirements(
      const v1::GetTableRequirementsRequest& request) const;
  // Any mix of the above, in order. An item's refusal is its result, and fails nothing else.
  absl::StatusOr<v1::BatchResponse> Batch(const v1::BatchRequest& request) const;

 private:
  class Backend;
  class Local;
  class Remote;
  explicit Client(std::shared_ptr<const Backend> backend);

  std::shared_ptr<const Backend> backend_;
  std::string delta_version_;
  std::string vendor_;
};

}  // namespace deltapolicy

#endif  // CLIENT_CLIENT_H_
