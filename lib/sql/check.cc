#include "lib/sql/check.h"

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "lib/engines/catalog.h"
#include "lib/findings/report.h"
#include "lib/schema/column_finder.h"
#include "lib/sql/code.h"
#include "lib/sql/executor.h"
#include "lib/sql/given_tables.h"
#include "lib/sql/notebook.h"
#include "lib/sql/parser.h"
#include "lib/sql/script.h"
#include "lib/sql/secrets.h"
#include "lib/sql/summary.h"
#include "lib/status_macros.h"
#include "lib/text/text.h"

namespace deltapolicy::sql {
namespace {

constexpr size_t kMaxBytesOfLine = 200;
constexpr size_t kMaxBytesOfName = 4096;
// A column takes a few bytes in SQL, and this many times as much once it is parsed.
constexpr int64_t kGrowthOfColumns = 64;

// The line of `script` with this number, which is in or near the piece.
std::string LineOf(std::string_view script, const Piece& piece, int line) {
  auto start = static_cast<size_t>(piece.text.data() - script.data());
  for (int at = piece.line; at < line; ++at) start = script.find('\n', start) + 1;
  // A very long line is shown from the statement's start.
  if (const size_t margin = script.substr(0, start).rfind('\n') + 1;
      start - margin < kMaxBytesOfLine / 2)
    start = margin;
  const std::string_view rest = script.substr(start, 2 * kMaxBytesOfLine);
  return Clip(WithoutSecrets(absl::StripTrailingAsciiWhitespace(rest.substr(0, rest.find('\n')))),
              kMaxBytesOfLine);
}

Finding Undefined(std::string_view reference, bool in_code) {
  if (!in_code) {
    return {.code = Code::SQL_VARIABLE_UNDEFINED,
            .subject = std::string(reference),
            .message = absl::StrCat(Quote(reference), " has no value."),
            .suggestion = "Give it one, such as with --var NAME=VALUE."};
  }
  return {.code = Code::SQL_NOT_UNDERSTOOD,
          .subject = std::string(reference),
          .message = absl::StrCat("The statement could change a Delta table, and its part ",
                                  Quote(reference), " is not a constant."),
          .suggestion = absl::StrCat("Give that part a value, such as with --var NAME=VALUE. ",
                                     kHowToReview)};
}

class Checker {
 public:
  Checker(const v1::CheckSqlRequest& request, const Policy& policy, const Caller& caller,
          Dialect dialect, const Limits& limits, const Checkpoint& checkpoint,
          v1::CheckSqlResponse& response)
      : request_(request),
        policy_(policy),
        limits_(limits),
        checkpoint_(checkpoint),
        response_(response),
        release_(dialect.release),
        settings_(request.session_conf(), request.variables(), dialect, limits),
        executor_(policy, caller, dialect, limits, settings_, catalog_) {}

  absl::Status Run() {
    Findings findings(limits_.max_findings);
    ReadRequest(findings);
    if (findings.has_errors()) return Refuse(std::move(findings));
    response_.set_verdict(v1::VERDICT_ALLOWED);
    response_.set_statements_checked(0);
    response_.set_statements_skipped(0);
    for (const v1::SqlFile& file : request_.files()) {
      RETURN_IF_ERROR(CheckFile(file));
    }
    if (omitted_ > 0)
      findings.Note(Code::FINDINGS_OMITTED, "",
                    absl::StrCat(omitted_, " more findings are not shown."));
    Report(std::move(findings), *response_.mutable_findings());
    RETURN_IF_ERROR(Reserve(executor_.MemoryToRun({})));
    WriteSummary(catalog_, policy_, limits_, engines_, response_);
    return absl::OkStatus();
  }

 private:
  void ReadRequest(Findings& findings) {
    size_t bytes = 0;
    for (const v1::SqlFile& file : request_.files()) bytes += file.text().size();
    if (bytes > kMaxScriptBytes) ReportTooLong(findings);
    if (request_.files().empty())
      findings.Error(Code::INVALID_REQUEST, "files", "There is no script to check.",
                     "Give a file.");
    CheckCount(request_.session_conf().size(), "session_conf", limits_, findings);
    if (!CheckCount(request_.tables().size(), "tables", limits_, findings) || findings.has_errors())
      return;
    for (const auto& [key, value] : Properties::Of(request_.session_conf()))
      settings_.Check(key, value, findings);
    for (const std::string& id : request_.engines()) {
      if (engines_.emplace_back(policy_.engines().FindLoosely(id)) == nullptr)
        findings.Error(Code::UNKNOWN_ENGINE, id,
                       absl::StrCat("No engine profile is named ", Quote(id), "."),
                       policy_.engines().Suggest(id));
    }
    catalog_.SetDefault(settings_.default_catalog());
    GiveTables(request_.tables(), policy_.rules(), catalog_, findings);
    if (request_.tables_complete()) catalog_.MarkComplete();
    given_ = catalog_.entries().size();
  }

  static void ReportTooLong(Findings& findings) {
    findings.Error(Code::LIMIT_EXCEEDED, "files",
                   "The scripts, with their variables, are longer than 16 MiB.",
                   "Check fewer at a time.");
  }

  // Where some statements stand.
  struct Source {
    const std::string& file;
    std::string_view text;
    bool in_code = false;
  };

  absl::Status CheckFile(const v1::SqlFile& file) {
    CodeReader code;
    absl::Status status;
    const auto take = [&](Embedded found) {
      if (status.ok()) status = CheckEmbedded(file.name(), found);
    };
    const absl::Status cut = ForEachCell(file, request_.go_lines(), [&](Cell cell) {
      if (cell.language == Cell::kSql) {
        if (request_.brace_placeholders()) cell.text = WithBracesAsReferences(std::move(cell.text));
        return CheckScript({file.name(), cell.text}, cell.first_line);
      }
      if (cell.language != Cell::kText) code.Read(cell, take);
      return status;
    });
    if (absl::IsDataLoss(cut)) {
      Findings findings;
      findings.Error(Code::INVALID_REQUEST, "files",
                     absl::StrCat(Clip(file.name(), kMaxBytesOfName), ": ", cut.message()),
                     "Save it again from its editor.");
      return Refuse(std::move(findings));
    }
    RETURN_IF_ERROR(cut);
    code.Finish(take);
    return status;
  }

  absl::Status CheckEmbedded(const std::string& file, Embedded& found) {
    const Source source{file, found.text, true};
    if (found.statement == nullptr) return CheckScript(source, found.line, found.reviewed);
    Findings findings(limits_.max_findings);
    return Check(source, {.text = found.text, .line = found.line, .reviewed = found.reviewed},
                 *found.statement, findings);
  }

  absl::Status CheckScript(const Source& source, int first_line, bool reviewed = false) {
    Splitter splitter(source.text, release_, first_line);
    while (std::optional<Piece> piece = splitter.Next()) {
      piece->reviewed |= reviewed;
      Findings findings(limits_.max_findings);
      RETURN_IF_ERROR(Reserve(MemoryToParse(piece->text)));
      Statement statement = Parse(*piece, source.in_code, findings);
      RETURN_IF_ERROR(Check(source, *piece, statement, findings));
    }
    return absl::OkStatus();
  }

  // Asks whether to go on, with a step that takes this much memory beside what is kept.
  absl::Status Reserve(int64_t step_bytes) const {
    const auto variables = static_cast<int64_t>(settings_.bytes());
    return checkpoint_(executor_.kept_bytes() + (variables + step_bytes) / kCopiesOfAnswer);
  }

  int64_t MemoryToParse(std::string_view text) const {
    const bool is_dynamic = absl::StrContainsIgnoreCase(text.substr(0, 1024), "EXECUTE");
    const size_t references = std::ranges::count(text, '$') + (is_dynamic ? text.size() : 0);
    const size_t size = std::min(text.size() + references * settings_.longest_value(), bytes_left_);
    const bool may_have_columns = references > 0 || absl::StrContainsIgnoreCase(text, "TABLE");
    return static_cast<int64_t>(
        3 * size + (may_have_columns ? kGrowthOfColumns * std::min(size, kMaxStatementBytes) : 0));
  }

  Statement Parse(const Piece& piece, bool in_code, Findings& findings) {
    Statement statement;
    const std::optional<std::string> text =
        Substitute(piece.text, settings_.variables(), bytes_left_, settings_.syntax().databricks);
    if (!text) {
      ReportTooLong(findings);
    } else if (piece.unclosed) {
      statement.fault = {{.code = Code::SQL_NOT_UNDERSTOOD,
                          .message = "A quote or a comment starts here and is never closed.",
                          .suggestion = "Close it."},
                         piece.unclosed->line};
    } else {
      bytes_left_ -= text->size();
      statement = ParseStatement(*text, settings_.syntax(), piece.line);
      // A statement that is skipped needs no values.
      const bool matters = statement.fault || statement.kind > Statement::kDeclare;
      if (const std::optional<Token> reference =
              matters ? FindReference(*text, release_, piece.line) : std::nullopt) {
        statement = {};
        statement.fault = {Undefined(reference->text, in_code), reference->line};
      }
    }
    return statement;
  }

  void WriteSource(const Source& source, const Piece& piece, int line, v1::SourceLine& out) const {
    // A variable's value may have added lines.
    line = std::min(line, piece.line + static_cast<int>(std::ranges::count(piece.text, '\n')));
    out.set_file(Clip(source.file, kMaxBytesOfName));
    out.set_line(line);
    out.set_text(LineOf(source.text, piece, line));
  }

  // The mark covers one statement, and only the finding that it is not understood.
  void Review(const Source& source, const Piece& piece, const Statement& statement,
              Findings& findings) {
    if (!piece.reviewed || piece.unclosed || statement.runs_on ||
        !findings.Has(Code::SQL_NOT_UNDERSTOOD))
      return;
    // A setting that changes how text is read would make every later verdict a guess.
    if (statement.kind == Statement::kSet && !statement.fault) return;
    Findings others(limits_.max_findings);
    for (const Finding& finding : findings.all()) {
      if (finding.code != Code::SQL_NOT_UNDERSTOOD) others.Add(finding);
    }
    findings = std::move(others);
    executor_.LoseTrackOf(statement);
    response_.set_statements_checked(response_.statements_checked() - 1);
    WriteSource(source, piece, piece.line, *response_.add_reviewed());
  }

  absl::Status Check(const Source& source, const Piece& piece, Statement& statement,
                     Findings& findings) {
    if (response_.statements_checked() + response_.statements_skipped() +
            response_.reviewed_size() ==
        kMaxStatements)
      findings.Error(Code::LIMIT_EXCEEDED, "files",
                     "The scripts have more than 100,000 statements.", "Check fewer at a time.");
    RETURN_IF_ERROR(Reserve(executor_.MemoryToRun(statement)));
    if (executor_.Run(statement, findings)) {
      response_.set_statements_checked(response_.statements_checked() + 1);
    } else {
      response_.set_statements_skipped(response_.statements_skipped() + 1);
    }
    Review(source, piece, statement, findings);
    CheckCount(catalog_.entries().size() - given_, "tables", limits_, findings);
    if (findings.Has(Code::LIMIT_EXCEEDED)) {
      findings.Revise([&](Finding& finding) {
        finding.message = absl::StrCat(Clip(source.file, kMaxBytesOfName), ":", piece.line, ": ",
                                       finding.message);
        return true;
      });
      return Refuse(std::move(findings));
    }
    if (findings.has_errors()) response_.set_verdict(v1::VERDICT_DENIED);
    FindingList list;
    Report(std::move(findings), list);
    for (v1::Finding& finding : list) {
      // Notes cannot crowd out errors.
      if (++shown_[finding.severity()] > limits_.max_findings) {
        ++omitted_;
        continue;
      }
      const auto named = statement.lines.find(Lowercase(finding.subject()));
      int line = named != statement.lines.end() ? named->second : piece.line;
      if (statement.fault) line = statement.fault->line;
      WriteSource(source, piece, line, *finding.mutable_source());
      *response_.add_findings() = std::move(finding);
    }
    return absl::OkStatus();
  }

  const v1::CheckSqlRequest& request_;
  const Policy& policy_;
  const Limits& limits_;
  const Checkpoint& checkpoint_;
  v1::CheckSqlResponse& response_;
  Release release_;
  Settings settings_;
  Catalog catalog_;
  Executor executor_;
  std::vector<const Engine*> engines_;
  size_t given_ = 0;
  size_t bytes_left_ = kMaxScriptBytes;
  std::map<v1::Severity, int> shown_;
  int64_t omitted_ = 0;
};

}  // namespace

absl::Status CheckScripts(const v1::CheckSqlRequest& request, const Policy& policy,
                          const Caller& caller, Dialect dialect, const Limits& limits,
                          const Checkpoint& checkpoint, v1::CheckSqlResponse& response) {
  return Checker(request, policy, caller, dialect, limits, checkpoint, response).Run();
}

}  // namespace deltapolicy::sql
