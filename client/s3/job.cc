#include "client/s3/job.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <cerrno>
#include <cstring>
#include <iostream>
#include <utility>
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "lib/text/text.h"

namespace deltapolicy::s3 {
namespace {

std::vector<char*> PointersTo(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Job::Job(std::vector<std::string> command) : command_(std::move(command)) {
  for (char** each = environ; *each != nullptr; ++each)
    variables_.insert(
        std::pair<std::string, std::string>(absl::StrSplit(*each, absl::MaxSplits('=', 1))));
  sigemptyset(&taken_);
  for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2})
    sigaddset(&taken_, signal);
  // If it is ignored, no exit code is kept.
  std::signal(SIGCHLD, SIG_DFL);
  pthread_sigmask(SIG_BLOCK, &taken_, &first_mask_);
}

int Job::Run(const Variables& variables) {
  std::vector<std::string> assignments;
  for (const auto& [name, value] : variables) assignments.push_back(absl::StrCat(name, "=", value));
  // The daemon ignores these for its own sake.
  sigset_t ignored;
  sigemptyset(&ignored);
  for (const int signal : {SIGPIPE, SIGXFSZ}) sigaddset(&ignored, signal);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &first_mask_);
  posix_spawnattr_setsigdefault(&attributes, &ignored);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  pid_t child = 0;
  const int error = posix_spawnp(&child, command_[0].c_str(), nullptr, &attributes,
                                 PointersTo(command_).data(), PointersTo(assignments).data());
  posix_spawnattr_destroy(&attributes);
  if (error != 0) {
    std::cerr << "delta-policy: cannot run " << Quote(command_[0]) << ": " << std::strerror(error)
              << "\n";
    return error == ENOENT ? 127 : 126;
  }
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t signal{};
    // What a terminal sends goes to the job too, but its hang-up only to the session's leader.
    if (sigwaitinfo(&taken_, &signal) > 0 && signal.si_signo != SIGCHLD &&
        (signal.si_code != SI_KERNEL || (signal.si_signo == SIGHUP && getsid(0) == getpid())))
      kill(child, signal.si_signo);
  }
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace deltapolicy::s3
