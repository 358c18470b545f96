#include "client/log/verify.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "client/log/checkpoint_actions.h"
#include "client/log/checksum_check.h"
#include "client/log/commit_history.h"
#include "client/log/data_files.h"
#include "client/log/hadoop_checksums.h"
#include "client/log/log_state.h"
#include "client/log/pointer_check.h"
#include "client/log/snapshot.h"
#include "lib/status_macros.h"
#include "lib/table/table_proto.h"
#include "lib/table/table_rules.h"
#include "lib/text/text.h"

namespace deltapolicy::delta_log {
namespace {

using enum Severity;

// Whether the table has that fault in itself. If it still does, it is reported of the latest state.
bool IsFaultOfState(Code code, const v1::Table& table) {
  Findings findings;
  if (const std::optional<TableState> state = ReadTable(table, {}, findings))
    CheckTable(*state, findings);
  return code == Code::SCHEMA_MISSING || findings.Has(code);
}

// The gate denies these, and once landed they keep no reader out and change no row. A lost feature
// that is still in use is reported of the latest state.
bool IsHarmlessToReaders(Code code) {
  return code == Code::DELTA_INVALID_PROTOCOL_DOWNGRADE || code == Code::ROW_IDS_CONFLICT ||
         code == Code::CATALOG_MANAGED_VIOLATION;
}

class Verifier {
 public:
  Verifier(const LogListing& log, int64_t version, Findings& findings)
      : log_(log), version_(version), findings_(findings) {}

  absl::StatusOr<v1::Table> Run(Stores* stores) {
    ASSIGN_OR_RETURN(v1::Table table, ReadLatest());
    RETURN_IF_ERROR(CheckCheckpoints());
    if (version_ == log_.latest_version)
      RETURN_IF_ERROR(CheckPointer(log_, start_ && !passed_over_ ? &*start_ : nullptr, findings_));
    if (log_.storage.is_local()) RETURN_IF_ERROR(CheckHiddenChecksums());
    if (!latest_) return table;
    RETURN_IF_ERROR(CheckChecksum(*latest_));
    RETURN_IF_ERROR(CheckCompactedLogs(*latest_));
    if (has_vectors_ && std::ranges::count(table.protocol().reader_features(),
                                           NameOf(Feature::kDeletionVectors)) == 0) {
      findings_.Error(Code::AUDIT_FILES_CONTRADICT_FEATURE, NameOf(Feature::kDeletionVectors),
                      "Live files have deletion vectors, and the protocol lacks the feature.",
                      "Add the feature again.");
    }
    if (stores == nullptr) return table;
    DataFiles files(std::string(absl::StripSuffix(log_.folder, absl::StrCat("/", kLogFolder))));
    RETURN_IF_ERROR(latest_->Files(log_).for_each([&](const FileEntry& file) { files.Add(file); }));
    RETURN_IF_ERROR(files.Check(*stores, findings_));
    return table;
  }

 private:
  const Checkpoint* Start() const { return start_ ? start_->segment.checkpoint : nullptr; }
  int64_t StartVersion() const { return start_ ? start_->segment.checkpoint->version : -1; }

  // From the newest checkpoint that can be read, or else from version 0.
  absl::StatusOr<v1::Table> ReadLatest() {
    for (const Checkpoint& checkpoint : std::views::reverse(log_.checkpoints)) {
      if (checkpoint.version > version_ || !checkpoint.complete()) continue;
      if (!log_.HasCommits(checkpoint.version, version_)) break;
      absl::Status read = ReadFrom(&checkpoint);
      if (absl::IsUnavailable(read)) return read;
      if (start_) {
        ASSIGN_OR_RETURN(v1::Table table, TableAt(log_, checkpoint, start_->actions));
        return CheckLatestCommits(std::move(table));
      }
      findings_.Add(UnusableCheckpoint(log_, checkpoint, read));
      passed_over_ = true;
    }
    if (!log_.HasCommits(-1, version_)) return ReportGap();
    if (absl::Status read = ReadFrom(nullptr); absl::IsUnavailable(read)) return read;
    return CheckLatestCommits({});
  }

  // Sets `start_` if the checkpoint can be read, and `latest_` if the commits after it can too.
  absl::Status ReadFrom(const Checkpoint* checkpoint) {
    LogState start{{checkpoint}}, latest{SegmentOf(log_, checkpoint, version_)};
    Findings doubled;
    has_vectors_ = false;
    const auto live = [&](const FileEntry& file) {
      has_vectors_ |= file.vector.has_value();
      latest.files.Add(FileDigest::Mark::Of(file));
    };
    absl::StatusOr<ReplayResult> read =
        Replay(log_, latest.segment, {live, start.files.Adder(), Reading::kEverything, &doubled});
    unread_commits_ = read.status();
    if (read.ok()) {
      for (const Finding& finding : doubled.all()) findings_.Add(finding);
      start.actions = std::move(read->of_checkpoint);
      latest.actions = std::move(read->latest);
      if (checkpoint != nullptr) start_ = std::move(start);
      latest_ = std::move(latest);
    } else if (checkpoint != nullptr && !absl::IsUnavailable(read.status())) {
      ASSIGN_OR_RETURN(start_, ReadState(log_, {checkpoint}, Reading::kEverything));
    }
    return read.status();
  }

  absl::Status ReportGap() {
    int64_t missing = version_;
    while (log_.commits.contains(missing)) --missing;
    const std::string what =
        absl::StrCat("commit ", missing, " is missing, and no usable checkpoint covers it");
    findings_.Error(
        Code::AUDIT_LOG_GAP, absl::StrCat(absl::Dec(missing, absl::kZeroPad20), ".json"),
        absl::StrCat("The table cannot be read: ", what, "."), "Restore the file from a backup.");
    return FaultIn(log_.folder, absl::StrCat("version ", version_, " cannot be rebuilt: ", what));
  }

  absl::StatusOr<v1::Table> CheckLatestCommits(v1::Table start) {
    // The policy checks the table as it is now, and `--since` its history.
    static const Client& gate = *new Client(Client::InProcess());
    const auto take = [&](const v1::Finding& each, const v1::Table& after) {
      const Code code = FindCode(each.code()).value_or(Code::MALFORMED_COMMIT);
      if (IsFaultOfState(code, after)) return;
      const Severity severity =
          IsHarmlessToReaders(code) ? kWarning : static_cast<Severity>(each.severity());
      const bool is_damaged = code == Code::MALFORMED_COMMIT || code == Code::EMPTY_COMMIT;
      findings_.Add({code, severity, each.subject(), each.message(),
                     is_damaged ? "Restore the file from a backup." : each.suggestion()});
    };
    ASSIGN_OR_RETURN(v1::Table table,
                     CheckCommits({.log = log_, .client = gate, .on_finding = take},
                                  std::move(start), StartVersion() + 1, version_)
                         .table);
    if (!table.has_protocol() || !table.has_metadata())
      return FaultIn(log_.folder, table.has_protocol() ? "no metaData action was found"
                                                       : "no protocol action was found");
    // The rest of the log goes unchecked then, so this must not pass.
    if (!latest_ && !findings_.has_errors())
      findings_.Error(Code::MALFORMED_COMMIT, "commit", Sentence(log_, unread_commits_),
                      "Restore the file from a backup.");
    return table;
  }

  absl::Status CheckCheckpoints() {
    for (const Checkpoint& checkpoint : log_.checkpoints) {
      if (checkpoint.version < StartVersion() || checkpoint.version > version_) continue;
      if (!checkpoint.complete()) {
        const std::string name = Printable(FileName(checkpoint.files.front()));
        findings_.Warn(
            Code::AUDIT_CHECKPOINT_UNUSABLE, name,
            absl::StrCat("The checkpoint of ", name, " has only ", checkpoint.files.size(),
                         " of its ", checkpoint.parts, " parts, so readers skip it."),
            "Delete its parts, unless it is still being written.");
      } else if (&checkpoint == Start()) {
        RETURN_IF_ERROR(CompareWithCommits(*start_));
      } else if (checkpoint.version == StartVersion()) {
        // A reader may choose any checkpoint of that version.
        const absl::StatusOr<LogState> twin = ReadState(log_, {&checkpoint}, Reading::kEverything);
        if (absl::IsUnavailable(twin.status())) return twin.status();
        if (!twin.ok()) findings_.Add(UnusableCheckpoint(log_, checkpoint, twin.status()));
        if (twin.ok()) RETURN_IF_ERROR(CompareWithCommits(*twin));
      }
    }
    return absl::OkStatus();
  }

  absl::Status CompareWithCommits(const LogState& found) {
    const Checkpoint& checkpoint = *found.segment.checkpoint;
    // The checkpoint before it is the quickest start, and version 0 the surest.
    std::vector<const Checkpoint*> starts;
    const auto is_older = [&](const Checkpoint& each) {
      return each.complete() && each.version < checkpoint.version;
    };
    const auto newest_first = std::views::reverse(log_.checkpoints);
    if (const auto before = std::ranges::find_if(newest_first, is_older);
        before != newest_first.end() && log_.HasCommits(before->version, checkpoint.version))
      starts.push_back(&*before);
    if (log_.HasCommits(-1, checkpoint.version)) starts.push_back(nullptr);

    std::string how;
    for (const Checkpoint* start : starts) {
      const absl::StatusOr<LogState> expected =
          ReadState(log_, SegmentOf(log_, start, checkpoint.version));
      const absl::StatusOr<std::string> difference =
          expected.ok() ? Difference(log_, found, *expected) : expected.status();
      if (absl::IsUnavailable(difference.status())) return difference.status();
      if (difference.ok()) how = *difference;
      if (difference.ok() && how.empty()) break;
      // Log cleanup may take old files at any moment.
      if (difference.ok() || absl::IsNotFound(difference.status())) continue;
      findings_.Warn(Code::AUDIT_CHECKPOINT_UNUSABLE, "history",
                     "Older versions cannot be read, nor compared with the newest checkpoint. " +
                         Sentence(log_, difference.status()),
                     "Restore the file from a backup, if you need time travel.");
    }
    if (!how.empty()) findings_.Add(WrongCheckpoint(log_, checkpoint, how));
    return absl::OkStatus();
  }

  absl::Status CheckChecksum(const LogState& latest) {
    const auto newest = std::make_reverse_iterator(log_.checksums.upper_bound(version_));
    if (newest == log_.checksums.rend() || newest->first < StartVersion()) return absl::OkStatus();
    if (newest->first == version_)
      return CheckChecksumFile(log_, newest->second, latest, findings_);
    ASSIGN_OR_RETURN(const LogState then, ReadState(log_, SegmentOf(log_, Start(), newest->first)));
    return CheckChecksumFile(log_, newest->second, then, findings_);
  }

  bool IsRead(const CompactedLog& each) const {
    return each.first_version > StartVersion() && each.first_version <= each.last_version &&
           each.last_version <= version_;
  }

  absl::Status CheckCompactedLogs(const LogState& latest) {
    for (const CompactedLog& compacted : log_.compacted) {
      if (!IsRead(compacted)) continue;
      Segment segment = latest.segment;
      const auto first = segment.commits.begin() + (compacted.first_version - StartVersion() - 1);
      *first = compacted.path;
      segment.commits.erase(first + 1,
                            first + 1 + (compacted.last_version - compacted.first_version));
      const absl::Status strict = CheckStrictly(log_.storage, compacted.path);
      const absl::StatusOr<LogState> found =
          strict.ok() ? ReadState(log_, std::move(segment)) : strict;
      const absl::StatusOr<std::string> how =
          found.ok() ? Difference(log_, *found, latest) : found.status();
      if (absl::IsUnavailable(how.status())) return how.status();
      if (how.ok() && how->empty()) continue;
      const std::string_view name = FileName(compacted.path);
      findings_.Error(Code::COMPACTED_LOG_DIFFERS_FROM_LOG, name,
                      how.ok() ? absl::StrCat("Read through ", name, ", the table ", *how, ".")
                               : Sentence(log_, how.status()),
                      "Delete it. Readers then read the commits.");
    }
    return absl::OkStatus();
  }

  absl::Status CheckHiddenChecksums() {
    // Readers recover from a pointer or a checksum file that they cannot read.
    std::vector<std::pair<std::string, Severity>> read = {
        {absl::StrCat(log_.folder, "/", kPointer), kWarning}};
    if (log_.checksums.contains(version_)) read.emplace_back(log_.checksums.at(version_), kWarning);
    for (const std::string& path : SegmentOf(log_, Start(), version_).commits)
      read.emplace_back(path, kError);
    for (const CompactedLog& each : log_.compacted) {
      if (IsRead(each)) read.emplace_back(each.path, kError);
    }
    if (start_) {
      for (const std::string& path : Start()->files) read.emplace_back(path, kError);
      for (const Sidecar& sidecar : start_->actions.sidecars)
        RETURN_IF_ERROR(
            CheckHadoopChecksums(log_.storage, SidecarPath(log_, sidecar), kError, findings_));
    }
    for (const auto& [path, severity] : read) {
      if (log_.Find(HadoopChecksumName(FileName(path))) != nullptr)
        RETURN_IF_ERROR(CheckHadoopChecksums(log_.storage, path, severity, findings_));
    }
    return absl::OkStatus();
  }

  const LogListing& log_;
  int64_t version_;
  Findings& findings_;
  // What the checkpoint that readers start from holds, and the state after the commits that follow.
  std::optional<LogState> start_, latest_;
  absl::Status unread_commits_;
  bool passed_over_ = false;
  bool has_vectors_ = false;
};

}  // namespace

absl::StatusOr<v1::Table> VerifyLog(const LogListing& log, int64_t version, Stores* stores,
                                    Findings& findings) {
  return Verifier(log, version, findings).Run(stores);
}

}  // namespace deltapolicy::delta_log
