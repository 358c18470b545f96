#ifndef SERVER_RUNTIME_TLS_H_
#define SERVER_RUNTIME_TLS_H_

#include <memory>
#include <string>

#include "absl/status/status.h"
#include "server/runtime/threads/current.h"

namespace grpc {
class ServerCredentials;
}  // namespace grpc

namespace deltapolicy {

// The server's certificate and its clients' roots, which can be replaced while it serves.
// It must outlive the server.
class TlsIdentity {
 public:
  struct Pem {
    std::string certificate;
    std::string key;
    // Empty unless clients must show a certificate.
    std::string client_roots;
  };

  explicit TlsIdentity(bool mutual) : mutual_(mutual) {}

  // New connections use these. Files that cannot be served change nothing.
  absl::Status Replace(Pem pem);

  // Null before the first Replace().
  std::shared_ptr<const Pem> pem() const { return wanted_.Get(); }
  // Call it after the first Replace().
  std::shared_ptr<grpc::ServerCredentials> Credentials();

 private:
  friend struct TlsFetcher;

  bool mutual_;
  Current<Pem> wanted_;
  Current<Pem> handed_over_;
};

}  // namespace deltapolicy

#endif  // SERVER_RUNTIME_TLS_H_
