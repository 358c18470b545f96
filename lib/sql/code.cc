#include "lib/sql/code.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "lib/properties/session.h"
#include "lib/sql/script.h"
#include "lib/sql/settings.h"
#include "re2/re2.h"

namespace deltapolicy::sql {
namespace {

constexpr LazyRE2 kDefinition = {
    R"((?is)(?:\s|--[^\n]*\n)*(?:(?:alter|drop|restore)\s+table\s+[\w`$]|convert\s+to\s+delta\s|)"
    R"((?:create(?:\s+or\s+re\w+)?|replace)\s+(?:\w+\s+){0,2}table\s.*(?:\(|\busing\b|\bas\b|\blike\b|\bclone\b|\blocation\b)))"};
constexpr size_t kMaxBytesShown = 400;

bool LooksLikeDefinition(std::string_view text) { return RE2::Consume(&text, *kDefinition); }

Embedded NotUnderstood(int line, std::string_view text, std::string_view what) {
  Embedded found{line, false,
                 std::string(absl::StripAsciiWhitespace(text).substr(0, kMaxBytesShown)),
                 std::make_unique<Statement>()};
  found.statement->fault = {
      {.code = Code::SQL_NOT_UNDERSTOOD,
       .message = absl::StrCat(what, " could change a Delta table, and is not understood."),
       .suggestion = absl::StrCat("Pass a constant string to spark.sql. ", kHowToReview)},
      line};
  return found;
}

bool IsLeftOver(const CodeStrings::Value& value) {
  return !value.used && LooksLikeDefinition(value.text.text);
}

Embedded LeftOver(const CodeText& text) {
  return NotUnderstood(text.line, text.text, "DDL in a string");
}

class CellReader {
 public:
  CellReader(const Cell& cell, CodeStrings& strings, CodeWrites& writes, CodeReader::Take take)
      : text_(cell.text),
        in_(cell.text, cell.language == Cell::kScala, cell.first_line),
        strings_(strings),
        writes_(writes),
        take_(take) {}

  void Run() {
    for (CodeToken token = in_.Next(); token.kind != CodeToken::kEnd; token = in_.Next()) {
      if (token.kind == CodeToken::kComment) {
        marked_ |= last_.kind == CodeToken::kNewline && HasReviewMark(token.text);
        continue;
      }
      if (token.kind == CodeToken::kNewline) {
        EndLine();
      } else {
        if (first_.kind == CodeToken::kEnd) first_ = token;
        token.kind == CodeToken::kString ? ReadString(token) : ReadWord(token);
      }
      before_last_ = std::exchange(last_, token);
    }
  }

 private:
  void EndLine() {
    marked_ &= first_.kind == CodeToken::kEnd;
    first_ = {};
    binds_names_ = names_delta_ = false;
    writes_.EndStatement();
  }

  void Give(Embedded found) {
    found.reviewed = marked_;
    take_(std::move(found));
  }

  std::string_view CodeAt(const CodeToken& token) const {
    const auto at = static_cast<size_t>(token.text.data() - text_.data());
    const size_t earliest = at - std::min(at, kMaxBytesShown / 4);
    const std::string_view rest = text_.substr(
        earliest + text_.substr(earliest, at - earliest).rfind('\n') + 1, kMaxBytesShown);
    return rest.substr(0, rest.find('\n'));
  }

  Statement& Add(Embedded& found, const CodeToken& token, Statement::Kind kind) {
    found = {token.line, false, std::string(CodeAt(token)), std::make_unique<Statement>()};
    found.statement->kind = kind;
    return *found.statement;
  }

  void ReadString(const CodeToken& token) {
    names_delta_ |= before_last_.Is("format") && absl::EqualsIgnoreCase(token.Value(), "delta");
    // A message, or a string by itself such as a docstring, is not run.
    if (first_.text.data() == token.text.data() ||
        first_.IsOneOf({"print", "println", "raise", "assert", "logger", "logging", "log"}))
      return;
    if (const std::string value = token.Value();
        LooksLikeDefinition(token.HasPrefix('f') ? WithBracesAsReferences(value) : value))
      Give(LeftOver({value, token.line}));
  }

  void ReadWord(const CodeToken& token) {
    binds_names_ = !token.IsOneOf({"in", ":"}) &&
                   (binds_names_ || token.IsOneOf({"def", "for", "lambda", "as", "import"}));
    if (token.Is(";")) writes_.EndStatement();
    if (token.kind != CodeToken::kName) return;
    const CodeToken next = in_.Peek();
    if (auto removal = writes_.Read(token, last_.Is("."), in_, strings_))
      return GiveRemoval(token, *std::move(removal));
    const bool starts_line =
        first_.text.data() == token.text.data() || last_.IsOneOf({"val", "var", ";", ":"});
    if (starts_line && next.Is("=") && in_.depth() == 0) return ReadAssignment(token);
    if (binds_names_ || next.Is("+=") ||
        (in_.depth() == 0 && !last_.Is(".") && next.IsOneOf({"=", ","}))) {
      writes_.Forget(token.text);
      return Drop(strings_.Forget(token.text));
    }
    if (next.Is("(") || first_.Is("@")) ReadCall(token);
  }

  void Drop(const std::optional<CodeStrings::Value>& old) {
    if (old && IsLeftOver(*old)) take_(LeftOver(old->text));
  }

  void ReadAssignment(const CodeToken& name) {
    const bool at_margin =
        (first_.text.data() == text_.data() || first_.text.data()[-1] == '\n') && !last_.Is(":");
    writes_.Assign(name.text, at_margin);
    CodeLexer ahead = in_;
    ahead.Next();
    CodeText value = strings_.Read(ahead);
    const CodeToken::Kind after = ahead.Peek().kind;
    if (value.calls || value.line == 0 ||
        (after != CodeToken::kNewline && after != CodeToken::kEnd))
      return Drop(strings_.Forget(name.text));
    in_ = ahead;
    Drop(strings_.Assign(name.text, {std::move(value), at_margin, /*used=*/marked_}));
  }

  CodeText Argument() { return strings_.ReadArgument(in_); }

  // It is checked as the SQL that does the same. A review covers only what is not a constant.
  void GiveRemoval(const CodeToken& name, CodeWrites::Removal removal) {
    if (marked_ && (removal.table.empty() || !removal.certain))
      return Give(NotUnderstood(name.line, CodeAt(name), absl::StrCat(name.text, "()")));
    Embedded found;
    Statement& statement =
        Add(found, name, removal.vacuums ? Statement::kVacuum : Statement::kWrite);
    statement.retain_hours = removal.retain_hours;
    (removal.vacuums ? statement.name : statement.losing_rows.emplace_back()) =
        std::move(removal.table);
    Give(std::move(found));
  }

  void ReadCall(const CodeToken& name) {
    const bool is_method = last_.Is(".");
    Embedded found;
    if (name.Is("sql") && !first_.Is("@")) {
      CodeText sql = Argument();
      found = {sql.line != 0 ? sql.line : name.line, false, std::move(sql.text)};
    } else if (is_method && (name.IsOneOf({"saveAsTable", "writeTo", "toTable"}) ||
                             (names_delta_ && name.IsOneOf({"save", "start"})))) {
      const CodeText target = Argument();
      Add(found, name, Statement::kSave).name =
          name.IsOneOf({"save", "start"}) ? TableAtPath(target) : TableNamed(target);
    } else if (is_method && before_last_.IsOneOf({"dlt", "dp"}) &&
               name.IsOneOf({"table", "materialized_view", "create_streaming_table"})) {
      Add(found, name, Statement::kSave);
    } else if (is_method && before_last_.Is("conf") && name.Is("set")) {
      return ReadSetting(name);
    } else if (is_method && name.IsOneOf({"setCurrentCatalog", "setCurrentDatabase"})) {
      found = {
          name.line, false,
          absl::StrCat(name.Is("setCurrentCatalog") ? "USE CATALOG " : "USE ", Argument().text)};
    } else if (is_method &&
               (name.IsOneOf({"convertToDelta", "upgradeTableProtocol", "addFeatureSupport",
                              "dropFeatureSupport", "restoreToVersion", "restoreToTimestamp",
                              "createTable", "createExternalTable"}) ||
                (before_last_.Is("DeltaTable") &&
                 (name.text.starts_with("create") || name.Is("replace"))))) {
      found = NotUnderstood(name.line, CodeAt(name), absl::StrCat(name.text, "()"));
    } else {
      return;
    }
    Give(std::move(found));
  }

  void ReadSetting(const CodeToken& name) {
    const CodeText key = Argument();
    if (!key.known() || !in_.Peek().Is(",")) return;
    CodeLexer ahead = in_;
    ahead.Next();
    const CodeToken word = ahead.Next();
    const bool is_literal =
        word.IsOneOf({"True", "False", "true", "false"}) ||
        (word.kind == CodeToken::kName && absl::ascii_isdigit(word.text.front()));
    const CodeText value = is_literal ? CodeText{absl::AsciiStrToLower(word.text)} : Argument();
    Embedded found;
    if (value.known()) {
      Statement& statement = Add(found, name, Statement::kSet);
      statement.key = key.text;
      statement.value = value.text;
    } else if (NeededOf(key.text, {}) == Needed::kValue ||
               std::ranges::count(SettingsOfScripts(), key.text) > 0) {
      found = NotUnderstood(name.line, CodeAt(name), "A setting whose value is not a constant");
    } else {
      return;
    }
    Give(std::move(found));
  }

  std::string_view text_;
  CodeLexer in_;
  CodeStrings& strings_;
  CodeWrites& writes_;
  CodeReader::Take take_;
  // `first_` is that of the statement.
  CodeToken first_, before_last_, last_ = {CodeToken::kNewline};
  bool marked_ = false, binds_names_ = false, names_delta_ = false;
};

}  // namespace

void CodeReader::Read(const Cell& cell, Take take) {
  if (cell.language != Cell::kConfiguration) return CellReader(cell, strings_, writes_, take).Run();
  if (absl::StrContains(cell.text, ".delta.properties.") ||
      absl::StrContains(cell.text, "autoMerge")) {
    Embedded found =
        NotUnderstood(cell.first_line, "%%configure", "A setting of Delta in %%configure");
    found.statement->fault->finding.suggestion = "Use SET in a cell of SQL.";
    take(std::move(found));
  }
}

void CodeReader::Finish(Take take) {
  std::vector<const CodeText*> left;
  for (const auto& [name, value] : strings_.values()) {
    if (IsLeftOver(value)) left.push_back(&value.text);
  }
  std::ranges::sort(left, {}, &CodeText::line);
  for (const CodeText* text : left) take(LeftOver(*text));
}

}  // namespace deltapolicy::sql
