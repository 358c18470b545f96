#include "client/log/checksum_check.h"

#include <simdjson.h>
#include <utility>
#include "absl/strings/str_cat.h"
#include "client/log/json_actions.h"
#include "client/log/state_difference.h"
#include "lib/status_macros.h"
#include "lib/text/unicode.h"

namespace deltapolicy::delta_log {
namespace {

using simdjson::SUCCESS;

// Its parts as the lines of a commit, which the same readers then take.
std::string LinesOf(simdjson::dom::object checksum) {
  std::string lines = "{}\n";
  for (const auto& [field, action] : {std::pair{"protocol", "protocol"},
                                      {"metadata", "metaData"},
                                      {"allFiles", "add"},
                                      {"setTransactions", "txn"},
                                      {"domainMetadata", "domainMetadata"}}) {
    const auto append = [&](simdjson::dom::element each) {
      absl::StrAppend(&lines, "{\"", action, "\":", simdjson::minify(each), "}\n");
    };
    simdjson::dom::element value;
    if (checksum[field].get(value) != SUCCESS) continue;
    if (!value.is_array()) {
      append(value);
      continue;
    }
    for (const simdjson::dom::element each : value.get_array()) append(each);
  }
  return lines;
}

std::string DifferenceInCounts(simdjson::dom::object checksum, const LogState& state) {
  for (const auto& [field, expected] :
       {std::pair<const char*, int64_t>{"numFiles", state.files.files()},
        {"tableSizeBytes", state.files.bytes()},
        {"numMetadata", 1},
        {"numProtocol", 1}}) {
    if (int64_t given = 0; checksum[field].get(given) == SUCCESS && given != expected)
      return absl::StrCat("gives ", field, " as ", given, ", and not ", expected);
  }
  return {};
}

// No reader needs these, but Spark refuses a table whose checksum file has other ones.
std::string DifferenceInLabels(const v1::Metadata& found, const v1::Metadata& log) {
  if (found.name() != log.name() || found.description() != log.description())
    return "has another name or description";
  return found.created_time() == log.created_time() ? "" : "has another time of creation";
}

// Fails for a file that does not parse.
absl::StatusOr<std::string> DifferenceOf(const LogListing& log, std::string text,
                                         const LogState& state) {
  // Spark reads on past a byte that is not UTF-8, and then uses what the file says.
  for (size_t at = 0; (at += ValidUtf8Prefix(std::string_view(text).substr(at))) < text.size();)
    text[at] = '?';

  simdjson::dom::parser parser;
  simdjson::dom::object checksum;
  if (parser.parse(text).get(checksum) != SUCCESS)
    return absl::InvalidArgumentError("it is not a JSON object");
  const std::string lines = LinesOf(checksum);
  FileDigest files;
  ASSIGN_OR_RETURN(const OtherActions actions, ParseJsonActions(lines, {files.Adder()}));

  std::string how = DifferenceInTable(actions, state.actions);
  if (how.empty() && actions.metadata && state.actions.metadata)
    how = DifferenceInLabels(*actions.metadata, *state.actions.metadata);
  if (how.empty()) how = DifferenceInCounts(checksum, state);
  if (how.empty() && checksum["setTransactions"].is_array())
    how = DifferenceInTransactions(actions, state.actions);
  if (how.empty() && checksum["domainMetadata"].is_array())
    how = DifferenceInDomains(actions, state.actions);
  if (!how.empty() || !checksum["allFiles"].is_array()) return how;
  const auto for_each = [&](const OnFile& visit) {
    return ParseJsonActions(lines, {visit}).status();
  };
  return FileComparison::Describe({files, for_each}, state.Files(log));
}

}  // namespace

absl::Status CheckChecksumFile(const LogListing& log, const std::string& path,
                               const LogState& state, Findings& findings) {
  const absl::StatusOr<std::string> text = log.storage.Read(path);
  if (absl::IsNotFound(text.status())) return absl::OkStatus();
  const absl::StatusOr<std::string> how = text.ok() ? DifferenceOf(log, *text, state) : text;
  if (absl::IsUnavailable(how.status())) return how.status();
  if (how.ok() && how->empty()) return absl::OkStatus();
  const std::string_view name = FileName(path);
  findings.Add(how.ok() ? Severity::kError : Severity::kWarning, Code::CHECKSUM_DIFFERS_FROM_LOG,
               name,
               how.ok() ? absl::StrCat("Compared with the log, ", name, " ", *how, ".")
                        : absl::StrCat(name, " cannot be read, so readers skip it."),
               "Delete it, unless the log itself is damaged. Readers do not need it.");
  return absl::OkStatus();
}

}  // namespace deltapolicy::delta_log
