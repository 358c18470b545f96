#include "lib/commit/reader.h"

#include <simdjson.h>

#include <cstdint>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "lib/commit/action_parser.h"
#include "lib/commit/file_action_reader.h"
#include "lib/commit/json_cursor.h"
#include "lib/commit/log_schema.h"
#include "lib/commit/read_context.h"
#include "lib/commit/table_action_reader.h"

namespace deltapolicy {
namespace {

// A thread keeps its parser's buffers for the next commit, up to this size.
constexpr size_t kMaxRetainedBytes = size_t{64} * 1024;
// Past this many, the input is no commit file, and each further line would only cost time.
constexpr int kMaxUnreadableLines = 100;
constexpr int kMaxLines = 100'000'000;
// A file's place in the table of paths and in the list of row ids, while those are growing.
constexpr int64_t kBytesOfFile = 160;
constexpr size_t kUsualBytesOfLine = 400;
constexpr std::string_view kSendWhole = "Send the whole commit file: one JSON action a line.";

std::string_view Explain(simdjson::error_code error) {
  switch (error) {
    case simdjson::UTF8_ERROR:
      return "is not UTF-8";
    case simdjson::DEPTH_ERROR:
      return "is nested too deeply";
    case simdjson::CAPACITY:
      return "has a key or a number that is too long for Spark";
    default:
      return "is not one whole JSON object: it is malformed or cut off";
  }
}

// Its parser keeps nothing from one line to the next, so a commit may change threads.
simdjson::ondemand::parser& ParserOfThread() {
  thread_local simdjson::ondemand::parser parser;
  return parser;
}

}  // namespace

class CommitReader::Lines {
 public:
  Lines(Findings& findings, FileVisitor visit)
      : context_{actions_, findings},
        parser_(context_),
        files_(context_, visit),
        table_(context_) {}

  void Read(std::string_view piece) {
    // Fewer than the lines of a large piece, which spares most of the table's growth.
    if (context_.line == 0) files_.Reserve(piece.size() / kUsualBytesOfLine);
    while (!HasGivenUp()) {
      const size_t end = piece.find('\n');
      if (end == std::string_view::npos) {
        unfinished_.append(piece);
        break;
      }
      // simdjson reads a little past its input.
      if (unfinished_.empty() && piece.size() >= end + simdjson::SIMDJSON_PADDING) {
        TakeLine(piece.substr(0, end), true);
      } else {
        unfinished_.append(piece.substr(0, end));
        TakeUnfinished(true);
      }
      piece.remove_prefix(end + 1);
    }
    ReleaseBuffers();
  }

  int64_t MemoryToRead(int64_t piece_bytes) const {
    return context_.kept_bytes + kGrowthInParsing * (std::ssize(unfinished_) + piece_bytes);
  }

  CommitActions Finish() {
    if (!unfinished_.empty()) TakeUnfinished(false);
    ReleaseBuffers();
    files_.Finish();
    if (actions_read_ == 0 && actions_.malformed_lines == 0) {
      context_.findings.Error(Code::EMPTY_COMMIT, "commit", "The commit has no actions.",
                              "Send the commit file's text: one JSON action a line.");
    }
    return std::move(actions_);
  }

 private:
  bool HasGivenUp() const {
    return unreadable_lines_ >= kMaxUnreadableLines || context_.line > kMaxLines;
  }

  void TakeUnfinished(bool ends_in_line_feed) {
    const size_t size = unfinished_.size();
    unfinished_.append(simdjson::SIMDJSON_PADDING, ' ');
    TakeLine(std::string_view(unfinished_).substr(0, size), ends_in_line_feed);
    unfinished_.clear();
    if (size > kMaxRetainedBytes) unfinished_.shrink_to_fit();
  }

  void TakeLine(std::string_view line, bool ends_in_line_feed) {
    if (++context_.line > kMaxLines) {
      context_.findings.Error(Code::LIMIT_EXCEEDED, "commit",
                              absl::StrCat("The commit has more than ", kMaxLines, " lines."),
                              "Split it into several commits.");
    } else if (IsWorthReading(line, ends_in_line_feed)) {
      line_bytes_ = std::ssize(line);
      ReadLine(line);
    }
  }

  static void ReleaseBuffers() {
    simdjson::ondemand::parser& parser = ParserOfThread();
    if (parser.capacity() > kMaxRetainedBytes) parser = simdjson::ondemand::parser();
  }

  bool IsWorthReading(std::string_view line, bool ends_in_line_feed) {
    if (absl::StrContains(ends_in_line_feed ? absl::StripSuffix(line, "\r") : line, '\r')) {
      context_.ReportMalformed("has a carriage return by itself, at which Spark ends the line",
                               "End lines with a line feed.");
    }
    if (line.starts_with("\xEF\xBB\xBF")) {
      ReportUnreadable("starts with a byte order mark, which Delta readers refuse");
      return false;
    }
    if (line.find_first_not_of(" \t\r") != std::string_view::npos) return true;
    context_.findings.Warn(
        Code::HISTORY_UNREADABLE, "blank line",
        FirstLine{context_.line}.Says("is blank, on which Spark's change feed and streams fail"),
        "Write one action on every line.");
    return false;
  }

  void ReadLine(std::string_view line) {
    try {
      simdjson::ondemand::document document = ParserOfThread().iterate(
          line.data(), line.size(), line.size() + simdjson::SIMDJSON_PADDING);
      int known_actions = 0;
      uint32_t kinds_named = 0;
      json::ForEachField(document.get_object(), [&](std::string_view key, json::Value value) {
        const LogAction* action = FindAction(key);
        context_.action = key;
        const uint32_t kind = action != nullptr ? 1U << static_cast<int>(action->kind) : 0;
        if ((kinds_named & kind) != 0) {
          context_.Refuse(Code::REPEATED_KEY, key,
                          "appears twice on the line, and readers differ on which counts",
                          "Write it once.");
        }
        kinds_named |= kind;
        if (json::IsNull(value)) return;
        if (action != nullptr) {
          ReadAction(*action, value);
          ++known_actions;
        } else {
          json::Skip(value);
        }
        ++actions_read_;
      });
      if (!document.at_end()) ReportUnreadable("goes on after its JSON object");
      if (known_actions > 1) context_.ReportMalformed("holds more than one action", kSendWhole);
    } catch (const simdjson::simdjson_error& error) {
      ReportUnreadable(Explain(error.error()));
    }
  }

  void ReadAction(const LogAction& action, json::Value value) {
    const bool is_file = action.kind == ActionKind::kAdd || action.kind == ActionKind::kRemove ||
                         action.kind == ActionKind::kChangeData;
    context_.kept_bytes += is_file ? kBytesOfFile : kGrowthInParsing * line_bytes_;
    const ParsedAction* parsed = parser_.Parse(action, value);
    if (parsed == nullptr) {
      if (action.kind == ActionKind::kProtocol || action.kind == ActionKind::kMetadata)
        context_.actions.unreadable.Saw(context_.line);
      return;
    }
    switch (action.kind) {
      case ActionKind::kAdd:
        return files_.ReadAdd(*parsed);
      case ActionKind::kRemove:
        return files_.ReadRemove(*parsed);
      case ActionKind::kChangeData:
        return files_.ReadChangeData(*parsed);
      case ActionKind::kCommitInfo:
        return table_.ReadCommitInfo(*parsed, actions_read_ == 0);
      case ActionKind::kProtocol:
        return table_.ReadProtocol(*parsed);
      case ActionKind::kMetadata:
        return table_.ReadMetadata(*parsed);
      case ActionKind::kTransaction:
        return table_.ReadTransaction(*parsed);
      case ActionKind::kDomain:
        return table_.ReadDomain(*parsed);
      case ActionKind::kManifestCheckpoint:
        return context_.actions.manifest_checkpoint.Saw(context_.line);
      case ActionKind::kSidecar:
        context_.actions.sidecars.emplace_back(parsed->Text(Slot::kPath));
        [[fallthrough]];
      case ActionKind::kCheckpointMetadata:
        return context_.Refuse(Code::INVALID_ACTION, action.name, "belongs only in a checkpoint",
                               "Leave it out.");
    }
  }

  void ReportUnreadable(std::string_view what) {
    ++unreadable_lines_;
    context_.actions.unreadable.Saw(context_.line);
    context_.ReportMalformed(what, kSendWhole);
  }

  CommitActions actions_;
  ReadContext context_;
  ActionParser parser_;
  FileActionReader files_;
  TableActionReader table_;
  std::string unfinished_;
  int64_t line_bytes_ = 0;
  int64_t actions_read_ = 0;
  int unreadable_lines_ = 0;
};

CommitReader::CommitReader(Findings& findings, FileVisitor visit)
    : lines_(std::make_unique<Lines>(findings, visit)) {}
CommitReader::~CommitReader() = default;

void CommitReader::Read(std::string_view piece) { lines_->Read(piece); }
int64_t CommitReader::MemoryToRead(int64_t piece_bytes) const {
  return lines_->MemoryToRead(piece_bytes);
}
CommitActions CommitReader::Finish() { return lines_->Finish(); }

CommitActions ReadCommit(std::string_view commit, Findings& findings, FileVisitor visit) {
  CommitReader reader(findings, visit);
  reader.Read(commit);
  return reader.Finish();
}

}  // namespace deltapolicy
