#include "lib/commit/reader.h"

#include <simdjson.h>

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "lib/commit/file_action_reader.h"
#include "lib/commit/json_cursor.h"
#include "lib/commit/read_context.h"
#include "lib/commit/table_action_reader.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

// A thread keeps its parser's buffers for the next commit, up to this size.
constexpr size_t kMaxRetainedBytes = size_t{64} * 1024;
// Past this many, the input is no commit file, and each further line would only cost time.
constexpr int kMaxMalformedLines = 100;

class CommitReader {
 public:
  CommitReader(std::string_view commit, CommitActions& actions, Findings& findings)
      : commit_(commit), context_{actions, findings}, files_(context_, commit), table_(context_) {}

  void Run() {
    thread_local simdjson::ondemand::parser parser;
    for (size_t start = 0; start < commit_.size() && malformed_lines_ < kMaxMalformedLines;) {
      const size_t end = std::min(commit_.find('\n', start), commit_.size());
      ++context_.line;
      const std::string_view line = commit_.substr(start, end - start);
      if (line.find_first_not_of(" \t\r") != std::string_view::npos)
        ReadLine(parser, line, commit_.size() - start);
      start = end + 1;
    }
    if (parser.capacity() > kMaxRetainedBytes) parser = simdjson::ondemand::parser();
    if (actions_read_ == 0 && malformed_lines_ == 0) {
      context_.findings.Error(Code::EMPTY_COMMIT, "commit", "The commit has no actions.",
                              "Send the commit file's text: one JSON action a line.");
    }
  }

 private:
  // simdjson reads a little past its input. `readable` is how far the commit goes on from the line.
  void ReadLine(simdjson::ondemand::parser& parser, std::string_view line, size_t readable) {
    context_.action = {};
    context_.field = {};
    if (line.starts_with("\xEF\xBB\xBF")) {
      ReportMalformed("starts with a byte order mark, which Delta readers refuse");
      return;
    }
    if (readable < line.size() + simdjson::SIMDJSON_PADDING) {
      padded_.assign(line).append(simdjson::SIMDJSON_PADDING, ' ');
      readable = padded_.size();
      line = std::string_view(padded_).substr(0, line.size());
    }
    try {
      simdjson::ondemand::document document = parser.iterate(line.data(), line.size(), readable);
      int known_actions = 0;
      json::ForEachPresentField(document.get_object(),
                                [&](std::string_view key, json::Value value) {
                                  context_.action = key;
                                  known_actions += ReadAction(key, value) ? 1 : 0;
                                  ++actions_read_;
                                });
      context_.action = {};
      if (!document.at_end()) ReportMalformed("goes on after its JSON object");
      if (known_actions > 1) ReportMalformed("holds more than one action");
    } catch (const simdjson::simdjson_error& error) {
      ReportMalformed(Explain(error.error()));
    }
  }

  // False for an action that Delta does not know, which is ignored.
  bool ReadAction(std::string_view key, json::Value value) {
    if (key == "add") {
      files_.Read(FileActionReader::Kind::kAdd, value.get_object());
    } else if (key == "remove") {
      files_.Read(FileActionReader::Kind::kRemove, value.get_object());
    } else if (key == "cdc") {
      files_.Read(FileActionReader::Kind::kChangeData, value.get_object());
    } else if (key == "commitInfo") {
      table_.ReadCommitInfo(value, actions_read_ == 0);
    } else if (key == "protocol") {
      table_.ReadProtocol(value.get_object());
    } else if (key == "metaData") {
      table_.ReadMetadata(value.get_object());
    } else if (key == "txn") {
      table_.ReadTransaction(value.get_object());
    } else if (key == "domainMetadata") {
      table_.ReadDomain(value.get_object());
    } else {
      json::Skip(value);
      if (key != "sidecar" && key != "checkpointMetadata") return false;
      context_.Refuse(Code::INVALID_ACTION, key, "belongs only in a checkpoint", "Leave it out.");
    }
    return true;
  }

  std::string Explain(simdjson::error_code error) const {
    if (error == simdjson::UTF8_ERROR) return "is not UTF-8";
    if (error == simdjson::DEPTH_ERROR) return "is nested too deeply";
    if (error != simdjson::INCORRECT_TYPE && error != simdjson::NUMBER_OUT_OF_RANGE) {
      return "is not one whole JSON object: it is malformed or cut off";
    }
    if (context_.action.empty()) return "is not a JSON object";
    return absl::StrCat(
        "has a value of the wrong type in ",
        Quote(absl::StrCat(context_.action, context_.field.empty() ? "" : ".", context_.field)));
  }

  void ReportMalformed(std::string_view what) {
    ++malformed_lines_;
    context_.findings.Error(Code::MALFORMED_COMMIT, absl::StrCat("line ", context_.line),
                            absl::StrCat("Line ", context_.line, " ", what, "."),
                            "Send the whole commit file: one JSON action a line.");
  }

  std::string_view commit_;
  ReadContext context_;
  FileActionReader files_;
  TableActionReader table_;
  std::string padded_;
  int64_t actions_read_ = 0;
  int malformed_lines_ = 0;
};

}  // namespace

CommitActions ReadCommit(std::string_view commit, Findings& findings) {
  CommitActions actions;
  CommitReader(commit, actions, findings).Run();
  return actions;
}

}  // namespace deltapolicy
