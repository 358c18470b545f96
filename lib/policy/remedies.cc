#include "lib/policy/remedies.h"

#include <algorithm>
#include <deque>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "lib/findings/report.h"
#include "lib/plan/plan.h"
#include "lib/policy/candidate_fixes.h"
#include "lib/syntax/quoting.h"

namespace deltapolicy {
namespace {

// Keeps the work a small multiple of the table's size.
constexpr int kMaxPlans = 128;

std::string SqlOf(const v1::PlanTableChangeRequest& statement, std::string_view target) {
  const std::string head = absl::StrCat("ALTER TABLE ", target);
  for (const auto& [key, value] : statement.set_properties().properties())
    return absl::StrCat(head, " SET TBLPROPERTIES (", SqlString(key), " = ", SqlString(value),
                        ");");
  if (statement.has_unset_properties()) {
    const auto append = [](std::string* out, const std::string& key) { *out += SqlString(key); };
    return absl::StrCat(head, " UNSET TBLPROPERTIES (",
                        absl::StrJoin(statement.unset_properties().keys(), ", ", append), ");");
  }
  const v1::DropFeature& drop = statement.drop_feature();
  return absl::StrCat(head, " DROP FEATURE ", SqlString(drop.feature()),
                      drop.truncate_history() ? " TRUNCATE HISTORY;" : ";");
}

bool SameTopic(const Finding& a, const Finding& b) { return a.subject == b.subject; }

bool Same(const Finding& a, const Finding& b) {
  return std::tie(a.code, a.subject, a.rule, a.variant) ==
         std::tie(b.code, b.subject, b.rule, b.variant);
}

// Tries fixes with the planner, and keeps those that clear errors and add none.
class Search {
 public:
  struct State {
    TableState table;
    std::vector<Finding> errors;
    std::vector<v1::Remedy> remedies = {};
  };

  Search(const ComplianceCheck& compliance, Dialect dialect, std::string_view target,
         const Limits& limits)
      : compliance_(compliance), target_(target), limits_(limits) {
    Findings ignored(0);
    session_ = Session({}, ignored, dialect);
  }

  std::vector<Finding> ErrorsOf(const TableState& table) const {
    Findings findings(limits_.max_findings);
    compliance_.Check(table, findings);
    std::vector<Finding> errors = findings.all();
    std::erase_if(errors, [](const Finding& each) { return each.severity != Severity::kError; });
    return errors;
  }

  // All or nothing: dropping one feature is no use to an engine that another still keeps out.
  std::optional<State> Clear(const Finding& topic, State state) {
    for (;;) {
      const auto error = std::ranges::find_if(
          state.errors, [&](const Finding& each) { return SameTopic(each, topic); });
      if (error == state.errors.end()) return state;
      std::optional<State> better;
      for (CandidateFix& fix : CandidateFixesFor(*error, compliance_, state.table)) {
        better = Try(std::move(fix), state);
        if (better) break;
      }
      if (!better) return std::nullopt;
      state = *std::move(better);
    }
  }

 private:
  std::optional<State> Try(CandidateFix fix, const State& before) {
    if (plans_ >= kMaxPlans) return std::nullopt;
    State after = before;
    for (const v1::PlanTableChangeRequest& statement : tried_.emplace_back(std::move(fix))) {
      ++plans_;
      Findings findings(limits_.max_findings);
      v1::PlanTableChangeResponse ignored;
      std::optional<Plan> plan =
          PlanChangeOf(after.table, statement, session_, limits_, findings, ignored);
      compliance_.policy.ReviseWarnings(findings);
      if (!plan || findings.has_errors()) return std::nullopt;
      after.table = std::move(plan->after);
      v1::Remedy& remedy = after.remedies.emplace_back();
      remedy.set_sql(SqlOf(statement, target_));
      findings.Revise([](const Finding& each) {
        return each.code == Code::DEPENDS_ON_DATA || each.code == Code::RESULT_DIFFERS_FROM_REQUEST;
      });
      Report(std::move(findings), *remedy.mutable_findings());
    }
    after.errors = ErrorsOf(after.table);
    const auto is_old = [&](const Finding& error) {
      return std::ranges::any_of(before.errors,
                                 [&](const Finding& old) { return Same(old, error); });
    };
    if (after.errors.size() >= before.errors.size() || !std::ranges::all_of(after.errors, is_old))
      return std::nullopt;
    return after;
  }

  const ComplianceCheck& compliance_;
  std::string_view target_;
  const Limits& limits_;
  Session session_;
  // A planned table borrows text from its statements.
  std::deque<CandidateFix> tried_;
  int plans_ = 0;
};

}  // namespace

void WriteRemedies(const ComplianceCheck& compliance, const TableState& table,
                   std::string_view target, const Limits& limits,
                   v1::CheckComplianceResponse& out) {
  Search search(compliance, table.dialect, target, limits);
  Search::State state{table, search.ErrorsOf(table)};
  std::vector<Finding> topics = state.errors;
  if (std::ssize(topics) > kMaxPlans) topics.erase(topics.begin() + kMaxPlans, topics.end());
  // Clearing a later error may open the way for an earlier one.
  for (size_t known = 0; !state.errors.empty(); known = state.remedies.size()) {
    for (const Finding& topic : topics) {
      if (std::optional<Search::State> better = search.Clear(topic, state))
        state = *std::move(better);
    }
    if (state.remedies.size() == known) break;
  }
  out.mutable_remedies()->Assign(state.remedies.begin(), state.remedies.end());
  out.set_remedies_suffice(state.errors.empty() && !state.remedies.empty());
}

}  // namespace deltapolicy
