#include "lib/table/stored_type_rules.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "lib/table/column_rules.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

using enum Severity;
using enum TypeKind;

constexpr std::string_view kClassesOfSpark[] = {
    "org.apache.spark.ml.linalg.MatrixUDT", "org.apache.spark.ml.linalg.VectorUDT",
    "org.apache.spark.mllib.linalg.MatrixUDT", "org.apache.spark.mllib.linalg.VectorUDT"};

void CheckType(const Schema& schema, const Column& column, Findings& findings) {
  const DataType& type = column.type;
  const auto report = [&](Severity severity, Code code, std::string_view what,
                          std::string_view suggestion) {
    ReportColumn(schema, column, severity, code,
                 absl::StrCat("has the type ", Quote(type.name), ", ", what), suggestion, findings);
  };
  if (type.kind == kSparkOnly) {
    report(type.collated() ? kWarning : kError, Code::DELTA_UNSUPPORTED_DATA_TYPES,
           "which Delta does not store", "Store it as a number or a string.");
  } else if (type.bounds_length()) {
    report(kError, Code::DELTA_UNSUPPORTED_DATA_TYPES, "which the log keeps as a string",
           "Write string, with this type in the metadata key __CHAR_VARCHAR_TYPE_STRING.");
  } else if (column.Has(kNeedsClass) && std::ranges::count(kClassesOfSpark, type.name) == 0) {
    report(kWarning, Code::UNKNOWN_USER_DEFINED_TYPE,
           "and Spark cannot open the table without that class", "Check that every reader has it.");
  } else if ((type.kind == kStruct && column.end == schema.IndexOf(column) + 1) ||
             (type.kind == kVoid && column.in_collection)) {
    // Spark's own ADD COLUMNS commits these.
    report(kWarning,
           type.kind == kVoid ? Code::DELTA_COMPLEX_TYPE_COLUMN_CONTAINS_NULL_TYPE
                              : Code::DELTA_CANNOT_WRITE_EMPTY_SCHEMA,
           "and holds nothing that a data file can store, so writes fail",
           "Give it a type with values.");
  }
}

}  // namespace

void CheckStoredTypes(const TableState& table, Findings& findings) {
  const Schema& schema = *table.schema;
  if (!schema.valid()) return;
  const bool stray_mapping = schema.Has(kMappingMetadata) && !table.MapsColumns();
  for (const Column& column : schema.columns()) {
    CheckType(schema, column, findings);
    if (column.Has(kTerse)) {
      ReportColumn(schema, column, kWarning, Code::MALFORMED_SCHEMA,
                   R"(lacks "metadata" or "nullable", which engines on the Rust kernel need)",
                   "Write both.", findings);
    }
    // Spark itself commits such a column from a DataFrame.
    if (column.Has(kOddComment) && column.top_level()) {
      ReportColumn(
          schema, column, kWarning, Code::INVALID_COLUMN_METADATA,
          "has a comment that is not a string, so Spark SQL cannot read or write the table",
          "Write it as a string.", findings);
    }
    if (!stray_mapping || (!column.id && !column.physical_name)) continue;
    ReportColumn(schema, column, kWarning, Code::INVALID_COLUMN_MAPPING,
                 "has a column id or a physical name while mapping is off, which engines on the "
                 "Rust kernel refuse",
                 "Remove both from its metadata.", findings);
  }
}

}  // namespace deltapolicy
