#include "client/unity/bodies.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "lib/status_macros.h"
#include "lib/text/text.h"

namespace deltapolicy::unity {
namespace {

constexpr int kMaxDepth = 500;

std::set<std::string> Texts(const Json& object, const char* name) {
  std::set<std::string> texts;
  for (const Json& item : Items(object, name)) texts.insert(item.get<std::string>());
  return texts;
}

std::set<std::string> ColumnNames(const Json::array_t& columns) {
  std::set<std::string> names;
  for (const Json& column : columns) names.insert(Text(column, "name"));
  return names;
}

void ReadProperties(const Json& properties, Claims& claims) {
  if (properties.is_null()) return;
  for (const auto& [key, value] : properties.get_ref<const Json::object_t&>()) {
    if (!value.is_null()) claims.properties[key] = value.get<std::string>();
  }
}

Claims::Protocol ReadProtocol(const Json& protocol) {
  return {Integer(protocol, "min-reader-version").value_or(0),
          Integer(protocol, "min-writer-version").value_or(0), Texts(protocol, "reader-features"),
          Texts(protocol, "writer-features")};
}

StagedCommit ReadCommit(const Json& commit, const char* file_name, const char* file_size) {
  return {Integer(commit, "version").value_or(0), Text(commit, file_name),
          Integer(commit, file_size).value_or(0), Integer(commit, "timestamp").value_or(0)};
}

// False for an unknown action.
bool ReadMetadataAction(const std::string& action, const Json& item, Update& update) {
  Claims& claims = update.claims;
  if (action == "set-properties") {
    ReadProperties(Member(item, "updates"), claims);
  } else if (action == "remove-properties") {
    for (const std::string& key : Texts(item, "removals")) claims.removed_properties.push_back(key);
  } else if (action == "set-protocol") {
    claims.protocol = ReadProtocol(Member(item, "protocol"));
  } else if (action == "set-columns") {
    claims.columns = ColumnNames(Items(Member(item, "columns"), "fields"));
  } else if (action == "set-partition-columns") {
    claims.partition_columns = Texts(item, "partition-columns");
  } else if (action == "set-table-comment") {
    claims.comment = Text(item, "comment");
  } else if (action == "update-metadata-snapshot-version") {
    update.snapshot_version = Integer(item, "last-commit-version");
  } else {
    return action == "set-domain-metadata" || action == "remove-domain-metadata";
  }
  return true;
}

absl::StatusOr<Creation> Checked(Creation creation, const std::string& type) {
  for (const std::string& part :
       {creation.name.catalog, creation.name.schema, creation.name.table}) {
    RETURN_IF_ERROR(CheckName(part));
  }
  if (type != "MANAGED" && type != "EXTERNAL") {
    return absl::InvalidArgumentError(
        absl::StrCat("A Delta table is MANAGED or EXTERNAL, and not ", Quote(type), "."));
  }
  creation.managed = type == "MANAGED";
  return creation;
}

}  // namespace

absl::StatusOr<Json> ParseBody(const std::string& text) {
  // Parsing does not recurse, but copying and writing do.
  Json body = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!body.is_object())
    return absl::InvalidArgumentError("The body is not a JSON object in UTF-8.");
  std::vector<std::pair<const Json*, int>> pending = {{&body, 0}};
  while (!pending.empty()) {
    const auto [value, depth] = pending.back();
    pending.pop_back();
    if (depth > kMaxDepth) return absl::InvalidArgumentError("The body is nested too deeply.");
    for (const Json& child : *value) {
      if (child.is_structured()) pending.emplace_back(&child, depth + 1);
    }
  }
  return body;
}

absl::StatusOr<Update> ReadUpdate(const Json& body) {
  Update update;
  std::set<std::string> seen;
  for (const Json& item : Items(body, "updates")) {
    const std::string action = Text(item, "action");
    if (!seen.insert(action).second)
      return absl::InvalidArgumentError(
          absl::StrCat("The update ", Quote(action), " appears twice."));
    if (action == "add-commit") {
      update.commit = ReadCommit(Member(item, "commit"), "file-name", "file-size");
    } else if (action == "set-latest-backfilled-version") {
      update.published_version = Integer(item, "latest-published-version");
    } else if (ReadMetadataAction(action, item, update)) {
      update.changes_metadata = true;
    } else {
      return absl::InvalidArgumentError(
          absl::StrCat("The gateway does not know the update ", Quote(action), "."));
    }
  }
  return update;
}

Update ReadOldCommit(const Json& body) {
  Update update;
  if (const Json& commit = Member(body, "commit_info"); !commit.is_null())
    update.commit = ReadCommit(commit, "file_name", "file_size");
  update.published_version = Integer(body, "latest_backfilled_version");
  const Json& metadata = Member(body, "metadata");
  update.changes_metadata = !metadata.is_null() || !Member(body, "uniform").is_null();
  ReadProperties(Member(Member(metadata, "properties"), "properties"), update.claims);
  if (const Json& schema = Member(metadata, "schema"); !schema.is_null())
    update.claims.columns = ColumnNames(Items(schema, "columns"));
  if (!Member(metadata, "description").is_null())
    update.claims.comment = Text(metadata, "description");
  return update;
}

absl::StatusOr<Creation> ReadCreation(TableName schema, const Json& body) {
  Creation creation{std::move(schema), Text(body, "location"), false, {}};
  creation.name.table = Text(body, "name");
  ReadProperties(Member(body, "properties"), creation.claims);
  creation.claims.protocol = ReadProtocol(Member(body, "protocol"));
  creation.claims.columns = ColumnNames(Items(Member(body, "columns"), "fields"));
  // Kernel sends none, whatever the table has.
  if (!Items(body, "partition-columns").empty())
    creation.claims.partition_columns = Texts(body, "partition-columns");
  return Checked(std::move(creation), Text(body, "table-type"));
}

absl::StatusOr<std::optional<Creation>> ReadOldCreation(const Json& body) {
  const std::string type = absl::AsciiStrToUpper(Text(body, "table_type"));
  const std::string format = absl::AsciiStrToUpper(Text(body, "data_source_format"));
  const std::set<std::string> others = {"AVRO", "CSV", "JSON", "ORC", "PARQUET", "TEXT"};
  if ((type == "EXTERNAL" && others.contains(format)) || format == "ICEBERG" ||
      (type.ends_with("VIEW") && Text(body, "storage_location").empty()))
    return std::nullopt;
  Creation creation{{Text(body, "catalog_name"), Text(body, "schema_name"), Text(body, "name")},
                    Text(body, "storage_location"),
                    false,
                    {}};
  ReadProperties(Member(body, "properties"), creation.claims);
  if (!Items(body, "columns").empty())
    creation.claims.columns = ColumnNames(Items(body, "columns"));
  return Checked(std::move(creation), type);
}

absl::StatusOr<std::vector<TableName>> ReadIcebergTables(const TableName& in_path,
                                                         const Json& body) {
  std::vector<TableName> names;
  const auto add = [&](const Json& identifier) {
    if (identifier.is_null()) return;
    const Json::array_t& schema = Items(identifier, "namespace");
    names.push_back({in_path.catalog, schema.size() == 1 ? schema[0].get<std::string>() : "",
                     Text(identifier, "name")});
  };
  if (!in_path.table.empty()) names.push_back(in_path);
  add(Member(body, "identifier"));
  add(Member(body, "source"));
  for (const Json& change : Items(body, "table-changes")) add(Member(change, "identifier"));
  for (const TableName& name : names) {
    for (const std::string& part : {name.catalog, name.schema, name.table}) {
      RETURN_IF_ERROR(CheckName(part));
    }
  }
  return names;
}

CatalogTable ReadTable(TableName name, const Json& reply) {
  const Json& metadata = reply.at("metadata");
  CatalogTable table{std::move(name),
                     metadata.at("table-uuid"),
                     metadata.at("location"),
                     metadata.at("table-type") != "EXTERNAL",
                     std::max<int64_t>(Integer(reply, "latest-table-version").value_or(0), 0),
                     {}};
  for (const Json& commit : Items(reply, "commits"))
    table.commits.push_back(ReadCommit(commit, "file-name", "file-size"));
  return table;
}

}  // namespace deltapolicy::unity
