#ifndef CLIENT_S3_JOB_H_
#define CLIENT_S3_JOB_H_

#include <csignal>
#include <string>
#include <vector>
#include "client/s3/job_environment.h"

namespace deltapolicy::s3 {

// A program that runs as this one's child. Make it before any thread, since it takes over signals.
class Job {
 public:
  explicit Job(std::vector<std::string> command);

  // As they were when it was made.
  const Variables& variables() const { return variables_; }

  // Runs it, and passes signals on. Gives its exit code as a shell does: 128 more than a signal
  // that ended it, and 126 or 127 if it could not start.
  int Run(const Variables& variables);

 private:
  std::vector<std::string> command_;
  Variables variables_;
  sigset_t taken_ = {}, first_mask_ = {};
};

}  // namespace deltapolicy::s3

#endif  // CLIENT_S3_JOB_H_
