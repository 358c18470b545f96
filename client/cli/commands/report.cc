#include "client/cli/commands/report.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "absl/log/absl_check.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"
#include "google/protobuf/json/json.h"
#include "google/protobuf/util/type_resolver_util.h"
#include "lib/findings/refusal.h"

namespace deltapolicy::cli {
namespace {

namespace pb = google::protobuf;

std::string SerializeInOrder(const pb::Message& message) {
  std::string bytes;
  {
    pb::io::StringOutputStream stream(&bytes);
    pb::io::CodedOutputStream coded(&stream);
    coded.SetSerializationDeterministic(true);
    static_cast<void>(message.SerializeToCodedStream(&coded));
  }
  return bytes;
}

void PrintRefusal(const v1::Refusal& refusal) {
  for (const v1::Finding& finding : refusal.findings()) PrintFinding(finding, "");
  if (refusal.omitted() > 0) PrintLine(absl::StrCat("... and ", refusal.omitted(), " more"));
  PrintLine();
  PrintLine("Refused.");
}

std::string_view HintFor(const Connection& connection, absl::StatusCode code) {
  switch (code) {
    case absl::StatusCode::kUnauthenticated:
      return "give a token that the server knows with --token-file";
    case absl::StatusCode::kDeadlineExceeded:
      return "allow more time with --timeout";
    case absl::StatusCode::kResourceExhausted:
      return "the server is busy, or the request is past its size limit; without --server there "
             "is no size limit";
    case absl::StatusCode::kUnavailable:
      return connection.tls || !connection.ca_file.empty() || !connection.certificate_file.empty()
                 ? "check the address, and that the --tls options match the server's certificates"
                 : "check the address, and pass --tls or --tls-ca if the server uses TLS";
    default:
      return "";
  }
}

std::string AccessChange(std::string_view side, v1::Access before, v1::Access after) {
  if (before == after) return "";
  return absl::StrCat(side, ": ", AccessWord(before), " -> ", AccessWord(after));
}

}  // namespace

std::string JsonOf(const pb::Message& message, bool indented) {
  // Printing a message directly would list its maps in a different order in each run.
  const std::unique_ptr<pb::util::TypeResolver> types(
      pb::util::NewTypeResolverForDescriptorPool("types", pb::DescriptorPool::generated_pool()));
  pb::json::PrintOptions options;
  options.add_whitespace = indented;
  std::string json;
  ABSL_CHECK_OK(pb::json::BinaryToJsonString(types.get(),
                                             absl::StrCat("types/", message.GetTypeName()),
                                             SerializeInOrder(message), &json, options));
  // The printer escapes control characters and direction marks, except these.
  for (const char last : {'\xA6', '\xA7', '\xA8', '\xA9'}) {
    absl::StrReplaceAll({{std::string{'\xE2', '\x81', last}, absl::StrCat("\\u206", last & 0xF)}},
                        &json);
  }
  absl::StrReplaceAll({{"\xD8\x9C", "\\u061c"}}, &json);
  absl::StripTrailingAsciiWhitespace(&json);
  return json;
}

void PrintJson(const pb::Message& message) { PrintEscaped(JsonOf(message) + "\n"); }

ExitCode ReportFailure(const Arguments& arguments, const absl::Status& status) {
  if (const std::optional<v1::Refusal> refusal = RefusalOf(status)) {
    if (arguments.json) {
      PrintJson(*refusal);
    } else if (arguments.sql) {
      // Standard output may be on its way to a SQL shell.
      for (const v1::Finding& finding : refusal->findings()) {
        PrintDiagnostic(absl::StrCat(Headline(finding), ": ", finding.message()));
      }
    } else {
      PrintRefusal(*refusal);
    }
    return ExitCode::kDenied;
  }
  PrintDiagnostic(absl::StrCat("no answer from ", arguments.connection.server, ": ",
                               absl::StatusCodeToString(status.code()), ": ", status.message()));
  const std::string_view hint = HintFor(arguments.connection, status.code());
  if (!hint.empty()) PrintDiagnostic(hint);
  return ExitCode::kCouldNotAsk;
}

std::string Headline(const v1::Finding& finding) {
  std::string text =
      absl::StrCat(Words(v1::Severity_Name(finding.severity()), "SEVERITY_"), ": ", finding.code());
  if (!finding.subject().empty()) absl::StrAppend(&text, " (", finding.subject(), ")");
  if (!finding.rule().empty()) absl::StrAppend(&text, " [rule ", finding.rule(), "]");
  if (finding.preexisting()) absl::StrAppend(&text, " [preexisting]");
  return text;
}

void PrintFinding(const v1::Finding& finding, std::string_view indent) {
  PrintLine(absl::StrCat(indent, Headline(finding)));
  PrintLine(absl::StrCat(indent, "  ", finding.message()));
  if (!finding.suggestion().empty()) {
    PrintLine(absl::StrCat(indent, "  Suggestion: ", finding.suggestion()));
  }
}

void PrintFindings(const FindingList& findings) {
  if (findings.empty()) return;
  PrintLine();
  PrintLine("Findings:");
  for (const v1::Finding& finding : findings) PrintFinding(finding, "  ");
}

std::string Summary(v1::Verdict verdict, const FindingList& findings) {
  std::vector<std::string> counts;
  for (const v1::Severity severity :
       {v1::SEVERITY_ERROR, v1::SEVERITY_WARNING, v1::SEVERITY_NOTE}) {
    const auto count =
        static_cast<size_t>(std::ranges::count(findings, severity, &v1::Finding::severity));
    if (count > 0)
      counts.push_back(Counted(count, Words(v1::Severity_Name(severity), "SEVERITY_")));
  }
  return absl::StrCat(verdict == v1::VERDICT_ALLOWED ? "Allowed" : "Denied",
                      counts.empty() ? "" : ": ", absl::StrJoin(counts, ", "), ".");
}

void PrintVerdict(v1::Verdict verdict, const FindingList& findings) {
  for (const v1::Finding& finding : findings) PrintFinding(finding, "");
  if (!findings.empty()) PrintLine();
  PrintLine(Summary(verdict, findings));
}

void PrintRemedies(const pb::RepeatedPtrField<v1::Remedy>& remedies, bool suffice,
                   std::string_view indent) {
  PrintLine(absl::StrCat(indent, suffice ? "To fix it:" : "To fix part of it:"));
  for (const v1::Remedy& remedy : remedies) {
    for (const v1::Finding& note : remedy.findings()) {
      PrintLine(absl::StrCat(indent, "  -- ", note.message(), note.suggestion().empty() ? "" : " ",
                             note.suggestion()));
    }
    PrintLine(absl::StrCat(indent, "  ", remedy.sql()));
  }
}

std::string Words(std::string_view name, std::string_view prefix) {
  // A newer server may send a value that has no name here.
  if (name.empty()) return "unknown";
  return absl::StrReplaceAll(absl::AsciiStrToLower(absl::StripPrefix(name, prefix)), {{"_", " "}});
}

std::string AccessWord(v1::Access access) { return Words(v1::Access_Name(access), "ACCESS_"); }

std::string Versions(int reader, int writer) {
  return absl::StrCat("reader ", reader, ", writer ", writer);
}

std::string Versions(const v1::Protocol& protocol) {
  return Versions(protocol.min_reader_version(), protocol.min_writer_version());
}

std::string Joined(const Names& names) { return absl::StrJoin(names, ", "); }

bool Contains(const Names& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

std::map<std::string, std::string> Sorted(const pb::Map<std::string, std::string>& map) {
  return {map.begin(), map.end()};
}

Rows PropertyRows(const pb::Map<std::string, std::string>& map) {
  Rows rows;
  for (const auto& [key, value] : Sorted(map)) rows.push_back({key, "= " + value});
  return rows;
}

Rows LockoutRows(const pb::RepeatedPtrField<v1::EngineLockout>& engines) {
  Rows rows;
  for (const v1::EngineLockout& engine : engines) {
    rows.push_back({engine.engine(),
                    AccessChange("read", engine.read_before(), engine.read_after()),
                    AccessChange("write", engine.write_before(), engine.write_after()),
                    Joined(engine.blockers())});
  }
  return rows;
}

}  // namespace deltapolicy::cli
