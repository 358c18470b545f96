#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <set>
#include <utility>
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/commands/report.h"
#include "client/cli/logs/scan_output.h"
#include "lib/status_macros.h"

namespace deltapolicy::cli {
namespace {

constexpr size_t kMaxTablesShown = 25;
constexpr size_t kMaxBlockersShown = 10;

using AccessCounts = std::map<v1::Access, size_t>;

struct Tally {
  std::map<v1::TableStatus, size_t> statuses;
  std::vector<std::pair<AccessCounts, AccessCounts>> engines;
  std::map<std::string, size_t> read_blockers;
  size_t possibly_behind = 0;
  size_t healthy_with_warnings = 0;
  v1::ScanDepth depth = v1::SCAN_DEPTH_UNSPECIFIED;
  struct Warned {
    size_t tables = 0;
    std::string example;
  };
  // By code.
  std::map<std::string, Warned> warnings;

  void Add(const v1::ScannedTable& row) {
    ++statuses[row.status()];
    possibly_behind += row.possibly_behind() ? 1 : 0;
    if (row.status() == v1::TABLE_STATUS_HEALTHY &&
        std::ranges::count(row.findings(), v1::SEVERITY_WARNING, &v1::Finding::severity) > 0)
      ++healthy_with_warnings;
    depth = std::max(depth, row.depth());
    std::set<std::string_view> codes;
    for (const v1::Finding& finding : row.findings()) {
      if (finding.severity() != v1::SEVERITY_WARNING || !codes.insert(finding.code()).second)
        continue;
      Warned& warned = warnings[finding.code()];
      if (warned.tables++ == 0)
        warned.example = absl::StrCat(row.location(), ": ", finding.message());
    }
    std::set<std::string> blockers;
    for (int at = 0; at < row.engines_size(); ++at) {
      const v1::EngineCompatibility& engine = row.engines(at);
      ++engines.at(at).first[engine.read()];
      ++engines.at(at).second[engine.write()];
      blockers.insert(engine.read_blockers().begin(), engine.read_blockers().end());
    }
    for (const std::string& name : blockers) ++read_blockers[name];
  }
};

void PrintTable(const v1::ScannedTable& row) {
  PrintLine(absl::StrCat(row.location(), row.name().empty() ? "" : " (" + row.name() + ")", ": ",
                         StatusWord(row.status()),
                         row.possibly_behind() ? ", possibly behind its catalog" : ""));
  if (!row.cause().empty()) PrintLine("  " + row.cause());
  for (const v1::Finding& finding : row.findings()) {
    if (finding.subject() == "remedies") PrintLine("  " + finding.message());
    if (finding.severity() != v1::SEVERITY_ERROR) continue;
    if (!row.remedies_suffice()) {
      PrintFinding(finding, "  ");
    } else {
      PrintLine("  " + finding.message());
    }
  }
  if (!row.remedies().empty()) PrintRemedies(row.remedies(), row.remedies_suffice(), "  ");
  PrintLine();
}

std::string Described(const AccessCounts& counts) {
  return absl::StrJoin(counts, ", ", [](std::string* out, const auto& entry) {
    absl::StrAppend(out, entry.second, " ", AccessWord(entry.first));
  });
}

void PrintBlockers(const Tally& tally) {
  std::vector<std::pair<std::string, size_t>> sorted(tally.read_blockers.begin(),
                                                     tally.read_blockers.end());
  std::ranges::stable_sort(sorted, std::greater(), [](const auto& entry) { return entry.second; });
  sorted.resize(std::min(sorted.size(), kMaxBlockersShown));
  Rows rows;
  for (const auto& [name, count] : sorted) rows.push_back({name, Counted(count, "table")});
  PrintSection("What blocks readers:", rows);
}

}  // namespace

std::string StatusWord(v1::TableStatus status) {
  return Words(v1::TableStatus_Name(status), "TABLE_STATUS_");
}

absl::Status PrintScanSummary(ScanRows& rows, const std::vector<std::string>& engines) {
  Tally tally;
  tally.engines.resize(engines.size());
  size_t unhealthy = 0;
  std::multimap<v1::TableStatus, v1::ScannedTable, std::greater<>> worst;
  RETURN_IF_ERROR(rows.ForEach([&](const v1::ScannedTable& row) {
    tally.Add(row);
    if (row.status() == v1::TABLE_STATUS_HEALTHY) return;
    worst.emplace(row.status(), row);
    if (++unhealthy > kMaxTablesShown) worst.erase(std::prev(worst.end()));
  }));
  for (const auto& [status, row] : worst) PrintTable(row);
  if (unhealthy > kMaxTablesShown) {
    PrintLine(absl::StrCat("... and ", unhealthy - kMaxTablesShown,
                           " more. --html, --csv and --json have them all."));
    PrintLine();
  }
  for (const auto& [code, warned] : tally.warnings) {
    PrintLine(absl::StrCat("warning: ", code, " in ", Counted(warned.tables, "table"),
                           warned.tables > 1 ? ", such as" : ""));
    PrintLine("  " + warned.example);
  }
  if (!tally.warnings.empty()) PrintLine();
  if (!engines.empty() && !tally.engines[0].first.empty()) {
    Rows matrix = {{"ENGINE", "READS", "WRITES"}};
    for (size_t at = 0; at < engines.size(); ++at)
      matrix.push_back(
          {engines[at], Described(tally.engines[at].first), Described(tally.engines[at].second)});
    PrintColumns(matrix);
    PrintBlockers(tally);
    PrintLine();
  }
  if (tally.depth == v1::SCAN_DEPTH_QUICK) PrintLine(std::string(kLogNotVerified));
  if (tally.depth != v1::SCAN_DEPTH_FILES) PrintLine(std::string(kFilesNotLookedAt));
  std::vector<std::string> counts;
  counts.reserve(tally.statuses.size());
  for (const auto& [status, count] : tally.statuses)
    counts.push_back(absl::StrCat(count, " ", StatusWord(status)));
  PrintLine(absl::StrCat(Counted(rows.size(), "table"), counts.empty() ? "" : ": ",
                         absl::StrJoin(counts, ", "), "."));
  if (tally.healthy_with_warnings > 0) {
    PrintLine(absl::StrCat("Healthy, but with warnings: ", tally.healthy_with_warnings,
                           ". --html, --csv and --json show them all."));
  }
  if (tally.possibly_behind > 0) {
    PrintLine(absl::StrCat("A catalog manages ", tally.possibly_behind,
                           " of them, so what was read is possibly behind."));
  }
  return absl::OkStatus();
}

}  // namespace deltapolicy::cli
