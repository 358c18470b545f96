#include "lib/sql/types.h"

#include <algorithm>
#include <string>
#include <utility>
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "lib/releases/quirks.h"
#include "lib/text/json_string.h"
#include "lib/text/text.h"

namespace deltapolicy::sql {
namespace {

constexpr std::pair<std::string_view, std::string_view> kPlainTypes[] = {
    {"bigint", "long"},
    {"binary", "binary"},
    {"boolean", "boolean"},
    {"byte", "byte"},
    {"date", "date"},
    {"double", "double"},
    {"float", "float"},
    {"int", "integer"},
    {"integer", "integer"},
    {"long", "long"},
    {"real", "float"},
    {"short", "short"},
    {"smallint", "short"},
    {"timestamp_ltz", "timestamp"},
    {"timestamp_ntz", "timestamp_ntz"},
    {"tinyint", "byte"},
    {"variant", "variant"},
    {"void", "void"}};
constexpr std::string_view kUnits[] = {"year", "month", "day", "hour", "minute", "second"};

int64_t NumberInParentheses(Cursor& in) {
  in.Expect("(");
  const int64_t number = in.Integer();
  in.Expect(")");
  return number;
}

std::string Decimal(Cursor& in) {
  if (!in.Take("(")) return "decimal(10,0)";
  const int64_t precision = in.Integer(), scale = in.Take(",") ? in.Integer() : 0;
  in.Expect(")");
  return absl::StrCat("decimal(", precision, ",", scale, ")");
}

std::string Interval(Cursor& in) {
  if (std::ranges::none_of(kUnits, [&](std::string_view unit) { return in.At(unit); }))
    return "interval";
  std::string name = "interval " + in.Name();
  if (in.Take("TO")) name += " to " + in.Name();
  return absl::AsciiStrToLower(name);
}

std::string Geospatial(Cursor& in, bool geography) {
  std::string system = "SRID:ANY";
  if (!in.Take("( ANY )")) {
    const int64_t id = NumberInParentheses(in);
    system = id == 4326 ? "OGC:CRS84" : absl::StrCat(id == 0 ? "SRID:" : "EPSG:", id);
  }
  return geography ? absl::StrCat("geography(", system, ", SPHERICAL)")
                   : absl::StrCat("geometry(", system, ")");
}

std::string Primitive(Cursor& in) {
  for (const auto& [sql, stored] : kPlainTypes) {
    if (in.Take(sql)) return std::string(stored);
  }
  if (in.Take("STRING")) {
    const bool collated = !quirks::kNoCollateClause.Has(in.syntax().release) && in.Take("COLLATE");
    const std::string collation = collated ? absl::AsciiStrToUpper(in.Name()) : "UTF8_BINARY";
    if (collation == "UTF8_BINARY") return "string";
    if (!in.syntax().databricks) return "string collate " + collation;
    in.NoteCollation();
    return "string";
  }
  if (!quirks::kNoWithoutTimeZone.Has(in.syntax().release) &&
      in.Take("TIMESTAMP WITHOUT TIME ZONE"))
    return "timestamp_ntz";
  if (in.Take("TIMESTAMP")) return in.syntax().timestamp_is_ntz ? "timestamp_ntz" : "timestamp";
  if (in.Take("DECIMAL") || in.Take("DEC") || in.Take("NUMERIC")) return Decimal(in);
  if (in.Take("CHAR") || in.Take("CHARACTER"))
    return absl::StrCat("char(", NumberInParentheses(in), ")");
  if (in.Take("VARCHAR")) return absl::StrCat("varchar(", NumberInParentheses(in), ")");
  if (in.Take("INTERVAL")) return Interval(in);
  if (in.Take("TIME")) return absl::StrCat("time(", in.At("(") ? NumberInParentheses(in) : 6, ")");
  if (in.Take("GEOMETRY")) return Geospatial(in, false);
  if (in.Take("GEOGRAPHY")) return Geospatial(in, true);
  in.Unexpected("a type");
  return "void";
}

void ParseInner(Cursor& in, std::string name, int depth, Field& parent) {
  parent.children.emplace_back(ParseType(in, depth + 1)).name = std::move(name);
}

void ParseFields(Cursor& in, int depth, Field& parent) {
  if (in.At(">")) return;
  do {
    std::string name = in.Name();
    in.Take(":");
    ParseInner(in, std::move(name), depth, parent);
    Field& field = parent.children.back();
    field.nullable = !in.Take("NOT NULL");
    if (in.Take("COMMENT")) field.SetMetadata("comment", JsonString(in.String()));
  } while (in.Take(","));
}

}  // namespace

Field ParseType(Cursor& in, int depth) {
  Field field;
  if (depth > in.syntax().max_depth)
    in.Fail(absl::StrCat("A type is nested more than ", in.syntax().max_depth, " deep."),
            "Flatten it.", Code::LIMIT_EXCEEDED);
  if (in.Take("STRUCT <>")) return field;
  if (in.Take("STRUCT <")) {
    ParseFields(in, depth, field);
  } else if (in.Take("ARRAY <")) {
    field.type = "array";
    ParseInner(in, "element", depth, field);
  } else if (in.Take("MAP <")) {
    field.type = "map";
    ParseInner(in, "key", depth, field);
    in.Expect(",");
    ParseInner(in, "value", depth, field);
  } else {
    field.type = Primitive(in);
    if (ParsePrimitiveType(field.type).kind == TypeKind::kUnknown)
      in.Fail(absl::StrCat("Spark has no type ", Quote(field.type), "."),
              "Fix it. A decimal has at most 38 digits.");
    return field;
  }
  in.Expect(">");
  return field;
}

}  // namespace deltapolicy::sql
