#include "client/cli/logs/table_log.h"

#include <filesystem>
#include <system_error>
#include "absl/strings/str_cat.h"
#include "client/cli/commands/table_folder.h"
#include "client/cli/io/terminal.h"
#include "client/log/snapshot.h"
#include "lib/status_macros.h"

namespace deltapolicy::cli {

absl::StatusOr<delta_log::Place> Locate(const std::string& location) {
  static auto& stores = *new delta_log::Stores();
  ASSIGN_OR_RETURN(delta_log::Place place, stores.Locate(location));
  if (!place.storage.is_local()) return place;
  std::error_code error;
  const std::filesystem::path resolved = std::filesystem::canonical(place.path, error);
  if (!error) place.path = resolved;
  return place;
}

absl::StatusOr<delta_log::LogListing> ListTableLog(const std::string& location) {
  ASSIGN_OR_RETURN(const delta_log::Place place, Locate(location));
  return delta_log::ListLog(place.storage, place.path);
}

delta_log::Depth DepthOf(const Arguments& arguments) {
  using enum delta_log::Depth;
  return arguments.quick ? kQuick : arguments.files ? kFiles : kLog;
}

void NeedStorageOrServer(const Arguments& /*arguments*/) {}

absl::StatusOr<TableFile> ReadTableFolder(const TableSource& source) {
  ASSIGN_OR_RETURN(const delta_log::LogListing log, ListTableLog(source.path));
  ASSIGN_OR_RETURN(delta_log::Snapshot snapshot,
                   delta_log::ReadSnapshot(log, source.version.value_or(log.latest_version),
                                           ShowProgress("commits")));
  TableFile file{std::move(snapshot.table), std::move(snapshot.warnings)};
  if (log.has_newer_staged_commits && !source.version) {
    file.warnings.push_back(absl::StrCat("read version ", log.latest_version,
                                         "; its catalog may have accepted newer, staged commits"));
  }
  return file;
}

absl::StatusOr<std::string> ResolveFolder(const std::string& location) {
  ASSIGN_OR_RETURN(delta_log::Place place, Locate(location));
  return std::move(place.path);
}

std::optional<delta_log::CommitPlace> PlaceOfCommit(const std::string& location) {
  const absl::StatusOr<delta_log::Place> place = Locate(location);
  return place.ok() ? delta_log::PlaceOfCommit(place->path) : std::nullopt;
}

}  // namespace deltapolicy::cli
