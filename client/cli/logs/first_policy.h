#ifndef CLIENT_CLI_LOGS_FIRST_POLICY_H_
#define CLIENT_CLI_LOGS_FIRST_POLICY_H_

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>
#include "deltapolicy/v1/scan.pb.h"

namespace deltapolicy::cli {

// Drafts a policy in `warn` mode from the rows of a scan.
class FirstPolicy {
 public:
  // The roots are as the rows' locations spell them. The engines are ids.
  FirstPolicy(std::vector<std::string> roots, std::vector<std::string> engines, bool as_writers);

  void Add(const v1::ScannedTable& row);
  int tables() const { return tables_; }

  // YAML, with comments.
  std::string Text() const;

 private:
  void AddLayout(const std::string& root, std::string_view below);
  std::string Names() const;
  std::string Violations() const;

  std::vector<std::string> roots_, engines_;
  bool as_writers_;
  int tables_ = 0, unread_ = 0, locked_out_ = 0;
  // Name patterns, by their location patterns.
  std::map<std::string, std::string> layouts_;
  std::set<std::string> name_globs_;
  // How many tables have each feature, and how many each engine lacks access to.
  std::map<std::string, int> features_, lost_by_engine_;
};

}  // namespace deltapolicy::cli

#endif  // CLIENT_CLI_LOGS_FIRST_POLICY_H_
