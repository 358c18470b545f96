#ifndef SERVER_RUNTIME_FLAGS_H_
#define SERVER_RUNTIME_FLAGS_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace deltapolicy {

// A daemon's command line. The variables that it fills give the defaults, and must outlive it.
class Flags {
 public:
  // Gives what is wrong with a value, or nothing.
  using Check = std::function<std::string(const std::string& value)>;

  // One flag, to relate to others.
  class Flag {
   public:
    explicit Flag(CLI::Option* option) : option_(option) {}
    Flag Checked(Check check) const;
    Flag Needs(Flag other) const;
    Flag Excludes(Flag other) const;
    Flag Required() const;

   private:
    CLI::Option* option_;
  };

  Flags(const std::string& program, const std::string& description, const std::string& version);
  ~Flags();

  // Ends --help with this text, as it is.
  void Footer(const std::string& text);
  // The heading in --help of the flags that follow.
  void Group(const std::string& heading);

  Flag Switch(const std::string& name, bool& value, const std::string& help);
  // Refuses an empty value, since an unset variable in `--policy "$FILE"` must not start a daemon
  // that enforces nothing.
  Flag Text(const std::string& name, std::string& value, const std::string& help);
  Flag Texts(const std::string& name, std::vector<std::string>& values, const std::string& help);
  Flag Count(const std::string& name, int& value, int least, int most, const std::string& help);
  Flag Count(const std::string& name, int64_t& value, int64_t least, int64_t most,
             const std::string& help);
  // From `least` seconds to a day.
  Flag Seconds(const std::string& name, absl::Duration& value, double least,
               const std::string& help);

  // Adds a test of several flags together, which gives what is wrong, or nothing.
  void CheckTogether(std::function<std::string()> check);

  // Empty when the daemon should start. Otherwise the code to exit with, once the help or the fault
  // has been printed.
  std::optional<int> Parse(int argc, const char* const* argv);

 private:
  std::unique_ptr<CLI::App> app_;
  std::vector<std::function<std::string()>> checks_;
};

}  // namespace deltapolicy

#endif  // SERVER_RUNTIME_FLAGS_H_
