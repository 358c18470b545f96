#include "client/cli/commands/inputs.h"

#include <unistd.h>

#include <utility>
#include <vector>

#include <re2/re2.h>
#include <algorithm>
#include <filesystem>
#include <system_error>
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "client/cli/commands/table_folder.h"
#include "client/cli/io/terminal.h"
#include "client/cli/properties/json_text.h"
#include "client/cli/table/table_file.h"
#include "client/input/encoding.h"
#include "client/input/files.h"
#include "lib/properties/session.h"
#include "lib/sql/columns.h"
#include "lib/sql/settings.h"
#include "lib/status_macros.h"
#include "lib/text/address.h"
#include "lib/text/text.h"
#include "lib/text/unicode.h"

namespace deltapolicy::cli {
namespace {

void PrintWarnings(std::string_view path, const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) {
    PrintDiagnostic(absl::StrCat("warning: ", DisplayName(path), ": ", warning));
  }
}

absl::StatusOr<StringMap> ReadPropertyFile(const PropertySource& source) {
  const std::string& path = source.file;
  if (IsFolder(path)) {
    return InFile(path, absl::InvalidArgumentError(
                            "expected a file of properties; `describe` reads a table's folder"));
  }
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  const absl::StatusOr<PropertyFile> file = ParsePropertyFile(bytes, source.format);
  if (!file.ok()) return InFile(path, file.status());
  PrintWarnings(path, file->warnings);
  // The step of a pipeline that failed leaves nothing, and so does a table without properties.
  if (bytes.empty() && !source.may_be_empty) {
    return InFile(path, absl::InvalidArgumentError("it is empty; write {} to mean no properties"));
  }
  if (bytes.empty()) PrintWarnings(path, {"it is empty"});
  return StringMap(file->properties.begin(), file->properties.end());
}

absl::StatusOr<StringMap> ParseAssignments(const std::vector<std::string>& assignments) {
  StringMap properties;
  for (const std::string& assignment : assignments) {
    const size_t equals = assignment.find('=');
    if (equals == 0 || equals == std::string::npos) {
      return absl::InvalidArgumentError(
          absl::StrCat("expected KEY=VALUE, not ", Quote(assignment)));
    }
    const std::string key = assignment.substr(0, equals);
    const std::string value = assignment.substr(equals + 1);
    if (properties.try_emplace(key, value).first->second != value) {
      return absl::InvalidArgumentError(absl::StrCat(Quote(key), " is given two different values"));
    }
  }
  return properties;
}

absl::StatusOr<TableFile> ReadTableFile(const TableSource& source) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(source.path));
  if (source.version) return absl::InvalidArgumentError("--at-version needs a table's folder");
  absl::StatusOr<TableFile> file = ParseTableFile(bytes, source.format);
  if (!file.ok()) return InFile(source.path, file.status());
  return file;
}

absl::StatusOr<v1::AddColumns> ParseColumns(std::string_view bytes, bool placed) {
  ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes));
  if (!LooksLikeJson(text)) {
    RETURN_IF_ERROR(CheckUtf8(text));
    absl::StatusOr<v1::AddColumns> columns = sql::ParseColumnsText(text, placed);
    if (columns.ok()) return columns;
    return absl::InvalidArgumentError(
        absl::StrCat(columns.status().message(),
                     " Give a schema as JSON, or columns such as 'id BIGINT, name STRING'."));
  }
  ASSIGN_OR_RETURN(const std::vector<JsonDocument> documents, SplitJson(text));
  if (documents.size() > 1) return LineFault(documents[1].line, "a second schema starts here");
  v1::AddColumns columns;
  columns.set_schema_string(documents[0].text);
  return columns;
}

// A column needs a blank before its type. A file's name may have one too.
bool IsInline(const std::string& schema) {
  std::error_code error;
  return schema.starts_with('{') || (schema.find_first_of(" \t\n<") != std::string::npos &&
                                     !std::filesystem::exists(schema, error) &&
                                     !RE2::PartialMatch(schema, R"(\.(?:json|sql|ddl|txt)$)"));
}

}  // namespace

absl::StatusOr<StringMap> ReadProperties(const PropertySource& source) {
  ASSIGN_OR_RETURN(StringMap properties, ParseAssignments(source.assignments));
  if (source.file.empty()) return properties;
  ASSIGN_OR_RETURN(const StringMap from_file, ReadPropertyFile(source));
  // Keeps the command line's value where both have the key.
  properties.insert(from_file.begin(), from_file.end());
  return properties;
}

absl::StatusOr<StringMap> ReadRequiredProperties(PropertySource source) {
  if (source.file.empty() && source.assignments.empty()) {
    if (isatty(STDIN_FILENO) != 0) {
      return absl::InvalidArgumentError("name a file of properties, or pipe one in");
    }
    source.file = kStandardInput;
  }
  return ReadProperties(source);
}

absl::StatusOr<StringMap> ReadSession(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const StringMap settings, ReadProperties(arguments.session));
  const Dialect dialect = {ParseRelease(arguments.delta_version).value_or(kLatestRelease),
                           ParseVendor(arguments.vendor)};
  StringMap needed;
  for (const auto& [key, value] : settings) {
    const Needed part =
        !arguments.scripts.empty() && std::ranges::count(sql::SettingsOfScripts(), key) > 0
            ? Needed::kValue
            : NeededOf(key, dialect);
    if (part != Needed::kNothing) needed[key] = part == Needed::kValue ? value : "";
  }
  return needed;
}

absl::StatusOr<v1::Table> ReadTable(const TableSource& source) {
  ASSIGN_OR_RETURN(TableFile file,
                   IsTableFolder(source.path) ? ReadTableFolder(source) : ReadTableFile(source));
  PrintWarnings(source.path, file.warnings);
  return std::move(file.table);
}

bool IsTableFolder(const std::string& location) { return IsUri(location) || IsFolder(location); }

std::string LocationOf(const Arguments& arguments) {
  const std::string& table = arguments.table.path;
  if (!arguments.table_location.empty() || table.empty() || !IsTableFolder(table))
    return arguments.table_location;
  const absl::StatusOr<std::string> place = ResolveFolder(table);
  if (!place.ok()) return "";
  const std::string_view folder = absl::StripSuffix(*place, "/_delta_log");
  return IsUtf8(folder) ? std::string(folder) : Printable(folder);
}

absl::StatusOr<v1::AddColumns> ReadColumns(const std::string& schema, bool placed) {
  const bool is_inline = IsInline(schema);
  ASSIGN_OR_RETURN(const std::string bytes,
                   is_inline ? absl::StatusOr<std::string>(schema) : ReadFile(schema));
  absl::StatusOr<v1::AddColumns> columns = ParseColumns(bytes, placed);
  if (!columns.ok()) return InFile(is_inline ? "the schema" : schema, columns.status());
  return columns;
}

}  // namespace deltapolicy::cli
