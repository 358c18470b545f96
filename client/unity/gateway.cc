#include "client/unity/gateway.h"

#include <memory>
#include <optional>

#include <vector>
#include "absl/hash/hash.h"
#include "absl/log/log.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "client/unity/bodies.h"
#include "client/unity/catalog.h"
#include "client/unity/suggestions.h"
#include "client/unity/table_gate.h"
#include "lib/text/text.h"
#include "re2/re2.h"

namespace deltapolicy::unity {
namespace {

using enum Route::Kind;
using gateway::Allow, gateway::Deny, gateway::OrDeny;

constexpr absl::Duration kDenialLasts = absl::Seconds(10);
const LazyRE2 kId = {"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"};

Ruling CheckId(const std::string& id) {
  return RE2::FullMatch(id, *kId) ? Allow()
                                  : Deny(absl::StrCat(Quote(id), " is not a table's id."));
}

// Its position in kOperations.
size_t OperationOf(Route::Kind kind) {
  switch (kind) {
    case kCreate:
    case kOldCreate:
      return 1;
    case kUpdate:
    case kOldCommit:
    case kIcebergChange:
      return 2;
    case kRename:
    case kContainerUpdate:
      return 3;
    case kDrop:
    case kContainerDrop:
      return 4;
    case kStage:
    case kPassThrough:
    case kOldGet:
      break;
  }
  return 0;
}

bool Succeeded(const http::Response& response) { return response.status / 100 == 2; }

http::Response Failure(std::string_view target, int status, std::string_view outcome,
                       const std::string& message) {
  const Json body =
      absl::StrContains(target, "/delta/v1/")
          ? Json{{"error",
                  {{"message", message},
                   {"type", status == 400 ? "BadRequestException" : "InternalServerErrorException"},
                   {"code", status}}}}
          : Json{{"error_code", status == 400 ? "INVALID_ARGUMENT" : "UNAVAILABLE"},
                 {"message", message}};
  return {status,
          {{"Content-Type", "application/json"}, {"delta-policy-outcome", std::string(outcome)}},
          body.dump(-1, ' ', false, Json::error_handler_t::replace)};
}

}  // namespace

// One request, from its check to the catalog's answer.
class Gateway::Exchange {
 public:
  Exchange(Gateway& gateway, gateway::Call& call, http::Request request)
      : gateway_(gateway),
        call_(call),
        request_(std::move(request)),
        catalog_(gateway.catalog_, request_.headers, gateway.names_),
        gate_(call) {}

  http::Response Run() {
    const absl::StatusOr<Route> route = RouteOf(request_.method, request_.target);
    Ruling ruling = route.ok() ? Check(*route) : OrDeny(route.status());
    // Its writer has given the change up, and may be about to make it again.
    if (ruling.allowed() && !call_.subject().empty() && request_.is_abandoned())
      ruling = gateway::CouldNotAsk("the writer hung up, so the change was not passed on");
    if (!ruling.allowed()) return Stop(ruling);
    if (!call_.subject().empty() && !late_) call_.Record(ruling);
    absl::StatusOr<http::Response> reply =
        gateway_.catalog_.Send(request_, request_.method == "GET" || request_.method == "HEAD");
    // Spark takes a conflict with its own commit for another writer's, and commits it again.
    if (reply.ok() && reply->status == 409 && commit_) {
      const RulingOr<bool> landed = HasLanded(commit_->first, commit_->second);
      if (landed.ruling().outcome == Outcome::kCouldNotAsk) return Stop(landed.ruling());
      if (landed.has_value() && *landed) reply = SuccessOf(*route);
    }
    if (!reply.ok()) {
      call_.RecordUnreachable();
      return Failure(request_.target, 502, "catalog-unreachable",
                     absl::StrCat("The catalog did not answer: ", reply.status().message()));
    }
    if (Succeeded(*reply)) {
      Remember(*route, *reply);
      if (const Ruling added = route->kind == kStage ? AddDefaults(route->name, *reply) : Allow();
          !added.allowed())
        return Stop(added);
    } else if (!call_.subject().empty()) {
      LOG(INFO) << "passed on " << call_.subject() << "; the catalog said " << reply->status;
    }
    return *std::move(reply);
  }

 private:
  // Engines take a 400 as final, and show its body. Anything short of a denial must be tried again:
  // the request may be the retry of a commit that has landed, and a rerun would double its rows.
  http::Response Stop(const Ruling& ruling) {
    if (earlier_denial_ != nullptr) return earlier_denial_->response;
    if (catalog_.refusal()) return *catalog_.refusal();
    if (catalog_.unreachable()) {
      call_.RecordUnreachable();
      return Failure(request_.target, 503, "catalog-unreachable",
                     absl::StrCat("The catalog did not answer: ", ruling.reason));
    }
    const bool denied = ruling.outcome == Outcome::kDenied;
    http::Response response =
        Failure(request_.target, denied ? 400 : 503, NameOf(ruling.outcome), call_.Record(ruling));
    if (denied && creation_key_) {
      gateway_.denied_creations_.Insert(
          *creation_key_,
          std::make_shared<const Denial>(Denial{response, absl::Now() + kDenialLasts}), 1);
    }
    return response;
  }

  // True for a repeat of a creation that was just denied. A corrected one differs in what it says
  // of the table, or has a staging table of its own.
  bool WasJustDenied(const Creation& creation) {
    if (!creation.managed) return false;
    Json body = body_;
    body.erase("last-commit-timestamp-ms");
    if (body.contains("properties") && body["properties"].is_object())
      body["properties"].erase("delta.lastCommitTimestamp");
    creation_key_ =
        absl::HashOf(request_.target, body.dump(), call_.policy_digest(), request_.certificate_name,
                     http::ValueOf(request_.headers, "Authorization"),
                     http::ValueOf(request_.headers, "Cookie"));
    earlier_denial_ = gateway_.denied_creations_.Lookup(*creation_key_);
    if (earlier_denial_ != nullptr && earlier_denial_->until < absl::Now())
      earlier_denial_ = nullptr;
    return earlier_denial_ != nullptr;
  }

  RulingOr<bool> HasLanded(const CatalogTable& table, const StagedCommit& commit) {
    try {
      ASSIGN_OR_STOP(const CatalogTable now, catalog_.Load(table.name));
      if (now.id != table.id) return false;
      return gate_.HasLanded(now, commit);
    } catch (const Json::exception& error) {
      return gateway::CouldNotAsk(absl::StrCat("the catalog's table is malformed: ", error.what()));
    }
  }

  // What the catalog answers to a commit that it takes: nothing, or on the Delta API the table.
  absl::StatusOr<http::Response> SuccessOf(const Route& route) const {
    if (route.kind == kOldCommit)
      return http::Response{200, {{"Content-Type", "application/json"}}, "{}"};
    return gateway_.catalog_.Send({"GET", request_.target, request_.headers}, /*repeatable=*/true);
  }

  Ruling AddDefaults(TableName name, http::Response& reply) {
    try {
      ASSIGN_OR_STOP(Json staged, gateway::OrCouldNotAsk(ParseBody(reply.body)));
      name.table = Text(body_, "name");
      ASSIGN_OR_STOP(const auto defaults,
                     call_.checks().DefaultsFor({name.Full(), Text(staged, "location")}));
      if (defaults.empty()) return Allow();
      Suggest(defaults, staged);
      reply.body = staged.dump();
      return Allow();
    } catch (const Json::exception& error) {
      return gateway::CouldNotAsk(absl::StrCat("the staging table is malformed: ", error.what()));
    }
  }

  void Remember(const Route& route, const http::Response& reply) {
    if (after_ != nullptr)
      gateway_.states_.Insert(table_id_, after_, static_cast<int64_t>(after_->SpaceUsedLong()));
    if (route.kind != kOldGet && route.kind != kOldCreate) return;
    try {
      catalog_.Learn(ParseBody(reply.body).value_or(Json()));
    } catch (const Json::exception& error) {
      LOG(WARNING) << "the catalog's table has no name: " << Printable(error.what());
    }
  }

  Ruling Check(const Route& route) {
    call_.SetOperation(OperationOf(route.kind));
    // A server that honours these would take a GET for a POST.
    for (const char* name : {"X-HTTP-Method", "X-HTTP-Method-Override", "X-Method-Override"})
      http::Remove(name, request_.headers);
    if (route.kind == kPassThrough || route.kind == kOldGet) return Allow();
    try {
      if (route.kind == kDrop || route.kind == kContainerDrop) return Drop(route);
      ASSIGN_OR_STOP(body_, OrDeny(ParseBody(request_.body)));
      RETURN_UNLESS_ALLOWED(CheckBody(route));
    } catch (const Json::exception& error) {
      return Deny(absl::StrCat("A field of the request, or of the catalog's reply, is malformed: ",
                               error.what()));
    }
    // The catalog gets what was checked, however it would read a repeated key or another encoding.
    // It also takes parameters from the query.
    request_.body = body_.dump();
    request_.target = request_.target.substr(0, request_.target.find('?'));
    http::Remove("Content-Encoding", request_.headers);
    http::Remove("Content-Type", request_.headers);
    request_.headers.emplace_back("Content-Type", "application/json");
    return Allow();
  }

  Ruling CheckBody(const Route& route) {
    switch (route.kind) {
      case kCreate:
        return Create(route.name);
      case kOldCreate:
        return OldCreate();
      case kUpdate:
        return UpdateTable(route.name);
      case kOldCommit:
        return OldCommit();
      case kRename:
        return Rename(route.name);
      case kIcebergChange:
        return IcebergChange(route.name);
      case kContainerUpdate:
        if (Member(body_, "new_name").is_null() || Text(body_, "new_name") == route.name.catalog)
          return Allow();
        call_.SetSubject({}, "renaming a catalog or a schema");
        return call_.checks().CheckNamespaceRename();
      case kStage:
        // The answer is to be read here.
        http::Remove("Accept-Encoding", request_.headers);
        break;
      case kDrop:
      case kContainerDrop:
      case kPassThrough:
      case kOldGet:
        break;
    }
    return Allow();
  }

  Ruling Create(const TableName& schema) {
    ASSIGN_OR_STOP(Creation creation, OrDeny(ReadCreation(schema, body_)));
    if (WasJustDenied(creation)) return Deny({});
    RETURN_UNLESS_ALLOWED(catalog_.CheckRights(
        schema.Path(),
        {{"name", ""}, {"table-type", body_["table-type"]}, {"location", creation.location}},
        creation.managed ? "" : "Table name is required"));
    return CheckCreation(std::move(creation), "location");
  }

  Ruling OldCreate() {
    ASSIGN_OR_STOP(std::optional<Creation> creation, OrDeny(ReadOldCreation(body_)));
    if (!creation) return Allow();
    if (WasJustDenied(*creation)) return Deny({});
    RETURN_UNLESS_ALLOWED(
        catalog_.CheckRights(absl::StrCat(kApi, "/tables"),
                             {{"name", ""},
                              {"catalog_name", creation->name.catalog},
                              {"schema_name", creation->name.schema},
                              {"table_type", creation->managed ? "MANAGED" : "EXTERNAL"},
                              {"storage_location", creation->location}},
                             creation->managed ? "" : "Name cannot be empty"));
    return CheckCreation(*std::move(creation), "storage_location");
  }

  Ruling CheckCreation(Creation creation, const char* location_field) {
    call_.SetSubject({creation.name.Full(), creation.location},
                     "the creation of " + creation.name.Full());
    if (creation.managed) {
      // A staging table's folder is named for its id. Its location is the catalog's to say.
      const std::string_view folder = absl::StripSuffix(creation.location, "/");
      const std::string id(folder.substr(folder.rfind('/') + 1));
      RETURN_UNLESS_ALLOWED(CheckId(id));
      ASSIGN_OR_STOP(creation.location, catalog_.StagingLocation(id));
      body_[location_field] = creation.location;
    }
    return gate_.CheckCreation(creation);
  }

  Ruling UpdateTable(const TableName& name) {
    ASSIGN_OR_STOP(const Update update, OrDeny(ReadUpdate(body_)));
    RETURN_UNLESS_ALLOWED(catalog_.CheckRights(
        name.Path(), {{"requirements", Json::array()}, {"updates", Json::array()}}));
    ASSIGN_OR_STOP(const CatalogTable table, catalog_.Load(name));
    // With the id pinned, the catalog refuses if another table has taken the name meanwhile.
    bool pinned = false;
    for (const Json& each : Items(body_, "requirements"))
      pinned |= Text(each, "type") == "assert-table-uuid" && Text(each, "uuid") == table.id;
    if (!pinned) {
      return Deny(absl::StrCat("It lacks assert-table-uuid with the id of ", name.Full(), "."));
    }
    RETURN_UNLESS_ALLOWED(CheckUpdate(table, update));
    if (late_) {
      std::erase_if(body_["updates"].get_ref<Json::array_t&>(),
                    [](const Json& each) { return Text(each, "action") != "add-commit"; });
    }
    return Allow();
  }

  Ruling OldCommit() {
    const Update update = ReadOldCommit(body_);
    const std::string id = Text(body_, "table_id");
    RETURN_UNLESS_ALLOWED(CheckId(id));
    RETURN_UNLESS_ALLOWED(
        catalog_.CheckRights(absl::StrCat(kApi, "/delta/preview/commits"),
                             {{"table_id", id}, {"table_uri", Text(body_, "table_uri")}}));
    ASSIGN_OR_STOP(const CatalogTable table, catalog_.LoadById(id));
    RETURN_UNLESS_ALLOWED(CheckUpdate(table, update));
    if (late_) {
      body_.erase("metadata");
      body_.erase("latest_backfilled_version");
    }
    return Allow();
  }

  Ruling CheckUpdate(const CatalogTable& table, const Update& update) {
    call_.SetSubject(
        RefOf(table),
        update.commit ? absl::StrCat("version ", update.commit->version, " of ", table.name.Full())
                      : "an update of " + table.name.Full(),
        update.commit ? std::optional(update.commit->version) : std::nullopt);
    if (!table.managed) return gate_.CheckExternalUpdate(table, update);
    if (!update.commit && update.changes_metadata)
      return Deny("A managed table's metadata changes only with a commit.");
    if (update.commit) {
      RETURN_UNLESS_ALLOWED(CheckCommit(table, update));
    }
    return update.published_version && !late_
               ? gate_.CheckPublished(table, *update.published_version)
               : Allow();
  }

  Ruling CheckCommit(const CatalogTable& table, const Update& update) {
    commit_.emplace(table, *update.commit);
    const auto is_late = [&](const CatalogTable& now) {
      return update.commit->version > 0 && update.commit->version <= now.latest_version;
    };
    late_ = is_late(table);
    if (late_) return Allow();
    RulingOr<v1::Table> after =
        gate_.CheckCommit(table, update, gateway_.states_.Lookup(table.id).get());
    if (!after.has_value()) {
      // Another writer may have won while this commit was being read.
      const RulingOr<CatalogTable> now = catalog_.Load(table.name);
      if (!now.has_value()) return now.ruling();
      late_ = now->id == table.id && is_late(*now);
      return late_ ? Allow() : after.ruling();
    }
    table_id_ = table.id;
    after_ = std::make_shared<const v1::Table>(*std::move(after));
    return Allow();
  }

  Ruling Rename(const TableName& name) {
    const TableName to{name.catalog, name.schema, Text(body_, "new-name")};
    RETURN_UNLESS_ALLOWED(OrDeny(CheckName(to.table)));
    RETURN_UNLESS_ALLOWED(catalog_.CheckRights(name.Path() + "/rename", {{"new-name", ""}}));
    ASSIGN_OR_STOP(const CatalogTable table, catalog_.Load(name));
    call_.SetSubject(RefOf(table), "renaming " + name.Full());
    return gate_.CheckRename(table, to);
  }

  // The catalog is asked first, so that a stranger learns nothing of the policy.
  Ruling Drop(const Route& route) {
    const TableName& name = route.name;
    if (route.kind == kContainerDrop) {
      const bool is_catalog = name.schema.empty();
      const std::string full =
          is_catalog ? name.catalog : absl::StrCat(name.catalog, ".", name.schema);
      RETURN_UNLESS_ALLOWED(
          catalog_.CheckVisible(absl::StrCat(kApi, is_catalog ? "/catalogs/" : "/schemas/", full)));
      call_.SetSubject({full, ""}, "dropping " + Printable(full));
      return call_.checks().CheckNamespaceDrop(full, is_catalog);
    }
    ASSIGN_OR_STOP(const std::optional<std::string> location, catalog_.LocationIfDelta(name));
    if (!location) return Allow();
    call_.SetSubject({name.Full(), *location}, "dropping " + name.Full());
    return call_.checks().CheckDrop({name.Full(), *location});
  }

  // Native Iceberg tables are not ours to check.
  Ruling IcebergChange(const TableName& in_path) {
    ASSIGN_OR_STOP(const std::vector<TableName> names, OrDeny(ReadIcebergTables(in_path, body_)));
    for (const TableName& name : names) {
      ASSIGN_OR_STOP(const std::optional<std::string> location, catalog_.LocationIfDelta(name));
      if (!location) continue;
      call_.SetSubject({name.Full(), *location}, "an update of " + name.Full());
      return Deny("A Delta table changes only through Delta's API.");
    }
    return Allow();
  }

  Gateway& gateway_;
  gateway::Call& call_;
  http::Request request_;
  Catalog catalog_;
  TableGate gate_;
  Json body_;
  // True for a commit whose version is taken. That goes on alone and unchecked, since the catalog
  // can only answer with a conflict, or with the success that a retry missed.
  bool late_ = false;
  std::optional<std::pair<CatalogTable, StagedCommit>> commit_;
  std::optional<size_t> creation_key_;
  std::shared_ptr<const Denial> earlier_denial_;
  std::string table_id_;
  std::shared_ptr<const v1::Table> after_;
};

http::Response Gateway::Handle(gateway::Call& call, http::Request request) {
  return Exchange(*this, call, std::move(request)).Run();
}

}  // namespace deltapolicy::unity
