#include "client/log/listing_pages.h"

#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace deltapolicy::delta_log {

absl::StatusOr<Entries> ListPages(
    std::string_view folder, const ListRange& range,
    absl::FunctionRef<absl::StatusOr<Page>(const PageRequest&)> fetch) {
  folder = absl::StripSuffix(folder, "/");
  const std::string prefix = folder.empty() ? "" : absl::StrCat(folder, "/");
  PageRequest request{prefix, range.after.empty() ? "" : prefix + range.after};
  Entries entries;
  absl::flat_hash_set<std::string> tokens, folders;
  bool exists = prefix.empty() || !range.after.empty();
  do {
    absl::StatusOr<Page> page = fetch(request);
    // Whatever the store did not find, such as the bucket, it was not the folder.
    if (absl::IsNotFound(page.status())) return absl::UnknownError(page.status().message());
    if (!page.ok()) return page.status();
    for (Entry& entry : page->entries) {
      exists = true;
      entry.name = std::string(absl::StripSuffix(absl::StripPrefix(entry.name, prefix), "/"));
      // A folder's marker has the folder's own name, and may come beside its prefix.
      if (entry.name.empty() || (entry.is_folder && !folders.insert(entry.name).second)) continue;
      entries.all.push_back(std::move(entry));
    }
    request.token = std::move(page->next_token);
    if (!tokens.insert(request.token).second)
      return absl::UnknownError("the store repeats a page of its listing");
    entries.truncated = !request.token.empty();
  } while (entries.truncated && !(range.first_page && exists));
  if (!exists) return absl::NotFoundError("there is no such folder");
  return entries;
}

}  // namespace deltapolicy::delta_log
