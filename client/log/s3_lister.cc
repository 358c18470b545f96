#include "client/log/s3_lister.h"

#include <arrow/filesystem/s3fs.h>
#include <aws/core/client/RetryStrategy.h>
#include <aws/s3/S3Client.h>
#include <aws/s3/model/HeadBucketRequest.h>
#include <aws/s3/model/ListObjectsV2Request.h>
#include <algorithm>
#include <memory>
#include <utility>
#include "absl/strings/ascii.h"
#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "client/log/listing_pages.h"

namespace deltapolicy::delta_log {
namespace {

absl::Status FaultOf(const Aws::S3::S3Error& error) {
  const bool answered = !error.GetExceptionName().empty();
  absl::Status status = absl::UnknownError(absl::StrCat(
      answered ? error.GetExceptionName() : "no answer from S3", ": ", error.GetMessage()));
  status.SetPayload(kStoreErrorCode, absl::Cord(error.GetExceptionName()));
  return status;
}

absl::StatusOr<Page> Fetch(const Aws::S3::S3Client& client, const std::string& bucket,
                           const PageRequest& wanted) {
  Aws::S3::Model::ListObjectsV2Request request;
  request.WithBucket(bucket).WithPrefix(wanted.prefix).SetDelimiter("/");
  if (!wanted.after.empty()) request.SetStartAfter(wanted.after);
  if (!wanted.token.empty()) request.SetContinuationToken(wanted.token);
  const Aws::S3::Model::ListObjectsV2Outcome outcome = client.ListObjectsV2(request);
  if (!outcome.IsSuccess()) return FaultOf(outcome.GetError());
  const auto& listed = outcome.GetResult();
  Page page{.next_token = listed.GetIsTruncated() ? listed.GetNextContinuationToken() : ""};
  for (const auto& object : listed.GetContents()) {
    page.entries.push_back({object.GetKey(), object.GetSize(), false,
                            absl::FromUnixMillis(object.GetLastModified().Millis()),
                            object.GetETag()});
  }
  for (const auto& common : listed.GetCommonPrefixes())
    page.entries.push_back({common.GetPrefix(), 0, true});
  // The SDK takes any XML, or none, for an empty listing.
  if ((listed.GetIsTruncated() && page.next_token.empty()) ||
      (page.entries.empty() && listed.GetName().empty()))
    return absl::UnknownError("the answer from S3 is truncated or malformed");
  return page;
}

Aws::S3::S3ClientConfiguration SettingsOf(const arrow::fs::S3Options& options, std::string ca_file,
                                          int attempts) {
  // The bucket knows its region, so the instance's metadata need not be asked for one.
  Aws::S3::S3ClientConfiguration settings(
      Aws::Client::ClientConfigurationInitValues{.shouldDisableIMDS = true});
  if (!options.region.empty()) settings.region = options.region;
  settings.scheme = options.scheme == "http" ? Aws::Http::Scheme::HTTP : Aws::Http::Scheme::HTTPS;
  settings.endpointOverride = options.endpoint_override;
  settings.useVirtualAddressing = options.endpoint_override.empty();
  settings.caFile = std::move(ca_file);
  settings.connectTimeoutMs = settings.requestTimeoutMs =
      static_cast<int64_t>(options.request_timeout * 1000);
  settings.maxConnections = kS3Connections;
  settings.retryStrategy = std::make_shared<Aws::Client::StandardRetryStrategy>(attempts);
  return settings;
}

// It becomes part of a host's name.
bool IsRegion(std::string_view text) {
  return !text.empty() &&
         std::ranges::all_of(text, [](char c) { return absl::ascii_isalnum(c) || c == '-'; });
}

}  // namespace

absl::StatusOr<std::string> S3RegionOf(const std::string& bucket,
                                       const arrow::fs::S3Options& options, std::string ca_file,
                                       int attempts) {
  Aws::S3::S3ClientConfiguration settings = SettingsOf(options, std::move(ca_file), attempts);
  settings.followRedirects = Aws::Client::FollowRedirectsPolicy::NEVER;
  const Aws::S3::S3Client client(options.credentials_provider, nullptr, settings);
  const auto outcome = client.HeadBucket(Aws::S3::Model::HeadBucketRequest().WithBucket(bucket));
  if (outcome.IsSuccess()) return settings.region;
  // S3 names the region even to a caller that it denies.
  const Aws::S3::S3Error& error = outcome.GetError();
  const auto& headers = error.GetResponseHeaders();
  if (const auto named = headers.find("x-amz-bucket-region");
      named != headers.end() && IsRegion(named->second))
    return named->second;
  // A guess would be kept long after the outage. Any other refusal is left to the next request.
  const int status = static_cast<int>(error.GetResponseCode());
  if (status < 300 || status >= 500) return FaultOf(error);
  return settings.region;
}

Lister S3Lister(const arrow::fs::S3Options& options, std::string ca_file, int attempts) {
  return [client = std::make_shared<Aws::S3::S3Client>(
              options.credentials_provider, nullptr,
              SettingsOf(options, std::move(ca_file), attempts))](const std::string& folder,
                                                                  const ListRange& range) {
    const std::string bucket = folder.substr(0, folder.find('/'));
    return ListPages(folder.substr(std::min(folder.size(), bucket.size() + 1)), range,
                     [&](const PageRequest& request) { return Fetch(*client, bucket, request); });
  };
}

}  // namespace deltapolicy::delta_log
