#include <map>
#include <string>
#include <vector>
#include "absl/strings/str_cat.h"
#include "client/cli/properties/readers.h"
#include "client/input/encoding.h"
#include "lib/properties/session.h"
#include "lib/status_macros.h"
#include "lib/text/text.h"
#include "re2/re2.h"
#include "yaml-cpp/yaml.h"

namespace deltapolicy::cli {
namespace {

// Aliases could make a small file endless.
constexpr int kMaxNodes = 1'000'000;

int LineOf(const YAML::Node& node) { return node.Mark().line + 1; }

absl::StatusOr<std::vector<YAML::Node>> FindSettings(const YAML::Node& root) {
  std::vector<YAML::Node> found, pending = {root};
  for (size_t at = 0; at < pending.size(); ++at) {
    if (pending.size() > kMaxNodes) return LineFault(1, "it has more than a million values");
    const YAML::Node node = pending[at];
    for (const auto& child : node) {
      const bool is_settings = node.IsMap() && child.first.Scalar() == "spark_conf";
      (is_settings ? found : pending).push_back(node.IsMap() ? child.second : YAML::Node(child));
    }
  }
  return found;
}

absl::Status ReadAll(const std::vector<YAML::Node>& clusters, Entries& entries) {
  std::map<std::string, std::string> first;
  int64_t left = kMaxNodes;
  for (const YAML::Node& cluster : clusters) {
    if (!cluster.IsMap() && !cluster.IsNull())
      return LineFault(LineOf(cluster), "spark_conf is not a map of settings");
    std::map<std::string, std::string> of_delta;
    for (const auto& setting : cluster) {
      const std::string& key = setting.first.Scalar();
      if (--left < 0) return LineFault(1, "it has more than a million values");
      if (!setting.second.IsScalar())
        return LineFault(LineOf(setting.first),
                         absl::StrCat("the value of ", Quote(key), " is not text"));
      if (NeededOf(key, {}) == Needed::kValue) of_delta[key] = setting.second.Scalar();
      if (&cluster == &clusters.front())
        RETURN_IF_ERROR(entries.Add(LineOf(setting.first), key, setting.second.Scalar()));
    }
    if (&cluster == &clusters.front()) first = of_delta;
    if (of_delta != first) {
      return LineFault(
          LineOf(cluster),
          absl::StrCat("this spark_conf and the one on line ", LineOf(clusters.front()),
                       " differ on Delta's settings; give one cluster's file"));
    }
  }
  return absl::OkStatus();
}

}  // namespace

bool HasSparkConf(std::string_view text) {
  static constexpr LazyRE2 kKey = {
      R"((?m)(?:^[\s-]*|[{,]\s*)["']?spark_conf["']?\s*:\s*(?:$|[{#&*]))"};
  return RE2::PartialMatch(text, *kKey);
}

absl::Status ReadSparkConf(std::string_view text, Entries& entries) {
  try {
    ASSIGN_OR_RETURN(const std::vector<YAML::Node> clusters,
                     FindSettings(YAML::Load(std::string(text))));
    return clusters.empty() ? LineFault(1, "spark_conf is not in its first document")
                            : ReadAll(clusters, entries);
  } catch (const YAML::Exception& error) {
    return LineFault(error.mark.line + 1, "this is not valid YAML or JSON: " + error.msg);
  }
}

}  // namespace deltapolicy::cli
