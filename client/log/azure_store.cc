#include "client/log/azure_store.h"

#include <azure/core/http/transport.hpp>
#include <azure/identity/default_azure_credential.hpp>
#include <azure/storage/blobs/blob_container_client.hpp>
#include <azure/storage/common/storage_exception.hpp>

#include <algorithm>
#include <chrono>
#include <exception>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "client/log/listing_pages.h"
#include "client/log/store_http.h"
#include "lib/status_macros.h"

namespace deltapolicy::delta_log {
namespace {

namespace blobs = Azure::Storage::Blobs;
namespace http = Azure::Core::Http;
using Azure::Core::Context;

constexpr std::chrono::milliseconds kAzurePause(200);

class Body final : public Azure::Core::IO::BodyStream {
 public:
  explicit Body(std::string bytes) : bytes_(std::move(bytes)) {}
  int64_t Length() const override { return std::ssize(bytes_); }

 private:
  size_t OnRead(uint8_t* out, size_t count, const Context& /*context*/) override {
    count = bytes_.copy(reinterpret_cast<char*>(out), count, read_);
    read_ += count;
    return count;
  }

  const std::string bytes_;
  size_t read_ = 0;
};

// The SDK's own transport has a fixed wait for a silent server.
class Transport final : public http::HttpTransport {
 public:
  Transport(const std::string& roots_file, absl::Duration timeout) : http_(roots_file, timeout) {}

  std::unique_ptr<http::RawResponse> Send(http::Request& request, const Context& context) override {
    StoreHttp::Request sent{request.GetMethod().ToString(), request.GetUrl().GetAbsoluteUrl()};
    for (const auto& [name, value] : request.GetHeaders())
      sent.headers.push_back(absl::StrCat(name, ": ", value));
    const std::vector<uint8_t> body = request.GetBodyStream()->ReadToEnd(context);
    sent.body.assign(body.begin(), body.end());
    const Azure::DateTime deadline = context.GetDeadline(), now = std::chrono::system_clock::now();
    absl::StatusOr<StoreHttp::Response> answer = http_.Send(
        sent, absl::FromChrono(std::chrono::ceil<std::chrono::milliseconds>(deadline - now)));
    if (!answer.ok()) throw http::TransportException(std::string(answer.status().message()));
    auto response = std::make_unique<http::RawResponse>(
        1, 1, static_cast<http::HttpStatusCode>(answer->status), "");
    for (const auto& [name, value] : answer->headers) response->SetHeader(name, value);
    response->SetBodyStream(std::make_unique<Body>(std::move(answer->body)));
    return response;
  }

 private:
  const StoreHttp http_;
};

// Turns the SDK's exceptions into a status. OUT_OF_RANGE is for a read past the end.
template <typename Call>
auto Try(const Call& call) -> decltype(call()) {
  try {
    return call();
  } catch (const http::TransportException& error) {
    return absl::UnknownError(absl::StrCat("no answer from Azure: ", error.what()));
  } catch (const Azure::Core::RequestFailedException& error) {
    const std::string& code = error.ErrorCode;
    return absl::Status(code == "BlobNotFound" || code == "PathNotFound"
                            ? absl::StatusCode::kNotFound
                        : code == "InvalidRange" ? absl::StatusCode::kOutOfRange
                                                 : absl::StatusCode::kUnknown,
                        absl::StrCat("Azure answered ", static_cast<int>(error.StatusCode),
                                     code.empty() ? "" : ": ", code));
  } catch (const std::exception& error) {
    return absl::UnknownError(absl::StrCat("Azure: ", error.what()));
  }
}

// A folder may be a blob that is marked as one.
bool IsFolder(const Azure::Storage::Metadata& metadata) {
  const auto mark = metadata.find("hdi_isfolder");
  return mark != metadata.end() && absl::EqualsIgnoreCase(mark->second, "true");
}

class Container final : public ObjectStore {
 public:
  explicit Container(blobs::BlobContainerClient client) : client_(std::move(client)) {}

  absl::StatusOr<Entries> List(const std::string& folder, const ListRange& range) const override {
    absl::StatusOr<Entries> entries = ListPages(folder, range, [this](const PageRequest& request) {
      absl::StatusOr<Page> page = Try([&] { return Fetch(request); });
      const bool may_be_absent = !request.prefix.empty() && request.token.empty();
      return may_be_absent && absl::IsNotFound(page.status()) ? Page() : page;
    });
    if (!absl::IsNotFound(entries.status())) return entries;
    // An empty folder is listed like one that is not there.
    const absl::StatusOr<Entry> own = Describe(std::string(absl::StripSuffix(folder, "/")));
    if (!own.ok() && !absl::IsNotFound(own.status())) return own.status();
    return own.ok() && own->is_folder ? Entries() : entries;
  }

  absl::StatusOr<int64_t> SizeOf(const std::string& key) const override {
    ASSIGN_OR_RETURN(const Entry entry, Describe(key));
    if (entry.is_folder) return absl::NotFoundError("it is a folder");
    return entry.size;
  }

  absl::StatusOr<Piece> Read(const std::string& key, int64_t at, int64_t count) const override {
    absl::StatusOr<Piece> piece = Try([&]() -> absl::StatusOr<Piece> {
      blobs::DownloadBlobOptions options;
      options.Range = http::HttpRange{at, count};
      // The stream refers to the client.
      const blobs::BlobClient blob = client_.GetBlobClient(key);
      const auto result = blob.Download(options).Value;
      if (IsFolder(result.Details.Metadata)) return absl::NotFoundError("it is a folder");
      const std::vector<uint8_t> bytes = result.BodyStream->ReadToEnd();
      return Piece{std::string(bytes.begin(), bytes.end()), result.BlobSize};
    });
    if (absl::IsOutOfRange(piece.status())) return Piece();
    return piece;
  }

 private:
  absl::StatusOr<Entry> Describe(const std::string& key) const {
    return Try([&]() -> absl::StatusOr<Entry> {
      const auto properties = client_.GetBlobClient(key).GetProperties().Value;
      return Entry{key, properties.BlobSize, IsFolder(properties.Metadata)};
    });
  }

  absl::StatusOr<Page> Fetch(const PageRequest& request) const {
    blobs::ListBlobsOptions options;
    if (!request.prefix.empty()) options.Prefix = request.prefix;
    if (!request.token.empty()) options.ContinuationToken = request.token;
    options.Include = blobs::Models::ListBlobsIncludeFlags::Metadata;
    const auto listed = client_.ListBlobsByHierarchy("/", options);
    // The SDK takes any XML, or none, for a listing.
    const std::vector<uint8_t>& body = listed.RawResponse->GetBody();
    if (!absl::StrContains({reinterpret_cast<const char*>(body.data()), body.size()},
                           "</EnumerationResults>"))
      return absl::UnknownError("the answer from Azure is truncated or malformed");
    Page page{.next_token = listed.NextPageToken.ValueOr("")};
    for (const auto& blob : listed.Blobs) {
      page.entries.push_back(
          {blob.Name, blob.BlobSize, IsFolder(blob.Details.Metadata),
           absl::FromChrono(std::chrono::system_clock::time_point(blob.Details.LastModified))});
    }
    for (const std::string& prefix : listed.BlobPrefixes) page.entries.push_back({prefix, 0, true});
    return page;
  }

  const blobs::BlobContainerClient client_;
};

blobs::BlobContainerClient Connect(const AzureSettings& settings,
                                   const std::shared_ptr<Transport>& transport, int attempts) {
  blobs::BlobClientOptions options;
  options.Transport.Transport = transport;
  options.Retry.MaxRetries = attempts - 1;
  options.Retry.RetryDelay = kAzurePause;
  const std::string& url = settings.container_url;
  if (!settings.key.empty()) {
    return blobs::BlobContainerClient(url,
                                      std::make_shared<Azure::Storage::StorageSharedKeyCredential>(
                                          settings.account, settings.key),
                                      options);
  }
  if (!settings.sas_token.empty())
    return blobs::BlobContainerClient(absl::StrCat(url, "?", settings.sas_token), options);
  Azure::Core::Credentials::TokenCredentialOptions chain;
  chain.Transport.Transport = transport;
  return blobs::BlobContainerClient(
      url, std::make_shared<Azure::Identity::DefaultAzureCredential>(chain), options);
}

}  // namespace

absl::StatusOr<std::shared_ptr<const ObjectStore>> AzureStore(const AzureSettings& settings,
                                                              const std::string& roots_file,
                                                              RetryPolicy retry) {
  return Try([&]() -> absl::StatusOr<std::shared_ptr<const ObjectStore>> {
    return std::make_shared<Container>(
        Connect(settings, std::make_shared<Transport>(roots_file, retry.timeout), retry.attempts));
  });
}

}  // namespace deltapolicy::delta_log
