#include "lib/commit_stream.h"

#include <utility>

#include "lib/commit/gate.h"
#include "lib/commit/rewrites.h"
#include "lib/findings/report.h"
#include "lib/policy/table_policy.h"
#include "lib/request_dialect.h"

namespace deltapolicy {
namespace {

TablePolicy PolicyOf(const Evaluator& evaluator, const v1::ValidateCommitRequest& request,
                     Findings& findings) {
  TablePolicy policy(evaluator.policy().rules(), IdentityOf(request), evaluator.caller(), findings);
  policy.ReportIfNoRuleMatched(Severity::kNote, findings);
  return policy;
}

SchemaChanges ChangesOf(const Transition& commit) {
  SchemaChanges changes = ChangesBetween(*commit.before, commit.after, RewriteOf(commit));
  if (commit.actions == nullptr) {
    changes.made.push_back({ChangeKind::kRemoveRows, std::string(kUnseenActions)});
  } else if (RemovesRows(commit, *commit.actions)) {
    changes.made.push_back({ChangeKind::kRemoveRows, "rows"});
  }
  return changes;
}

}  // namespace

std::optional<std::string_view> CommitTextOf(const v1::ValidateCommitRequest& request) {
  if (request.has_commit_json()) return request.commit_json();
  if (request.has_commit_bytes()) return request.commit_bytes();
  return std::nullopt;
}

struct CommitStream::State {
  State(const Evaluator& evaluator, const v1::ValidateCommitRequest& header)
      : dialect(DialectOf(header, evaluator.release()).status()),
        findings(evaluator.limits().max_findings),
        policy(PolicyOf(evaluator, header, findings)),
        gate(header, evaluator.limits(), findings, evaluator.table_cache()) {}

  absl::Status dialect;
  Findings findings;
  TablePolicy policy;
  CommitGate gate;
};

CommitStream::CommitStream(const Evaluator& evaluator, const v1::ValidateCommitRequest& header)
    : state_(std::make_unique<State>(evaluator, header)) {}
CommitStream::~CommitStream() = default;

void CommitStream::Add(std::string_view piece) {
  if (!refused()) state_->gate.Read(piece);
}

int64_t CommitStream::MemoryToAdd(int64_t piece_bytes) const {
  return state_->gate.MemoryToRead(piece_bytes);
}

bool CommitStream::refused() const {
  return !state_->dialect.ok() || state_->findings.Has(Code::LIMIT_EXCEEDED);
}

absl::Status CommitStream::Finish(v1::ValidateCommitResponse& response) {
  if (!state_->dialect.ok()) return state_->dialect;
  Findings& findings = state_->findings;
  const TablePolicy& policy = state_->policy;
  policy.WriteMatchedRules(*response.mutable_matched_rules());
  const auto apply_policy = [&](const Transition& commit) {
    policy.Check(commit.before, commit.after, findings);
    if (commit.before != nullptr && policy.DeniesChanges())
      policy.CheckChanges(ChangesOf(commit), findings);
    policy.ReviseWarnings(findings);
  };
  state_->gate.Finish(apply_policy, response);
  return ReportVerdict(std::move(findings), response);
}

absl::Status Evaluator::ValidateCommit(const v1::ValidateCommitRequest& request,
                                       v1::ValidateCommitResponse& response) const {
  CommitStream stream(*this, request);
  if (const std::optional<std::string_view> text = CommitTextOf(request)) stream.Add(*text);
  return stream.Finish(response);
}

}  // namespace deltapolicy
