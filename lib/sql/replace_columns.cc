#include "lib/sql/replace_columns.h"

#include <string>
#include <utility>
#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "lib/schema/column_finder.h"
#include "lib/text/text.h"

namespace deltapolicy::sql {
namespace {

template <typename Parent>
auto ChildrenByName(Parent& parent) {
  absl::flat_hash_map<std::string, decltype(&parent.children.front())> children;
  for (auto& child : parent.children) children.emplace(Lowercase(child.name), &child);
  return children;
}

// A length is kept in the column's metadata.
std::string_view StoredType(const Field& field) {
  return absl::StrContains(field.type, "char(") ? "string" : std::string_view(field.type);
}

struct Steps {
  v1::DropColumns drops;
  v1::AddColumns additions;
  Field added;
  std::vector<std::string> loosened;
};

void Refuse(const ColumnPath& path, std::string_view what, Findings& findings) {
  findings.Error(Code::DELTA_UNSUPPORTED_ALTER_TABLE_REPLACE_COL_OP, PathText(path),
                 absl::StrCat("REPLACE COLUMNS cannot ", what, "."),
                 "Use ALTER COLUMN, RENAME COLUMN, or one statement for each.");
}

void Compare(const Field& current, const Field& wanted, ColumnPath& path, Steps& steps,
             Findings& findings) {
  if (StoredType(current) != StoredType(wanted))
    return Refuse(path, "change the type of " + Quote(PathText(path)), findings);
  if (wanted.nullable && !current.nullable) steps.loosened.push_back(PathText(path));
  if (current.nullable && !wanted.nullable) Refuse(path, "make a field NOT NULL", findings);
  auto left = ChildrenByName(current);
  bool gains = false;
  for (const Field& child : wanted.children) {
    const auto old = left.extract(Lowercase(child.name));
    if (!old) {
      gains = true;
      steps.additions.add_placements()->set_parent(PathText(path));
      steps.added.children.push_back(child);
      continue;
    }
    path.push_back(old.mapped()->name);
    Compare(*old.mapped(), child, path, steps, findings);
    path.pop_back();
  }
  if (gains && !left.empty())
    Refuse(path, "both drop and add columns, which could mean a rename", findings);
  for (const Field& child : current.children) {
    if (!left.contains(Lowercase(child.name))) continue;
    path.push_back(child.name);
    steps.drops.add_columns(PathText(path));
    path.pop_back();
  }
}

}  // namespace

std::vector<v1::PlanTableChangeRequest> StepsToReplace(const Field& current, const Field& wanted,
                                                       Findings& findings) {
  Steps steps;
  ColumnPath path;
  Compare(current, wanted, path, steps, findings);
  const bool drops = !steps.drops.columns().empty(), adds = !steps.added.children.empty();
  std::vector<v1::PlanTableChangeRequest> changes;
  if (drops) *changes.emplace_back().mutable_drop_columns() = std::move(steps.drops);
  steps.additions.set_schema_string(steps.added.TypeJson());
  if (adds) *changes.emplace_back().mutable_add_columns() = std::move(steps.additions);
  for (std::string& column : steps.loosened) {
    v1::AlterColumn& change = *changes.emplace_back().mutable_alter_column();
    change.set_column(std::move(column));
    change.set_nullable(true);
  }
  return changes;
}

void Arrange(Field& columns, const Field& wanted) {
  auto by_name = ChildrenByName(columns);
  std::vector<Field> arranged;
  for (const Field& each : wanted.children) {
    const auto found = by_name.extract(Lowercase(each.name));
    if (!found) continue;
    Field& field = arranged.emplace_back(std::move(*found.mapped()));
    const std::string* comment = each.FindMetadata("comment");
    comment != nullptr ? field.SetMetadata("comment", *comment) : field.EraseMetadata("comment");
    Arrange(field, each);
  }
  columns.children = std::move(arranged);
}

}  // namespace deltapolicy::sql
