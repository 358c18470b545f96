#include "client/gateway/serve.h"

#include <memory>
#include <utility>

#include <optional>
#include "absl/log/log.h"
#include "client/client.h"
#include "lib/status_macros.h"
#include "server/runtime/daemon.h"
#include "server/runtime/policy_file.h"

namespace deltapolicy::gateway {

absl::Status Serve(const Options& options, const Routes& routes) {
  Daemon daemon(options.daemon, routes.operations);
  Current<Rules> rules;
  const auto use = [&rules](Client client, std::string digest) {
    rules.Set(std::make_shared<const Rules>(
        Rules{std::make_shared<const Client>(std::move(client)), std::move(digest)}));
  };
  Connection source = options.rules;
  if (source.server.empty()) {
    WatchPolicy(daemon, source.policy_file, [&use](const std::shared_ptr<const Policy>& policy) {
      use(Client::InProcess(Evaluator(policy)), policy->digest());
    });
  } else {
    source.timeout = options.server_timeout;
    source.allow_plaintext_token = options.daemon.allow_plaintext;
    ASSIGN_OR_RETURN(Client client, Connect(source));
    use(std::move(client), "");
  }
  LOG(INFO) << "checking against "
            << (!source.server.empty()        ? "the server " + source.server
                : !source.policy_file.empty() ? "the policy " + source.policy_file
                                              : "Delta's rules, with no policy");

  StorageAccess storage(options.storage_roots, options.http.timeout, options.http.workers);
  // Empty for one without a valid token, where that is needed.
  const auto caller_of = [&](const http::Request& request) -> std::optional<std::string> {
    const std::shared_ptr<const Tokens> tokens = daemon.state().tokens.Get();
    const std::optional<std::string_view> name =
        tokens != nullptr ? tokens->CallerOf(routes.authorization_of(request)) : "";
    if (!name) return std::nullopt;
    return name->empty() ? request.certificate_name : std::string(*name);
  };
  HttpFront front{options.listen, options.http, [&](http::Request request) {
                    Call call(daemon.state(), rules.Get(), storage,
                              {request.peer, caller_of(request).value_or(""),
                               std::string(http::ValueOf(request.headers, Peer::kJobHeader)),
                               options.only_reports});
                    return routes.handle(call, std::move(request));
                  }};
  front.options.screen = [&](const http::Request& request) {
    return caller_of(request) ? std::nullopt : std::optional(routes.unauthorized);
  };
  if (!options.http.streams) front.options.max_buffered_bytes = 16 * options.http.max_body_bytes;
  return daemon.Run({.name = routes.program, .http = std::move(front), .job = routes.job});
}

}  // namespace deltapolicy::gateway
