// Prints a YAML file of profiles as a binary Policy, in a C++ string literal. Parsing the YAML at
// each start would take longer than all the rest of a short command.

#include <fstream>
#include <iostream>
#include <sstream>

#include "absl/strings/escaping.h"
#include "deltapolicy/v1/policy.pb.h"
#include "lib/yaml/proto_yaml.h"

int main(int /*argc*/, char** argv) {
  std::ostringstream text;
  text << std::ifstream(argv[1]).rdbuf();
  deltapolicy::v1::Policy file;
  const absl::Status status = deltapolicy::ParseYaml(text.str(), file).ToStatus(argv[1]);
  std::cerr << status.message();
  std::cout << '"' << absl::CEscape(file.SerializeAsString()) << "\"\n";
  return status.ok() ? 0 : 1;
}
