#include "client/connection.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "client/client.h"
#include "client/input/encoding.h"
#include "client/input/files.h"
#include "client/policy_file.h"
#include "lib/evaluator.h"
#include "lib/status_macros.h"

namespace deltapolicy {
namespace {

absl::StatusOr<std::string> ReadText(const std::string& path) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  absl::StatusOr<std::string> text = DecodeText(bytes);
  if (!text.ok()) return InFile(path, text.status());
  return text;
}

// Without this check, a wrong file would show only as a failed handshake.
absl::StatusOr<std::string> ReadPem(const std::string& path, std::string_view kind) {
  if (path.empty()) return "";
  ASSIGN_OR_RETURN(std::string text, ReadText(path));
  if (absl::StrContains(text, absl::StrCat(kind, "-----"))) return text;
  return InFile(path, absl::InvalidArgumentError(absl::StrCat(
                          "expected a ", absl::AsciiStrToLower(kind), " in PEM form")));
}

absl::StatusOr<std::string> ReadToken(const std::string& path) {
  if (path.empty()) return "";
  ASSIGN_OR_RETURN(const std::string text, ReadText(path));
  std::vector<std::string> tokens;
  for (std::string_view line : absl::StrSplit(text, '\n')) {
    line = absl::StripAsciiWhitespace(line);
    if (!line.empty() && !line.starts_with('#')) tokens.emplace_back(line);
  }
  if (tokens.size() == 1 && std::ranges::all_of(tokens[0], absl::ascii_isgraph)) return tokens[0];
  return InFile(path,
                absl::InvalidArgumentError("expected one token, in ASCII and without spaces"));
}

absl::StatusOr<Client> ConnectToServer(const Connection& connection) {
  ClientOptions options;
  options.target = connection.server;
  options.deadline = connection.timeout.value_or(options.deadline);
  options.tls = connection.tls || !connection.server_name.empty();
  options.server_name = connection.server_name;
  options.allow_plaintext_token = connection.allow_plaintext_token;
  ASSIGN_OR_RETURN(options.ca_pem, ReadPem(connection.ca_file, "CERTIFICATE"));
  ASSIGN_OR_RETURN(options.certificate_pem, ReadPem(connection.certificate_file, "CERTIFICATE"));
  ASSIGN_OR_RETURN(options.private_key_pem, ReadPem(connection.key_file, "PRIVATE KEY"));
  ASSIGN_OR_RETURN(options.token, ReadToken(connection.token_file));
  return Client::Connect(options);
}

}  // namespace

absl::StatusOr<Client> Connect(const Connection& connection) {
  return connection.server.empty() ? ApplyPolicyFile(connection.policy_file)
                                   : ConnectToServer(connection);
}

}  // namespace deltapolicy
