#ifndef CLIENT_S3_JOB_ENVIRONMENT_H_
#define CLIENT_S3_JOB_ENVIRONMENT_H_

#include <map>
#include <string>
#include "client/s3/endpoint.h"

namespace deltapolicy::s3 {

using Variables = std::map<std::string, std::string>;

// Changes a job's environment so that its requests to the store go through the gate at HOST:PORT.
Variables ThroughGate(Variables variables, const Endpoint& endpoint, const std::string& gate);

}  // namespace deltapolicy::s3

#endif  // CLIENT_S3_JOB_ENVIRONMENT_H_
