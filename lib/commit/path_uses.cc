#include "lib/commit/path_uses.h"

#include <functional>

namespace deltapolicy {
namespace {

// An `add` with few statistics. Guessing low wastes a few bytes, and guessing high costs a rehash.
constexpr size_t kSmallActionBytes = 250;

}  // namespace

PathUses::PathUses(std::string_view commit) : commit_(commit) {
  if (commit.size() > 16 * kSmallActionBytes) index_.reserve(commit.size() / kSmallActionBytes);
}

PathUse& PathUses::operator[](std::string_view path) {
  return **index_.lazy_emplace(path, [&](const auto& construct) {
    PathUse& use = uses_.emplace_back();
    use.path = Lasting(path);
    construct(&use);
  });
}

// A path with escapes, or on the last line, lies in a buffer that the parser uses again.
std::string_view PathUses::Lasting(std::string_view path) {
  const std::less<> before;
  const bool in_commit =
      !before(path.data(), commit_.data()) && before(path.data(), commit_.data() + commit_.size());
  return in_commit ? path : copies_.emplace_front(path);
}

}  // namespace deltapolicy
