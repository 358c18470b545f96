#include "client/log/latest_state.h"

#include <simdjson.h>
#include <algorithm>
#include <filesystem>
#include <utility>
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "client/log/log_state.h"
#include "client/log/pointer_check.h"
#include "client/log/quick_state.h"
#include "client/log/verify.h"
#include "lib/findings/report.h"
#include "lib/status_macros.h"

namespace deltapolicy::delta_log {
namespace {

constexpr int kMaxReadings = 6;
constexpr absl::Duration kFresh = absl::Seconds(5), kPause = absl::Milliseconds(100);

// _last_checkpoint is only a hint: it may be missing, damaged, or name a checkpoint that is gone.
std::optional<Entries> ListFromPointer(const Storage& storage, const std::string& folder,
                                       Depth depth) {
  const absl::StatusOr<std::string> hint = storage.Read(absl::StrCat(folder, "/", kPointer));
  simdjson::dom::parser parser;
  int64_t version = 0;
  if (!hint.ok() || parser.parse(*hint)["version"].get(version) != simdjson::SUCCESS || version < 0)
    return std::nullopt;
  const int64_t first =
      depth == Depth::kQuick ? version : std::max<int64_t>(version - kRecentVersions, 0);
  absl::StatusOr<Entries> entries = storage.List(folder, {absl::StrFormat("%020d", first)});
  return entries.ok() ? std::optional(*std::move(entries)) : std::nullopt;
}

absl::StatusOr<LogListing> List(const Storage& storage, const std::string& folder, Depth depth,
                                bool whole) {
  absl::StatusOr<Entries> entries = storage.List(folder, {.first_page = !whole});
  if (std::error_code ignored; absl::IsNotFound(entries.status()) && storage.is_local() &&
                               std::filesystem::is_symlink(folder, ignored))
    return FaultIn(folder, "it is a broken link");
  RETURN_IF_ERROR(entries.status());
  if (!entries->truncated) return ListingOf(storage, folder, *entries);
  if (const std::optional<Entries> recent = ListFromPointer(storage, folder, depth)) {
    absl::StatusOr<LogListing> log = ListingOf(storage, folder, *recent);
    const auto needed = depth == Depth::kQuick ? 1 : 2;
    if (log.ok() && std::ranges::count_if(log->checkpoints, &Checkpoint::complete) >= needed)
      return log;
  }
  return List(storage, folder, depth, /*whole=*/true);
}

absl::StatusOr<LatestState> Read(Stores& stores, LogListing log, const StateOptions& options) {
  const int64_t version = options.version.value_or(log.latest_version);
  if (version > log.latest_version) {
    return FaultIn(log.folder, absl::StrCat("there is no version ", version, "; the latest is ",
                                            log.latest_version));
  }
  Findings findings;
  absl::StatusOr<v1::Table> table =
      options.depth == Depth::kQuick
          ? ReadQuickly(log, version, findings)
          : VerifyLog(log, version, options.depth == Depth::kFiles ? &stores : nullptr, findings);
  if (absl::IsUnavailable(table.status())) return table.status();
  if (!table.ok() && !findings.has_errors()) {
    findings.Error(Code::AUDIT_LOG_GAP, kLogFolder,
                   "The table cannot be read: " + Sentence(log, table.status()),
                   "Restore the log from a backup.");
  } else if (table.ok() && table->metadata().schema_string().empty()) {
    findings.Error(Code::SCHEMA_MISSING, "schemaString",
                   "The log's newest metaData action has no schema, so the table cannot be read.",
                   "Restore a version that has one, or replace the table.");
  }
  LatestState state{std::move(log), std::move(table)};
  Report(std::move(findings), state.findings);
  return state;
}

bool IsError(const v1::Finding& finding) { return finding.severity() == v1::SEVERITY_ERROR; }

bool ShareAnError(const FindingList& earlier, const FindingList& later) {
  return std::ranges::any_of(later, [&](const v1::Finding& each) {
    return IsError(each) && std::ranges::any_of(earlier, [&](const v1::Finding& other) {
             return other.code() == each.code() && other.message() == each.message();
           });
  });
}

}  // namespace

absl::StatusOr<LatestState> ReadLatestState(Stores& stores, const Place& table,
                                            const StateOptions& options) {
  const std::string folder = absl::StrCat(absl::StripSuffix(table.path, "/"), "/", kLogFolder);
  std::optional<LatestState> earlier;
  for (int reading = 0; reading < kMaxReadings; ++reading) {
    // An error may also come of the part of the log that was not listed.
    const bool whole = options.needs_whole_listing || options.version || earlier;
    ASSIGN_OR_RETURN(LogListing log, List(table.storage, folder, options.depth, whole));
    if (earlier && earlier->log.entries == log.entries) return *std::move(earlier);
    ASSIGN_OR_RETURN(LatestState state, Read(stores, std::move(log), options));
    if (std::ranges::none_of(state.findings, IsError) ||
        (earlier && ShareAnError(earlier->findings, state.findings)))
      return state;
    const absl::Time lately = absl::Now() - kFresh;
    if (std::ranges::any_of(state.log.entries,
                            [&](const Entry& each) { return each.modified > lately; }))
      absl::SleepFor(kPause);
    earlier = std::move(state);
  }
  return absl::AbortedError(absl::StrCat(folder, ": it kept changing while it was read"));
}

}  // namespace deltapolicy::delta_log
