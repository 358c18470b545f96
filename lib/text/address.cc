#include "lib/text/address.h"

#include <arpa/inet.h>
#include <netinet/in.h>

#include <string>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "re2/re2.h"

namespace deltapolicy {
namespace {

bool IsLoopbackHost(std::string_view host_and_port) {
  std::string_view host = host_and_port.substr(0, host_and_port.rfind(':'));
  if (absl::ConsumePrefix(&host, "[") && absl::ConsumeSuffix(&host, "]")) {
    in6_addr address{};
    return inet_pton(AF_INET6, std::string(host).c_str(), &address) == 1 &&
           IN6_IS_ADDR_LOOPBACK(&address);
  }
  in_addr address{};
  return host == "localhost" || (inet_pton(AF_INET, std::string(host).c_str(), &address) == 1 &&
                                 ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET);
}

}  // namespace

bool IsLoopback(std::string_view address) {
  if (address.starts_with("unix:") || address.starts_with("unix-abstract:")) return true;
  for (const std::string_view scheme : {"dns:///", "ipv4:", "ipv6:"})
    absl::ConsumePrefix(&address, scheme);
  for (const std::string_view each : absl::StrSplit(address, ',')) {
    if (!IsLoopbackHost(each)) return false;
  }
  return true;
}

bool IsUri(std::string_view location) {
  static constexpr LazyRE2 kScheme = {R"([A-Za-z][A-Za-z0-9+.-]*:/)"};
  return RE2::Consume(&location, *kScheme);
}

std::string FaultOfAddress(const std::string& address) {
  const size_t colon = address.rfind(':');
  int port = -1;
  const bool valid =
      address.starts_with("unix:") ||
      (colon != std::string::npos && colon > 0 &&
       absl::SimpleAtoi(address.substr(colon + 1), &port) && port >= 0 && port <= 65535);
  return valid ? "" : "must be HOST:PORT, such as 127.0.0.1:50051";
}

std::string WithPort(const std::string& address, int port) {
  return address.starts_with("unix:")
             ? address
             : absl::StrCat(address.substr(0, address.rfind(':') + 1), port);
}

}  // namespace deltapolicy
