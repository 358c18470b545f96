#ifndef CLIENT_CLI_COMMANDS_REPORT_H_
#define CLIENT_CLI_COMMANDS_REPORT_H_

// The parts of an answer that commands print alike.

#include <map>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "client/cli/commands/commands.h"
#include "client/cli/io/terminal.h"
#include "client/outcome.h"
#include "deltapolicy/v1/policy_service.pb.h"

namespace deltapolicy::cli {

using FindingList = google::protobuf::RepeatedPtrField<v1::Finding>;
using Names = google::protobuf::RepeatedPtrField<std::string>;

// Proto3 JSON, with the keys of maps in order.
std::string JsonOf(const google::protobuf::Message& message, bool indented = true);
void PrintJson(const google::protobuf::Message& message);

// Prints why a call failed: the findings of a refusal, or why there was no answer.
ExitCode ReportFailure(const Arguments& arguments, const absl::Status& status);

// Prints the result of a call, as JSON or through `print`.
template <typename Response, typename Print>
ExitCode Report(const Arguments& arguments, const absl::StatusOr<Response>& result, Print print) {
  if (!result.ok()) return ReportFailure(arguments, result.status());
  if (arguments.json) {
    PrintJson(*result);
  } else {
    print(*result);
  }
  return OutcomeOf(result) == Outcome::kAllowed ? ExitCode::kAllowed : ExitCode::kDenied;
}

inline std::string YesOrNo(bool yes) { return yes ? "yes" : "no"; }

// Such as "error: CODE (subject)".
std::string Headline(const v1::Finding& finding);
void PrintFinding(const v1::Finding& finding, std::string_view indent);
// Under a title, after a blank line. Nothing when there are none.
void PrintFindings(const FindingList& findings);

// Such as "Denied: 2 errors, 1 warning."
std::string Summary(v1::Verdict verdict, const FindingList& findings);
// The findings, then their summary, for an answer that has nothing else to show.
void PrintVerdict(v1::Verdict verdict, const FindingList& findings);

// The statements under a title, each after comments on what else it does.
void PrintRemedies(const google::protobuf::RepeatedPtrField<v1::Remedy>& remedies, bool suffice,
                   std::string_view indent);

// An enum value's name as words: "engine assigned" for KEY_KIND_ENGINE_ASSIGNED and "KEY_KIND_".
std::string Words(std::string_view name, std::string_view prefix);
std::string AccessWord(v1::Access access);

// Such as "reader 3, writer 7".
std::string Versions(int reader, int writer);
std::string Versions(const v1::Protocol& protocol);

std::string Joined(const Names& names);
bool Contains(const Names& names, std::string_view name);

std::map<std::string, std::string> Sorted(
    const google::protobuf::Map<std::string, std::string>& map);
Rows PropertyRows(const google::protobuf::Map<std::string, std::string>& map);
Rows LockoutRows(const google::protobuf::RepeatedPtrField<v1::EngineLockout>& engines);

}  // namespace deltapolicy::cli

#endif  // CLIENT_CLI_COMMANDS_REPORT_H_
