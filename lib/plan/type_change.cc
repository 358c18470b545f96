#include "lib/plan/type_change.h"

#include <utility>
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "lib/releases/keys.h"
#include "lib/releases/quirks.h"
#include "lib/schema/rewrite.h"
#include "lib/table/column_rules.h"
#include "lib/text/json_string.h"

namespace deltapolicy {
namespace {

constexpr TypeKinds kContainers = {TypeKind::kStruct, TypeKind::kArray, TypeKind::kMap};
constexpr TypeKinds kIntegers = {TypeKind::kByte, TypeKind::kShort, TypeKind::kInteger,
                                 TypeKind::kLong};

// As Delta's schemas spell it.
std::string StoredName(const DataType& type) {
  constexpr std::pair<TypeKind, std::string_view> kNames[] = {
      {TypeKind::kByte, "byte"},       {TypeKind::kShort, "short"},
      {TypeKind::kInteger, "integer"}, {TypeKind::kLong, "long"},
      {TypeKind::kFloat, "float"},     {TypeKind::kTimestamp, "timestamp"},
      {TypeKind::kString, "string"}};
  for (const auto& [kind, name] : kNames) {
    if (type.kind == kind) return std::string(name);
  }
  return type.kind == TypeKind::kDecimal
             ? absl::StrCat("decimal(", type.precision, ",", type.scale, ")")
             : absl::AsciiStrToLower(type.name);
}

int LengthOf(const DataType& type) {
  const std::string_view rest = type.name.substr(type.name.find('(') + 1);
  int length = 0;
  return absl::SimpleAtoi(rest.substr(0, rest.size() - 1), &length) ? length : 0;
}

// What Spark's analyzer lets through to Delta: the casts that lose nothing.
bool CanUpCast(const DataType& from, const DataType& to) {
  if (to.bounds_length()) {
    if (!from.bounds_length()) return from.kind == TypeKind::kVoid;
    const auto fixed = [](const DataType& type) {
      return absl::ascii_tolower(type.name[0]) == 'c';
    };
    return fixed(to) ? fixed(from) && LengthOf(from) == LengthOf(to)
                     : LengthOf(from) <= LengthOf(to);
  }
  if (from.kind == TypeKind::kVoid || (to.kind == TypeKind::kString && !kContainers.Has(from.kind)))
    return true;
  if (IsWidening(from, to) || IsPreviewWidening(from, to)) return true;
  const TypeKinds moments = {TypeKind::kTimestamp, TypeKind::kTimestampNtz};
  return (kIntegers.Has(from.kind) &&
          TypeKinds{TypeKind::kFloat, TypeKind::kDouble}.Has(to.kind)) ||
         (moments.Has(to.kind) && (from.kind == TypeKind::kDate || moments.Has(from.kind))) ||
         (from.kind == TypeKind::kTimestamp && to.kind == TypeKind::kLong) ||
         (from.kind == TypeKind::kLong && to.kind == TypeKind::kTimestamp);
}

// Empty when Delta takes the change, and otherwise the way out.
std::string WhyDeltaRefuses(const Planner& planner, const TableState& table, const DataType& from,
                            const DataType& to) {
  if (from.kind == TypeKind::kVoid) return "";
  if (!IsWidening(from, to)) return "Add a column of the new type, or replace the table.";
  if (planner.In(quirks::kWidensOnlyToInteger) &&
      !TypeKinds{TypeKind::kShort, TypeKind::kInteger}.Has(to.kind))
    return absl::StrCat("This widening needs ",
                        quirks::After(quirks::kWidensOnlyToInteger).Describe(), ".");
  return table.config.IsOn(keys::kTypeWidening)
             ? ""
             : "First set 'delta.enableTypeWidening' = 'true', which some engines cannot read.";
}

// The record goes on the nearest field, with the way from there through arrays and maps.
void RecordWidening(const Schema& schema, const Column& column, const DataType& to,
                    const std::vector<Field*>& fields) {
  std::string path;
  const Column* owner = &column;
  for (; !owner->is_field; owner = &schema.columns()[owner->parent])
    path = absl::StrCat(owner->name, path.empty() ? "" : ".", path);
  Field& field = *fields[schema.IndexOf(*owner)];
  const std::string* earlier = field.FindMetadata(kTypeChangeKeys[0]);
  const bool any = earlier != nullptr && earlier->size() > 2 && earlier->starts_with('[');
  field.SetMetadata(
      kTypeChangeKeys[0],
      absl::StrCat(any ? earlier->substr(0, earlier->size() - 1) + "," : "[", R"({"fromType":)",
                   JsonString(StoredName(column.type)), R"(,"toType":)", JsonString(StoredName(to)),
                   path.empty() ? "" : R"(,"fieldPath":)" + JsonString(path), "}]"));
}

}  // namespace

bool ChangeType(Planner& planner, const TableState& table, const Column& column, const DataType& to,
                const std::vector<Field*>& fields) {
  const Schema& schema = *table.schema;
  Field& field = *fields[schema.IndexOf(column)];
  const std::string declared = field.MetadataText(kCharTypeKey);
  const DataType from = column.type.kind == TypeKind::kString && !declared.empty()
                            ? ParseSqlType(declared)
                            : column.type;
  const auto refuse = [&](Code code, std::string_view way_out) {
    ReportColumn(schema, column, Severity::kError, code,
                 absl::StrCat("cannot change from ", from.name, " to ", to.name), way_out,
                 planner.findings);
    return false;
  };
  if (kContainers.Has(to.kind) || to.name.starts_with("interval"))
    return refuse(Code::CANNOT_UPDATE_FIELD,
                  "Change the fields inside it, one at a time, or add a new column.");
  if (!CanUpCast(from, to))
    return refuse(Code::NOT_SUPPORTED_CHANGE_COLUMN,
                  "Add a column of the new type, or replace the table.");
  const bool stored_alike = StoredName(column.type) == StoredName(to);
  if (column.type.kind == TypeKind::kVoid && !stored_alike &&
      planner.In(quirks::kVoidColumnsAreFixed))
    return refuse(
        Code::DELTA_CANNOT_UPDATE_OTHER_FIELD,
        absl::StrCat("That needs ", quirks::After(quirks::kVoidColumnsAreFixed).Describe(), "."));
  if (!stored_alike) {
    if (const std::string way_out = WhyDeltaRefuses(planner, table, column.type, to);
        !way_out.empty())
      return refuse(Code::DELTA_UNSUPPORTED_ALTER_TABLE_CHANGE_COL_OP, way_out);
    if (column.type.kind != TypeKind::kVoid) RecordWidening(schema, column, to, fields);
  }
  field.type = StoredName(to);
  field.EraseMetadata(kCharTypeKey);
  if (to.bounds_length() && column.is_field)
    field.SetMetadata(kCharTypeKey, JsonString(absl::AsciiStrToLower(to.name)));
  return !stored_alike;
}

}  // namespace deltapolicy
