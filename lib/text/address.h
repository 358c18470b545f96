#ifndef LIB_TEXT_ADDRESS_H_
#define LIB_TEXT_ADDRESS_H_

#include <string>
#include <string_view>

namespace deltapolicy {

// True for a gRPC address or target that stays on this machine: localhost, 127.0.0.0/8, [::1] or a
// Unix socket. No name is resolved, so any other name counts as remote.
bool IsLoopback(std::string_view address);

// True for text that starts with a scheme, such as "s3://" or "file:/".
bool IsUri(std::string_view location);

// Why this is not HOST:PORT or unix:PATH, or empty.
std::string FaultOfAddress(const std::string& address);

// The address with the port that listening on it gave.
std::string WithPort(const std::string& address, int port);

}  // namespace deltapolicy

#endif  // LIB_TEXT_ADDRESS_H_
