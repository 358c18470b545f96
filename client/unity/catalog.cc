#include "client/unity/catalog.h"

#include <arrow/util/uri.h>

#include <memory>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "client/unity/bodies.h"

namespace deltapolicy::unity {
namespace {

using gateway::Allow, gateway::CouldNotAsk, gateway::Deny, gateway::OrCouldNotAsk;

constexpr int kMaxRequests = 2000;

std::string MessageOf(const http::Response& reply) {
  const Json body = ParseBody(reply.body).value_or(Json());
  return Text(body.contains("error") ? body["error"] : body, "message");
}

}  // namespace

Catalog::Catalog(const http::Client& client, http::Headers headers, Names& names)
    : client_(client), headers_(std::move(headers)), names_(names) {
  for (const char* name : {"Accept-Encoding", "Content-Encoding", "Content-Type"})
    http::Remove(name, headers_);
  headers_.emplace_back("Content-Type", "application/json");
}

Ruling Catalog::Refused(http::Response reply) {
  refusal_ = std::move(reply);
  return Deny(absl::StrCat("The catalog answered ", refusal_->status, "."));
}

RulingOr<http::Response> Catalog::Send(const http::Request& request) {
  absl::StatusOr<http::Response> reply = client_.Send(request, /*repeatable=*/true);
  unreachable_ = !reply.ok();
  return OrCouldNotAsk(std::move(reply));
}

Ruling Catalog::CheckRights(const std::string& target, const Json& harmless,
                            std::string_view refusal) {
  ASSIGN_OR_STOP(http::Response reply, Send({"POST", target, headers_, harmless.dump()}));
  if (reply.status == 400 && (refusal.empty() || MessageOf(reply).starts_with(refusal)))
    return Allow();
  if (reply.status >= 400) return Refused(std::move(reply));
  return CouldNotAsk("the catalog accepted a request that it should refuse");
}

RulingOr<Json> Catalog::Get(const std::string& target) {
  if (++requests_ > kMaxRequests)
    return CouldNotAsk("the catalog is too large to search for the table's name");
  ASSIGN_OR_STOP(http::Response reply, Send({"GET", target, headers_}));
  if (reply.status >= 400) return Refused(std::move(reply));
  absl::StatusOr<Json> body = ParseBody(reply.body);
  if (!body.ok()) return CouldNotAsk("the catalog's reply is not JSON");
  return *std::move(body);
}

RulingOr<CatalogTable> Catalog::Load(const TableName& name) {
  ASSIGN_OR_STOP(const Json reply, Get(name.Path()));
  return ReadTable(name, reply);
}

RulingOr<std::optional<std::string>> Catalog::LocationIfDelta(const TableName& name) {
  const RulingOr<Json> reply = Get(absl::StrCat(kApi, "/tables/", name.Full()));
  if (!reply.has_value() && (!refusal_ || refusal_->status != 404)) return reply.ruling();
  refusal_.reset();
  const bool is_delta =
      reply.has_value() && absl::EqualsIgnoreCase(Text(*reply, "data_source_format"), "DELTA");
  return is_delta ? std::optional(Text(*reply, "storage_location")) : std::nullopt;
}

RulingOr<CatalogTable> Catalog::LoadById(const std::string& id) {
  if (const std::shared_ptr<const TableName> name = names_.Lookup(id)) {
    RulingOr<CatalogTable> table = Load(*name);
    if (table.has_value() ? table->id == id : !refusal_ || refusal_->status != 404) return table;
    refusal_.reset();
  }
  ASSIGN_OR_STOP(const TableName name, Search(id));
  ASSIGN_OR_STOP(CatalogTable table, Load(name));
  if (table.id != id) return CouldNotAsk("the table was renamed just now");
  return table;
}

RulingOr<std::vector<Json>> Catalog::List(const char* kind, const std::string& query) {
  std::vector<Json> items;
  std::string page;
  do {
    ASSIGN_OR_STOP(const Json reply, Get(absl::StrCat(kApi, "/", kind, "?max_results=100", query,
                                                      page.empty() ? "" : "&page_token=", page)));
    for (const Json& item : Items(reply, kind)) items.push_back(item);
    page = arrow::util::UriEscape(Text(reply, "next_page_token"));
  } while (!page.empty());
  return items;
}

RulingOr<TableName> Catalog::Search(const std::string& id) {
  ASSIGN_OR_STOP(const std::vector<Json> catalogs, List("catalogs", ""));
  for (const Json& catalog : catalogs) {
    const std::string in_catalog = "&catalog_name=" + arrow::util::UriEscape(Text(catalog, "name"));
    ASSIGN_OR_STOP(const std::vector<Json> schemas, List("schemas", in_catalog));
    for (const Json& schema : schemas) {
      ASSIGN_OR_STOP(
          const std::vector<Json> tables,
          List("tables",
               absl::StrCat(in_catalog, "&omit_properties=true&omit_columns=true",
                            "&schema_name=", arrow::util::UriEscape(Text(schema, "name")))));
      for (const Json& table : tables) {
        Learn(table);
        if (Text(table, "table_id") == id)
          return TableName{Text(catalog, "name"), Text(schema, "name"), Text(table, "name")};
      }
    }
  }
  return Deny(absl::StrCat("No table that the caller can list has the id ", id, "."));
}

RulingOr<std::string> Catalog::StagingLocation(const std::string& id) {
  ASSIGN_OR_STOP(const Json reply,
                 Get(absl::StrCat(kApi, "/delta/v1/staging-tables/", id, "/credentials")));
  return Text(reply.at("storage-credentials").at(0), "prefix");
}

void Catalog::Learn(const Json& table) {
  TableName name{Text(table, "catalog_name"), Text(table, "schema_name"), Text(table, "name")};
  if (CheckName(name.catalog).ok() && CheckName(name.schema).ok() && CheckName(name.table).ok())
    names_.Insert(Text(table, "table_id"), std::make_shared<const TableName>(std::move(name)), 1);
}

}  // namespace deltapolicy::unity
