#include "lib/text/name_index.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "absl/container/inlined_vector.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "lib/text/text.h"
#include "lib/text/unicode.h"

namespace deltapolicy {
namespace {

constexpr size_t kMaxTypos = 4;

uint64_t LettersOf(std::string_view text) {
  uint64_t letters = 0;
  for (const char c : text) letters |= uint64_t{1} << (static_cast<unsigned char>(c) % 64);
  return letters;
}

}  // namespace

NameIndex::NameIndex(const std::vector<std::string_view>& names) {
  for (const std::string_view name : names) {
    longest_ = std::max(longest_, name.size());
    std::string lower = absl::AsciiStrToLower(name);
    const uint64_t letters = LettersOf(lower);
    entries_.push_back({name, std::move(lower), letters});
  }
}

std::optional<size_t> NameIndex::Find(std::string_view name) const {
  for (size_t at = 0; at < entries_.size(); ++at) {
    const Entry& entry = entries_[at];
    if (entry.name.size() != name.size()) continue;
    if (entry.name == name || absl::EqualsIgnoreCase(entry.lower, name)) return at;
  }
  // Java lowers the Kelvin sign, which is three bytes, to "k".
  if (name.size() > 3 * longest_ || IsAscii(name)) return std::nullopt;
  const std::string lower = Lowercase(name);
  const auto found = std::ranges::find(entries_, lower, &Entry::lower);
  if (found == entries_.end()) return std::nullopt;
  return found - entries_.begin();
}

std::optional<size_t> NameIndex::Nearest(std::string_view name) const {
  if (name.size() > longest_ + kMaxTypos) return std::nullopt;
  const std::string lower = absl::AsciiStrToLower(name);
  const uint64_t letters = LettersOf(lower);
  size_t limit = std::clamp<size_t>(name.size() / 4, 1, kMaxTypos);
  std::optional<size_t> nearest;
  for (size_t at = 0; at < entries_.size(); ++at) {
    // One slip adds or removes at most one letter each way, which rules out most names cheaply.
    if (static_cast<size_t>(std::popcount(letters ^ entries_[at].letters)) > 2 * limit) continue;
    const size_t distance = EditDistance(lower, entries_[at].lower, limit);
    if (distance > limit) continue;
    nearest = at;
    if (distance == 0) break;
    limit = distance - 1;
  }
  return nearest;
}

size_t EditDistance(std::string_view a, std::string_view b, size_t limit) {
  if (std::max(a.size(), b.size()) - std::min(a.size(), b.size()) > limit) return limit + 1;
  using Row = absl::InlinedVector<size_t, 3 * 64>;
  const size_t width = b.size() + 1;
  Row rows(3 * width);
  const auto cell = [&](size_t i, size_t j) -> size_t& { return rows[(i % 3) * width + j]; };
  for (size_t j = 0; j < width; ++j) cell(0, j) = j;
  for (size_t i = 1; i <= a.size(); ++i) {
    size_t least = cell(i, 0) = i;
    for (size_t j = 1; j < width; ++j) {
      size_t best = std::min({cell(i - 1, j) + 1, cell(i, j - 1) + 1,
                              cell(i - 1, j - 1) + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        best = std::min(best, cell(i - 2, j - 2) + 1);
      }
      least = std::min(least, cell(i, j) = best);
    }
    if (least > limit) return limit + 1;
  }
  return std::min(cell(a.size(), b.size()), limit + 1);
}

}  // namespace deltapolicy
