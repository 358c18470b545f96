#ifndef SERVER_CONNECT_H_
#define SERVER_CONNECT_H_

#include <string_view>

#include "server/call.h"
#include "server/runtime/http/message.h"
#include "server/runtime/http/server.h"

// PolicyService over HTTP, in the Connect protocol's unary form.

namespace deltapolicy {

http::Response AnswerOverHttp(ServiceState& state, const http::Request& request);

http::Lane LaneOf(const http::Request& request);

// The HTTP server's own refusals, in Connect's form.
http::Response RefuseOverHttp(int status, std::string_view message);

}  // namespace deltapolicy

#endif  // SERVER_CONNECT_H_
