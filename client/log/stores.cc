#include "client/log/stores.h"

#include <arrow/filesystem/s3fs.h>
#include <arrow/io/type_fwd.h>
#include <arrow/result.h>
#include <arrow/util/uri.h>

#include <cstdlib>
#include <memory>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "client/log/azure_store.h"
#include "client/log/gcs_store.h"
#include "client/log/object_store.h"
#include "client/log/s3_lister.h"
#include "client/log/store_settings.h"
#include "client/system_roots.h"
#include "lib/status_macros.h"
#include "re2/re2.h"

namespace deltapolicy::delta_log {
namespace {

namespace fs = arrow::fs;

// So that the tables of a bucket that does not answer do not each wait for it.
constexpr absl::Duration kFailureLasts = absl::Seconds(2);

const LazyRE2 kScheme = {R"(([A-Za-z][A-Za-z0-9+.-]*):/)"};
const LazyRE2 kLocalUri = {R"((?is)file:(?://(?:localhost)?)?(/.*))"};
const LazyRE2 kCloudUri = {R"((?s)[^:]+://([^/]*)(.*))"};
const LazyRE2 kBucket = {R"([A-Za-z0-9._-]+)"};

absl::Status CannotOpen(std::string_view uri, std::string_view reason) {
  return absl::UnavailableError(absl::StrCat(uri, ": ", reason));
}

arrow::Status StartS3() {
  static const arrow::Status started = [] {
    ARROW_RETURN_NOT_OK(fs::Initialize({SystemRootsFile(), ""}));
    // It also bounds the connections of a file system.
    ARROW_RETURN_NOT_OK(arrow::io::SetIOThreadPoolCapacity(kS3Connections));
    ARROW_RETURN_NOT_OK(fs::EnsureS3Initialized());
    // Arrow makes a static with its first file system, and needs it when it finalizes. Exit
    // handlers run in reverse, so that file system must come first. It makes no request.
    fs::S3Options first = fs::S3Options::Anonymous();
    first.region = "us-east-1";
    ARROW_RETURN_NOT_OK(fs::S3FileSystem::Make(first));
    std::atexit([] { static_cast<void>(fs::EnsureS3Finalized()); });
    return arrow::Status::OK();
  }();
  return started;
}

absl::StatusOr<Storage> OpenS3(const std::string& uri, const std::string& bucket,
                               RetryPolicy retry) {
  if (const arrow::Status started = StartS3(); !started.ok())
    return CannotOpen(uri, started.message());
  const S3Settings settings = S3SettingsOf(ProcessEnvironment);
  fs::S3Options options = fs::S3Options::Defaults();
  options.scheme = settings.scheme;
  options.endpoint_override = settings.endpoint;
  options.region = settings.region;
  options.connect_timeout = options.request_timeout = absl::ToDoubleSeconds(retry.timeout);
  options.retry_strategy = fs::S3RetryStrategy::GetAwsStandardRetryStrategy(retry.attempts);
  if (settings.region_is_hint) {
    const absl::StatusOr<std::string> region =
        S3RegionOf(bucket, options, SystemRootsFile(), retry.attempts);
    if (!region.ok()) return CannotOpen(uri, region.status().message());
    options.region = *region;
  }
  const auto opened = fs::S3FileSystem::Make(options);
  if (!opened.ok()) return CannotOpen(uri, opened.status().message());
  return Storage(*opened, uri, bucket, S3Lister(options, SystemRootsFile(), retry.attempts));
}

absl::StatusOr<Storage> OpenAzure(const std::string& uri, const std::string& authority,
                                  RetryPolicy retry) {
  ASSIGN_OR_RETURN(const AzureSettings settings, AzureSettingsOf(authority, ProcessEnvironment));
  const auto store = AzureStore(settings, SystemRootsFile(), retry);
  if (!store.ok()) return CannotOpen(uri, store.status().message());
  return StorageOf(*store, uri);
}

absl::StatusOr<Storage> Open(const std::string& scheme, const std::string& authority,
                             RetryPolicy retry) {
  const std::string uri = absl::StrCat(scheme, "://", authority);
  if (scheme == "abfss" || scheme == "abfs") return OpenAzure(uri, authority, retry);
  if (scheme != "s3" && scheme != "s3a" && scheme != "gs") {
    return absl::InvalidArgumentError(
        absl::StrCat("cannot read ", scheme,
                     ": locations; give a local path, or file:, s3:, s3a:, abfss: or gs:"));
  }
  if (!RE2::FullMatch(authority, *kBucket)) {
    // The authority is not repeated, since what breaks it may be a credential.
    return absl::InvalidArgumentError(absl::StrCat(
        "expected ", scheme, "://BUCKET/PATH, with any credentials in the environment"));
  }
  if (scheme != "gs") return OpenS3(uri, authority, retry);
  return StorageOf(GcsStore(GcsSettingsOf(ProcessEnvironment), authority, SystemRootsFile(), retry),
                   uri);
}

// A local path has no scheme.
struct Parts {
  std::string scheme, authority, path;
};

absl::StatusOr<Parts> Split(std::string_view location) {
  Parts parts;
  if (std::string_view rest = location; !RE2::Consume(&rest, *kScheme, &parts.scheme))
    return Parts{"", "", std::string(location)};
  absl::AsciiStrToLower(&parts.scheme);
  if (RE2::FullMatch(location, *kLocalUri, &parts.path) && !parts.path.starts_with("//"))
    return Parts{"", "", arrow::util::UriUnescape(parts.path)};
  if (parts.scheme == "file") return FaultIn(location, "a file: URI may name no other host");
  RE2::FullMatch(location, *kCloudUri, &parts.authority, &parts.path);
  while (parts.path.ends_with('/')) parts.path.pop_back();
  return parts;
}

}  // namespace

absl::StatusOr<std::string> PathOf(std::string_view location) {
  ASSIGN_OR_RETURN(const Parts parts, Split(location));
  if (parts.scheme.empty()) return parts.path;
  const std::string_view scheme = parts.scheme == "s3a"    ? "s3"
                                  : parts.scheme == "abfs" ? "abfss"
                                                           : std::string_view(parts.scheme);
  return absl::StrCat(scheme, "://", parts.authority, parts.path);
}

absl::StatusOr<Place> Stores::Locate(std::string_view location) {
  ASSIGN_OR_RETURN(const Parts parts, Split(location));
  const auto& [scheme, authority, path] = parts;
  if (scheme.empty()) return Place{Storage::Local(), path};
  const std::string uri = absl::StrCat(scheme, "://", authority);
  const auto known = [&] {
    const std::shared_ptr<const Opened> found = opened_.Lookup(uri);
    return found != nullptr && absl::Now() < found->until ? found : nullptr;
  };
  std::shared_ptr<const Opened> opened = known();
  if (opened == nullptr) {
    const auto is_free = [&] { return !opening_.contains(uri); };
    {
      const absl::MutexLock lock(mutex_, absl::Condition(&is_free));
      opened = known();
      if (opened == nullptr) opening_.insert(uri);
    }
    if (opened == nullptr) {
      absl::StatusOr<Storage> storage = Open(scheme, authority, retry_);
      const absl::Time until = storage.ok() ? absl::InfiniteFuture() : absl::Now() + kFailureLasts;
      opened = std::make_shared<const Opened>(Opened{std::move(storage), until});
      opened_.Insert(uri, opened, 1);
      const absl::MutexLock lock(mutex_);
      opening_.erase(uri);
    }
  }
  if (!opened->storage.ok()) return opened->storage.status();
  return Place{*opened->storage, uri + path};
}

}  // namespace deltapolicy::delta_log
