#include "client/log/ask_about_commit.h"

#include <algorithm>
#include <string>
#include <utility>

#include <array>
#include "lib/commit/reader.h"
#include "lib/commit_stream.h"
#include "lib/status_macros.h"

namespace deltapolicy::delta_log {
namespace {

bool RestsOnFileCount(const v1::Finding& finding) {
  return std::ranges::any_of(std::array{Code::EXISTING_FILES_RUINED, Code::TYPE_WIDENING_VIOLATION,
                                        Code::IDENTITY_HIGH_WATER_MARK_FALLS},
                             [&](Code code) { return finding.code() == InfoOf(code).name; });
}

}  // namespace

CommitAnswer AskAboutCommit(const Client& client, v1::ValidateCommitRequest header,
                            const CommitFile& commit,
                            absl::FunctionRef<absl::StatusOr<LiveFiles>()> list_files) {
  absl::Status unread;
  const CommitFile watched{commit.size, [&](int64_t at, int64_t count) {
                             absl::StatusOr<std::string> piece = commit.read(at, count);
                             unread.Update(piece.status());
                             return piece;
                           }};
  absl::StatusOr<v1::ValidateCommitResponse> answer = client.ValidateCommitFile(header, watched);
  if (!answer.ok() || header.has_current_file_count() ||
      std::ranges::none_of(answer->findings(), RestsOnFileCount))
    return {std::move(answer), unread};

  const absl::StatusOr<LiveFiles> files = list_files();
  if (!files.ok()) return {files.status(), files.status()};
  header.set_current_file_count(files->CountFor([&](CommitReader& reader) {
    for (int64_t at = 0; at < commit.size && unread.ok(); at += kCommitPieceBytes)
      reader.Read(watched.read(at, std::min(kCommitPieceBytes, commit.size - at)).value_or(""));
  }));
  answer = unread.ok() ? client.ValidateCommitFile(std::move(header), watched) : unread;
  return {std::move(answer), unread};
}

}  // namespace deltapolicy::delta_log
