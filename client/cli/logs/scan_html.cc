#include <map>
#include <string_view>
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "client/cli/commands/report.h"
#include "client/cli/logs/scan_output.h"
#include "google/protobuf/json/json.h"
#include "lib/status_macros.h"
#include "lib/text/json_string.h"

namespace deltapolicy::cli {
namespace {

constexpr std::string_view kPage =
#include "client/cli/logs/scan_page.inc"
    ;
constexpr std::string_view kDataMark = "REPORT_DATA";

// With no "<" in it, the data cannot end its script element.
std::string Embeddable(const google::protobuf::Message& message) {
  std::string json;
  google::protobuf::json::MessageToJsonString(message, &json).IgnoreError();
  return absl::StrReplaceAll(json, {{"<", "\\u003c"}});
}

}  // namespace

absl::Status WriteScanHtml(ScanRows& rows, const std::vector<std::string>& engines,
                           const std::vector<std::string>& about, std::ostream& out) {
  const size_t mark = kPage.find(kDataMark);
  v1::CheckCompatibilityRequest asked;
  asked.mutable_engines()->Assign(engines.begin(), engines.end());
  out << kPage.substr(0, mark) << R"({"asked":)" << Embeddable(asked) << R"(,"about":)"
      << absl::StrReplaceAll(JsonString(absl::StrJoin(about, "\n")), {{"<", "\\u003c"}})
      << R"(,"rows":[)";
  // Most tables are alike to the engines, so only the first of a kind carries their answers.
  std::map<std::string, size_t> first_of_kind;
  size_t number = 0;
  RETURN_IF_ERROR(rows.ForEach([&](v1::ScannedTable& row) {
    std::string kind;
    for (const v1::EngineCompatibility& engine : row.engines()) kind += engine.SerializeAsString();
    const size_t first = first_of_kind.emplace(std::move(kind), number).first->second;
    if (first != number) row.clear_engines();
    if (row.has_table()) row.mutable_table()->mutable_metadata()->clear_schema_string();
    out << (number++ == 0 ? "\n[" : ",\n[") << first << "," << Embeddable(row) << "]";
  }));
  out << "]}" << kPage.substr(mark + kDataMark.size());
  return absl::OkStatus();
}

}  // namespace deltapolicy::cli
