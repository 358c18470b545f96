#include "server/runtime/daemon.h"

#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <memory>
#include <system_error>
#include <utility>

#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/log/log.h"
#include "absl/time/clock.h"
#include "lib/status_macros.h"
#include "lib/text/address.h"

namespace deltapolicy {
namespace {

using Contents = WatchedFiles::Contents;

constexpr int kMaxMetricsConnections = 64;

}  // namespace

Daemon::Daemon(const DaemonOptions& options, std::span<const std::string_view> operations)
    : options_(options), state_(operations), tls_(!options.client_ca_file.empty()) {
  Watch("tokens", {options.token_file}, std::bind_front(&Daemon::LoadTokens, this));
  Watch("certificates", {options.certificate_file, options.key_file, options.client_ca_file},
        std::bind_front(&Daemon::LoadCertificates, this));
  reloader_.on_reload = [this](const std::string& what, bool succeeded) {
    state_.metrics.CountReload(what, succeeded);
  };
  reloader_.on_hangup = [this] {
    if (state_.decision_log != nullptr) state_.decision_log->Reopen();
  };
}

void Daemon::Watch(const std::string& what, std::vector<std::string> paths,
                   WatchedFiles::Loader loader) {
  std::erase(paths, "");
  if (!paths.empty())
    reloader_.watches.try_emplace(what, std::move(paths), std::exchange(loader, {}));
}

absl::Status Daemon::LoadTokens(const Contents& files) {
  ASSIGN_OR_RETURN(Tokens tokens, Tokens::Parse(files[0], options_.token_file));
  for (const std::string& warning : tokens.warnings()) LOG(WARNING) << warning;
  LOG(INFO) << "calls need one of " << tokens.size() << " tokens";
  state_.tokens.Set(std::make_shared<const Tokens>(std::move(tokens)));
  return absl::OkStatus();
}

absl::Status Daemon::LoadCertificates(const Contents& files) {
  const TlsIdentity::Pem pem{files[0], files[1], files.size() > 2 ? files[2] : ""};
  RETURN_IF_ERROR(tls_.Replace(pem));
  return http_ ? http_->SetTls(pem.certificate, pem.key, pem.client_roots) : absl::OkStatus();
}

absl::Status Daemon::OpenDecisionLog() {
  if (options_.decision_log_file.empty()) return absl::OkStatus();
  const auto count_drops = [this](size_t lines) { state_.metrics.CountDroppedDecisions(lines); };
  ASSIGN_OR_RETURN(state_.decision_log, DecisionLog::Open(options_.decision_log_file, count_drops));
  return absl::OkStatus();
}

absl::Status Daemon::ListenForScrapes(std::function<void()> before_scrape) {
  if (options_.metrics_listen.empty()) return absl::OkStatus();
  scrapes_.emplace(http::ServerOptions{.max_body_bytes = 0,
                                       .max_connections = kMaxMetricsConnections,
                                       .workers = 1,
                                       .is_healthy = [this] { return serving_.load(); }},
                   [this, update = std::move(before_scrape)](const http::Request& request) {
                     if (request.path() != "/metrics")
                       return http::Plain(404, "The paths are /metrics and /healthz.");
                     update();
                     return http::Response{
                         200,
                         {{"Content-Type", "text/plain; version=0.0.4; charset=utf-8"}},
                         state_.metrics.Render()};
                   });
  ASSIGN_OR_RETURN(const int port, scrapes_->Listen(options_.metrics_listen));
  LOG(INFO) << "metrics at http://" << WithPort(options_.metrics_listen, port) << "/metrics";
  return absl::OkStatus();
}

absl::StatusOr<std::string> Daemon::ListenForHttp(HttpFront front) {
  front.options.is_healthy = [this] { return serving_.load(); };
  http_.emplace(std::move(front.options), std::move(front.handler));
  if (const auto pem = tls_.pem()) {
    RETURN_IF_ERROR(http_->SetTls(pem->certificate, pem->key, pem->client_roots));
  }
  ASSIGN_OR_RETURN(const int port, http_->Listen(front.address));
  return WithPort(front.address, port);
}

absl::StatusOr<std::string> Daemon::Start(Fronts fronts) {
  RETURN_IF_ERROR(reloader_.Load());
  for (const auto& [what, files] : reloader_.watches) state_.metrics.MarkLoaded(what);
  RETURN_IF_ERROR(OpenDecisionLog());
  RETURN_IF_ERROR(ListenForScrapes(std::move(fronts.before_scrape)));
  const bool secure = tls_.pem() != nullptr;
  std::string address;
  if (fronts.http) {
    ASSIGN_OR_RETURN(address, ListenForHttp(*std::move(fronts.http)));
    if (fronts.grpc) LOG(INFO) << "JSON at " << (secure ? "https://" : "http://") << address;
  }
  if (fronts.grpc) {
    ASSIGN_OR_RETURN(const int port, grpc_.emplace(*fronts.grpc).Listen(secure ? &tls_ : nullptr));
    address = WithPort(fronts.grpc->address, port);
  }
  serving_ = true;
  LOG(INFO) << fronts.name << " listening on " << address;
  return address;
}

void Daemon::Drain() {
  serving_ = false;
  if (grpc_) grpc_->TurnHealthOff();
  LOG(INFO) << "draining";
  absl::SleepFor(options_.drain_delay);
  const absl::Time deadline = absl::Now() + options_.drain_timeout;
  // Both fronts stop listening now, and then share the time.
  if (http_) http_->Drain(absl::Now());
  bool drained = !grpc_ || grpc_->Drain(deadline);
  if (http_) drained &= http_->Drain(deadline);
  if (state_.decision_log != nullptr) state_.decision_log->Close();
  LOG(INFO) << (drained ? "stopped" : "stopped, with calls unanswered");
  // Work that waits on another server, or on a file, cannot be interrupted.
  if (!drained || !reloader_.Settle()) std::_Exit(EXIT_SUCCESS);
}

absl::Status Daemon::Run(Fronts fronts) {
  const auto job = std::move(fronts.job);
  const absl::StatusOr<std::string> address = Start(std::move(fronts));
  if (address.ok() && job) {
    job(*address);
  } else if (address.ok()) {
    reloader_.AwaitStop(options_.reload_interval);
    Drain();
  }
  grpc_.reset();
  http_.reset();
  scrapes_.reset();
  if (state_.decision_log != nullptr && job) state_.decision_log->Close();
  return address.status();
}

int DaemonMain(int argc, const char* const* argv, Flags& flags,
               absl::FunctionRef<absl::Status()> serve) {
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kInfo);
  // `bazel run` starts in a folder of its own, and a relative --policy means the user's.
  if (const char* folder = std::getenv("BUILD_WORKING_DIRECTORY")) {
    std::error_code ignored;
    std::filesystem::current_path(folder, ignored);
  }
  if (const std::optional<int> code = flags.Parse(argc, argv)) return *code;
  const absl::Status status = serve();
  if (!status.ok()) std::cerr << status.message() << "\n";
  return status.ok() ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace deltapolicy
