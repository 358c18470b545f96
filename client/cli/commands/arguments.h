#ifndef CLIENT_CLI_COMMANDS_ARGUMENTS_H_
#define CLIENT_CLI_COMMANDS_ARGUMENTS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client/cli/properties/property_file.h"
#include "client/connection.h"

namespace deltapolicy::cli {

// Properties or Spark settings, from a file and then from the command line.
struct PropertySource {
  std::string file;
  PropertyFormat format = PropertyFormat::kAuto;
  // Each as KEY=VALUE.
  std::vector<std::string> assignments;
  // Whether a file of no bytes stands for no properties.
  bool may_be_empty = true;
};

struct TableSource {
  // A folder or a file.
  std::string path;
  PropertyFormat format = PropertyFormat::kAuto;
  std::optional<int64_t> version;
};

enum class Statement : uint8_t {
  kCreate,
  kReplace,
  kSet,
  kUnset,
  kAddColumns,
  kAddConstraint,
  kAddFeature,
  kDropFeature,
  kRenameColumn,
  kDropColumns,
  kAlterColumn,
  kDropConstraint,
  kClusterBy,
};

// The command line. Each command reads the fields that it has options for. All text but paths is
// valid UTF-8.
struct Arguments {
  // As typed, without the program's name.
  std::vector<std::string> command_line;
  Connection connection;
  bool json = false;
  std::string delta_version;
  std::string vendor;
  std::string caller;
  std::string table_name;
  std::string table_location;

  PropertySource properties;
  PropertySource session;
  TableSource table;
  std::vector<std::string> keys;
  // A commit or a policy.
  std::string file;

  // merge
  std::optional<bool> ignore_protocol_defaults;

  // plan
  Statement statement = Statement::kCreate;
  // A path, or the columns themselves.
  std::string schema;
  std::vector<std::string> partition_columns;
  std::vector<std::string> clustering_columns;
  // Of a feature or a constraint, or a column's new one.
  std::string name;
  std::string expression;
  bool must_exist = false;
  bool truncate_history = false;
  bool if_exists = false;
  std::string column;
  std::string type;
  std::optional<bool> nullable;
  std::optional<std::string> comment;
  std::optional<std::string> default_expression;
  bool drop_default = false;
  bool first = false;
  std::string after;

  // check-sql
  std::vector<std::string> scripts;
  std::vector<std::string> existing_tables;
  PropertySource variables;
  bool brace_placeholders = false;
  bool go_lines = false;
  // "github" or empty.
  std::string annotations;

  // diff
  bool keep_unlisted = false;
  bool sql = false;
  bool exit_code = false;

  // check-commit
  bool proposed = false;
  bool file_actions_omitted = false;
  std::optional<int64_t> file_count;

  // scan
  std::vector<std::string> roots;
  std::string tables_file;
  std::string name_pattern;
  std::string html_file;
  bool csv = false;
  bool list_only = false;
  int jobs = 0;
  std::optional<absl::Duration> table_timeout;
  std::optional<absl::Time> since;

  // check-table and scan
  bool quick = false;
  bool files = false;

  // compat, check-table and scan
  std::vector<std::string> engines;
  // "read", "write", "none" or empty.
  std::string required_access;

  // policy test
  std::vector<std::string> test_files;
};

}  // namespace deltapolicy::cli

#endif  // CLIENT_CLI_COMMANDS_ARGUMENTS_H_
