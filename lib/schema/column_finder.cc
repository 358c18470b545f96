#include "lib/schema/column_finder.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "lib/text/name_index.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

// Bounds the cost of one suggestion.
constexpr int kMaxCandidates = 64;
constexpr size_t kMaxGuessedNameBytes = 48;

Code CodeForMissingChild(const Column* parent) {
  if (parent == nullptr) return Code::DELTA_COLUMN_NOT_FOUND_IN_SCHEMA;
  switch (parent->type.kind) {
    case TypeKind::kStruct:
      return Code::DELTA_COLUMN_NOT_FOUND_IN_SCHEMA;
    case TypeKind::kArray:
      return Code::DELTA_INCORRECT_ARRAY_ACCESS_BY_NAME;
    case TypeKind::kMap:
      return Code::DELTA_FOUND_MAP_TYPE_COLUMN;
    default:
      return Code::DELTA_COLUMN_PATH_NOT_NESTED;
  }
}

}  // namespace

ColumnFinder::ColumnFinder(const Schema& schema) : schema_(schema) {
  by_parent_and_name_.reserve(schema.columns().size());
  for (const Column& column : schema.columns()) {
    const auto [first, is_new] =
        by_parent_and_name_.emplace(std::pair(column.parent, FoldCase(column.name)), &column);
    if (!is_new && first->second->name != column.name)
      hidden_.emplace(std::pair(column.parent, column.name), &column);
  }
}

int ColumnFinder::IndexOf(const Column* parent) const {
  return parent != nullptr ? schema_.IndexOf(*parent) : Column::kTopLevel;
}

const Column* ColumnFinder::Find(std::string_view name, const Column* parent) const {
  const auto found = by_parent_and_name_.find(std::pair(IndexOf(parent), FoldCase(name)));
  if (found == by_parent_and_name_.end()) return nullptr;
  // Spark takes "element", "key" and "value" only in lower case.
  return found->second->is_field || found->second->name == name ? found->second : nullptr;
}

const Column* ColumnFinder::FindExactly(std::string_view name, const Column* parent) const {
  const Column* first = Find(name, parent);
  if (first == nullptr || first->name == name) return first;
  const auto found = hidden_.find(std::pair(IndexOf(parent), name));
  return found != hidden_.end() ? found->second : nullptr;
}

const Column* ColumnFinder::Resolve(const ColumnPath& path, Findings& findings) const {
  const Column* column = nullptr;
  for (const std::string& name : path) {
    const Column* child = FindExactly(name, column);
    if (child == nullptr) child = Find(name, column);
    if (child == nullptr) {
      const std::string text = PathText(path);
      findings.Error(CodeForMissingChild(column), text,
                     absl::StrCat("The schema has no column ", Quote(text), "."),
                     Suggest(name, column));
      return nullptr;
    }
    column = child;
  }
  return column;
}

std::string ColumnFinder::Suggest(std::string_view name, const Column* parent) const {
  const std::vector<Column>& columns = schema_.columns();
  int at = IndexOf(parent) + 1;
  const int end = parent != nullptr ? parent->end : static_cast<int>(columns.size());
  for (int tried = 0; name.size() <= kMaxGuessedNameBytes && at < end && tried < kMaxCandidates;
       ++tried, at = columns[at].end) {
    const std::string_view candidate = columns[at].name;
    const size_t typos = name.size() < 6 ? 1 : 2;
    if (candidate.size() <= name.size() + typos &&
        EditDistance(Lowercase(name), Lowercase(candidate), typos) <= typos) {
      return absl::StrCat("Did you mean ", schema_.PathOf(columns[at]), "?");
    }
  }
  return "Name a column of the schema.";
}

ColumnPath ParsePath(std::string_view text) {
  std::optional<ColumnList> parsed = ParseColumnList(text);
  const bool is_path = parsed && parsed->paths.size() == 1 && parsed->ignored.empty();
  return is_path ? std::move(parsed->paths[0]) : ColumnPath{std::string(text)};
}

ColumnPath PathTo(const Schema& schema, const Column& column) {
  ColumnPath path;
  for (int at = schema.IndexOf(column); at != Column::kTopLevel; at = schema.columns()[at].parent)
    path.emplace_back(schema.columns()[at].name);
  std::ranges::reverse(path);
  return path;
}

std::string PathText(const ColumnPath& path) {
  return absl::StrJoin(
      path, ".", [](std::string* out, const std::string& name) { *out += QuoteColumnName(name); });
}

}  // namespace deltapolicy
