#include "server/runtime/http/client.h"

#include <curl/curl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <vector>

#include <optional>
#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "lib/status_macros.h"
#include "re2/re2.h"

namespace deltapolicy::http {
namespace {

constexpr curl_off_t kMaxResponseBytes = 256 << 20;
// Below the time after which servers close an idle connection, so that few break in use.
constexpr long kMaxIdleSeconds = 4;
constexpr long kRelayBufferBytes = 256 << 10;
const LazyRE2 kUrl = {R"((https?)://([A-Za-z0-9._-]+|\[[0-9A-Fa-f:]+\])(?::(\d{1,5}))?/?)"};

struct Cleaner {
  void operator()(CURL* handle) const { curl_easy_cleanup(handle); }
  void operator()(curl_slist* list) const { curl_slist_free_all(list); }
};
using Handle = std::unique_ptr<CURL, Cleaner>;
using List = std::unique_ptr<curl_slist, Cleaner>;

List HeaderLines(const Headers& headers) {
  curl_slist* lines = nullptr;
  // To libcurl, "Name;" is an empty header, and "Name:" leaves out one of its own.
  for (const auto& [name, value] : headers)
    lines = curl_slist_append(lines, absl::StrCat(name, value.empty() ? ";" : ": ", value).c_str());
  for (const char* name : {"Accept", "Content-Type", "Expect"}) {
    if (ValueOf(headers, name).empty())
      lines = curl_slist_append(lines, absl::StrCat(name, ":").c_str());
  }
  return List(lines);
}

size_t AppendTo(char* bytes, size_t /*one*/, size_t count, void* body) {
  static_cast<std::string*>(body)->append(bytes, count);
  return count;
}

int StopSecondAttempt(void* attempted, char*, char*, int, int) {
  return std::exchange(*static_cast<bool*>(attempted), true) ? CURL_PREREQFUNC_ABORT
                                                             : CURL_PREREQFUNC_OK;
}

void SetRequest(CURL* curl, const Request& request) {
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  // As it was written: a URL's path would be normalized.
  curl_easy_setopt(curl, CURLOPT_REQUEST_TARGET, request.target.c_str());
  const bool has_body =
      !request.body.empty() || request.method == "POST" || request.method == "PUT";
  if (request.method == "HEAD") {
    curl_easy_setopt(curl, CURLOPT_NOBODY, 1L);
  } else if (has_body) {
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, curl_off_t{std::ssize(request.body)});
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body.data());
  }
}

void ReadHead(CURL* curl, Response& response) {
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  response.status = static_cast<int>(status);
  for (curl_header* header = nullptr;
       (header = curl_easy_nextheader(curl, CURLH_HEADER, -1, header)) != nullptr;) {
    if (!IsAboutConnection(header->name))
      response.headers.emplace_back(header->name, header->value);
  }
}

// The state of one Client::Relay(), for libcurl's callbacks.
struct Relayed {
  CURL* curl;
  Client::Body body;
  Stream& out;
  absl::Duration timeout;
  curl_off_t moved = 0;
  absl::Time heard = absl::Now();
  Response response = {};
  bool has_head = false;
  // A failure on the client's side.
  absl::Status status = {};

  void PassHeadOn() {
    if (std::exchange(has_head, true)) return;
    ReadHead(curl, response);
    curl_off_t length = -1;
    curl_easy_getinfo(curl, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
    status.Update(out.WriteHead(response.status, response.headers,
                                length >= 0 ? std::optional<int64_t>(length) : std::nullopt));
  }

  // libcurl's own limit is a speed, and S3 keeps a long copy alive with a rare space.
  static int Watch(void* state, curl_off_t, curl_off_t down, curl_off_t, curl_off_t up) {
    Relayed& self = *static_cast<Relayed*>(state);
    if (std::exchange(self.moved, down + up) != down + up) self.heard = absl::Now();
    if (absl::Now() - self.heard < self.timeout) return 0;
    self.status.Update(absl::UnavailableError("the store was silent for too long"));
    return 1;
  }

  static size_t Read(char* into, size_t /*one*/, size_t count, void* state) {
    Relayed& self = *static_cast<Relayed*>(state);
    const absl::StatusOr<size_t> read = self.body({into, count});
    self.status.Update(read.status());
    return read.value_or(CURL_READFUNC_ABORT);
  }

  static size_t Write(char* bytes, size_t /*one*/, size_t count, void* state) {
    Relayed& self = *static_cast<Relayed*>(state);
    self.PassHeadOn();
    if (self.status.ok()) self.status = self.out.Write({bytes, count});
    return self.status.ok() ? count : CURL_WRITEFUNC_ERROR;
  }
};

}  // namespace

struct Client::Target {
  std::string scheme, host, port, roots_file;
  absl::Duration timeout;
  absl::Mutex mutex;
  // Each keeps its connection. The last is the one that was used last.
  std::vector<Handle> idle;

  Handle Take() {
    const absl::MutexLock lock(mutex);
    if (idle.empty()) return Handle(curl_easy_init());
    Handle handle = std::move(idle.back());
    idle.pop_back();
    return handle;
  }

  void Release(Handle handle) {
    curl_easy_reset(handle.get());
    const absl::MutexLock lock(mutex);
    idle.push_back(std::move(handle));
  }

  void Aim(CURL* curl) const {
    curl_easy_setopt(curl, CURLOPT_URL, absl::StrCat(scheme, "://", host, ":", port).c_str());
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_HTTP_VERSION, CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(curl, CURLOPT_CAINFO, roots_file.c_str());
    curl_easy_setopt(curl, CURLOPT_CAPATH, nullptr);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, long{absl::ToInt64Milliseconds(timeout)});
    // Without it, a timeout would wait for a stalled look-up of the name.
    curl_easy_setopt(curl, CURLOPT_QUICK_EXIT, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXAGE_CONN, kMaxIdleSeconds);
    curl_easy_setopt(curl, CURLOPT_MAXFILESIZE_LARGE, kMaxResponseBytes);
  }
};

absl::StatusOr<Client> Client::Make(std::string_view url, const std::string& roots_file,
                                    absl::Duration timeout) {
  auto target = std::make_shared<Target>();
  if (!RE2::FullMatch(url, *kUrl, &target->scheme, &target->host, &target->port))
    return absl::InvalidArgumentError(
        "expected a URL without a path, such as http://127.0.0.1:8080");
  const bool secure = target->scheme == "https";
  if (secure && access(roots_file.c_str(), R_OK) != 0)
    return absl::ErrnoToStatus(errno, absl::StrCat("cannot read certificates from ", roots_file));
  if (target->port.empty()) target->port = secure ? "443" : "80";
  target->roots_file = roots_file;
  target->timeout = timeout;
  return Client(std::move(target));
}

absl::StatusOr<Response> Client::Send(const Request& request, bool repeatable) const {
  Handle handle = target_->Take();
  CURL* curl = handle.get();
  const List headers = HeaderLines(request.headers);
  Response response;
  bool attempted = false;
  std::array<char, CURL_ERROR_SIZE> detail{};
  const absl::Cleanup release = [&] { target_->Release(std::move(handle)); };
  target_->Aim(curl);
  SetRequest(curl, request);
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, AppendTo);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &response.body);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, detail.data());
  if (!repeatable) {
    curl_easy_setopt(curl, CURLOPT_PREREQFUNCTION, StopSecondAttempt);
    curl_easy_setopt(curl, CURLOPT_PREREQDATA, &attempted);
  }
  if (const CURLcode code = curl_easy_perform(curl); code != CURLE_OK) {
    const char* cause = code == CURLE_ABORTED_BY_CALLBACK
                            ? "the connection closed before a response"
                        : detail[0] != '\0' ? detail.data()
                                            : curl_easy_strerror(code);
    return absl::UnavailableError(absl::StrCat(address(), ": ", cause));
  }
  ReadHead(curl, response);
  return response;
}

absl::StatusOr<Response> Client::Relay(const Request& request, Body body, Stream& out) const {
  Handle handle = target_->Take();
  CURL* curl = handle.get();
  Headers all = request.headers;
  all.emplace_back("Host", request.host);
  const List headers = HeaderLines(all);
  Relayed relayed{curl, body, out, target_->timeout};
  std::array<char, CURL_ERROR_SIZE> detail{};
  const absl::Cleanup release = [&] { target_->Release(std::move(handle)); };
  target_->Aim(curl);
  const long seconds = absl::ToInt64Seconds(absl::Ceil(target_->timeout, absl::Seconds(1)));
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, 0L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, seconds);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, Relayed::Watch);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &relayed);
  curl_easy_setopt(curl, CURLOPT_MAXFILESIZE_LARGE, curl_off_t{0});
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  curl_easy_setopt(curl, CURLOPT_REQUEST_TARGET, request.target.c_str());
  if (request.method == "HEAD") {
    curl_easy_setopt(curl, CURLOPT_NOBODY, 1L);
  } else if (request.length != 0 || request.method == "PUT" || request.method == "POST") {
    curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
    curl_easy_setopt(curl, CURLOPT_INFILESIZE_LARGE, curl_off_t{request.length.value_or(-1)});
    curl_easy_setopt(curl, CURLOPT_UPLOAD_BUFFERSIZE, kRelayBufferBytes);
  }
  curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, kRelayBufferBytes / 4);
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_READFUNCTION, Relayed::Read);
  curl_easy_setopt(curl, CURLOPT_READDATA, &relayed);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, Relayed::Write);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &relayed);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, detail.data());
  const CURLcode code = curl_easy_perform(curl);
  if (code == CURLE_OK) relayed.PassHeadOn();
  RETURN_IF_ERROR(relayed.status);
  if (code != CURLE_OK) {
    return absl::UnavailableError(absl::StrCat(
        address(), ": ", detail[0] != '\0' ? detail.data() : curl_easy_strerror(code)));
  }
  // The response is whole, whether or not the client is still there for its end.
  out.Finish().IgnoreError();
  return std::move(relayed.response);
}

std::string Client::address() const { return absl::StrCat(target_->host, ":", target_->port); }
bool Client::uses_tls() const { return target_->scheme == "https"; }

}  // namespace deltapolicy::http
