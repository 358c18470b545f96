#ifndef CLIENT_UNITY_BODIES_H_
#define CLIENT_UNITY_BODIES_H_

// Reads the bodies of both APIs. A value of the wrong type throws Json::exception.

#include <optional>

#include <vector>
#include "absl/status/statusor.h"
#include "client/unity/change.h"
#include "client/unity/json.h"

namespace deltapolicy::unity {

// An object, nested no deeper than any schema is.
absl::StatusOr<Json> ParseBody(const std::string& text);

// Refuses an action that it does not know, or that appears twice.
absl::StatusOr<Update> ReadUpdate(const Json& body);
Update ReadOldCommit(const Json& body);

absl::StatusOr<Creation> ReadCreation(TableName schema, const Json& body);
// Empty for a view, or a table of another format.
absl::StatusOr<std::optional<Creation>> ReadOldCreation(const Json& body);

// The tables that a commit, a transaction or a rename of Iceberg's API names in its body.
absl::StatusOr<std::vector<TableName>> ReadIcebergTables(const TableName& in_path,
                                                         const Json& body);

CatalogTable ReadTable(TableName name, const Json& reply);

}  // namespace deltapolicy::unity

#endif  // CLIENT_UNITY_BODIES_H_
