#include "client/log/audit.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/log/audit_summaries.h"
#include "client/log/encoded_paths.h"
#include "client/log/file_list.h"
#include "client/log/pointer_check.h"
#include "client/log/snapshot.h"
#include "client/outcome.h"
#include "lib/commit/replay.h"
#include "lib/findings/report.h"
#include "lib/status_macros.h"
#include "lib/text/text.h"

namespace deltapolicy::delta_log {
namespace {

class Auditor {
 public:
  Auditor(const LogListing& log, const Client& client, v1::ValidateCommitRequest scope,
          OnProgress on_progress)
      : log_(log),
        client_(client),
        scope_(std::move(scope)),
        on_progress_(std::move(on_progress)) {}

  absl::StatusOr<AuditResult> Run() && {
    report().set_verdict(v1::VERDICT_ALLOWED);
    report().set_commits_checked(0);
    if (log_.commits.contains(0)) report().add_ranges()->set_first_version(0);
    int64_t next = 0;
    while (next <= log_.latest_version && result_.unanswered.ok()) {
      if (log_.commits.contains(next)) {
        RETURN_IF_ERROR(CheckCommit(next));
      } else if (const Checkpoint* start = Resume(next)) {
        Findings summaries;
        RETURN_IF_ERROR(summaries_.StartAt(*start, summaries));
        Record(start->version, std::move(summaries));
      } else {
        if (report().ranges().empty()) return NothingToReplay();
        break;
      }
      report().mutable_ranges()->rbegin()->set_last_version(table().version());
      next = table().version() + 1;
    }
    Findings pointer;
    RETURN_IF_ERROR(CheckPointer(log_, nullptr, pointer));
    Record(log_.latest_version, std::move(pointer));
    if (log_.has_newer_staged_commits) {
      Remark(log_.latest_version, Code::AUDIT_STAGED_COMMITS, v1::SEVERITY_NOTE,
             "Newer commits are staged but not published. Only the table's catalog knows which of "
             "them count, so they were not checked.");
    }
    auto& findings = *report().mutable_findings();
    std::stable_sort(findings.pointer_begin(), findings.pointer_end(),
                     [](auto* a, auto* b) { return a->first_version() < b->first_version(); });
    return std::move(result_);
  }

 private:
  v1::AuditReport& report() { return result_.report; }
  v1::Table& table() { return *report().mutable_table(); }

  absl::Status CheckCommit(int64_t version) {
    v1::ValidateCommitRequest request = scope_;
    ASSIGN_OR_RETURN(*request.mutable_commit_bytes(), log_.storage.Read(log_.commits.at(version)));
    if (table().has_protocol() || table().has_metadata()) *request.mutable_current() = table();
    if (files_) {
      request.set_current_file_count(
          files_->CountFor([&](CommitReader& reader) { reader.Read(request.commit_bytes()); }));
    }

    absl::StatusOr<v1::ValidateCommitResponse> response = client_.ValidateCommit(request);
    for (const v1::Finding& finding : FindingsOf(response, version)) Record(version, finding);
    bool allowed = OutcomeOf(response) == Outcome::kAllowed;
    if (response.ok()) *report().mutable_matched_rules() = response->matched_rules();
    if (allowed) {
      table() = std::move(*response->mutable_table());
    } else {
      // The commit has landed all the same, and later ones build on it.
      table() = ReplayCommit(std::move(table()), request.commit_bytes()).table;
    }
    allowed &= FollowFiles(version, request.commit_bytes());
    if (!allowed) {
      report().add_denied_versions(version);
      report().set_verdict(v1::VERDICT_DENIED);
    }
    table().set_version(version);
    report().set_commits_checked(report().commits_checked() + 1);
    TrackProtocol(/*from_checkpoint=*/false);
    Findings summaries;
    RETURN_IF_ERROR(summaries_.Apply(version, summaries));
    Record(version, std::move(summaries));
    if (on_progress_) on_progress_(log_.commits.size());
    return absl::OkStatus();
  }

  // False when the files show an error.
  bool FollowFiles(int64_t version, std::string_view commit) {
    Findings findings;
    if (files_) files_->Apply(commit, table(), findings);
    paths_.Check(commit, findings);
    const bool sound = !findings.has_errors();
    Record(version, std::move(findings));
    return sound;
  }

  void Record(int64_t version, Findings findings) {
    FindingList list;
    Report(std::move(findings), list);
    for (const v1::Finding& finding : list) Record(version, finding);
  }

  // Takes up the log at the first usable checkpoint that makes the missing commit needless.
  const Checkpoint* Resume(int64_t missing) {
    auto checkpoint = std::ranges::lower_bound(log_.checkpoints, missing, {}, &Checkpoint::version);
    for (; checkpoint != log_.checkpoints.end(); ++checkpoint) {
      absl::StatusOr<v1::Table> state = ReadCheckpoint(log_, *checkpoint);
      if (state.ok()) {
        table() = *std::move(state);
        StartRange(missing, *checkpoint);
        return &*checkpoint;
      }
      Remark(checkpoint->version, Code::AUDIT_CHECKPOINT_UNUSABLE, v1::SEVERITY_WARNING,
             Printable(state.status().message()));
    }
    Remark(missing, Code::AUDIT_LOG_GAP, v1::SEVERITY_ERROR,
           absl::StrCat("Commit ", missing, " is missing and no usable checkpoint covers it, so ",
                        "nothing from there to version ", log_.latest_version, " can be read."));
    return nullptr;
  }

  void StartRange(int64_t missing, const Checkpoint& checkpoint) {
    if (report().ranges().empty()) {
      Remark(checkpoint.version, Code::AUDIT_HISTORY_TRUNCATED, v1::SEVERITY_NOTE,
             absl::StrCat("The log's first commits are gone. The audit starts from the checkpoint ",
                          "at version ", checkpoint.version, "."));
    } else {
      Remark(missing, Code::AUDIT_LOG_GAP, v1::SEVERITY_WARNING,
             absl::StrCat("Commit ", missing, " is missing. The audit goes on from the checkpoint ",
                          "at version ", checkpoint.version, "."));
    }
    v1::AuditRange& range = *report().add_ranges();
    range.set_first_version(checkpoint.version);
    range.set_checkpoint(Printable(FileName(checkpoint.files.front())));
    absl::StatusOr<LiveFiles> files = ReadCheckpointFiles(log_, checkpoint);
    if (files.ok()) {
      files_ = *std::move(files);
    } else {
      files_.reset();
      Remark(checkpoint.version, Code::AUDIT_CHECKPOINT_UNUSABLE, v1::SEVERITY_WARNING,
             absl::StrCat("The table's files are not followed from here on: ",
                          Printable(files.status().message())));
    }
    TrackProtocol(/*from_checkpoint=*/true);
    CheckState();
  }

  // Proposing a state over itself shows the faults that it already has.
  void CheckState() {
    v1::ValidateCommitRequest request = scope_;
    *request.mutable_current()->mutable_protocol() = table().protocol();
    *request.mutable_current()->mutable_metadata() = table().metadata();
    *request.mutable_proposed() = request.current();
    const absl::StatusOr<v1::ValidateCommitResponse> response = client_.ValidateCommit(request);
    if (response.ok()) *report().mutable_matched_rules() = response->matched_rules();
    for (const v1::Finding& finding : FindingsOf(response, table().version())) {
      // These would be about the commit that this request lacks.
      if (finding.severity() != v1::SEVERITY_NOTE &&
          (finding.rule().empty() || finding.preexisting()))
        Record(table().version(), finding);
    }
  }

  void TrackProtocol(bool from_checkpoint) {
    const v1::Protocol& protocol = table().protocol();
    std::string serialized = protocol.SerializeAsString();
    if (serialized == last_protocol_) return;
    last_protocol_ = std::move(serialized);

    std::set<std::string> features = FeaturesOf(protocol);
    v1::ProtocolChange& change = *report().add_protocol_changes();
    change.set_version(table().version());
    *change.mutable_protocol() = protocol;
    change.set_from_checkpoint(from_checkpoint);
    for (const std::string& name : features) {
      if (!features_.contains(name)) change.add_added_features(name);
    }
    for (const std::string& name : features_) {
      if (!features.contains(name)) change.add_removed_features(name);
    }
    features_ = std::move(features);
  }

  std::set<std::string> FeaturesOf(const v1::Protocol& protocol) {
    v1::DescribeTableRequest request;
    *request.mutable_table()->mutable_protocol() = protocol;
    const absl::StatusOr<v1::DescribeTableResponse> response = client_.DescribeTable(request);
    if (response.ok()) {
      const auto& names = response->supported_features().names();
      return {names.begin(), names.end()};
    }
    if (OutcomeOf(response) == Outcome::kCouldNotAsk) result_.unanswered.Update(response.status());
    // A malformed protocol implies nothing for certain, but its lists still say something.
    std::set<std::string> listed(protocol.writer_features().begin(),
                                 protocol.writer_features().end());
    listed.insert(protocol.reader_features().begin(), protocol.reader_features().end());
    return listed;
  }

  FindingList FindingsOf(const absl::StatusOr<v1::ValidateCommitResponse>& response,
                         int64_t version) {
    if (response.ok()) return response->findings();
    if (const std::optional<v1::Refusal> refusal = RefusalOf(response.status())) {
      return refusal->findings();
    }
    result_.unanswered.Update(
        {response.status().code(),
         absl::StrCat("version ", version, ": ", response.status().message())});
    return {};
  }

  // A fault that the table already had joins the entry of the commit that brought it.
  void Record(int64_t version, const v1::Finding& finding) {
    const auto [index, is_new] =
        entries_.try_emplace({finding.code(), finding.subject(), finding.rule()}, 0);
    if (!is_new) {
      v1::AuditFinding& entry = *report().mutable_findings(index->second);
      // A fault that is new again, after commits inherited it, was fixed in between.
      const bool repeats =
          entry.finding().severity() == finding.severity() && !inherited_.contains(index->second) &&
          (entry.last_version() != version || entry.finding().message() == finding.message());
      if (finding.preexisting() || repeats) {
        if (finding.preexisting()) inherited_.insert(index->second);
        if (entry.last_version() != version) entry.set_occurrences(entry.occurrences() + 1);
        entry.set_last_version(version);
        return;
      }
    }
    index->second = report().findings_size();
    AddEntry(version, finding);
  }

  void AddEntry(int64_t version, const v1::Finding& finding) {
    v1::AuditFinding& entry = *report().add_findings();
    *entry.mutable_finding() = finding;
    entry.set_first_version(version);
    entry.set_last_version(version);
    entry.set_occurrences(1);
    if (finding.severity() == v1::SEVERITY_ERROR) report().set_verdict(v1::VERDICT_DENIED);
  }

  // A finding about the log itself.
  void Remark(int64_t version, Code code, v1::Severity severity, std::string message) {
    v1::Finding finding;
    finding.set_code(InfoOf(code).name);
    finding.set_severity(severity);
    finding.set_basis(v1::BASIS_SPEC);
    finding.set_message(std::move(message));
    AddEntry(version, finding);
  }

  absl::Status NothingToReplay() {
    std::string message =
        "no version can be rebuilt: commit 0 is gone, and no checkpoint is usable";
    for (const v1::AuditFinding& entry : report().findings()) {
      if (entry.finding().severity() == v1::SEVERITY_ERROR) continue;
      absl::StrAppend(&message, "\n", entry.finding().message());
    }
    return FaultIn(log_.folder, message);
  }

  const LogListing& log_;
  const Client& client_;
  // The fields that every request shares.
  v1::ValidateCommitRequest scope_;
  OnProgress on_progress_;
  AuditResult result_;
  // Empty when a checkpoint's list of files could not be read.
  std::optional<LiveFiles> files_ = LiveFiles();
  EncodedPaths paths_{log_};
  SummaryAudit summaries_{log_};
  std::string last_protocol_;
  std::set<std::string> features_;
  // The latest entry of the report for each code, subject and rule.
  std::map<std::tuple<std::string, std::string, std::string>, int> entries_;
  // The entries whose fault later commits inherited.
  std::set<int> inherited_;
};

}  // namespace

absl::StatusOr<AuditResult> AuditLog(const LogListing& log, const Client& client,
                                     const std::string& table_name,
                                     const std::string& table_location,
                                     const OnProgress& on_progress) {
  v1::ValidateCommitRequest scope;
  scope.set_table_name(table_name);
  scope.set_table_location(table_location);
  return Auditor(log, client, std::move(scope), on_progress).Run();
}

}  // namespace deltapolicy::delta_log
