#include "lib/commit/deletion_vector.h"

#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "lib/commit/file_path.h"

namespace deltapolicy {
namespace {

constexpr std::string_view kZ85 =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";
constexpr size_t kEncodedUuidBytes = 20;
// The two magic numbers of a serialized bitmap array, in Z85.
constexpr std::string_view kPortableMagic = "^Bg9^";
constexpr std::string_view kNativeMagic = "^9>0=";
// A bitmap array that holds nothing: its magic number and a count.
constexpr int64_t kMaxEmptyBytes = 12;

bool IsZ85(std::string_view text) {
  return text.size() % 5 == 0 && text.find_first_not_of(kZ85) == std::string_view::npos;
}

std::string_view FaultOfInline(const DeletionVector& vector) {
  if (vector.offset) return "is inline, and has an offset";
  if (!IsZ85(vector.location)) return "is not in Z85";
  if (std::ssize(vector.location) / 5 != (vector.size + 3) / 4)
    return "is not as long as sizeInBytes says";
  const bool bitmap =
      vector.location.starts_with(kPortableMagic) || vector.location.starts_with(kNativeMagic);
  return bitmap ? "" : "does not start with a bitmap's magic number";
}

}  // namespace

bool DeletionVector::IsComplete() const {
  return (storage == "u" || storage == "i" || storage == "p") && !location.empty() && size >= 0 &&
         cardinality >= 0;
}

std::string_view DeletionVector::Fault() const {
  if (cardinality == 0 && size > kMaxEmptyBytes) return "holds rows, and has a cardinality of 0";
  if (storage == "i") return FaultOfInline(*this);
  if (storage == "u" && (location.size() < kEncodedUuidBytes ||
                         !IsZ85(location.substr(location.size() - kEncodedUuidBytes))))
    return "does not end in a UUID of 20 characters in Z85";
  if (storage == "p") {
    if (!HasScheme(location)) return "has a path that is not an absolute URI";
    if (!FaultOfPath(location).empty()) return "has a path that is not a valid URI of a file";
  }
  // A file of vectors starts with the version of its format.
  if (offset.value_or(0) < 1) return "has no offset of 1 or more";
  return size == 0 ? "has a size of 0" : "";
}

std::string DeletionVector::FilePath() const {
  if (storage == "i" || !IsComplete() || !Fault().empty()) return {};
  if (storage == "p") return std::string(location);
  const std::string_view prefix = location.substr(0, location.size() - kEncodedUuidBytes);
  std::string uuid;
  for (size_t at = prefix.size(); at < location.size(); at += 5) {
    uint32_t word = 0;
    for (const char digit : location.substr(at, 5)) word = word * 85 + kZ85.find(digit);
    absl::StrAppend(&uuid, absl::Hex(word, absl::kZeroPad8));
  }
  for (const size_t at : {8, 13, 18, 23}) uuid.insert(at, "-");
  return absl::StrCat(prefix, prefix.empty() ? "" : "/", "deletion_vector_", uuid, ".bin");
}

size_t DeletionVector::Id() const { return absl::HashOf(storage, location, offset) | 1; }

}  // namespace deltapolicy
