#include "tests/fuzz/targets.h"

#include <algorithm>
#include <string>

#include "absl/log/check.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "client/cli/properties/property_file.h"
#include "client/input/encoding.h"
#include "client/s3/aws_chunks.h"
#include "client/s3/request.h"
#include "lib/commit/replay.h"
#include "lib/evaluator.h"
#include "lib/findings/refusal.h"
#include "lib/properties/column_list.h"
#include "lib/properties/interval.h"
#include "lib/schema/column_finder.h"
#include "lib/schema/rewrite.h"
#include "lib/text/unicode.h"
#include "re2/re2.h"
#include "server/runtime/http/request_parser.h"

namespace deltapolicy {
namespace {

template <typename Response>
void CheckVerdict(const absl::Status& status, const Response& response) {
  if (absl::IsResourceExhausted(status)) return;
  CHECK_OK(status);
  const bool has_error =
      std::ranges::count(response.findings(), v1::SEVERITY_ERROR, &v1::Finding::severity) > 0;
  CHECK_EQ(response.verdict(), has_error ? v1::VERDICT_DENIED : v1::VERDICT_ALLOWED);
  // A client could not parse a response with a string that is not UTF-8.
  CHECK(Response().ParseFromString(response.SerializeAsString()));
}

void Intervals(std::string_view input) {
  const std::optional<Interval> interval = ParseInterval(input);
  if (!interval || interval->TotalMicroseconds() < 0) return;
  const int64_t total = interval->TotalMicroseconds();
  CHECK_EQ(ParseInterval(PortableInterval(total)).value().TotalMicroseconds(), total);
}

void ColumnLists(std::string_view input) {
  const std::optional<ColumnList> list = ParseColumnList(input);
  if (!list) return;
  const std::string written = absl::StrJoin(
      list->paths, ",", [](std::string* out, const ColumnPath& path) { *out += PathText(path); });
  CHECK(ParseColumnList(written).value().paths == list->paths);
}

void Schemas(std::string_view input) {
  const auto schema = Schema::Parse(input, 100);
  if (schema->valid()) {
    const auto rewritten = Schema::Parse(WithoutMetadata(*schema, kMappingMetadataKeys), 100);
    CHECK(rewritten->valid() && !rewritten->Has(kMappingMetadata));
    CHECK_EQ(rewritten->columns().size(), schema->columns().size());
  }
  // The transport refuses any other string.
  if (!IsUtf8(input)) return;
  v1::PlanTableChangeRequest request;
  request.mutable_create()->set_schema_string(input);
  (input.size() % 2 == 0 ? request.mutable_create()->add_partition_columns()
                         : request.mutable_create()->add_clustering_columns())
      ->assign("b");
  (*request.mutable_create()->mutable_properties())["delta.enableIcebergCompatV3"] =
      input.size() % 3 == 0 ? "true" : "false";
  (*request.mutable_create()->mutable_properties())["delta.dataSkippingStatsColumns"] =
      "a.element.c";
  v1::PlanTableChangeResponse response;
  CheckVerdict(Evaluator().PlanTableChange(request, response), response);
}

// As a first commit, and then on top of the table that it leaves, good or bad.
void Commits(std::string_view input) {
  v1::ValidateCommitRequest request;
  request.set_commit_bytes(input);
  v1::ValidateCommitResponse first, second;
  CheckVerdict(Evaluator().ValidateCommit(request, first), first);
  *request.mutable_current() = ReplayCommit({}, input.substr(0, input.size() / 2)).table;
  CheckVerdict(Evaluator().ValidateCommit(request, second), second);
}

void PropertyFiles(std::string_view input) {
  const auto file = cli::ParsePropertyFile(input);
  if (!file.ok()) return;
  v1::ValidatePropertiesRequest request;
  request.mutable_properties()->insert(file->properties.begin(), file->properties.end());
  *request.mutable_session_conf() = request.properties();
  v1::ValidatePropertiesResponse response;
  CheckVerdict(Evaluator().ValidateProperties(request, response), response);
}

void Policies(std::string_view input) {
  const auto policy = Policy::Parse(input, "policy");
  if (!policy.ok()) return;
  v1::PlanTableChangeRequest request;
  request.set_table_name("prod.bi.orders");
  (*request.mutable_create()->mutable_properties())["delta.enableDeletionVectors"] = "TRUE";
  v1::PlanTableChangeResponse response;
  CheckVerdict(Evaluator(*policy).PlanTableChange(request, response), response);
}

void Scripts(std::string_view input) {
  if (!IsUtf8(input)) return;
  static const auto& policy = *new auto(
      Policy::Parse(
          "{version: 1, rules: [{name: r, tables: ['*'], deny_changes: [drop_column, replace, "
          "remove_rows, drop_table]}]}",
          "policy")
          .value());
  v1::CheckSqlRequest request;
  request.add_files()->set_text(input);
  request.set_delta_version(input.size() % 4 == 0 ? "3.2" : "");
  request.set_vendor(input.size() % 2 == 0 ? "" : input.size() % 6 == 1 ? "fabric" : "databricks");
  if (input.size() % 5 == 0 || input.starts_with("# "))
    request.mutable_files(0)->set_kind(v1::FILE_KIND_PYTHON);
  request.set_go_lines(input.size() % 3 == 0);
  request.set_brace_placeholders(input.size() % 7 == 0);
  if (input.starts_with('{')) request.mutable_files(0)->set_kind(v1::FILE_KIND_JUPYTER);
  v1::CheckSqlResponse response;
  const absl::Status status = Evaluator(policy).CheckSql(request, response);
  if (input.starts_with('{')) {
    CHECK(status.ok() || RefusalOf(status).has_value());
    return;
  }
  CheckVerdict(status, response);
  const auto lines = std::ranges::count(input, '\n') + 1;
  for (const v1::Finding& finding : response.findings()) CHECK_LE(finding.source().line(), lines);
}

// Whatever reaches a commit's key, as the most lenient store would read it, must not pass
// unchecked.
void S3Requests(std::string_view input) {
  static constexpr LazyRE2 kCommitPath = {R"(/_delta_log/+\d+\.json/*$)"};
  http::RequestParser parser(1 << 20);
  std::string body;
  const auto keep = [&](std::string_view bytes) { return body += bytes, bytes.size(); };
  for (size_t taken = 1; taken > 0 && !parser.is_done(); input.remove_prefix(taken)) {
    const absl::StatusOr<size_t> result = parser.Put(input, keep);
    if (!result.ok()) return;
    taken = *result;
  }
  if (!parser.has_head()) return;
  http::Request& request = parser.request();
  s3::AuthorizationOf(request);
  const absl::StatusOr<std::string> bucket = s3::AddressToStore({{"store.example"}}, request);
  if (!bucket.ok()) return;
  const absl::StatusOr<std::optional<s3::Commit>> commit = s3::CommitOf(request, *bucket);
  const std::string path = absl::StrReplaceAll(
      request.path(),
      {{"%5F", "_"}, {"%5f", "_"}, {"%2F", "/"}, {"%2e", "."}, {"%30", "0"}, {"\\", "/"}});
  if (request.method == "PUT" && RE2::PartialMatch(path, *kCommitPath))
    CHECK(!commit.ok() || commit->has_value());

  std::string whole, bytewise;
  const bool decodes =
      s3::ChunkDecoder().Put(body, [&](std::string_view data) { whole += data; }).ok();
  s3::ChunkDecoder decoder;
  CHECK_EQ(decodes, std::ranges::all_of(body, [&](const char& byte) {
             return decoder.Put({&byte, 1}, [&](std::string_view data) { bytewise += data; }).ok();
           }));
  CHECK_EQ(whole, bytewise);
}

constexpr FuzzTarget kTargets[] = {
    {"column_lists", ColumnLists},
    {"commits", Commits},
    {"intervals", Intervals},
    {"policies", Policies},
    {"property_files", PropertyFiles},
    {"s3_requests", S3Requests},
    {"schemas", Schemas},
    {"scripts", Scripts},
};

}  // namespace

std::span<const FuzzTarget> FuzzTargets() { return kTargets; }

}  // namespace deltapolicy
