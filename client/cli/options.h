#ifndef CLIENT_CLI_OPTIONS_H_
#define CLIENT_CLI_OPTIONS_H_

// The options that several commands share. Inline, so that CLI11 is compiled only once.

#include <CLI/CLI.hpp>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "client/cli/commands/arguments.h"
#include "client/cli/io/moment.h"
#include "client/input/encoding.h"
#include "lib/releases/dialect.h"

namespace deltapolicy::cli {

// For text that goes into a request, where protobuf takes only UTF-8.
inline CLI::Validator Utf8() {
  return {[](const std::string& text) { return IsUtf8(text) ? "" : "the text is not valid UTF-8"; },
          ""};
}

// An unset shell variable must not read as "no policy" or "no server".
inline CLI::Validator NotEmpty() {
  return {[](const std::string& text) { return text.empty() ? "the value is empty" : ""; }, ""};
}

inline CLI::Option* AddPath(CLI::App& app, const std::string& name, std::string& path,
                            const std::string& description) {
  return app.add_option(name, path, description)
      ->type_name(name[0] == '-' ? "FILE" : "")
      ->check(NotEmpty());
}

template <typename Target>
CLI::Option* AddText(CLI::App& app, const std::string& name, Target& target,
                     const std::string& placeholder, const std::string& description) {
  CLI::Option* option = app.add_option(name, target, description);
  // A repeatable option takes one value at a time, and so leaves positional arguments alone.
  if (name[0] == '-') option->allow_extra_args(false);
  return option->type_name(placeholder)->check(Utf8());
}

inline void AddWholeNumber(CLI::App& app, const std::string& name, std::optional<int64_t>& target,
                           const std::string& description) {
  const auto set = [&target, name](const std::string& text) {
    // In decimal even with the zeros of a commit's file name, which CLI11 would take for octal.
    int64_t number = 0;
    if (!absl::SimpleAtoi(text, &number) || number < 0)
      throw CLI::ValidationError(name, "expected a whole number, such as 12");
    target = number;
  };
  app.add_option_function<std::string>(name, set, description)->type_name("N");
}

inline void AddFormat(CLI::App& app, const std::string& name, PropertyFormat& format,
                      const std::string& input) {
  const auto set = [&format, name](const std::string& text) {
    using enum PropertyFormat;
    const std::map<std::string, PropertyFormat> formats = {
        {"auto", kAuto}, {"json", kJson},   {"properties", kProperties},
        {"conf", kConf}, {"boxed", kBoxed}, {"csv", kCsv},
        {"tsv", kTsv}};
    if (!formats.contains(text)) {
      throw CLI::ValidationError(name, "expected auto, json, properties, conf, boxed, csv or tsv");
    }
    format = formats.at(text);
  };
  app.add_option_function<std::string>(
         name, set, "For " + input + ": json, properties, conf, boxed, csv or tsv")
      ->type_name("FORMAT");
}

inline absl::Duration ParseTimeout(const std::string& name, const std::string& text) {
  absl::Duration timeout;
  if (!absl::ParseDuration(text, &timeout) && !absl::ParseDuration(text + "s", &timeout)) {
    timeout = absl::ZeroDuration();
  }
  if (timeout > absl::ZeroDuration() && timeout != absl::InfiniteDuration()) return timeout;
  throw CLI::ValidationError(name, "expected a positive time, such as 500ms, 10s or 2m");
}

inline void AddServerOptions(CLI::App& app, Connection& connection, CLI::Option* server) {
  CLI::Option* certificate = AddPath(app, "--tls-cert", connection.certificate_file,
                                     "This client's certificate, for mutual TLS");
  CLI::Option* key = AddPath(app, "--tls-key", connection.key_file, "Its private key");
  certificate->needs(key);
  key->needs(certificate);
  for (CLI::Option* option : {
           certificate,
           key,
           app.add_flag("--tls", connection.tls, "Use TLS, trusting the system's roots"),
           AddPath(app, "--tls-ca", connection.ca_file, "Use TLS, trusting these roots"),
           AddText(app, "--tls-server-name", connection.server_name, "NAME",
                   "The name to expect in the server's certificate"),
           AddPath(app, "--token-file", connection.token_file, "Send this bearer token"),
           app.add_flag("--allow-plaintext-token", connection.allow_plaintext_token,
                        "Send the token without TLS beyond loopback"),
       }) {
    // The text keeps "Needs: --server" out of every line of the help.
    option->needs(server)->group("SERVER OPTIONS")->option_text(option->get_type_name() + " ");
  }
  app.add_option_function<std::string>(
         "--timeout",
         [&](const std::string& text) { connection.timeout = ParseTimeout("--timeout", text); },
         "The deadline of each call (default: 5s)")
      ->type_name("TIME")
      ->group("SERVER OPTIONS");
}

inline void AddGlobalOptions(CLI::App& app, Arguments& arguments) {
  Connection& connection = arguments.connection;
  app.add_flag("--json", arguments.json, "Print the answer as JSON");
  AddText(app, "--delta-version", arguments.delta_version, "RELEASE",
          "Answer as this release of Delta: " + ReleaseNames())
      ->check([](const std::string& text) {
        return ParseRelease(text) ? "" : "expected one of " + ReleaseNames();
      });
  AddText(app, "--vendor", arguments.vendor, "NAME",
          "Accept this vendor's keys too: " + VendorNames())
      ->check([](const std::string& text) {
        return ParseVendor(text) ? "" : "expected one of " + VendorNames();
      });
  CLI::Option* policy = AddPath(app, "--policy", connection.policy_file,
                                "Apply this policy, in process (not with --server)");
  AddText(app, "--caller", arguments.caller, "NAME", "Get the policy's exceptions for this caller")
      ->check(NotEmpty())
      ->needs(policy)
      ->option_text("NAME");
  CLI::Option* server = AddText(app, "--server", connection.server, "HOST:PORT",
                                "Ask this server instead of evaluating in process");
  server->check(NotEmpty())->excludes(policy)->group("SERVER OPTIONS");
  server->option_text("HOST:PORT");
  policy->option_text("FILE");
  AddServerOptions(app, connection, server);
}

inline void AddTableIdentity(CLI::App& app, Arguments& arguments, const std::string& purpose,
                             const std::string& name_option = "--table-name") {
  AddText(app, name_option, arguments.table_name, "NAME", "The table's name, " + purpose);
  AddText(app, "--table-location", arguments.table_location, "URI",
          "The table's location, " + purpose);
}

inline void AddSession(CLI::App& app, PropertySource& session) {
  AddPath(app, "--session", session.file, "Spark settings, such as spark-defaults.conf");
  AddFormat(app, "--session-format", session.format, "the settings");
  AddText(app, "--conf", session.assignments, "KEY=VALUE", "A Spark setting; overrides --session");
}

// Properties as FILE, with -p for single ones.
inline void AddPropertyFile(CLI::App& app, PropertySource& source, const std::string& description) {
  AddPath(app, "FILE", source.file, description + " (default: standard input)");
  AddFormat(app, "--format", source.format, "FILE");
  AddText(app, "-p,--property", source.assignments, "KEY=VALUE", "A property; overrides FILE");
}

inline void AddPropertiesOption(CLI::App& app, PropertySource& source) {
  AddPath(app, "--properties", source.file, "A file of properties");
  AddFormat(app, "--format", source.format, "the properties");
}

// Properties as KEY=VALUE arguments, with --properties for a file.
inline void AddAssignments(CLI::App& app, PropertySource& source) {
  AddText(app, "PROPERTY", source.assignments, "KEY=VALUE", "Overrides --properties");
  AddPropertiesOption(app, source);
}

// --format goes to the table where the command reads no file of properties.
enum class FormatOf : uint8_t { kTable, kProperties };

inline void AddTableOptions(CLI::App& app, TableSource& table, FormatOf format) {
  AddFormat(app, format == FormatOf::kTable ? "--format,--table-format" : "--table-format",
            table.format, "TABLE");
  AddWholeNumber(app, "--at-version", table.version, "Read a table's folder at this version");
}

inline void AddTable(CLI::App& app, TableSource& table, FormatOf format = FormatOf::kTable) {
  AddPath(app, "TABLE", table.path, "The table's folder or URI, or a file")->required();
  AddTableOptions(app, table, format);
}

inline void AddEngines(CLI::App& app, Arguments& arguments, const std::string& description,
                       const std::string& requirement,
                       std::vector<std::string> levels = {"read", "write"}) {
  AddText(app, "-e,--engine", arguments.engines, "ID", description)->delimiter(',');
  app.add_option("--require", arguments.required_access, requirement)
      ->type_name("ACCESS")
      ->check(CLI::IsMember(std::move(levels)));
}

inline void AddColumnChanges(CLI::App& app, Arguments& arguments) {
  AddText(app, "COLUMN", arguments.column, "", "The column's path")->required();
  AddText(app, "--type", arguments.type, "TYPE", "Its new type, such as bigint");
  app.add_flag("--nullable,!--not-null", arguments.nullable, "DROP NOT NULL, or SET NOT NULL");
  AddText(app, "--comment", arguments.comment, "TEXT", "Its new comment");
  CLI::Option* set =
      AddText(app, "--default", arguments.default_expression, "EXPRESSION", "SET DEFAULT")
          ->check(NotEmpty());
  app.add_flag("--drop-default", arguments.drop_default, "DROP DEFAULT")->excludes(set);
  CLI::Option* after =
      AddText(app, "--after", arguments.after, "NAME", "Move it after this sibling");
  app.add_flag("--first", arguments.first, "Move it before its siblings")->excludes(after);
}

inline void AddSqlOptions(CLI::App& app, Arguments& arguments) {
  app.add_option("FILE", arguments.scripts,
                 "Scripts, notebooks or folders, in the order that they run")
      ->type_name("")
      ->required()
      ->check(NotEmpty());
  AddText(app, "--table,--tables", arguments.existing_tables, "NAME=TABLE",
          "A table that exists; or a folder, or a file from `scan --json`")
      ->check(NotEmpty());
  AddText(app, "--var", arguments.variables.assignments, "NAME=VALUE",
          "The value of ${NAME} and :NAME");
  app.add_flag("--braces", arguments.brace_placeholders, "Read {NAME} as ${NAME}");
  app.add_flag("--go", arguments.go_lines, "End a statement at a line that says GO");
  AddText(app, "-e,--engine", arguments.engines, "ID",
          "Show only whether this engine is locked out")
      ->delimiter(',');
  AddSession(app, arguments.session);
  app.add_option("--annotations", arguments.annotations,
                 "Also print each finding as a workflow annotation")
      ->type_name("CI")
      ->check(CLI::IsMember({"github"}));
}

inline void AddDepth(CLI::App& app, Arguments& arguments) {
  CLI::Option* quick = app.add_flag(
      "--quick", arguments.quick, "Read only the protocol and metadata, and do not verify the log");
  app.add_flag("--files", arguments.files, "Also look for the data and vector files")
      ->excludes(quick);
}

inline void AddScanOptions(CLI::App& app, Arguments& arguments) {
  AddDepth(app, arguments);
  CLI::Option* since =
      app.add_option_function<std::string>(
             "--since",
             [&](const std::string& text) {
               arguments.since = ParseMoment(text, absl::Now());
               if (!arguments.since) {
                 throw CLI::ValidationError("--since",
                                            "expected an age such as 24h or 7d, a date, or a time "
                                            "such as 2026-03-31T08:00:00Z");
               }
             },
             "Also replay the commits since then through the gate and the policy")
          ->type_name("TIME");
  app.add_option("ROOT", arguments.roots, "Folders or URIs to search for tables")
      ->type_name("")
      ->check(NotEmpty());
  AddPath(app, "--tables", arguments.tables_file,
          "One location on each line, with any names after tabs");
  AddText(app, "--name-pattern", arguments.name_pattern, "REGEX",
          "Its groups in a location, joined by dots, are the table's name")
      ->check(NotEmpty());
  AddEngines(app, arguments, "An engine to check (default: the newest of each)",
             "What each --engine must be able to do (default: read)", {"read", "write", "none"});
  CLI::Option* csv = app.add_flag("--csv", arguments.csv, "Print a row for each table");
  CLI::Option* html =
      AddPath(app, "--html", arguments.html_file, "Also write a page with the whole report");
  CLI::Option* sql =
      app.add_flag("--sql", arguments.sql, "Print only the statements that fix tables")
          ->excludes(csv);
  app.add_flag("--list", arguments.list_only, "Only print the tables, in the form of --tables")
      ->excludes(csv)
      ->excludes(sql)
      ->excludes(since)
      ->excludes(html);
  app.add_option("--jobs", arguments.jobs, "How many tables to read at once")
      ->type_name("N")
      ->check(CLI::Range(1, 256));
  app.add_option_function<std::string>(
         "--table-timeout",
         [&](const std::string& text) {
           arguments.table_timeout = ParseTimeout("--table-timeout", text);
         },
         "Give up on a table after this long (default: 1m)")
      ->type_name("TIME");
}

}  // namespace deltapolicy::cli

#endif  // CLIENT_CLI_OPTIONS_H_
