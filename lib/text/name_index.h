#ifndef LIB_TEXT_NAME_INDEX_H_
#define LIB_TEXT_NAME_INDEX_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace deltapolicy {

// A fixed list of ASCII names, looked up whatever their letter case, or by likeness for a
// did-you-mean. Results are positions in the list. The names must outlive the index.
class NameIndex {
 public:
  explicit NameIndex(const std::vector<std::string_view>& names);

  std::optional<size_t> Find(std::string_view name) const;

  // The name that a few typos would turn into `name`. The cost does not grow with its
  // length.
  std::optional<size_t> Nearest(std::string_view name) const;

 private:
  struct Entry {
    std::string_view name;
    std::string lower;
    uint64_t letters;
  };
  std::vector<Entry> entries_;
  size_t longest_ = 0;
};

// The name of each row of a table, for an index.
template <typename Rows, typename Projection>
std::vector<std::string_view> NamesOf(const Rows& rows, Projection name_of) {
  std::vector<std::string_view> names;
  names.reserve(std::size(rows));
  for (const auto& row : rows) names.push_back(std::invoke(name_of, row));
  return names;
}

// The insertions, deletions, substitutions and swaps between two texts, or `limit` + 1 if more.
size_t EditDistance(std::string_view a, std::string_view b, size_t limit);

}  // namespace deltapolicy

#endif  // LIB_TEXT_NAME_INDEX_H_
