#include "client/client.h"

#include <algorithm>
#include <utility>
#include "absl/time/clock.h"
#include "client/backend.h"
#include "lib/commit_stream.h"
#include "lib/rpcs.h"
#include "lib/status_macros.h"

namespace deltapolicy {
namespace {

template <typename Request>
Request Addressed(Request request, const std::string& delta_version, const std::string& vendor) {
  if (request.delta_version().empty()) request.set_delta_version(delta_version);
  if constexpr (requires { request.vendor(); }) {
    if (request.vendor().empty()) request.set_vendor(vendor);
  }
  return request;
}

}  // namespace

absl::StatusOr<std::string> Client::Backend::ReadPiece(const CommitFile& commit, int64_t offset,
                                                       int64_t most) {
  const int64_t count = std::min(most, commit.size - offset);
  ASSIGN_OR_RETURN(std::string piece, commit.read(offset, count));
  if (std::ssize(piece) != count)
    return absl::DataLossError("the commit changed while it was read");
  return piece;
}

class Client::Local final : public Client::Backend {
 public:
  explicit Local(Evaluator evaluator) : evaluator_(std::move(evaluator)) {}

#define DELTA_POLICY_EVALUATE(Name, field)                                          \
  absl::Status Name(const v1::Name##Request& request, v1::Name##Response& response) \
      const override {                                                              \
    return Dated().Name(request, response);                                         \
  }
  DELTA_POLICY_FOR_EACH_RPC(DELTA_POLICY_EVALUATE)
#undef DELTA_POLICY_EVALUATE

  absl::StatusOr<v1::ValidateCommitResponse> Stream(const v1::ValidateCommitRequest& header,
                                                    const CommitFile& commit) const override {
    const Evaluator dated = Dated();
    CommitStream stream(dated, header);
    for (int64_t at = 0; at < commit.size && !stream.refused(); at += kCommitPieceBytes) {
      ASSIGN_OR_RETURN(const std::string piece, ReadPiece(commit, at, kCommitPieceBytes));
      stream.Add(piece);
    }
    v1::ValidateCommitResponse response;
    RETURN_IF_ERROR(stream.Finish(response));
    return response;
  }

  std::shared_ptr<const Backend> CalledBy(const Caller& caller) const override {
    return std::make_shared<const Local>(evaluator_.CalledBy(caller));
  }

 private:
  Evaluator Dated() const {
    const Caller& caller = evaluator_.caller();
    return evaluator_.CalledBy({caller.name, caller.today.value_or(DayOf(absl::Now()))});
  }

  Evaluator evaluator_;
};

Client::Client(std::shared_ptr<const Backend> backend) : backend_(std::move(backend)) {}

Client Client::InProcess(Evaluator evaluator) {
  return Client(std::make_shared<const Local>(std::move(evaluator)));
}

Client Client::CalledBy(const Caller& caller) const {
  Client client = *this;
  if (auto backend = backend_->CalledBy(caller)) client.backend_ = std::move(backend);
  return client;
}

Client Client::AnsweringAs(std::string delta_version, std::string vendor) const {
  Client client = *this;
  client.delta_version_ = std::move(delta_version);
  client.vendor_ = std::move(vendor);
  return client;
}

absl::StatusOr<v1::ValidateCommitResponse> Client::ValidateCommitFile(
    v1::ValidateCommitRequest header, const CommitFile& commit) const {
  header.clear_commit();
  if (commit.size > Backend::kMaxUnaryCommitBytes)
    return backend_->Stream(Addressed(std::move(header), delta_version_, vendor_), commit);
  ASSIGN_OR_RETURN(*header.mutable_commit_bytes(), Backend::ReadPiece(commit, 0, commit.size));
  return ValidateCommit(header);
}

#define DELTA_POLICY_DEFINE(Name, field)                                                          \
  absl::StatusOr<v1::Name##Response> Client::Name(const v1::Name##Request& request) const {       \
    v1::Name##Response response;                                                                  \
    RETURN_IF_ERROR(delta_version_.empty() && vendor_.empty()                                     \
                        ? backend_->Name(request, response)                                       \
                        : backend_->Name(Addressed(request, delta_version_, vendor_), response)); \
    return response;                                                                              \
  }
DELTA_POLICY_FOR_EACH_RPC(DELTA_POLICY_DEFINE)
#undef DELTA_POLICY_DEFINE

}  // namespace deltapolicy
