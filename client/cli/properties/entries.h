#ifndef CLIENT_CLI_PROPERTIES_ENTRIES_H_
#define CLIENT_CLI_PROPERTIES_ENTRIES_H_

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "client/cli/properties/property_file.h"

namespace deltapolicy::cli {

// Gathers what a reader finds, and applies the checks that all formats share.
class Entries {
 public:
  // With `last_wins`, a key that is given again replaces its value, as in Java.
  explicit Entries(bool last_wins) : last_wins_(last_wins) {}

  absl::Status Add(int line, std::string key, std::string value);
  void Warn(int line, std::string_view message);

  PropertyFile Take() && { return std::move(file_); }

 private:
  bool last_wins_;
  PropertyFile file_;
  std::map<std::string, int> lines_;
};

struct Line {
  int number = 0;
  // Without spaces at either end.
  std::string_view text;
};

// A Markdown fence counts as a comment.
bool IsBlankOrComment(std::string_view line);

// The lines that are neither blank nor comments.
std::vector<Line> SignificantLines(std::string_view text);

// What a SQL shell prints around the rows: the statement, a timing or a row count.
bool IsPromptOrTiming(std::string_view line);

// Fails for the footer with which Spark's show() says that it left rows out.
absl::Status CheckNoRowsLeftOut(int number, std::string_view line);

// The headings that engines give the two columns.
bool IsKeyHeading(std::string_view cell);
bool IsValueHeading(std::string_view cell);

}  // namespace deltapolicy::cli

#endif  // CLIENT_CLI_PROPERTIES_ENTRIES_H_
