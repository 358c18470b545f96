#include "lib/sql/code_writes.h"

#include <utility>
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "lib/sql/cursor.h"

namespace deltapolicy::sql {
namespace {

using Removal = CodeWrites::Removal;

// Reads on to the next argument, past any keyword, and gives its first token.
CodeToken StartOfArgument(CodeLexer& in) {
  in.Next();
  const CodeToken first = in.Next();
  if (!in.Peek().Is("=")) return first;
  in.Next();
  return in.Next();
}

// In lower case. Empty if it is not a constant.
std::string ModeOfWrite(CodeLexer in) {
  const CodeToken mode = StartOfArgument(in);
  if (mode.Is("SaveMode") && in.Next().Is(".")) return absl::AsciiStrToLower(in.Next().text);
  const bool is_literal = mode.kind == CodeToken::kString && !mode.HasPrefix('f');
  return is_literal && in.Peek().Is(")") ? absl::AsciiStrToLower(mode.Value()) : "";
}

Removal ReadVacuumCall(ColumnPath table, CodeLexer in) {
  const CodeToken first = StartOfArgument(in);
  if (first.Is(")")) return {std::move(table), true};
  // A fraction is left out, which retains less.
  if (in.Peek().Is(".") && in.Next().Is(".")) in.Next();
  int hours = 0;
  const bool certain = absl::SimpleAtoi(first.text, &hours) && in.Peek().IsOneOf({",", ")"});
  return {std::move(table), true, certain ? hours : 0, certain};
}

}  // namespace

ColumnPath TableNamed(const CodeText& name) {
  Cursor in(name.text, {});
  ColumnPath path = in.Path();
  return name.known() && in.AtEnd() && !in.fault() ? path : ColumnPath();
}

ColumnPath TableAtPath(const CodeText& path) {
  return path.known() ? ColumnPath{"delta", path.text} : ColumnPath();
}

void CodeWrites::Assign(std::string_view variable, bool at_margin) {
  assigned_ = variable;
  // In a branch, it may keep the table that it had.
  if (!at_margin) return Forget(variable);
  tables_.erase(variable);
}

void CodeWrites::Forget(std::string_view variable) {
  if (const auto found = tables_.find(variable); found != tables_.end()) found->second.clear();
}

void CodeWrites::Open(const CodeToken& method, Chain& chain, CodeLexer& in, CodeStrings& strings) {
  // Each use of the table costs its name.
  constexpr size_t kMaxBytesOfTarget = 4096;
  const bool is_assigned = in.depth() == 0 && !assigned_.empty();
  CodeText target = strings.ReadArgument(in);
  // The session comes first, and Scala may leave it out.
  if (!method.Is("mergeInto") && in.Peek().Is(",")) target = strings.ReadArgument(in);
  chain.table = target.text.size() > kMaxBytesOfTarget ? ColumnPath()
                : method.Is("forPath")                 ? TableAtPath(target)
                                                       : TableNamed(target);
  if (is_assigned && !tables_.try_emplace(assigned_, *chain.table).second) Forget(assigned_);
}

bool CodeWrites::RemovesRows(const CodeToken& method, const Chain& chain,
                             CodeLexer arguments) const {
  if (method.text.starts_with("whenMatched") || method.text.starts_with("whenNotMatchedBySource"))
    return true;
  if (!method.IsOneOf({"delete", "update", "updateExpr"})) return false;
  if (chain.table) return true;
  // Other objects have these methods too, and a dictionary's update takes no condition.
  arguments.Next();
  const CodeToken first = arguments.Next();
  return names_delta_table_ &&
         (!method.Is("update") || first.kind == CodeToken::kString ||
          first.IsOneOf({"condition", "set", "col", "expr", "F", "Map", "predicate", "updates"}));
}

std::optional<Removal> CodeWrites::Read(const CodeToken& name, bool is_member, CodeLexer& in,
                                        CodeStrings& strings) {
  names_delta_table_ |= name.Is("DeltaTable");
  Chain& chain = chains_[in.depth()];
  if (!is_member) {
    const auto held = tables_.find(name.text);
    chain = held != tables_.end() ? Chain{held->second} : Chain();
    return std::nullopt;
  }
  chain.appends |= name.Is("write");
  if (!in.Peek().Is("(")) return std::nullopt;
  if (name.IsOneOf({"forName", "forPath", "mergeInto"})) {
    Open(name, chain, in, strings);
  } else if (name.Is("mode")) {
    const std::string mode = ModeOfWrite(in);
    chain.overwrites = mode == "overwrite";
    chain.appends = !mode.empty() && !chain.overwrites;
  } else if (name.Is("insertInto")) {
    ColumnPath table = TableNamed(strings.ReadArgument(in));
    if (CodeLexer ahead = in; ahead.Peek().Is(",")) {
      const CodeToken flag = StartOfArgument(ahead);
      if (!flag.IsOneOf({")", "None"})) {
        chain.overwrites = flag.Is("True");
        chain.appends = flag.Is("False") && ahead.Peek().IsOneOf({",", ")"});
      }
    }
    if (!chain.appends) return Removal{.table = std::move(table), .certain = chain.overwrites};
  } else if (name.Is("vacuum")) {
    return ReadVacuumCall(chain.table.value_or(ColumnPath()), in);
  } else if (RemovesRows(name, chain, in) && !std::exchange(chain.reported, true)) {
    return Removal{chain.table.value_or(ColumnPath())};
  }
  return std::nullopt;
}

}  // namespace deltapolicy::sql
