#include "client/log/scan.h"

#include <algorithm>
#include <exception>
#include <filesystem>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <system_error>
#include <thread>
#include <utility>
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "client/log/log_listing.h"
#include "client/log/stores.h"
#include "deltapolicy/v1/scan.pb.h"
#include "lib/status_macros.h"
#include "lib/text/text.h"
#include "lib/text/unicode.h"
#include "re2/re2.h"

namespace deltapolicy::delta_log {
namespace {

// A request to an object store mostly waits.
constexpr int kCloudJobs = 64;
constexpr unsigned kFewestLocalJobs = 4;

struct Folder {
  enum Origin : uint8_t { kRoot, kFound, kListed };
  Place place;
  Origin origin;
  std::vector<std::string> names = {};
};

struct Visit {
  std::optional<v1::ScannedTable> row;
  std::vector<Folder> folders;
  bool unlistable = false;
  absl::Status unanswered;
};

// One folder gets one name, so that overlapping roots and links that loop are visited once.
Place Resolved(Place place) {
  std::error_code error;
  if (place.storage.is_local()) {
    const std::filesystem::path real = std::filesystem::canonical(place.path, error);
    if (!error) place.path = real;
  }
  place.path = absl::StripSuffix(place.path, absl::StrCat("/", kLogFolder));
  return place;
}

class Scanner : public std::enable_shared_from_this<Scanner> {
 public:
  Scanner(ScanOptions options, Client client, OnRow on_row)
      : options_(std::move(options)),
        client_(std::move(client)),
        on_row_(std::move(on_row)),
        pattern_(options_.name_pattern, RE2::Quiet),
        stores_({.timeout = options_.timeout}) {}

  absl::StatusOr<ScanOutcome> Run() {
    if (!options_.name_pattern.empty() && pattern_.NumberOfCapturingGroups() < 1) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the name pattern ", pattern_.ok()
                                   ? "needs a group, such as /lake/([^/]+)/([^/]+)$"
                                   : "is not a valid regular expression: " + pattern_.error()));
    }
    std::vector<std::thread> finished;
    mutex_.lock();
    const absl::Status started = Start();
    while (started.ok() && !Done()) {
      mutex_.AwaitWithTimeout(absl::Condition(this, &Scanner::Done),
                              std::min(options_.timeout / 4, absl::Seconds(1)));
      GiveUpOnLateWorkers();
    }
    for (Worker& worker : workers_) {
      if (!worker.abandoned) finished.push_back(std::move(worker.thread));
    }
    mutex_.unlock();
    for (std::thread& thread : finished) thread.join();
    RETURN_IF_ERROR(started);
    return outcome_;
  }

 private:
  struct Worker {
    std::thread thread;
    std::optional<Folder> folder;
    absl::Time deadline;
    bool abandoned = false;
  };

  absl::Status Start() {
    // A table may be listed once for each of its names.
    std::map<std::string, Folder> listed;
    for (const ListedTable& table : options_.tables) {
      const absl::StatusOr<Place> place = stores_.Locate(table.location);
      if (!place.ok()) {
        on_row_(Unreadable({{Storage::Local(), table.location}, Folder::kListed, table.names},
                           place.status().message()),
                0);
        continue;
      }
      const Place resolved = Resolved(*place);
      std::vector<std::string>& names =
          listed
              .try_emplace(PathOf(resolved.path).value_or(resolved.path),
                           Folder{resolved, Folder::kListed})
              .first->second.names;
      names.insert(names.end(), table.names.begin(), table.names.end());
    }
    for (auto& [path, folder] : listed) Add(std::move(folder));
    for (const std::string& root : options_.roots) {
      ASSIGN_OR_RETURN(Place place, stores_.Locate(root));
      Add({Resolved(std::move(place)), Folder::kRoot});
    }
    const bool local = std::ranges::all_of(
        waiting_, [](const Folder& each) { return each.place.storage.is_local(); });
    const int usual =
        local ? static_cast<int>(std::max(kFewestLocalJobs, std::thread::hardware_concurrency()))
              : kCloudJobs;
    for (int count = options_.jobs > 0 ? options_.jobs : usual; count > 0; --count) StartWorker();
    return absl::OkStatus();
  }

  void Add(Folder folder) {
    if (seen_.insert(folder.place.path).second) waiting_.push_back(std::move(folder));
  }

  void StartWorker() {
    Worker& worker = workers_.emplace_back();
    worker.thread = std::thread([self = shared_from_this(), &worker] { self->Work(worker); });
  }

  bool Done() const { return waiting_.empty() && busy_ == 0; }
  bool HasWorkOrIsDone() const { return !waiting_.empty() || busy_ == 0; }

  // No call into a file system can be interrupted, so the thread is left to itself.
  void GiveUpOnLateWorkers() {
    const absl::Time now = absl::Now();
    for (Worker& worker : workers_) {
      if (worker.abandoned || !worker.folder || worker.deadline > now) continue;
      worker.abandoned = outcome_.left_threads = true;
      worker.thread.detach();
      Visit visit;
      visit.row = Unreadable(*worker.folder, absl::StrCat("it was not read within ",
                                                          absl::FormatDuration(options_.timeout)));
      Finish(*worker.folder, std::move(visit));
      StartWorker();
    }
  }

  void Work(Worker& worker) {
    const absl::MutexLock lock(mutex_);
    for (;;) {
      mutex_.Await(absl::Condition(this, &Scanner::HasWorkOrIsDone));
      if (waiting_.empty()) return;
      worker.folder = std::move(waiting_.back());
      waiting_.pop_back();
      worker.deadline = absl::Now() + options_.timeout;
      ++busy_;
      mutex_.unlock();
      Visit visit;
      try {
        visit = Read(*worker.folder);
      } catch (const std::exception& error) {
        // Such as running out of memory on one huge file.
        visit.row = Unreadable(*worker.folder, error.what());
      }
      mutex_.lock();
      if (worker.abandoned) return;
      Finish(*worker.folder, std::move(visit));
      worker.folder.reset();
    }
  }

  void Finish(const Folder& folder, Visit visit) {
    --busy_;
    for (Folder& found : visit.folders) Add(std::move(found));
    if (visit.unlistable && folder.origin == Folder::kRoot)
      outcome_.bad_roots.push_back(visit.row->cause());
    outcome_.unanswered.Update(visit.unanswered);
    if (visit.row) on_row_(*visit.row, waiting_.size() + busy_);
  }

  v1::ScannedTable RowFor(const Folder& folder) const {
    const std::string& path = folder.place.path;
    v1::ScannedTable row;
    row.set_location(IsUtf8(path) ? path : Printable(path));
    const auto add_name = [&](const std::string& name) {
      if (row.name().empty()) row.set_name(name);
      if (name != row.name() && std::ranges::count(row.other_names(), name) == 0)
        row.add_other_names(name);
    };
    std::ranges::for_each(folder.names, add_name);
    if (options_.name_pattern.empty()) return row;
    std::vector<std::string_view> groups(pattern_.NumberOfCapturingGroups() + 1);
    const std::string_view location = row.location();
    if (pattern_.Match(location, 0, location.size(), RE2::UNANCHORED, groups.data(),
                       static_cast<int>(groups.size())))
      add_name(absl::StrJoin(groups.begin() + 1, groups.end(), "."));
    return row;
  }

  v1::ScannedTable Unreadable(const Folder& folder, std::string_view cause) const {
    v1::ScannedTable row = RowFor(folder);
    row.set_status(v1::TABLE_STATUS_UNREADABLE);
    row.set_cause(Printable(cause));
    return row;
  }

  // Log cleanup may take commits while they are replayed.
  Visit Read(const Folder& folder) {
    constexpr int kMaxReadings = 3;
    for (int reading = 1;; ++reading) {
      Visit visit = ReadOnce(folder);
      const bool cut_short =
          options_.inspection.since && visit.row && !visit.row->cause().empty() &&
          visit.row->status() == v1::TABLE_STATUS_UNCHECKED && visit.unanswered.ok();
      if (!cut_short || reading == kMaxReadings) return visit;
    }
  }

  // Asks for the log first, so that the data of a table is never listed.
  Visit ReadOnce(const Folder& folder) {
    const auto& [storage, path] = folder.place;
    const std::string log = absl::StrCat(path, "/", kLogFolder);
    std::optional<LatestState> state;
    absl::Status status;
    if (options_.find_only) {
      status = storage.List(log, {.first_page = true}).status();
    } else {
      absl::StatusOr<LatestState> read = ReadLatestState(
          stores_, folder.place,
          {.depth = options_.depth, .needs_whole_listing = options_.inspection.since.has_value()});
      status = read.status();
      if (read.ok()) state = *std::move(read);
    }
    if (absl::IsNotFound(status)) {
      if (folder.origin != Folder::kListed) return Search(folder);
      status = FaultIn(path, "it is not the folder of a Delta table: it has no _delta_log");
    }
    Visit visit;
    visit.unlistable = !status.ok() && folder.origin == Folder::kRoot &&
                       !storage.List(path, {.first_page = true}).ok();
    if (status.ok() && !IsUtf8(path)) status = FaultIn(path, "the folder's name is not UTF-8");
    v1::ScannedTable& row =
        visit.row.emplace(status.ok() ? RowFor(folder) : Unreadable(folder, status.message()));
    if (absl::IsAborted(status)) row.set_status(v1::TABLE_STATUS_UNCHECKED);
    if (!status.ok() || !state) return visit;
    row.set_depth(static_cast<v1::ScanDepth>(options_.depth));
    visit.unanswered = Inspect(client_, options_.inspection, *state, row);
    return visit;
  }

  Visit Search(const Folder& folder) const {
    const auto& [storage, path] = folder.place;
    Visit visit;
    const absl::StatusOr<Entries> entries = storage.List(path);
    if (!entries.ok()) {
      // A folder that was seen a moment ago is empty, or has been deleted since.
      visit.unlistable = folder.origin == Folder::kRoot || !absl::IsNotFound(entries.status());
      if (visit.unlistable) visit.row = Unreadable(folder, entries.status().message());
      return visit;
    }
    for (const Entry& entry : entries->all) {
      // An object store can keep the marker of a log that was deleted.
      if (!entry.is_folder || entry.name == kLogFolder) continue;
      visit.folders.push_back(
          {Resolved({storage, absl::StrCat(absl::StripSuffix(path, "/"), "/", entry.name)}),
           Folder::kFound});
    }
    return visit;
  }

  const ScanOptions options_;
  const Client client_;
  const OnRow on_row_;
  const RE2 pattern_;
  Stores stores_;

  absl::Mutex mutex_;
  // A stack, which stays shorter than a queue would.
  std::vector<Folder> waiting_;
  absl::flat_hash_set<std::string> seen_;
  std::list<Worker> workers_;
  size_t busy_ = 0;
  ScanOutcome outcome_;
};

}  // namespace

absl::StatusOr<ScanOutcome> Scan(const ScanOptions& options, const Client& client,
                                 const OnRow& on_row) {
  return std::make_shared<Scanner>(options, client, on_row)->Run();
}

}  // namespace deltapolicy::delta_log
