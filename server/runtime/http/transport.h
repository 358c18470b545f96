#ifndef SERVER_RUNTIME_HTTP_TRANSPORT_H_
#define SERVER_RUNTIME_HTTP_TRANSPORT_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include "absl/status/statusor.h"

struct ssl_ctx_st;
struct ssl_st;

namespace deltapolicy::http {

// What a server shows to new connections. Immutable.
class TlsContext {
 public:
  // From PEM texts. With roots, clients must show a certificate.
  static absl::StatusOr<std::shared_ptr<const TlsContext>> Make(const std::string& certificate,
                                                                const std::string& key,
                                                                const std::string& client_roots);

 private:
  friend class Transport;
  std::shared_ptr<ssl_ctx_st> context_;
};

// Moves bytes over a non-blocking socket that it does not own, in plaintext or TLS. It never waits,
// so the network's thread and a handler's can each wait in their own way.
class Transport {
 public:
  struct Progress {
    enum Need : uint8_t { kNothing, kReadable, kWritable, kClosed };
    size_t bytes = 0;
    // What the next try needs, if no byte moved.
    Need need = kNothing;
  };

  // `tls` is null for plaintext. The first read makes the handshake.
  Transport(int socket, const TlsContext* tls);

  Progress Read(std::span<char> into);
  // After a wait, it must be given the same bytes again.
  Progress Write(std::string_view bytes);

  int socket() const { return socket_; }
  // The first name in the client's certificate, if it showed one.
  std::string CertificateName() const;

 private:
  Progress ProgressOfTls(int result) const;

  int socket_;
  std::shared_ptr<ssl_st> tls_;
};

}  // namespace deltapolicy::http

#endif  // SERVER_RUNTIME_HTTP_TRANSPORT_H_
