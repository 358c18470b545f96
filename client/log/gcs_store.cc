#include "client/log/gcs_store.h"

#include <simdjson.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "client/log/google_credentials.h"
#include "client/log/listing_pages.h"
#include "client/log/store_http.h"
#include "lib/status_macros.h"
#include "re2/re2.h"

namespace deltapolicy::delta_log {
namespace {

using Json = simdjson::simdjson_result<simdjson::dom::element>;

constexpr absl::Duration kGcsPause = absl::Milliseconds(200);
constexpr int kPartialContent = 206, kNotFound = 404, kPastTheEnd = 416;
constexpr std::string_view kFields = "kind,nextPageToken,prefixes,items(name,size,updated)";

const LazyRE2 kContentRange = {R"(bytes (\d+)-(\d+)/(\d+))"};

absl::Status Malformed() {
  return absl::UnknownError("the answer from GCS is truncated or malformed");
}

bool MayPass(int status) { return status == 408 || status == 429 || status >= 500; }

absl::Status FaultOf(const StoreHttp::Response& response) {
  simdjson::dom::parser parser;
  std::string_view reason;
  const bool has_reason = parser.parse(response.body)["error"]["message"].get(reason) == 0;
  return {response.status == kNotFound ? absl::StatusCode::kNotFound : absl::StatusCode::kUnknown,
          absl::StrCat("GCS answered ", response.status, has_reason ? ": " : "", reason)};
}

// A field that is absent keeps the value that it has.
template <typename T>
bool ReadOptional(const Json& field, T& value) {
  return field.error() == simdjson::NO_SUCH_FIELD || field.get(value) == simdjson::SUCCESS;
}

// The API writes sizes as strings.
bool ReadSize(const Json& field, int64_t& size) {
  std::string_view text;
  return field.get(text) == simdjson::SUCCESS && absl::SimpleAtoi(text, &size) && size >= 0;
}

absl::StatusOr<Page> ParsePage(const std::string& body) {
  simdjson::dom::parser parser;
  const Json json = parser.parse(body);
  // Some other JSON would look like an empty folder.
  std::string_view kind, token;
  if (json["kind"].get(kind) != simdjson::SUCCESS || kind != "storage#objects" ||
      !ReadOptional(json["nextPageToken"], token))
    return Malformed();
  Page page{.next_token = std::string(token)};
  for (const bool folders : {false, true}) {
    const Json field = json[folders ? "prefixes" : "items"];
    if (field.error() == simdjson::NO_SUCH_FIELD) continue;
    simdjson::dom::array items;
    if (field.get(items) != simdjson::SUCCESS) return Malformed();
    for (const simdjson::dom::element item : items) {
      Entry& entry = page.entries.emplace_back(Entry{.name = {}, .is_folder = folders});
      std::string_view name, time;
      const bool read =
          folders
              ? item.get(name) == simdjson::SUCCESS
              : item["name"].get(name) == simdjson::SUCCESS && ReadSize(item["size"], entry.size) &&
                    item["updated"].get(time) == simdjson::SUCCESS &&
                    absl::ParseTime(absl::RFC3339_full, time, &entry.modified, nullptr);
      if (!read) return Malformed();
      entry.name = name;
    }
  }
  return page;
}

class Gcs final : public ObjectStore {
 public:
  Gcs(const GcsSettings& settings, const std::string& bucket, const std::string& roots_file,
      RetryPolicy retry)
      : objects_(absl::StrCat(settings.url, "/b/", bucket, "/o")),
        authorize_(settings.anonymous ? nullptr
                                      : GoogleDefaultCredentials(roots_file, retry.timeout)),
        http_(roots_file, retry.timeout),
        attempts_(retry.attempts) {}

  absl::StatusOr<Entries> List(const std::string& folder, const ListRange& range) const override {
    return ListPages(folder, range, [this](const PageRequest& request) -> absl::StatusOr<Page> {
      std::string url = absl::StrCat(objects_, "?delimiter=%2F&prettyPrint=false");
      const auto add = [&](std::string_view name, std::string_view value) {
        if (!value.empty()) absl::StrAppend(&url, "&", name, "=", StoreHttp::Escape(value));
      };
      add("prefix", request.prefix);
      add("startOffset", request.after);
      add("pageToken", request.token);
      add("fields", kFields);
      ASSIGN_OR_RETURN(const StoreHttp::Response response, Get(url));
      return ParsePage(response.body);
    });
  }

  absl::StatusOr<int64_t> SizeOf(const std::string& key) const override {
    ASSIGN_OR_RETURN(const StoreHttp::Response response, Get(UrlOf(key) + "?fields=size"));
    simdjson::dom::parser parser;
    int64_t size = 0;
    if (!ReadSize(parser.parse(response.body)["size"], size)) return Malformed();
    return size;
  }

  absl::StatusOr<Piece> Read(const std::string& key, int64_t at, int64_t count) const override {
    ASSIGN_OR_RETURN(
        StoreHttp::Response response,
        Get(UrlOf(key) + "?alt=media", {absl::StrCat("Range: bytes=", at, "-", at + count - 1)}));
    if (response.status == kPastTheEnd) return Piece();
    const int64_t length = std::ssize(response.body);
    if (response.status != kPartialContent)
      return Piece{response.body.substr(std::min(at, length), count), length};
    int64_t first = 0, last = 0, size = 0;
    if (!RE2::FullMatch(response.headers["content-range"], *kContentRange, &first, &last, &size) ||
        first != at || last - first != length - 1)
      return Malformed();
    return Piece{std::move(response.body), size};
  }

 private:
  std::string UrlOf(const std::string& key) const {
    return absl::StrCat(objects_, "/", StoreHttp::Escape(key));
  }

  absl::StatusOr<StoreHttp::Response> Get(const std::string& url,
                                          std::vector<std::string> headers = {}) const {
    if (authorize_) {
      ASSIGN_OR_RETURN(headers.emplace_back(), authorize_());
    }
    for (int attempt = 1;; ++attempt) {
      absl::StatusOr<StoreHttp::Response> response = http_.Send({"GET", url, headers});
      if (attempt < attempts_ && (!response.ok() || MayPass(response->status))) {
        absl::SleepFor(kGcsPause * attempt);
        continue;
      }
      if (!response.ok())
        return absl::UnknownError(
            absl::StrCat("no answer from GCS: ", response.status().message()));
      const int status = response->status;
      if (status == 200 || status == kPartialContent || status == kPastTheEnd) return response;
      return FaultOf(*response);
    }
  }

  const std::string objects_;
  const Authorizer authorize_;
  const StoreHttp http_;
  const int attempts_;
};

}  // namespace

std::shared_ptr<const ObjectStore> GcsStore(const GcsSettings& settings, const std::string& bucket,
                                            const std::string& roots_file, RetryPolicy retry) {
  return std::make_shared<Gcs>(settings, bucket, roots_file, retry);
}

}  // namespace deltapolicy::delta_log
