#include "lib/properties/values.h"

#include <algorithm>
#include <limits>

#include "absl/hash/hash.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "lib/properties/column_list.h"
#include "lib/properties/interval.h"
#include "lib/properties/json_values.h"
#include "lib/properties/scalars.h"
#include "lib/releases/keys.h"
#include "lib/releases/quirks.h"
#include "lib/text/text.h"
#include "lib/text/unicode.h"

namespace deltapolicy {
namespace {

using enum ValueType;
using Fault = std::optional<ValueFault>;
constexpr ValueFault kUnreadable{Code::INVALID_PROPERTY_VALUE, true};
constexpr ValueFault kDisallowed{Code::INVALID_PROPERTY_VALUE, false};

bool SameWord(std::string_view a, std::string_view b, LetterCase letter_case) {
  if (a == b) return true;
  if (letter_case == LetterCase::kLowered) return Lowercase(a) == Lowercase(b);
  return letter_case == LetterCase::kIgnored && JavaEqualsIgnoreCase(a, b);
}

std::optional<std::string_view> FindChoice(std::string_view choices, std::string_view value,
                                           LetterCase letter_case) {
  for (const std::string_view choice : absl::StrSplit(choices, ',')) {
    if (SameWord(choice, value, letter_case)) return choice;
  }
  return std::nullopt;
}

Fault IntervalFault(std::string_view value) {
  if (Trim(value).empty()) return ValueFault{Code::DELTA_INVALID_CALENDAR_INTERVAL_EMPTY, true};
  const std::optional<Interval> interval = ParseInterval(value);
  if (!interval) return ValueFault{Code::DELTA_INVALID_INTERVAL, true};
  // Spark asserts that there are no months wherever it uses the value.
  if (interval->months != 0) return kUnreadable;
  return interval->TotalMicroseconds() < 0 ? Fault(kDisallowed) : std::nullopt;
}

Fault EnumFault(const PropertyInfo& property, std::string_view value) {
  if (FindChoice(property.choices, value, property.letter_case)) return std::nullopt;
  if (property.readable_choices.empty() ||
      FindChoice(property.readable_choices, value, property.letter_case)) {
    return kDisallowed;
  }
  if (property.key == keys::kIsolationLevel) {
    return ValueFault{Code::DELTA_INVALID_ISOLATION_LEVEL, true};
  }
  return kUnreadable;
}

Fault EnumListFault(const PropertyInfo& property, std::string_view value) {
  std::vector<std::string_view> seen;
  for (const std::string_view item : SplitList(value)) {
    if (!FindChoice(property.choices, item, property.letter_case) ||
        std::ranges::count(seen, item) > 0) {
      return kDisallowed;
    }
    seen.push_back(item);
  }
  return std::nullopt;
}

// The Rust kernel reads "interval", a whole number and a unit in lower case, and nothing after.
bool IsPortableInterval(std::string_view value) {
  int words = 0;
  for (const std::string_view word : absl::StrSplit(value, ' ', absl::SkipEmpty())) {
    const bool fits = words == 0   ? word == "interval"
                      : words == 1 ? ParseLong(word).has_value()
                                   : std::ranges::all_of(word, absl::ascii_islower);
    if (!fits || ++words > 3) return false;
  }
  return true;
}

// How to write a valid value for engines on the Rust kernel, if not as it is.
std::optional<std::string> PortableSpelling(const PropertyInfo& property, std::string_view value) {
  std::optional<std::string_view> choice;
  switch (property.type) {
    case kBoolean:
      choice = ParseBoolean(value).value_or(false) ? "true" : "false";
      break;
    case kEnum:
      choice = FindChoice(property.choices, value, property.letter_case);
      break;
    case kInteger:
    case kLong:
      if (IsAscii(value)) return std::nullopt;
      return absl::StrCat(ParseLong(value).value_or(0));
    case kInterval:
      if (IsPortableInterval(value)) return std::nullopt;
      return PortableInterval(Magnitude(property, value).value_or(0));
    default:
      break;
  }
  return choice && *choice != value ? std::optional(std::string(*choice)) : std::nullopt;
}

std::string HowToFix(const PropertyInfo& property, std::string_view value) {
  const std::string tidy = Lowercase(Trim(value));
  if (!tidy.empty() && !FaultOf(property, tidy)) return absl::StrCat("Write ", Quote(tidy), ".");
  return absl::StrCat("Use ", ValueSyntax(property), ".");
}

void WarnOfSurprises(const PropertyInfo& property, std::string_view subject, std::string_view value,
                     Findings& findings) {
  const auto warn = [&](std::string message, std::string suggestion) {
    findings.Add({.code = Code::VALUE_NOT_PORTABLE,
                  .severity = Severity::kWarning,
                  .subject = std::string(subject),
                  .message = std::move(message),
                  .suggestion = std::move(suggestion),
                  .variant = absl::HashOf(value)});
  };
  if (const std::optional<std::string> portable = PortableSpelling(property, value)) {
    warn(absl::StrCat("Spark accepts ", Quote(value),
                      ", but engines on the Rust kernel ignore or misread it."),
         absl::StrCat("Write '", *portable, "'."));
  } else if (property.type == kColumnList) {
    const std::optional<ColumnList> list = ParseColumnList(value);
    if (!list || list->ignored.empty()) return;
    warn(absl::StrCat("Spark ignores the list from ", Quote(list->ignored),
                      " on, and engines on the Rust kernel ignore all of it."),
         "Separate columns with commas, and put backticks around unusual names.");
  }
}

std::vector<std::string> SortedColumns(const ColumnList& list) {
  std::vector<std::string> columns;
  columns.reserve(list.paths.size());
  for (const ColumnPath& path : list.paths) columns.push_back(FoldCase(absl::StrJoin(path, "\n")));
  std::ranges::sort(columns);
  return columns;
}

}  // namespace

std::optional<ValueFault> FaultOf(const PropertyInfo& property, std::string_view value,
                                  Release release) {
  switch (property.type) {
    case kBoolean:
      if (quirks::kBooleansAreLowered.Has(release) && !IsAscii(value)) return kUnreadable;
      return ParseBoolean(value) ? std::nullopt : Fault(kUnreadable);
    case kInteger:
    case kLong:
    case kByteSize: {
      const std::optional<int64_t> number = Magnitude(property, value);
      if (!number) return kUnreadable;
      if (quirks::kNoWriterVersion6.Has(release) && property.key == keys::kMinWriterVersion &&
          *number == 6)
        return kDisallowed;
      if (*number >= property.min && *number <= property.max) return std::nullopt;
      return property.fails_out_of_range ? kUnreadable : kDisallowed;
    }
    case kInterval:
      return IntervalFault(value);
    case kEnum:
      return EnumFault(property, value);
    case kEnumList:
      return EnumListFault(property, value);
    case kColumnList:
      return ParseColumnList(value, release) ? std::nullopt : Fault(kUnreadable);
    case kVersion:
      return IsParquetVersion(value) ? std::nullopt : Fault(kUnreadable);
    case kJsonMap:
      return ParseJsonMap(value) ? std::nullopt : Fault(kUnreadable);
    case kString:
      break;
  }
  return std::nullopt;
}

bool CheckValue(const PropertyInfo& property, std::string_view subject, std::string_view value,
                Severity severity, Findings& findings, Release release) {
  const Fault fault = FaultOf(property, value, release);
  if (fault && release != kLatestRelease && !FaultOf(property, value)) {
    findings.Add(severity, fault->code, subject,
                 absl::StrCat(Quote(value), " is not a valid value of ", property.key, " in Delta ",
                              NameOf(release), "."),
                 "Use another value, or a later release.");
    return false;
  }
  if (!fault) {
    if (property.vendors.empty()) WarnOfSurprises(property, subject, value, findings);
    return true;
  }
  // A coordinator's settings may hold credentials.
  const std::string shown = property.type == kJsonMap ? "This" : Quote(value);
  const Vendors owners = VendorsOfValue(property.key, value);
  const bool foreign = property.vendors.empty() && !owners.empty();
  findings.Add(
      {.code = fault->code,
       .severity = severity,
       .subject = std::string(subject),
       .message = foreign ? absl::StrCat("The value ", shown, " belongs to ", owners.Titles(),
                                         ", and Delta Spark refuses to set it.")
                          : absl::StrCat(shown, " is not a valid value of ", property.key, "."),
       .suggestion = foreign ? absl::StrCat(owners.HowToAccept(), " Otherwise use ",
                                            ValueSyntax(property), ".")
                             : HowToFix(property, value),
       .variant = absl::HashOf(value)});
  return false;
}

Vendors VendorsOfValue(std::string_view key, std::string_view value) {
  Vendors vendors;
  for (const PropertyInfo& entry : VendorEntries(key)) {
    if (!FaultOf(entry, value)) vendors.AddAll(entry.vendors);
  }
  return vendors;
}

std::string ValueSyntax(const PropertyInfo& property) {
  switch (property.type) {
    case kBoolean:
      return "true or false";
    case kInteger:
      return absl::StrCat("a whole number from ", property.min, " to ",
                          std::min<int64_t>(property.max, std::numeric_limits<int32_t>::max()));
    case kLong:
      return absl::StrCat("a 64-bit whole number",
                          property.min >= 0 ? absl::StrCat(", ", property.min, " or more") : "");
    case kByteSize:
      return "a size such as 134217728 or 128mb";
    case kInterval:
      return "an interval such as 'interval 7 days', not negative and without months or years";
    case kEnum:
      return absl::StrJoin(AllowedValues(property), " or ");
    case kEnumList:
      return absl::StrCat("any of ", absl::StrJoin(AllowedValues(property), " and "),
                          ", each once, separated by commas without spaces");
    case kColumnList:
      return "column names separated by commas, with backticks around unusual ones";
    case kVersion:
      return "a three-part version from 1.0.0, such as 2.12.0";
    case kJsonMap:
      return "a JSON object";
    case kString:
      break;
  }
  return "any text";
}

std::vector<std::string> AllowedValues(const PropertyInfo& property) {
  if (property.type == kBoolean) return {"true", "false"};
  std::vector<std::string> values = absl::StrSplit(property.choices, ',', absl::SkipEmpty());
  if (property.max != std::numeric_limits<int64_t>::max()) {
    for (int64_t n = property.min; n <= property.max; ++n) values.push_back(absl::StrCat(n));
  }
  return values;
}

std::string Portable(std::string_view key, std::string_view value) {
  const PropertyInfo* property = FindProperty(key);
  if (property == nullptr || FaultOf(*property, value)) return std::string(value);
  return PortableSpelling(*property, value).value_or(std::string(value));
}

bool SameValue(std::string_view key, std::string_view a, std::string_view b) {
  if (a == b) return true;
  const PropertyInfo* property = FindPropertyOfAnyone(key);
  if (property == nullptr) return false;
  switch (property->type) {
    case kBoolean:
    case kEnum:
      return SameWord(a, b, property->letter_case);
    case kEnumList: {
      std::vector<std::string_view> left = SplitList(a), right = SplitList(b);
      std::ranges::sort(left);
      std::ranges::sort(right);
      return left == right;
    }
    case kColumnList: {
      const auto left = ParseColumnList(a), right = ParseColumnList(b);
      return left && right && SortedColumns(*left) == SortedColumns(*right);
    }
    case kJsonMap: {
      const auto left = ParseJsonMap(a);
      return left && left == ParseJsonMap(b);
    }
    default: {
      const std::optional<int64_t> left = Magnitude(*property, a);
      return left && left == Magnitude(*property, b);
    }
  }
}

std::optional<int64_t> Magnitude(const PropertyInfo& property, std::string_view value) {
  if (property.type == kInteger) return ParseInteger(value);
  if (property.type == kLong) return ParseLong(value);
  if (property.type == kByteSize) return ParseByteSize(value);
  if (property.type != kInterval) return std::nullopt;
  const std::optional<Interval> interval = ParseInterval(value);
  if (!interval || interval->months != 0) return std::nullopt;
  return interval->TotalMicroseconds();
}

std::optional<std::string_view> EffectiveValue(const Properties& config, std::string_view key) {
  if (const auto value = config.Find(key)) return value;
  if (key == keys::kChangeDataFeed) return EffectiveValue(config, keys::kChangeDataCapture);
  const PropertyInfo* property = FindProperty(key);
  return property != nullptr ? property->default_value : std::nullopt;
}

bool SwitchesOn(const PropertyInfo& property, std::string_view value) {
  if (property.type == kBoolean) return ParseBoolean(value).value_or(false);
  if (property.type != kEnum) return true;
  const auto choice = FindChoice(property.choices, value, property.letter_case);
  return choice && choice != property.default_value;
}

std::vector<std::string_view> SplitList(std::string_view value) {
  std::vector<std::string_view> items = absl::StrSplit(value, ',');
  while (!items.empty() && items.back().empty()) items.pop_back();
  return items;
}

}  // namespace deltapolicy
