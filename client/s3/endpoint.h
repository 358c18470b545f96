#ifndef CLIENT_S3_ENDPOINT_H_
#define CLIENT_S3_ENDPOINT_H_

#include <string>
#include "absl/status/statusor.h"
#include "client/log/store_settings.h"
#include "client/s3/request.h"

namespace deltapolicy::s3 {

// The one store that a gate talks to.
struct Endpoint {
  // Such as https://s3.eu-west-1.amazonaws.com.
  std::string url;
  // The same without its scheme.
  std::string authority;
  bool uses_tls = true;
  bool is_aws = false;
  Hosts hosts = {};
};

// `given` is --endpoint. If that is empty, the environment's endpoint holds, or else its region's.
absl::StatusOr<Endpoint> EndpointOf(const std::string& given,
                                    const delta_log::Environment& environment);

}  // namespace deltapolicy::s3

#endif  // CLIENT_S3_ENDPOINT_H_
