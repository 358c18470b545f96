#include "client/gateway/storage_access.h"

#include <algorithm>
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "lib/text/address.h"
#include "lib/text/secrets.h"
#include "re2/re2.h"

namespace deltapolicy::gateway {
namespace {

const LazyRE2 kDotSegment = {R"((^|/)\.\.?(/|$))"};

}  // namespace

StorageAccess::Visit::~Visit() {
  if (entered_.empty()) return;
  const absl::MutexLock lock(access_.mutex_);
  for (const std::string& place : entered_) {
    if (--access_.visits_[place] == 0) access_.visits_.erase(place);
  }
}

bool StorageAccess::Visit::Enter(const std::string& place, int most) {
  const absl::MutexLock lock(access_.mutex_);
  int& visits = access_.visits_[place];
  if (entered_.insert(place).second) return ++visits <= std::max(most, 1);
  return true;
}

bool StorageAccess::Visit::IsBelowRoot(std::string_view path) const {
  return std::ranges::any_of(access_.roots_, [&](const std::string& root) {
    const absl::StatusOr<std::string> top = delta_log::PathOf(root);
    return top.ok() && path.starts_with(absl::StrCat(absl::StripSuffix(*top, "/"), "/"));
  });
}

RulingOr<delta_log::Place> StorageAccess::Visit::Locate(const std::string& location) {
  // Opening a store can make requests, so the roots come first.
  ASSIGN_OR_STOP(const std::string path, OrDeny(delta_log::PathOf(location)));
  if (RE2::PartialMatch(path, *kDotSegment) || !(path.starts_with('/') || IsUri(path)))
    return Deny("The table's location must be absolute, without . or ..");
  if (!IsBelowRoot(path))
    return Deny(
        absl::StrCat(WithoutPasswords(path), " is not below any --storage-root of the gateway."));
  const std::string store = IsUri(path) ? path.substr(0, path.find('/', path.find("://") + 3)) : "";
  if (!Enter(path, access_.workers_ / 4) || !Enter(store, access_.workers_ * 3 / 4))
    return CouldNotAsk("too many requests are waiting for this table's storage. Try again.");
  ASSIGN_OR_STOP(delta_log::Place place, FromStorage(access_.stores_.Locate(location)));
  while (place.path.ends_with('/')) place.path.pop_back();
  return place;
}

}  // namespace deltapolicy::gateway
