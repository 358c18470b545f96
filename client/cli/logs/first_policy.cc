#include "client/cli/logs/first_policy.h"

#include <utility>
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "client/cli/commands/report.h"
#include "client/cli/io/terminal.h"
#include "lib/text/json_string.h"
#include "lib/text/text.h"
#include "re2/re2.h"

namespace deltapolicy::cli {
namespace {

// More schemas than this would drown the rule.
constexpr size_t kMaxNameGlobs = 20;

// JSON's strings are YAML's too.
template <typename Texts>
std::string YamlList(const Texts& texts) {
  const auto quote = [](std::string* out, const std::string& text) { *out += JsonString(text); };
  return absl::StrCat("[", absl::StrJoin(texts, ", ", quote), "]");
}

}  // namespace

FirstPolicy::FirstPolicy(std::vector<std::string> roots, std::vector<std::string> engines,
                         bool as_writers)
    : roots_(std::move(roots)), engines_(std::move(engines)), as_writers_(as_writers) {}

void FirstPolicy::Add(const v1::ScannedTable& row) {
  if (!row.has_table()) {
    ++unread_;
    return;
  }
  ++tables_;
  for (const std::string& feature : row.features()) ++features_[feature];
  bool is_locked_out = false;
  for (const v1::EngineCompatibility& engine : row.engines()) {
    if ((as_writers_ ? engine.write() : engine.read()) == v1::ACCESS_SUPPORTED) continue;
    ++lost_by_engine_[engine.engine()];
    is_locked_out = true;
  }
  locked_out_ += is_locked_out ? 1 : 0;
  for (const std::string& root : roots_) {
    if (std::string_view below = row.location(); absl::ConsumePrefix(&below, root + "/"))
      return AddLayout(root, below);
  }
}

// Folders as Spark's warehouse has them, with or without its ".db".
void FirstPolicy::AddLayout(const std::string& root, std::string_view below) {
  const std::vector<std::string_view> parts = absl::StrSplit(below, '/');
  if (parts.size() > 3 || root.find_first_of("*?{}") != std::string::npos) return;
  std::string location = root, name, glob;
  if (parts.size() == 3) {
    location += "/{catalog}";
    name = "{catalog}.";
    glob = absl::StrCat(parts[0], ".");
  }
  if (parts.size() >= 2) {
    std::string_view schema = parts[parts.size() - 2];
    location += absl::ConsumeSuffix(&schema, ".db") ? "/{schema}.db" : "/{schema}";
    name += "{schema}.";
    absl::StrAppend(&glob, schema, ".");
  }
  layouts_[location + "/{table}"] = name + "{table}";
  name_globs_.insert(RE2::FullMatch(glob, R"((?:\w+\.)+)") ? absl::AsciiStrToLower(glob) + "*"
                                                           : "*");
}

std::string FirstPolicy::Names() const {
  if (layouts_.empty()) return {};
  std::string text =
      "# Many writers know a table only by its location. These patterns are guessed from the "
      "folders,\n"
      "# so check them against your catalog.\nnames:\n";
  // A pattern with ".db" comes first, since the one without matches its folders too.
  for (const bool with_db : {true, false}) {
    for (const auto& [location, name] : layouts_) {
      if (location.ends_with(".db/{table}") == with_db)
        absl::StrAppend(&text, "  - {location: ", JsonString(location),
                        ", name: ", JsonString(name), "}\n");
    }
  }
  return text + "\n";
}

std::string FirstPolicy::Violations() const {
  std::string text = absl::StrCat("    # Of ", Counted(tables_, "table"), ", ", locked_out_,
                                  locked_out_ == 1 ? " breaks" : " break", " this rule today.\n");
  for (const auto& [engine, count] : lost_by_engine_) {
    absl::StrAppend(&text, "    #   ", Printable(engine), " cannot fully ",
                    as_writers_ ? "write " : "read ", Counted(count, "table"), ".\n");
  }
  if (unread_ > 0)
    absl::StrAppend(&text, "    # ", Counted(unread_, "folder"),
                    " could not be read, and did not count.\n");
  return text;
}

std::string FirstPolicy::Text() const {
  std::vector<std::string> locations;
  for (const std::string& root : roots_) locations.insert(locations.end(), {root, root + "/*"});
  const bool any_name =
      name_globs_.empty() || name_globs_.contains("*") || name_globs_.size() > kMaxNameGlobs;
  const auto count = [](std::string* out, const auto& feature) {
    absl::StrAppend(out, "    #   ", Printable(feature.first), ": ",
                    Counted(feature.second, "table"), "\n");
  };
  return absl::StrCat(
      "# A first policy. `delta-policy scan ROOT --policy FILE` shows what breaks it, and the "
      "fixes.\n"
      "version: 1\n\n",
      Names(), "rules:\n  - name: engines-keep-access\n",
      "    # This only reports. Change it to enforce once the warnings are dealt with.\n    mode: "
      "warn\n",
      "    tables: ", any_name ? R"(["*"])" : YamlList(name_globs_),
      "\n    locations: ", YamlList(locations), "\n", Violations(),
      as_writers_ ? "    writers: " : "    readers: ", YamlList(engines_), "\n",
      features_.empty() ? "" : "\n    # The features that the tables have today:\n",
      absl::StrJoin(features_, "", count),
      "\n    # More that a rule can ask for:\n"
      "    # deny_changes: [drop_column, rename_column, drop_table]\n"
      "    # bounds: {delta.deletedFileRetentionDuration: {min: 7 days}}\n"
      "    # require_keys: [team]\n");
}

}  // namespace deltapolicy::cli
