#include "server/grpc_call.h"

#include <grpcpp/security/auth_context.h>
#include <grpcpp/support/proto_buffer_reader.h>

#include <memory>
#include <string>
#include <vector>

#include "server/status_details.h"

namespace deltapolicy {
namespace {

std::string CertificateName(const grpc::CallbackServerContext& context) {
  const std::shared_ptr<const grpc::AuthContext> auth = context.auth_context();
  if (auth == nullptr) return {};
  const std::vector<grpc::string_ref> names = auth->GetPeerIdentity();
  return names.empty() ? "" : std::string(names.front().begin(), names.front().end());
}

bool Parses(const grpc::ByteBuffer& bytes, google::protobuf::MessageLite& message) {
  if (grpc::Slice whole; bytes.TrySingleSlice(&whole).ok()) {
    return message.ParseFromArray(whole.begin(), static_cast<int>(whole.size()));
  }
  grpc::ByteBuffer shared = bytes;
  grpc::ProtoBufferReader reader(&shared);
  return reader.status().ok() && message.ParseFromZeroCopyStream(&reader);
}

}  // namespace

absl::Status Admit(Call& call, Admission::Kind kind, const grpc::CallbackServerContext& context) {
  const auto header = [&](std::string_view name) {
    const auto found = context.client_metadata().find({name.data(), name.size()});
    return found == context.client_metadata().end()
               ? std::string_view()
               : std::string_view(found->second.data(), found->second.size());
  };
  return call.Admit(kind, header, [&] { return Peer{context.peer(), CertificateName(context)}; });
}

absl::Status Parse(const grpc::ByteBuffer& bytes, google::protobuf::MessageLite& message) {
  return Parses(bytes, message) ? absl::OkStatus() : UnparsedRequestStatus();
}

grpc::ByteBuffer Serialize(const google::protobuf::MessageLite& message) {
  const grpc::Slice slice(message.ByteSizeLong());
  message.SerializeWithCachedSizesToArray(const_cast<uint8_t*>(slice.begin()));
  return {&slice, 1};
}

grpc::Status End(Call& call, const absl::Status& status, grpc::CallbackServerContext& context) {
  call.ForEachHeader([&](const std::string& name, const std::string& value) {
    context.AddInitialMetadata(name, value);
  });
  call.End(status.code());
  return status.ok() ? grpc::Status::OK : FailureToGrpc(status);
}

}  // namespace deltapolicy
