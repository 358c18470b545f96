#include "client/cli/table/table_file.h"

#include <simdjson.h>

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "client/cli/io/status_macros.h"
#include "client/cli/properties/encoding.h"
#include "client/cli/properties/json_text.h"
#include "google/protobuf/json/json.h"
#include "lib/commit/replay.h"

namespace deltapolicy::cli {
namespace {

namespace dom = simdjson::dom;

bool IsGiven(dom::object object, std::string_view key) {
  dom::element value;
  return object[key].get(value) == simdjson::SUCCESS && !value.is_null();
}

absl::Status ApplyAction(dom::parser& parser, std::string_view text, int line, v1::Table& table) {
  dom::object action;
  if (parser.parse(text.data(), text.size()).get(action) != simdjson::SUCCESS) {
    return LineFault(line, "the action is cut off, or is not a JSON object in UTF-8");
  }
  const bool protocol = IsGiven(action, "protocol");
  const bool metadata = IsGiven(action, "metaData");
  if (!protocol && !metadata && !IsGiven(action, "commitInfo")) return absl::OkStatus();

  v1::Table read = ReplayCommit({}, simdjson::minify(action));
  if (protocol != read.has_protocol() || metadata != read.has_metadata()) {
    return LineFault(line, "the action is malformed; check-commit says how");
  }
  if (protocol) table.mutable_protocol()->Swap(read.mutable_protocol());
  if (metadata) table.mutable_metadata()->Swap(read.mutable_metadata());
  if (read.has_in_commit_timestamp()) table.set_in_commit_timestamp(read.in_commit_timestamp());
  return absl::OkStatus();
}

absl::StatusOr<TableFile> FromActions(const std::vector<JsonDocument>& actions) {
  TableFile file;
  dom::parser parser;
  for (const JsonDocument& action : actions) {
    CLI_RETURN_IF_ERROR(ApplyAction(parser, action.text, action.line, file.table));
  }
  if (file.table.has_protocol() && file.table.has_metadata()) return file;
  return absl::InvalidArgumentError(
      absl::StrCat("the log lines hold no ", file.table.has_protocol() ? "metaData" : "protocol",
                   " action; give the table's folder instead"));
}

// An unknown field is refused, because a misspelled "configuration" would read as an empty one.
absl::StatusOr<TableFile> FromMessage(std::string_view json, int line) {
  TableFile file;
  // The padding makes the line numbers in the parser's message those of the file.
  const absl::Status status = google::protobuf::json::JsonStringToMessage(
      absl::StrCat(std::string(line - 1, '\n'), json), &file.table);
  if (!status.ok()) {
    std::string reason(status.message());
    absl::RemoveExtraAsciiWhitespace(&reason);
    return LineFault(line, absl::StrCat("the table that starts here cannot be read: ", reason));
  }
  if (file.table.has_protocol() && !file.table.has_metadata()) {
    file.warnings.emplace_back("the table has no metaData, so it has no properties or columns");
  }
  return file;
}

absl::StatusOr<TableFile> FromAnswer(dom::object answer, int line) {
  if (!answer["table"].is_object()) {
    return LineFault(line, "this answer holds no table, because its change was refused");
  }
  CLI_ASSIGN_OR_RETURN(TableFile file, FromMessage(simdjson::minify(answer["table"]), line));
  std::string_view verdict;
  if (answer["verdict"].get(verdict) == simdjson::SUCCESS && verdict != "VERDICT_ALLOWED") {
    file.warnings.emplace_back("the table comes from an answer whose verdict is denied");
  }
  return file;
}

absl::StatusOr<TableFile> FromProperties(std::string_view bytes, PropertyFormat format) {
  CLI_ASSIGN_OR_RETURN(PropertyFile properties, ParsePropertyFile(bytes, format));
  TableFile file;
  file.table.mutable_metadata()->mutable_configuration()->insert(properties.properties.begin(),
                                                                 properties.properties.end());
  file.warnings = std::move(properties.warnings);
  return file;
}

// Properties are flat, so what is nested tells the other forms apart.
absl::StatusOr<TableFile> FromDocument(const JsonDocument& document, std::string_view bytes) {
  dom::parser parser;
  dom::object object;
  if (parser.parse(document.text).get(object) != simdjson::SUCCESS) {
    // Either reader names the place of the fault.
    const bool nested = absl::StrContains(document.text, "\"minReaderVersion\"") ||
                        absl::StrContains(document.text, "\"configuration\"");
    if (!nested) return FromProperties(bytes, PropertyFormat::kJson);
    CLI_RETURN_IF_ERROR(FromMessage(document.text, document.line).status());
    return LineFault(document.line, "the table that starts here is not valid JSON");
  }
  if (object["table"].is_object() || object["findings"].is_array()) {
    return FromAnswer(object, document.line);
  }
  for (const dom::key_value_pair member : object) {
    if (member.value.is_object()) return FromMessage(document.text, document.line);
  }
  return FromProperties(bytes, PropertyFormat::kJson);
}

}  // namespace

absl::StatusOr<TableFile> ParseTableFile(std::string_view bytes, PropertyFormat format) {
  if (bytes.empty()) return absl::InvalidArgumentError("expected a table, but it is empty");
  if (bytes.starts_with("PAR1")) {
    return absl::InvalidArgumentError("this is a Parquet file; give the table's folder instead");
  }
  CLI_ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes));
  const bool may_be_json = format == PropertyFormat::kAuto || format == PropertyFormat::kJson;
  if (!may_be_json || !LooksLikeJson(text)) return FromProperties(bytes, format);
  CLI_ASSIGN_OR_RETURN(const std::vector<JsonDocument> documents, SplitJson(text));
  return documents.size() == 1 ? FromDocument(documents[0], bytes) : FromActions(documents);
}

absl::StatusOr<v1::Table> ApplyLogLines(v1::Table table, std::string_view lines) {
  table.clear_in_commit_timestamp();
  dom::parser parser;
  int number = 0;
  for (const std::string_view line : absl::StrSplit(lines, '\n')) {
    ++number;
    if (absl::StripAsciiWhitespace(line).empty()) continue;
    CLI_RETURN_IF_ERROR(ApplyAction(parser, line, number, table));
  }
  return table;
}

}  // namespace deltapolicy::cli
