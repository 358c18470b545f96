// The command line of delta-policy.

#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>
#include <memory>
#include <string>
#include <utility>

#include <algorithm>
#include <vector>
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "client/cli/commands/commands.h"
#include "client/cli/help.h"
#include "client/cli/io/programs.h"
#include "client/cli/io/terminal.h"
#include "client/cli/options.h"
#include "lib/text/empty_flag.h"
#include "lib/version.h"

namespace deltapolicy::cli {
namespace {

constexpr const char* kForRules = "which selects the policy's rules";

// Empty for a command that applies a policy. Taking the flag and ignoring it would fail open.
std::string_view WhyNoPolicy(Command* command) {
  if (command == Validate || command == Features)
    return "rules check a whole table; use `plan create` or `plan set` with these properties";
  if (command == Describe) return "use `check-table` to check a table by it";
  if (command == Classify || command == ListFeatures || command == ListProperties)
    return "no policy changes what Delta's keys and features are";
  if (command == InitPolicy) return "this command writes a new one";
  if (command == CheckPolicy) return "name one file to check";
  return "";
}

// The gate has the flags of `run`, and takes the two dashes for its sign.
[[noreturn]] void RunJob(std::vector<std::string> arguments) {
  if (std::ranges::count(arguments, "--") == 0) arguments.emplace_back("--");
  BecomeProgram("delta-policy-s3", std::move(arguments));
}

class CommandLine {
 public:
  CommandLine() {
    app_.fallthrough()->require_subcommand(0, 1)->footer(help::kMain);
    app_.get_formatter()->enable_footer_formatting(false);
    app_.get_formatter()->column_width(34);
    app_.set_version_flag("--version",
                          absl::StrCat("delta-policy ", kVersion, " (Delta ", kDeltaVersion, ")"));
    app_.get_formatter()->right_column_width(66);
    app_.get_formatter()->long_option_alignment_ratio(0.2F);
    AddGlobalOptions(app_, args_);
    AddPropertyCommands();
    AddTableCommands();
    AddPlanCommands();
    AddCommitCommands();
    AddListCommands();
    AddPolicyCommands();
  }

  ExitCode Main(int argc, char** argv) {
    if (argc > 1 && argv[1] == std::string_view("run")) RunJob({argv + 2, argv + argc});
    if (const std::string fault = FaultOfEmptyFlag(argc, argv); !fault.empty())
      return BadUsage(fault);
    args_.command_line.assign(argv + 1, argv + argc);
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& help_or_version) {
      app_.exit(help_or_version);
      return ExitCode::kAllowed;
    } catch (const CLI::ParseError& error) {
      return BadUsage(error.what());
    }
    if (command_ == nullptr) {
      std::cerr << app_.help();
      return ExitCode::kBadInput;
    }
    if (args_.json && command_ == InitPolicy) return BadUsage("a policy is printed as YAML");
    if (args_.json && args_.sql) return BadUsage("--sql excludes --json");
    if (args_.json && (args_.csv || args_.list_only))
      return BadUsage("--csv and --list exclude --json");
    if (command_ == CheckPolicy && args_.file.empty()) {
      args_.file = std::exchange(args_.connection.policy_file, "");
    }
    if (const std::string_view reason = WhyNoPolicy(command_);
        !reason.empty() && !args_.connection.policy_file.empty())
      return BadUsage(absl::StrCat("--policy does not apply here: ", reason));
    return Run(*command_, args_);
  }

 private:
  ExitCode BadUsage(std::string_view message) {
    std::string path = "delta-policy";
    for (const CLI::App* app = &app_; !app->get_subcommands().empty();) {
      app = app->get_subcommands().front();
      absl::StrAppend(&path, " ", app->get_name());
    }
    // Some of CLI11's messages already start with the program's name.
    PrintDiagnostic(absl::StripPrefix(message, "delta-policy: "));
    PrintDiagnostic(absl::StrCat("see `", path, " --help`"));
    return ExitCode::kBadInput;
  }

  // With no `command`, a group of further commands.
  CLI::App& Add(CLI::App& parent, const std::string& name, const std::string& description,
                Command* command, const std::string& footer) {
    CLI::App& app = *parent.add_subcommand(name, description);
    app.footer(footer + help::kShared);
    if (command != nullptr) app.callback([this, command] { command_ = command; });
    return app;
  }

  void AddPropertyCommands() {
    const std::string files = help::kProperties;
    CLI::App& classify =
        Add(app_, "classify", "Say what kind of key each is", Classify, help::kClassify + files);
    AddText(classify, "KEY", args_.keys, "", "Table property keys or Spark settings");
    AddPropertiesOption(classify, args_.properties);

    CLI::App& features = Add(app_, "features", "List the features that properties name", Features,
                             help::kFeatures + files);
    AddPropertyFile(features, args_.properties, "The table's properties");

    CLI::App& merge =
        Add(app_, "merge", "Merge session defaults into properties", Merge, help::kMerge + files);
    AddPropertyFile(merge, args_.properties, "The table's properties");
    AddSession(merge, args_.session);
    merge.add_flag("--ignore-protocol-defaults,!--no-ignore-protocol-defaults",
                   args_.ignore_protocol_defaults, "Override delta.ignoreProtocolDefaults");
    AddTableIdentity(merge, args_, kForRules);

    CLI::App& validate = Add(app_, "validate", "Report every fault in properties", Validate,
                             help::kValidate + files);
    AddPropertyFile(validate, args_.properties, "The table's properties");
    AddSession(validate, args_.session);
  }

  void AddTableCommands() {
    const std::string table = help::kTable;
    CLI::App& describe = Add(app_, "describe", "Show a table's protocol, features and properties",
                             Describe, help::kDescribe + table);
    AddTable(describe, args_.table);

    CLI::App& compat = Add(app_, "compat", "Show which engines can read and write a table", Compat,
                           help::kCompat + table);
    AddTable(compat, args_.table);
    AddEngines(compat, args_, "Only this engine, with its reasons",
               "Exit 1 unless each engine has this access");

    CLI::App& check =
        Add(app_, "check-table", "Say whether a table is valid and complies now, and how to fix it",
            CheckTable, help::kCheckTable + table);
    AddTable(check, args_.table);
    AddDepth(check, args_);
    AddEngines(check, args_, "An engine that must have full access",
               "What each --engine must be able to do (default: read)");
    AddTableIdentity(check, args_, "for the SQL and the policy's rules");

    AddScanOptions(Add(app_, "scan", "Find and check every table of a lake", Scan, help::kScan),
                   args_);

    CLI::App& diff =
        Add(app_, "diff", "Find the smallest change that gives a table the desired properties",
            Diff, help::kDiff + table + help::kProperties);
    AddTable(diff, args_.table, FormatOf::kProperties);
    AddPropertyFile(diff, args_.properties, "The desired properties");
    diff.add_flag("--keep-unlisted", args_.keep_unlisted, "Do not unset keys that FILE leaves out");
    diff.add_flag("--sql", args_.sql, "Print ALTER TABLE statements for Spark SQL");
    diff.add_flag("--exit-code", args_.exit_code, "Exit 1 when there is a change to make");
    AddTableIdentity(diff, args_, "for --sql and the policy's rules");
    AddSession(diff, args_.session);
  }

  CLI::App& AddStatement(CLI::App& plan, Statement statement, const std::string& name,
                         const std::string& description, const std::string& example) {
    const bool has_table = statement != Statement::kCreate;
    const bool has_properties =
        !has_table || statement == Statement::kReplace || statement == Statement::kSet;
    CLI::App& app =
        Add(plan, name, description, Plan,
            example + (has_table ? help::kTable : "") + (has_properties ? help::kProperties : ""));
    app.preparse_callback([this, statement](size_t) { args_.statement = statement; });
    if (has_table)
      AddTable(app, args_.table, has_properties ? FormatOf::kProperties : FormatOf::kTable);
    if (has_properties) AddAssignments(app, args_.properties);
    AddSession(app, args_.session);
    AddTableIdentity(app, args_, kForRules);
    return app;
  }

  void AddDefinition(CLI::App& app) {
    AddPath(app, "--schema", args_.schema,
            "'id BIGINT, name STRING', Delta's JSON schema, or a file with either");
    AddText(app, "--partition-by", args_.partition_columns, "COLUMN,...", "Partition columns")
        ->delimiter(',');
    AddText(app, "--cluster-by", args_.clustering_columns, "COLUMN,...", "Clustering columns")
        ->delimiter(',');
  }

  void AddPlanCommands() {
    using enum Statement;
    CLI::App& plan = Add(app_, "plan", "Show what a statement would do to a table, and why",
                         nullptr, help::kPlan);
    AddDefinition(AddStatement(plan, kCreate, "create", "CREATE TABLE", help::kCreate));
    AddDefinition(AddStatement(plan, kReplace, "replace", "REPLACE TABLE", help::kReplace));
    AddStatement(plan, kSet, "set", "ALTER TABLE SET TBLPROPERTIES", help::kSet);

    CLI::App& unset =
        AddStatement(plan, kUnset, "unset", "ALTER TABLE UNSET TBLPROPERTIES", help::kUnset);
    AddText(unset, "KEY", args_.keys, "", "The keys to unset")->required();
    unset.add_flag("--must-exist", args_.must_exist, "Deny a key that the table lacks");

    CLI::App& columns = AddStatement(plan, kAddColumns, "add-columns", "ALTER TABLE ADD COLUMNS",
                                     help::kAddColumns);
    AddPath(columns, "SCHEMA", args_.schema,
            "The new columns, as SQL or as a JSON struct, or a file with either")
        ->required();

    CLI::App& constraint = AddStatement(plan, kAddConstraint, "add-constraint",
                                        "ALTER TABLE ADD CONSTRAINT", help::kAddConstraint);
    AddText(constraint, "NAME", args_.name, "", "The constraint's name")->required();
    AddText(constraint, "EXPRESSION", args_.expression, "", "Its CHECK expression")->required();

    CLI::App& add = AddStatement(plan, kAddFeature, "add-feature", "DeltaTable.addFeatureSupport",
                                 help::kAddFeature);
    AddText(add, "FEATURE", args_.name, "", "The feature's name")->required();

    CLI::App& drop = AddStatement(plan, kDropFeature, "drop-feature", "ALTER TABLE DROP FEATURE",
                                  help::kDropFeature);
    AddText(drop, "FEATURE", args_.name, "", "The feature's name")->required();
    drop.add_flag("--truncate-history", args_.truncate_history, "With TRUNCATE HISTORY");
    AddColumnStatements(plan);
    AddSqlOptions(Add(app_, "check-sql", "Check SQL migrations before they run", CheckSql,
                      std::string(help::kCheckSql) + help::kTable),
                  args_);
  }

  void AddColumnStatements(CLI::App& plan) {
    using enum Statement;
    CLI::App& rename = AddStatement(plan, kRenameColumn, "rename-column",
                                    "ALTER TABLE RENAME COLUMN", help::kRenameColumn);
    AddText(rename, "COLUMN", args_.column, "", "The column's path")->required();
    AddText(rename, "NAME", args_.name, "", "Its new name")->required();

    CLI::App& drop = AddStatement(plan, kDropColumns, "drop-columns", "ALTER TABLE DROP COLUMNS",
                                  help::kDropColumns);
    AddText(drop, "COLUMN", args_.keys, "", "The columns' paths")->required();
    drop.add_flag("--if-exists", args_.if_exists, "Skip a column that the table lacks");

    AddColumnChanges(AddStatement(plan, kAlterColumn, "alter-column", "ALTER TABLE ALTER COLUMN",
                                  help::kAlterColumn),
                     args_);

    CLI::App& constraint = AddStatement(plan, kDropConstraint, "drop-constraint",
                                        "ALTER TABLE DROP CONSTRAINT", help::kDropConstraint);
    AddText(constraint, "NAME", args_.name, "", "The constraint's name")->required();
    constraint.add_flag("--if-exists", args_.if_exists, "Skip a constraint that the table lacks");

    AddText(
        AddStatement(plan, kClusterBy, "cluster-by", "ALTER TABLE CLUSTER BY", help::kClusterBy),
        "COLUMN", args_.clustering_columns, "",
        "The columns' paths; give none for CLUSTER BY NONE");
  }

  void AddCommitCommands() {
    CLI::App& check = Add(app_, "check-commit", "Say whether a commit should be accepted",
                          CheckCommit, std::string(help::kCheckCommit) + help::kTable);
    AddPath(check, "COMMIT", args_.file, "The commit file, or - for standard input")->required();
    AddPath(check, "--table", args_.table.path, "The table before the commit")->type_name("TABLE");
    AddTableOptions(check, args_.table, FormatOf::kTable);
    check.add_flag("--proposed", args_.proposed,
                   "COMMIT is the resulting table, in any form of TABLE");
    check.add_flag("--file-actions-omitted", args_.file_actions_omitted,
                   "The commit lacks some of its file actions");
    AddWholeNumber(check, "--file-count", args_.file_count,
                   "How many data files TABLE has; a folder's are counted");
    AddTableIdentity(check, args_, kForRules);

    CLI::App& audit =
        Add(app_, "audit", "Replay a table's log through the commit gate", Audit, help::kAudit);
    AddPath(audit, "TABLE_DIR", args_.table.path, "The table's folder or URI")->required();
    AddTableIdentity(audit, args_, kForRules);

    app_.add_subcommand("run", "Run a job, and gate its commits to S3")
        ->preparse_callback([](size_t) {
          throw CLI::ValidationError("put `run` first, and its options after it");
        });
  }

  void AddListCommands() {
    // With nothing after it, `list` lists features.
    CLI::App& list = Add(app_, "list", "List features (the default), properties or engines",
                         nullptr, help::kList);
    list.preparse_callback([this](size_t) { command_ = ListFeatures; });
    Add(list, "features", "Delta's table features", ListFeatures, help::kList);
    Add(list, "properties", "Delta's table properties", ListProperties, help::kList);
    Add(list, "engines", "The engines that compat and policies know", ListEngines, help::kList);
  }

  void AddPolicyCommands() {
    CLI::App& requirements =
        Add(app_, "requirements", "Show what the policy requires of a new table", Requirements,
            help::kRequirements);
    AddTableIdentity(requirements, args_, kForRules, "NAME,--table-name");

    CLI::App& policy =
        Add(app_, "policy", "Draft, check or test a policy file", nullptr, help::kPolicyTest);
    CLI::App& init = Add(policy, "init", "Print a first policy, from a scan of a lake", InitPolicy,
                         help::kPolicyInit);
    init.add_option("ROOT", args_.roots, "Folders or URIs to search for tables")
        ->type_name("")
        ->required()
        ->check(NotEmpty());
    AddEngines(init, args_, "An engine that must keep its access",
               "What each --engine must be able to do (default: read)");
    init.get_option("--engine")->required();

    CLI::App& check = Add(policy, "check", "Report every fault in a policy file", CheckPolicy,
                          help::kPolicyCheck);
    AddPath(check, "FILE", args_.file, "The policy file");
    CLI::App& test = Add(policy, "test", "Compare a policy's verdicts with those you expect",
                         TestPolicy, help::kPolicyTest);
    test.add_option("FILE", args_.test_files, "Files of tests")->type_name("")->required();
  }

  CLI::App app_{
      "Says what a change does to a Delta Lake table, whether it is legal, and whom it locks out.",
      "delta-policy"};
  Arguments args_;
  Command* command_ = nullptr;
};

}  // namespace
}  // namespace deltapolicy::cli

int main(int argc, char** argv) {
  using deltapolicy::cli::ExitCode;
  using deltapolicy::cli::PrintDiagnostic;
  try {
    const ExitCode code = deltapolicy::cli::CommandLine().Main(argc, argv);
    if (std::cout.flush()) return static_cast<int>(code);
    PrintDiagnostic("cannot write to standard output");
  } catch (const std::exception& error) {
    // Such as running out of memory on a huge input.
    PrintDiagnostic(error.what());
  }
  return static_cast<int>(ExitCode::kBadInput);
}
