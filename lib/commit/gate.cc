#include "lib/commit/gate.h"

#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "deltapolicy/v1/policy_service.pb.h"
#include "lib/commit/action_rules.h"
#include "lib/commit/clustering_columns.h"
#include "lib/commit/column_change_rules.h"
#include "lib/commit/existing_file_rules.h"
#include "lib/commit/feature_loss_rules.h"
#include "lib/commit/timestamp_rules.h"
#include "lib/commit/transition.h"
#include "lib/table/format_rules.h"
#include "lib/table/table_proto.h"
#include "lib/table/table_rules.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

using Request = v1::ValidateCommitRequest;

constexpr size_t kMaxOperationBytes = 100;

// The rules on a table's state cover a list that has names and should not be there.
void CheckListPresence(std::string_view list, bool due, bool present, bool empty,
                       Findings& findings) {
  if (due == present || !empty) return;
  findings.Error(Code::FEATURE_LIST_MISMATCH, list,
                 absl::StrCat("At these versions the protocol must ", due ? "have " : "not have ",
                              list, ", even empty."),
                 due ? "Write an empty list." : "Leave the field out, or write null.");
}

bool ReadProtocolAction(const ProtocolAction& action, const Limits& limits, TableProtocol& protocol,
                        Findings& findings) {
  const v1::Protocol& message = action.message;
  std::optional<TableProtocol> read = ReadProtocol(message, limits, findings);
  if (!read) return false;
  protocol = *std::move(read);
  CheckListPresence("readerFeatures", protocol.lists_reader_features(), action.has_reader_features,
                    message.reader_features().empty(), findings);
  CheckListPresence("writerFeatures", protocol.lists_writer_features(), action.has_writer_features,
                    message.writer_features().empty(), findings);
  return true;
}

// The state that a commit with a protocol or a metaData action leaves.
std::optional<TableState> Apply(const std::optional<TableState>& before,
                                const CommitActions& actions, const Limits& limits,
                                Findings& findings) {
  if (!before && !actions.protocol) {
    findings.Error(Code::PROTOCOL_MISSING, "protocol",
                   "A table's first commit needs a protocol action.",
                   "Add one, or give the table if it exists: `current`, or the CLI's --table.");
  }
  if (!before && !actions.metadata) {
    findings.Error(Code::DELTA_METADATA_ABSENT, "metaData",
                   "A table's first commit needs a metaData action.",
                   "Add one, or give the table if it exists: `current`, or the CLI's --table.");
  }
  if (!before && !(actions.protocol && actions.metadata)) return std::nullopt;
  std::optional<TableState> after =
      actions.metadata ? ReadMetadata(*actions.metadata, limits, findings) : before;
  if (!after) return std::nullopt;
  if (actions.protocol) {
    if (!ReadProtocolAction(*actions.protocol, limits, after->protocol, findings))
      return std::nullopt;
  } else if (before) {
    after->protocol = before->protocol;
  }
  return after;
}

void CheckSchemaPresent(const Transition& commit, Findings& findings) {
  const bool had_columns = commit.before != nullptr && !commit.before->schema->columns().empty();
  if (had_columns && commit.after.schema->valid() && commit.after.schema->columns().empty()) {
    findings.Add(commit.FaultSeverity(), Code::SCHEMA_MISSING, "schemaString",
                 "The table loses every column, so it cannot be read.", "Keep at least one.");
  }
  if (commit.after.schema->known()) return;
  if (commit.actions == nullptr || !commit.actions->metadata) {
    findings.Note(Code::CHECK_SKIPPED, "schema_string",
                  "Without the table's schema, its columns are not checked.");
    return;
  }
  const bool has_files = static_cast<bool>(commit.actions->add);
  findings.Add(had_columns || has_files ? Severity::kError : Severity::kWarning,
               Code::SCHEMA_MISSING, "schemaString",
               "The metadata has no schema, so the table cannot be read until it gets one.",
               "Write schemaString.");
}

void CheckStates(const Transition& commit, Findings& findings) {
  const auto check_after = [&](Findings& into) { CheckTable(commit.after, into); };
  if (commit.before == nullptr) {
    check_after(findings);
  } else if (commit.before == &commit.after) {
    findings.AddPreexisting(check_after);
  } else {
    findings.AddChange([&](Findings& into) { CheckTable(*commit.before, into); }, check_after);
    if (!commit.before->schema->known() && commit.after.schema->known()) {
      findings.Note(Code::CHECK_SKIPPED, "current.metadata.schema_string",
                    "Without the current schema, every fault of a column counts as new.");
    }
    CheckFeatureLoss(commit, findings);
    CheckIcebergPartitioningKept(*commit.before, commit.after, commit.FaultSeverity(), findings);
    CheckExistingFiles(commit, findings);
    CheckColumnChanges(commit, findings);
  }
}

void NoteUnseenActions(const Request& request, Findings& findings) {
  if (!request.has_proposed() && !request.file_actions_omitted()) return;
  findings.Note(
      Code::CHECK_SKIPPED, request.has_proposed() ? "commit_json" : "file_actions_omitted",
      "File actions that were not sent are not checked: for removing append-only data, or for "
      "their deletion vectors, change data, row ids, statistics, partition values and duplicates.");
}

void WriteProtocolAndMetadata(const v1::Table& source, const Transition& commit, v1::Table& out) {
  WriteProtocol(commit.after.protocol, *out.mutable_protocol());
  if (commit.actions != nullptr && commit.actions->metadata) {
    *out.mutable_metadata() = *commit.actions->metadata;
    return;
  }
  *out.mutable_metadata() = source.metadata();
  if (source.has_protocol()) return;
  // The displayed form's protocol keys have moved into the protocol.
  out.mutable_metadata()->clear_configuration();
  WriteProperties(commit.after.config, *out.mutable_metadata()->mutable_configuration());
}

void WriteResult(const Request& request, const Transition& commit,
                 v1::ValidateCommitResponse& response) {
  v1::Table& out = *response.mutable_table();
  const v1::Table& source = request.has_proposed() ? request.proposed() : request.current();
  // The protocol goes too, so that a caller who passes this on as `current` is denied.
  response.set_metadata_omitted(request.omit_unchanged_metadata() &&
                                commit.before == &commit.after);
  if (!response.metadata_omitted()) WriteProtocolAndMetadata(source, commit, out);
  if (const std::optional<int64_t> version = commit.Version()) {
    out.set_version(*version);
  } else if (request.proposed().has_version()) {
    out.set_version(request.proposed().version());
  }
  if (!source.clustering_columns().empty() && request.has_proposed()) {
    *out.mutable_clustering_columns() = source.clustering_columns();
  } else {
    for (std::string& column : ClusteringAfter(commit.before, commit.after, commit.actions))
      out.add_clustering_columns(std::move(column));
  }
  if (commit.timestamp) out.set_in_commit_timestamp(*commit.timestamp);
}

std::optional<int64_t> TimestampOf(const v1::Table& table) {
  return table.has_in_commit_timestamp() ? std::optional(table.in_commit_timestamp())
                                         : std::nullopt;
}

}  // namespace

CommitGate::CommitGate(const Request& request, const Limits& limits, Findings& findings,
                       TableCache* tables)
    : request_(request), limits_(limits), findings_(findings), reader_(findings) {
  if (!request.has_current()) return;
  if (tables != nullptr) cached_ = tables->Read(request.current(), limits);
  before_ = cached_ != nullptr ? cached_->state() : ReadTable(request.current(), limits, findings);
}

bool CommitGate::CanCheck() const { return before_ || !request_.has_current(); }

void CommitGate::Read(std::string_view piece) {
  bytes_read_ = bytes_read_.value_or(0) + std::ssize(piece);
  if (*bytes_read_ > limits_.max_commit_bytes) {
    findings_.Error(Code::LIMIT_EXCEEDED, "commit",
                    absl::StrCat("The commit has more than ", limits_.max_commit_bytes, " bytes."),
                    "Split it into several commits.");
  } else if (CanCheck() && request_.current_file_count() >= 0) {
    reader_.Read(piece);
  }
}

void CommitGate::Finish(ExtraRules extra_rules, v1::ValidateCommitResponse& response) {
  if (!CanCheck() || findings_.Has(Code::LIMIT_EXCEEDED)) return;
  std::optional<CommitActions> actions;
  std::optional<TableState> changed;
  std::optional<int64_t> timestamp;
  bool unchanged = false;
  if (!bytes_read_ && !request_.has_proposed()) {
    findings_.Error(Code::INVALID_REQUEST, "commit", "There is no commit to check.",
                    "Set commit_json, commit_bytes or proposed.");
  } else if (request_.current_file_count() < 0) {
    findings_.Error(Code::INVALID_REQUEST, "current_file_count", "The file count is negative.",
                    "Leave it unset if it is not known.");
  } else if (request_.has_proposed()) {
    changed = ReadTable(request_.proposed(), limits_, findings_);
    timestamp = TimestampOf(request_.proposed());
  } else {
    actions = reader_.Finish();
    // The rest of a broken file is not the commit that was meant, and checking it would mislead.
    if (findings_.Has(Code::MALFORMED_COMMIT) || findings_.Has(Code::EMPTY_COMMIT)) return;
    if (actions->info) {
      timestamp = actions->info->in_commit_timestamp;
      response.set_operation(Clip(actions->info->operation, kMaxOperationBytes));
    }
    unchanged = before_ && !actions->protocol && !actions->metadata;
    if (!unchanged) changed = Apply(before_, *actions, limits_, findings_);
  }
  const std::optional<TableState>& after = unchanged ? before_ : changed;
  if (!after) return;

  const v1::Table& current = request_.current();
  const Transition commit{
      .before = before_ ? &*before_ : nullptr,
      .after = *after,
      .actions = actions ? &*actions : nullptr,
      .version_before = current.has_version() ? std::optional(current.version()) : std::nullopt,
      .timestamp_before = TimestampOf(current),
      .timestamp = timestamp,
      .files_before = request_.has_current_file_count()
                          ? std::optional(request_.current_file_count())
                          : std::nullopt,
      .file_actions_omitted = request_.file_actions_omitted(),
  };
  if (!unchanged || cached_ == nullptr || !cached_->IsFaultless()) CheckStates(commit, findings_);
  CheckSchemaPresent(commit, findings_);
  CheckCommitInfo(commit, findings_);
  if (actions) CheckActions(commit, *actions, findings_);
  NoteUnseenActions(request_, findings_);
  extra_rules(commit);
  if (!findings_.has_errors()) WriteResult(request_, commit, response);
}

}  // namespace deltapolicy
