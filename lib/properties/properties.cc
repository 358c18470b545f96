#include "lib/properties/properties.h"

#include <endian.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <utility>

#include "absl/strings/match.h"

namespace deltapolicy {
namespace {

// Below this size a scan wins, because most keys differ in length and so compare at once.
constexpr size_t kScannedEntries = 24;

// As a < b. Keys are short and share prefixes, so comparing words in line beats calling memcmp.
inline bool Precedes(std::string_view a, std::string_view b) {
  constexpr size_t kWord = sizeof(uint64_t);
  for (; std::min(a.size(), b.size()) >= kWord; a.remove_prefix(kWord), b.remove_prefix(kWord)) {
    uint64_t left = 0, right = 0;
    std::memcpy(&left, a.data(), kWord);
    std::memcpy(&right, b.data(), kWord);
    if (left != right) return be64toh(left) < be64toh(right);
  }
  return a < b;
}

// As a == b. Keys of one length mostly differ at the end.
bool IsSame(std::string_view a, std::string_view b) {
  return a.size() == b.size() && (a.empty() || a.back() == b.back()) && a == b;
}

void SortStably(std::vector<Properties::Entry>& entries) {
  if (entries.size() > kScannedEntries) {
    if (!std::ranges::is_sorted(entries, {}, &Properties::Entry::key)) {
      std::ranges::stable_sort(entries, {}, &Properties::Entry::key);
    }
    return;
  }
  // An insertion sort, since std::stable_sort allocates.
  for (auto next = entries.begin(); next != entries.end(); ++next) {
    const Properties::Entry entry = *next;
    auto place = next;
    for (; place != entries.begin() && Precedes(entry.key, (place - 1)->key); --place) {
      *place = *(place - 1);
    }
    *place = entry;
  }
}

}  // namespace

Properties::Properties(std::vector<Entry> entries) { Assign(std::move(entries)); }

void Properties::Assign(std::vector<Entry> entries) {
  entries_ = std::move(entries);
  SortStably(entries_);
  const auto first_kept =
      std::unique(entries_.rbegin(), entries_.rend(),
                  [](const Entry& a, const Entry& b) { return IsSame(a.key, b.key); });
  entries_.erase(entries_.begin(), first_kept.base());
}

std::optional<std::string_view> Properties::Find(std::string_view key) const {
  if (entries_.size() <= kScannedEntries) {
    for (const Entry& entry : entries_) {
      if (IsSame(entry.key, key)) return entry.value;
    }
    return std::nullopt;
  }
  const auto found = std::ranges::lower_bound(entries_, key, Precedes, &Entry::key);
  if (found == entries_.end() || found->key != key) return std::nullopt;
  return found->value;
}

bool Properties::IsOn(std::string_view key) const {
  const std::optional<std::string_view> value = Find(key);
  return value && absl::EqualsIgnoreCase(*value, "true");
}

std::span<const Properties::Entry> Properties::WithPrefix(std::string_view prefix) const {
  const auto range = std::ranges::equal_range(
      entries_, prefix, {}, [&](const Entry& entry) { return entry.key.substr(0, prefix.size()); });
  return {range.begin(), range.end()};
}

void Properties::Set(std::string_view key, std::string_view value) {
  const auto place = std::ranges::lower_bound(entries_, key, {}, &Entry::key);
  if (place != entries_.end() && place->key == key) {
    place->value = value;
  } else {
    entries_.insert(place, {key, value});
  }
}

void Properties::SetAll(const Properties& other) {
  if (other.empty()) return;
  std::vector<Entry> merged;
  merged.reserve(size() + other.size());
  std::ranges::set_union(other.entries_, entries_, std::back_inserter(merged), Precedes,
                         &Entry::key, &Entry::key);
  entries_ = std::move(merged);
  kept_.insert(kept_.end(), other.kept_.begin(), other.kept_.end());
}

void Properties::Erase(std::string_view key) {
  EraseIf([key](std::string_view other) { return other == key; });
}

std::string_view Properties::Keep(std::string text) {
  return *kept_.emplace_back(std::make_shared<const std::string>(std::move(text)));
}

}  // namespace deltapolicy
