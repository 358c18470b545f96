#include "client/log/pointer_check.h"

#include <simdjson.h>
#include <algorithm>
#include <string>
#include <vector>
#include "absl/strings/str_cat.h"
#include "client/log/json_actions.h"
#include "client/log/state_difference.h"

namespace deltapolicy::delta_log {
namespace {

using simdjson::SUCCESS;

void Report(Severity severity, std::string_view what, Findings& findings) {
  findings.Add(severity, Code::LAST_CHECKPOINT_INVALID, kPointer,
               absl::StrCat(kPointer, " ", what, "."),
               "Delete it. Readers then list the log, and the next checkpoint writes it again.");
}

// Readers of a V2 checkpoint take its actions and its list of sidecars from here.
std::string DifferenceInCopy(simdjson::dom::object copy, const LogState& checkpoint) {
  std::string lines = "{}\n";
  const auto items = [&](const char* field) {
    std::vector<std::string> texts;
    if (simdjson::dom::array all; copy[field].get(all) == SUCCESS) {
      for (const simdjson::dom::element each : all) texts.push_back(simdjson::minify(each));
    }
    return texts;
  };
  for (const std::string& action : items("nonFileActions")) absl::StrAppend(&lines, action, "\n");
  for (const std::string& sidecar : items("sidecarFiles"))
    absl::StrAppend(&lines, "{\"sidecar\":", sidecar, "}\n");
  absl::StatusOr<OtherActions> actions = ParseJsonActions(lines, {});
  if (!actions.ok()) return "has an action that cannot be read";

  std::vector<Sidecar> sidecars = checkpoint.actions.sidecars;
  std::ranges::sort(sidecars);
  std::ranges::sort(actions->sidecars);
  if (copy["sidecarFiles"].is_array() && actions->sidecars != sidecars) return "has other sidecars";
  if (!copy["nonFileActions"].is_array()) return {};
  if (!actions->protocol || !actions->metadata ||
      actions->checkpoint_versions != checkpoint.actions.checkpoint_versions)
    return "lacks an action";
  return DifferenceInOtherActions(*actions, checkpoint.actions);
}

void CompareWith(const LogListing& log, simdjson::dom::object pointer, const LogState& checkpoint,
                 Findings& findings) {
  const std::string_view name = FileName(checkpoint.segment.checkpoint->files.front());
  simdjson::dom::object copy;
  std::string_view path;
  if (pointer["v2Checkpoint"].get(copy) == SUCCESS && copy["path"].get(path) == SUCCESS &&
      FileName(path) == name) {
    const Entry* file = log.Find(name);
    int64_t size = 0;
    const std::string how =
        file != nullptr && copy["sizeInBytes"].get(size) == SUCCESS && size != file->size
            ? "has another size"
            : DifferenceInCopy(copy, checkpoint);
    if (!how.empty())
      return Report(Severity::kError, absl::StrCat("describes ", name, ", and ", how), findings);
  }
  if (int64_t files = 0;
      pointer["numOfAddFiles"].get(files) == SUCCESS && files != checkpoint.files.files()) {
    Report(Severity::kWarning,
           absl::StrCat("counts ", files, " files, and ", name, " has ", checkpoint.files.files()),
           findings);
  }
}

}  // namespace

absl::Status CheckPointer(const LogListing& log, const LogState* newest, Findings& findings) {
  if (log.Find(kPointer) == nullptr) return absl::OkStatus();
  const absl::StatusOr<std::string> text =
      log.storage.Read(absl::StrCat(log.folder, "/", kPointer));
  if (!text.ok()) return absl::IsNotFound(text.status()) ? absl::OkStatus() : text.status();
  simdjson::dom::parser parser;
  simdjson::dom::object pointer;
  int64_t version = 0;
  if (parser.parse(*text).get(pointer) != SUCCESS || pointer["version"].get(version) != SUCCESS ||
      version < 0) {
    Report(Severity::kWarning,
           "names no version. Spark and delta-rs skip it, and some releases of Trino fail",
           findings);
    return absl::OkStatus();
  }

  uint64_t parts = 1;
  if (uint64_t given = 0; pointer["parts"].get(given) == SUCCESS) parts = given;
  std::string_view path;
  const bool has_path = pointer["v2Checkpoint"]["path"].get(path) == SUCCESS;
  const auto is_named = [&](const Checkpoint& each) {
    return each.complete() && each.version == version && each.parts == parts &&
           (!has_path || FileName(each.files.front()) == FileName(path));
  };
  if (std::ranges::none_of(log.checkpoints, is_named)) {
    const bool has_newer = std::ranges::any_of(log.checkpoints, [&](const Checkpoint& each) {
      return each.complete() && each.version > version;
    });
    Report(has_newer ? Severity::kWarning : Severity::kError,
           absl::StrCat("names a checkpoint of version ", version, " that is not there in full",
                        has_newer ? "" : ", so delta-rs cannot open the table"),
           findings);
  } else if (newest != nullptr && is_named(*newest->segment.checkpoint)) {
    CompareWith(log, pointer, *newest, findings);
  }
  return absl::OkStatus();
}

}  // namespace deltapolicy::delta_log
