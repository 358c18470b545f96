#include "client/unity/route.h"

#include <algorithm>
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "lib/status_macros.h"
#include "lib/text/text.h"
#include "re2/re2.h"

namespace deltapolicy::unity {
namespace {

using enum Route::Kind;

const LazyRE2 kName = {"[A-Za-z0-9_@-]{1,255}"};
// The ways in which servers differ on what a path means. Only `@` may be escaped, as Java does.
const LazyRE2 kOddSpelling = {R"(//|/\.+(/|$)|/$|[;\\#%]|[^!-~])"};
const LazyRE2 kDeltaTables = {
    "/delta/v1/catalogs/([^/]+)/schemas/([^/]+)/tables(?:/([^/]+)(/rename)?)?"};
const LazyRE2 kStaging = {"/delta/v1/catalogs/([^/]+)/schemas/([^/]+)/staging-tables"};
const LazyRE2 kOldTable = {R"(/tables/([^/.]+)\.([^/.]+)\.([^/.]+))"};
const LazyRE2 kOneTable = {
    "/(?:delta|iceberg)/v1/catalogs/([^/]+)/(?:schemas|namespaces)/([^/]+)/tables/([^/]+)"};
const LazyRE2 kOneContainer = {R"(/(?:catalogs/([^/.]+)|schemas/([^/.]+)\.([^/.]+)))"};
// Iceberg's API drops only a namespace that is empty.
const LazyRE2 kEmptyOrView = {"/iceberg/v1/catalogs/[^/]+/namespaces/[^/]+(/views/[^/]+)?"};
const LazyRE2 kContainer = {"/(catalogs|schemas)/[^/]+"};
const LazyRE2 kHarmless = {
    "/(catalogs|schemas|staging-tables)|/delta/v1/catalogs/[^/]+/schemas/[^/]+/"
    "(staging-tables|tables/[^/]+/metrics)|/iceberg/v1/catalogs/[^/]+/namespaces/[^/]+/tables/[^/"
    "]+/"
    "metrics|/permissions/.*"};
const LazyRE2 kIcebergTables = {
    "/iceberg/v1/catalogs/([^/]+)/(?:namespaces/([^/]+)/tables/([^/]+)|tables/rename|transactions/"
    "commit)"};
const LazyRE2 kOtherIceberg = {
    "/iceberg/v1/catalogs/[^/]+/(views/rename|namespaces(/[^/]+/(properties|register|tables|"
    "tables/[^/]+/(plan|tasks)|views(/[^/]+)?))?)"};
const LazyRE2 kAboutTables = {"(?i)/(catalogs|delta|iceberg|schemas|tables)(/|$)"};

absl::Status Unknown(std::string_view method, std::string_view path) {
  return absl::InvalidArgumentError(
      absl::StrCat(Quote(absl::StrCat(method, " ", path)),
                   " might change a table, and is not a route that the gateway knows, as the "
                   "catalog's clients spell it."));
}

absl::StatusOr<Route> DropOf(std::string_view path, std::string_view target) {
  if (RE2::FullMatch(path, *kEmptyOrView)) return Route{kPassThrough};
  TableName name;
  if (RE2::FullMatch(path, *kOldTable, &name.catalog, &name.schema, &name.table) ||
      RE2::FullMatch(path, *kOneTable, &name.catalog, &name.schema, &name.table)) {
    for (const std::string& part : {name.catalog, name.schema, name.table})
      RETURN_IF_ERROR(CheckName(part));
    return Route{kDrop, name};
  }
  std::string alone;
  if (!RE2::FullMatch(path, *kOneContainer, &alone, &name.catalog, &name.schema))
    return Unknown("DELETE", path);
  name.catalog += alone;
  // Without `force`, however that is spelled, the catalog drops only what is empty.
  const std::string_view query = target.substr(std::min(target.find('?'), target.size()));
  return query.size() <= 1 || query == "?force=false" ? Route{kPassThrough}
                                                      : Route{kContainerDrop, name};
}

}  // namespace

std::string TableName::Full() const { return absl::StrCat(catalog, ".", schema, ".", table); }

std::string TableName::Path() const {
  return absl::StrCat(kApi, "/delta/v1/catalogs/", catalog, "/schemas/", schema, "/tables",
                      table.empty() ? "" : "/", table);
}

absl::Status CheckName(std::string_view name) {
  if (RE2::FullMatch(name, *kName)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(Quote(name), " is not a valid name: write only letters, digits, _, @ and -."));
}

absl::StatusOr<Route> RouteOf(std::string_view method, std::string_view target) {
  std::string path(target.substr(0, target.find('?')));
  RE2::GlobalReplace(&path, "%40", "@");
  std::string_view rest = path;
  const bool in_api = absl::ConsumePrefix(&rest, kApi);
  if (method == "GET")
    return Route{in_api && rest.starts_with("/tables/") ? kOldGet : kPassThrough};
  if (method == "HEAD" || method == "OPTIONS") return Route{kPassThrough};
  if (!path.starts_with('/') || RE2::PartialMatch(path, *kOddSpelling))
    return Unknown(method, path);

  if (in_api && method == "DELETE" && RE2::PartialMatch(rest, *kAboutTables))
    return DropOf(rest, target);
  if (in_api && method == "POST") {
    if (TableName in; RE2::FullMatch(rest, *kStaging, &in.catalog, &in.schema))
      return Route{kStage, in};
    if (rest == "/tables") return Route{kOldCreate};
    if (rest == "/delta/preview/commits") return Route{kOldCommit};
    if (RE2::FullMatch(rest, *kOtherIceberg)) return Route{kPassThrough};
    TableName name;
    if (RE2::FullMatch(rest, *kIcebergTables, &name.catalog, &name.schema, &name.table))
      return Route{kIcebergChange, name};
    if (std::string rename;
        RE2::FullMatch(rest, *kDeltaTables, &name.catalog, &name.schema, &name.table, &rename)) {
      RETURN_IF_ERROR(CheckName(name.catalog));
      RETURN_IF_ERROR(CheckName(name.schema));
      if (name.table.empty()) return Route{kCreate, name};
      RETURN_IF_ERROR(CheckName(name.table));
      return Route{rename.empty() ? kUpdate : kRename, name};
    }
  }
  if (in_api && method == "PATCH" && RE2::FullMatch(rest, *kContainer))
    return Route{kContainerUpdate, {std::string(rest.substr(rest.find_last_of("/.") + 1)), "", ""}};
  if ((in_api && RE2::FullMatch(rest, *kHarmless)) || !RE2::PartialMatch(path, *kAboutTables))
    return Route{kPassThrough};
  return Unknown(method, path);
}

}  // namespace deltapolicy::unity
