#ifndef LIB_COMMIT_PATH_USES_H_
#define LIB_COMMIT_PATH_USES_H_

#include <deque>
#include <forward_list>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_set.h"

namespace deltapolicy {

// What a commit does with one path. A deletion vector is known by a hash, and none by zero.
struct PathUse {
  std::string_view path;
  size_t added_vector = 0;
  size_t removed_vector = 0;
  bool added = false;
  bool removed = false;
  bool changes_data = false;
};

// The paths of one commit, which must outlive this.
class PathUses {
 public:
  explicit PathUses(std::string_view commit);

  // Adds the path if it is new.
  PathUse& operator[](std::string_view path);

 private:
  struct ByPath {
    using is_transparent = void;
    static std::string_view PathOf(std::string_view path) { return path; }
    static std::string_view PathOf(const PathUse* use) { return use->path; }
    size_t operator()(const auto& key) const { return absl::HashOf(PathOf(key)); }
    bool operator()(const auto& a, const auto& b) const { return PathOf(a) == PathOf(b); }
  };

  std::string_view Lasting(std::string_view path);

  std::string_view commit_;
  std::forward_list<std::string> copies_;
  std::deque<PathUse> uses_;
  // Pointers keep the table small enough for the processor's cache.
  absl::flat_hash_set<PathUse*, ByPath, ByPath> index_;
};

}  // namespace deltapolicy

#endif  // LIB_COMMIT_PATH_USES_H_
