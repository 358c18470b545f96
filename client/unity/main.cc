#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/gateway/options.h"
#include "client/gateway/serve.h"
#include "client/system_roots.h"
#include "client/unity/gateway.h"
#include "lib/text/address.h"
#include "lib/version.h"
#include "server/runtime/daemon.h"

namespace deltapolicy::unity {
namespace {

constexpr const char* kProgram = "delta-policy-unity";

struct Options {
  gateway::Options gateway;
  std::string catalog;
  std::string catalog_ca_file;
};

absl::Status Serve(const Options& options) {
  absl::StatusOr<http::Client> catalog = http::Client::Make(
      options.catalog,
      options.catalog_ca_file.empty() ? SystemRootsFile() : options.catalog_ca_file,
      options.gateway.http.timeout);
  if (!catalog.ok())
    return absl::InvalidArgumentError(absl::StrCat("--catalog: ", catalog.status().message()));
  if (!catalog->uses_tls() && !options.gateway.daemon.allow_plaintext &&
      !IsLoopback(catalog->address())) {
    return absl::InvalidArgumentError(
        "Credentials would reach --catalog in plaintext. Use https, or give --allow-plaintext.");
  }
  Gateway unity(*std::move(catalog));
  return gateway::Serve(options.gateway,
                        {kProgram, kOperations, std::bind_front(&Gateway::Handle, &unity)});
}

}  // namespace
}  // namespace deltapolicy::unity

int main(int argc, char** argv) {
  namespace unity = deltapolicy::unity;
  deltapolicy::Flags flags(
      unity::kProgram, "A proxy for Unity Catalog that forwards only the changes that are allowed.",
      std::string(deltapolicy::kVersion));
  unity::Options options;
  options.gateway.listen = "127.0.0.1:8081";
  flags.Text("--catalog", options.catalog, "The catalog, such as http://127.0.0.1:8080").Required();
  flags.Text("--catalog-ca", options.catalog_ca_file, "Trust these roots for an https catalog");
  deltapolicy::gateway::AddGatewayFlags(flags, options.gateway);
  return deltapolicy::DaemonMain(argc, argv, flags, [&] { return unity::Serve(options); });
}
