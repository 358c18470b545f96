#ifndef LIB_PROPERTIES_PROPERTIES_H_
#define LIB_PROPERTIES_PROPERTIES_H_

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace deltapolicy {

// String keys and values, sorted by key. It borrows its text, which must outlive it and its copies,
// except for what was passed to Keep().
class Properties {
 public:
  struct Entry {
    std::string_view key;
    std::string_view value;
  };

  Properties() = default;
  // Of two entries with one key, the later wins.
  explicit Properties(std::vector<Entry> entries);

  template <typename Map, typename Predicate>
  static Properties Of(const Map& map, Predicate wanted_key) {
    std::vector<Entry> entries;
    if (!map.empty()) entries.reserve(map.size());
    for (const auto& [key, value] : map) {
      if (wanted_key(key)) entries.push_back({key, value});
    }
    return Properties(std::move(entries));
  }
  template <typename Map>
  static Properties Of(const Map& map) {
    return Of(map, [](std::string_view) { return true; });
  }

  std::optional<std::string_view> Find(std::string_view key) const;
  bool Has(std::string_view key) const { return Find(key).has_value(); }
  // True when the value is "true" in any letter case.
  bool IsOn(std::string_view key) const;
  std::span<const Entry> WithPrefix(std::string_view prefix) const;

  void Set(std::string_view key, std::string_view value);
  // Sets every entry of `other`, in linear time.
  void SetAll(const Properties& other);
  void Erase(std::string_view key);
  template <typename Predicate>
  void EraseIf(Predicate unwanted_key) {
    std::erase_if(entries_, [&](const Entry& entry) { return unwanted_key(entry.key); });
  }

  // Takes over text that has no other owner, and returns a view that lasts as long as this does.
  std::string_view Keep(std::string text);

  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }
  size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }

  // Replaces the entries, and holds on to the kept text.
  void Assign(std::vector<Entry> entries);

 private:
  std::vector<Entry> entries_;
  std::vector<std::shared_ptr<const std::string>> kept_;
};

}  // namespace deltapolicy

#endif  // LIB_PROPERTIES_PROPERTIES_H_
