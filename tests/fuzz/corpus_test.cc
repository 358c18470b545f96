// Runs each fuzz target on its seeds and on every input that once broke it.

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "tests/fuzz/targets.h"

namespace deltapolicy {
namespace {

TEST(Corpus, BreaksNoTarget) {
  for (const FuzzTarget& target : FuzzTargets()) {
    int inputs = 0;
    for (const auto& file : std::filesystem::directory_iterator(
             std::filesystem::path("tests/fuzz/corpus") / target.name)) {
      std::cerr << file.path() << "\n";
      std::ostringstream bytes;
      bytes << std::ifstream(file.path(), std::ios::binary).rdbuf();
      target.run(bytes.str());
      ++inputs;
    }
    EXPECT_GT(inputs, 0) << target.name;
  }
}

}  // namespace
}  // namespace deltapolicy
