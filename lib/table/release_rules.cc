#include "lib/table/release_rules.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "lib/properties/foreign.h"
#include "lib/releases/vendor_features.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

void ReportUnsupported(std::string_view name, bool for_readers, Severity severity, Dialect dialect,
                       Findings& findings) {
  const std::optional<Foreign> foreign = ForeignFeature(name, dialect);
  findings.Add(
      severity,
      for_readers ? Code::DELTA_UNSUPPORTED_FEATURES_FOR_READ
                  : Code::DELTA_UNSUPPORTED_FEATURES_FOR_WRITE,
      name,
      foreign ? absl::StrCat(foreign->Describe(name, dialect), " It cannot ",
                             for_readers ? "read" : "write to", " the table.")
              : absl::StrCat("Delta Spark does not support the table's feature ", Quote(name), "."),
      foreign ? foreign->Suggestion() : "Change the table with the engine that added it.");
}

}  // namespace

void CheckReleaseHasFeatures(const TableState& table, Severity severity, Findings& findings) {
  for (const Feature feature : table.protocol.Listed() - FeaturesOf(table.dialect.release)) {
    ReportUnsupported(NameOf(feature), table.protocol.reader_features.Has(feature), severity,
                      table.dialect, findings);
  }
  for (const Feature feature : table.protocol.Implied() - FeaturesOf(table.dialect.release)) {
    findings.Add(
        severity, Code::DELTA_INVALID_PROTOCOL_VERSION, "protocol",
        absl::StrCat("Delta Spark ", NameOf(table.dialect.release),
                     " does not support writer version ", table.protocol.writer_version, "."),
        absl::StrCat("It needs ", InfoOf(feature).releases.Describe(), "."));
  }
}

void CheckNoUnknownFeatures(const TableState& table, Findings& findings) {
  for (const std::string& name : table.protocol.UnknownFeatures()) {
    const VendorFeature* own = FindVendorFeature(name, table.dialect);
    if (own != nullptr && own->name == name) {
      findings.Note(Code::VENDOR_SETTING, name,
                    absl::StrCat("The table has a feature of ", own->vendors.Titles(),
                                 ". Its rules are not checked."));
      continue;
    }
    ReportUnsupported(name,
                      std::ranges::binary_search(table.protocol.unknown_reader_features, name),
                      Severity::kError, table.dialect, findings);
  }
}

}  // namespace deltapolicy
