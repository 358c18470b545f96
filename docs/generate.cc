// Writes the files that come from the tables that the server runs on: generate [CHECKOUT]

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include <set>
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "lib/engines/catalog.h"
#include "lib/findings/codes.h"
#include "lib/properties/session.h"
#include "lib/properties/values.h"
#include "lib/releases/features.h"
#include "lib/releases/keys.h"
#include "lib/releases/properties.h"
#include "lib/releases/vendor_features.h"
#include "lib/sql/settings.h"

namespace deltapolicy {
namespace {

std::string Ticked(std::string_view text) {
  return text.empty() ? "" : absl::StrCat("`", text, "`");
}

std::string Row(const std::vector<std::string_view>& cells) {
  return absl::StrCat("| ", absl::StrJoin(cells, " | "), " |\n");
}

std::string Heading(const std::vector<std::string_view>& cells) {
  return Row(cells) + Row(std::vector<std::string_view>(cells.size(), "---"));
}

std::string Title(std::string_view title) {
  return absl::StrCat("<!-- Written by `./bazelw run //docs:generate`. -->\n# ", title, "\n\n");
}

std::string Span(Releases releases) {
  if (releases.last == kLatestRelease)
    return releases.first == kOldestRelease ? "all" : absl::StrCat("from ", NameOf(releases.first));
  return releases.first == releases.last
             ? absl::StrCat(NameOf(releases.first), " only")
             : absl::StrCat(NameOf(releases.first), " to ", NameOf(releases.last));
}

std::string FeaturesPage() {
  std::string page = absl::StrCat(
      Title("Table features"), "The features of Delta Spark ", NameOf(kOldestRelease), " to ",
      NameOf(kLatestRelease),
      ". A feature without a reader version concerns writers only. One with\n"
      "a writer version below 7 is a legacy feature, which those versions imply.\n\n",
      Heading({"Feature", "Releases", "Reader", "Writer", "Needs", "Removable", "What it does"}));
  for (const FeatureInfo& info : AllFeatures()) {
    std::string removable = info.drop ? "yes" : "no";
    if (info.drop && info.drop->releases.first > info.releases.first)
      removable = Span(info.drop->releases);
    page += Row({Ticked(info.name), Span(info.releases),
                 info.reader_writer() ? absl::StrCat(info.min_reader_version) : "",
                 absl::StrCat(info.min_writer_version), NamesOf(info.required), removable,
                 info.description});
  }
  return page;
}

std::string PropertiesPage() {
  std::string page = absl::StrCat(
      Title("Table properties"), "The properties of Delta Spark ", NameOf(kOldestRelease), " to ",
      NameOf(kLatestRelease), ". The session key of `delta.NAME` is\n`", keys::kSessionPrefix,
      "NAME`, in exactly that letter case.\n\n",
      Heading({"Key", "Releases", "Values", "Default", "Switches on", "Meaning"}));
  for (const PropertyInfo& info : SparkProperties()) {
    const std::optional<Feature> feature = FeatureSwitchedBy(info.key);
    std::string meaning =
        absl::StrCat(info.description, info.engine_assigned ? " The engine assigns it." : "");
    for (const std::string_view setting : info.overridden_by.settings) {
      if (setting.empty()) continue;
      absl::StrAppend(&meaning, " ", Ticked(setting),
                      info.overridden_by.only_off ? " can switch it off." : " wins over it.");
    }
    page +=
        Row({Ticked(info.key), Span(info.releases), ValueSyntax(info),
             Ticked(info.default_value.value_or("")), feature ? NameOf(*feature) : "", meaning});
  }
  absl::StrAppend(&page,
                  "\n## Session switches\n\nThese settings in `session_conf` change an answer. "
                  "Other switches are taken to have their defaults.\n\n",
                  Heading({"Setting", "Releases", "On by default in", "When true"}));
  for (const SwitchInfo& info : AllSwitches())
    page += Row({Ticked(info.key), Span(info.releases), info.on_in ? Span(*info.on_in) : "none",
                 info.effect});
  return page;
}

std::string VendorsPage() {
  std::string page = absl::StrCat(
      Title("Other vendors' keys and features"),
      "Delta Spark lacks these keys and features, or some of their values. They come from each "
      "source's text,\n"
      "and were not run. Each row gives one source. A platform writes a stamped key by itself, so "
      "`diff`\n"
      "never unsets it. [Releases and vendors](../releases.md) says how to have them accepted.\n\n",
      Heading({"Key", "Belongs to", "Values", "Stamped", "Meaning", "Source"}));
  for (const PropertyInfo& info : VendorProperties()) {
    page += Row({Ticked(info.key), info.vendors.Titles(), ValueSyntax(info),
                 info.stamped ? "yes" : "no", info.description, info.source});
  }
  absl::StrAppend(&page, "\n",
                  Heading({"Feature", "Belongs to", "Concerns readers", "What it does", "Source"}));
  for (const VendorFeature& feature : VendorFeatures()) {
    page += Row({Ticked(feature.name), feature.vendors.Titles(),
                 feature.reader_writer ? "yes" : "no", feature.description, feature.source});
  }
  return page;
}

// The engine's access to a table that lists just this feature and those that it needs.
std::string AccessWith(const Engine& engine, Feature feature) {
  constexpr std::string_view kMarks[] = {"yes", "partly", "?", "no"};
  const TableState table{.protocol = TableProtocol::For({feature}).Denormalized(),
                         .config = {},
                         .schema = Schema::Parse("", 0),
                         .partition_columns = {}};
  TableDemands demands(table);
  const Assessment listed = engine.Assess(demands);
  demands.active = table.protocol.Supported();
  const Assessment used = engine.Assess(demands);
  const auto mark = [&](Side side) {
    return absl::StrCat(kMarks[static_cast<int>(used.On(side))],
                        used.On(side) != listed.On(side) ? "\\*" : "");
  };
  return absl::StrCat(mark(Side::kRead), "/", mark(Side::kWrite));
}

std::string Matrix(const std::vector<const Engine*>& engines) {
  std::vector<std::string_view> heading = {"Feature"};
  for (const Engine* engine : engines) heading.push_back(engine->id());
  std::string table = Heading(heading);
  for (const Feature feature : FeaturesOf(kLatestRelease)) {
    std::vector<std::string> cells = {Ticked(NameOf(feature))};
    for (const Engine* engine : engines) cells.push_back(AccessWith(*engine, feature));
    table += Row({cells.begin(), cells.end()});
  }
  return table;
}

std::string EnginesPage() {
  std::map<std::string_view, std::vector<const Engine*>> by_name;
  for (const Engine& engine : EngineCatalog::BuiltIn()->engines())
    by_name[engine.name()].push_back(&engine);
  std::vector<const Engine*> newest;
  std::string histories;
  for (const auto& [name, versions] : by_name) {
    newest.push_back(versions.back());
    if (versions.size() > 1) absl::StrAppend(&histories, "\n## ", name, "\n\n", Matrix(versions));
  }
  return absl::StrCat(
      Title("Features by engine"),
      "Each cell gives reads, then writes, of a table that lists the feature and uses it. A star "
      "marks an\n"
      "engine that does better while the feature is unused. A [profile](../engines.md) may also "
      "depend on a\n"
      "property's value or a protocol version, so ask `delta-policy compat` about a real table.\n\n"
      "## The newest of each\n\n",
      Matrix(newest), histories);
}

std::string FindingsPage() {
  std::string page = absl::StrCat(Title("Finding codes"),
                                  "A code never changes its meaning. Where Delta Spark has an "
                                  "error class, the code is that class without\n"
                                  "its subclass. The severity depends on the RPC: what a plan "
                                  "refuses may be a warning in a commit.\n\n",
                                  Heading({"Code", "Basis", "Can be a warning", "Meaning"}));
  for (const CodeInfo& info : AllCodes()) {
    page += Row({Ticked(info.name),
                 info.basis == Basis::kSpec     ? "spec"
                 : info.basis == Basis::kEngine ? "engine"
                                                : "policy",
                 info.warns == Warns::kMayWarn ? "yes" : "no", info.meaning});
  }
  return page;
}

// The jar needs this while no server answers, so it cannot ask for it.
std::string CoordinatedCommitsList() {
  std::string list =
      "# What makes a table's commits coordinated. `./bazelw run //docs:generate` writes it.\n";
  for (const FeatureInfo& info : AllFeatures()) {
    if (!info.coordinates_commits) continue;
    if (!info.used_by.always_active) {
      absl::StrAppend(&list, "property ", info.used_by.keys[0], "\n");
      continue;
    }
    for (const std::string_view name : {info.name, info.other_names[0], info.other_names[1]}) {
      if (!name.empty()) absl::StrAppend(&list, "feature ", name, "\n");
    }
  }
  return list;
}

// The Python client leaves the other settings out before it asks, since they may hold secrets.
std::string SessionKeysList() {
  std::set<std::string> lines = {absl::StrCat("setting ", kDefaultCatalogSetting)};
  const auto add = [&](const PropertyInfo& property) {
    lines.insert(absl::StrCat("property ", property.key.substr(keys::kDeltaPrefix.size())));
    for (const std::string_view key : property.overridden_by.settings) {
      if (!key.empty()) lines.insert(absl::StrCat("setting ", key));
    }
  };
  for (const PropertyInfo& property : SparkProperties()) add(property);
  for (const VendorInfo& vendor : kVendors) {
    for (const PropertyInfo* property : PropertiesOf({.vendor = vendor.id})) add(*property);
  }
  for (const SwitchInfo& info : AllSwitches()) lines.insert(absl::StrCat("setting ", info.key));
  for (const std::string_view key : sql::SettingsOfScripts())
    lines.insert(absl::StrCat("script ", key));
  return absl::StrCat(
      "# What the rules read of a session. `./bazelw run //docs:generate` writes it.\n",
      absl::StrJoin(lines, "\n"), "\n");
}

}  // namespace
}  // namespace deltapolicy

int main(int argc, char** argv) {
  const char* workspace = std::getenv("BUILD_WORKSPACE_DIRECTORY");
  const std::filesystem::path root = argc > 1 ? argv[1] : workspace != nullptr ? workspace : ".";
  for (const auto& [name, text] :
       {std::pair{"docs/reference/features.md", deltapolicy::FeaturesPage()},
        {"docs/reference/properties.md", deltapolicy::PropertiesPage()},
        {"docs/reference/engines.md", deltapolicy::EnginesPage()},
        {"docs/reference/vendors.md", deltapolicy::VendorsPage()},
        {"docs/reference/findings.md", deltapolicy::FindingsPage()},
        {"client/python/deltapolicy/session_keys.txt", deltapolicy::SessionKeysList()},
        {"client/java/logstore/src/main/resources/dev/deltapolicy/logstore/coordinated-commits.txt",
         deltapolicy::CoordinatedCommitsList()}}) {
    std::error_code ignored;
    std::filesystem::create_directories((root / name).parent_path(), ignored);
    if (std::ofstream(root / name) << text << std::flush) continue;
    std::cerr << "cannot write " << root / name << "\n";
    return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
