#include "lib/schema/data_type.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace deltapolicy {
namespace {

using enum TypeKind;

constexpr int kMaxPrecision = 38;
// The decimal digits that Spark reserves for an integer and a long.
constexpr int kIntegerDigits = 10;
constexpr int kLongDigits = 20;

constexpr std::pair<std::string_view, TypeKind> kNames[] = {
    {"string", kString},
    {"long", kLong},
    {"integer", kInteger},
    {"double", kDouble},
    {"timestamp", kTimestamp},
    {"boolean", kBoolean},
    {"date", kDate},
    {"float", kFloat},
    {"short", kShort},
    {"byte", kByte},
    {"binary", kBinary},
    {"timestamp_ntz", kTimestampNtz},
    {"timestamp_ltz", kTimestamp},
    {"variant", kVariant},
    {"void", kVoid},
    {"null", kVoid},
    {"geometry", kGeospatial},
    {"geography", kGeospatial},
    {"interval", kSparkOnly},
};

constexpr std::pair<std::string_view, TypeKind> kSqlNames[] = {
    {"tinyint", kByte}, {"smallint", kShort}, {"int", kInteger},
    {"bigint", kLong},  {"real", kFloat},
};

// The text between the brackets of "function(...)".
std::optional<std::string_view> Arguments(std::string_view name, std::string_view function) {
  const bool matches = absl::ConsumePrefix(&name, function) && absl::ConsumePrefix(&name, "(") &&
                       absl::ConsumeSuffix(&name, ")");
  return matches ? std::optional(name) : std::nullopt;
}

bool IsCount(std::optional<std::string_view> text) {
  int count = 0;
  return text && absl::SimpleAtoi(*text, &count) && count >= 0;
}

DataType ParseDecimal(std::string_view name, std::string_view arguments) {
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(arguments, absl::MaxSplits(',', 1));
  DataType type{kDecimal, name};
  const bool valid = absl::SimpleAtoi(parts.first, &type.precision) &&
                     absl::SimpleAtoi(parts.second, &type.scale) && type.scale >= 0 &&
                     type.scale <= type.precision && type.precision <= kMaxPrecision;
  return valid ? type : DataType{kUnknown, name};
}

bool IsInteger(TypeKind kind) { return kind >= kByte && kind <= kLong; }

}  // namespace

DataType ParsePrimitiveType(std::string_view name) {
  for (const auto& [known, kind] : kNames) {
    if (name == known) return {kind, name};
  }
  if (name == "decimal") return {kDecimal, name, kIntegerDigits, 0};
  if (const auto arguments = Arguments(name, "decimal")) return ParseDecimal(name, *arguments);
  if (IsCount(Arguments(name, "char")) || IsCount(Arguments(name, "varchar")))
    return {kString, name};
  if (Arguments(name, "geometry") || Arguments(name, "geography")) return {kGeospatial, name};
  const bool spark_only = name.starts_with("interval ") || name.starts_with("string collate ") ||
                          IsCount(Arguments(name, "time"));
  return {spark_only ? kSparkOnly : kUnknown, name};
}

DataType ParseSqlType(std::string_view name) {
  const std::string lower = absl::AsciiStrToLower(name);
  DataType type = ParsePrimitiveType(lower);
  type.name = name;
  for (const auto& [known, kind] : kSqlNames) {
    if (lower == known) type.kind = kind;
  }
  return type;
}

bool IsWidening(const DataType& from, const DataType& to) {
  if (from.kind == kUnknown || to.kind == kUnknown) return false;
  if (IsIcebergWidening(from, to)) return true;
  if (to.kind == kDecimal) {
    const int whole_digits = to.precision - to.scale;
    if (from.kind == kDecimal) {
      return to.scale >= from.scale && whole_digits >= from.precision - from.scale;
    }
    return IsInteger(from.kind) &&
           whole_digits >= (from.kind == kLong ? kLongDigits : kIntegerDigits);
  }
  return (to.kind == kDouble && IsInteger(from.kind) && from.kind != kLong) ||
         (from.kind == kDate && to.kind == kTimestampNtz);
}

bool IsIcebergWidening(const DataType& from, const DataType& to) {
  if (from.kind == to.kind) return from.scale == to.scale && from.precision <= to.precision;
  return (IsInteger(from.kind) && IsInteger(to.kind) && from.kind < to.kind) ||
         (from.kind == kFloat && to.kind == kDouble);
}

bool HasStatistics(TypeKind kind) {
  return IsInteger(kind) ||
         TypeKinds{kFloat, kDouble, kDecimal, kString, kDate, kTimestamp, kTimestampNtz, kVariant}
             .Has(kind);
}

}  // namespace deltapolicy
