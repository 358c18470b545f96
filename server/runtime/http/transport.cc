#include "server/runtime/http/transport.h"

#include <arpa/inet.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <sys/socket.h>
#include <algorithm>
#include <array>
#include <boost/asio/ssl/context.hpp>
#include <cerrno>
#include <stdexcept>
#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"

namespace deltapolicy::http {
namespace {

// OpenSSL counts in an int.
constexpr size_t kMaxAtOnce = 1 << 20;

// As gRPC names a peer: by its first alternative name, or else by its common name.
std::string NameIn(const X509* certificate) {
  if (certificate == nullptr) return {};
  const auto text_of = [](const ASN1_STRING* text) {
    return std::string(reinterpret_cast<const char*>(ASN1_STRING_get0_data(text)),
                       ASN1_STRING_length(text));
  };
  auto* names = static_cast<GENERAL_NAMES*>(
      X509_get_ext_d2i(certificate, NID_subject_alt_name, nullptr, nullptr));
  const absl::Cleanup release = [names] { GENERAL_NAMES_free(names); };
  for (int at = 0; at < sk_GENERAL_NAME_num(names); ++at) {
    const GENERAL_NAME& name = *sk_GENERAL_NAME_value(names, at);
    if (name.type == GEN_DNS || name.type == GEN_EMAIL || name.type == GEN_URI)
      return text_of(name.d.ia5);
    if (name.type != GEN_IPADD) continue;
    const std::string bytes = text_of(name.d.iPAddress);
    std::array<char, INET6_ADDRSTRLEN> text{};
    if (bytes.size() == 4 || bytes.size() == 16)
      return inet_ntop(bytes.size() == 4 ? AF_INET : AF_INET6, bytes.data(), text.data(),
                       text.size());
  }
  const X509_NAME* subject = X509_get_subject_name(certificate);
  const int common = X509_NAME_get_index_by_NID(subject, NID_commonName, -1);
  return common < 0 ? "" : text_of(X509_NAME_ENTRY_get_data(X509_NAME_get_entry(subject, common)));
}

Transport::Progress ProgressOf(ssize_t result, Transport::Progress::Need if_blocked) {
  if (result > 0) return {static_cast<size_t>(result)};
  const bool blocked = result < 0 && (errno == EAGAIN || errno == EINTR);
  return {0, blocked ? if_blocked : Transport::Progress::kClosed};
}

}  // namespace

absl::StatusOr<std::shared_ptr<const TlsContext>> TlsContext::Make(
    const std::string& certificate, const std::string& key, const std::string& client_roots) {
  namespace ssl = boost::asio::ssl;
  try {
    const auto tls = std::make_shared<ssl::context>(ssl::context::tls_server);
    SSL_CTX* context = tls->native_handle();
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_mode(context, SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_RELEASE_BUFFERS);
    // Without it, OpenSSL would ask the terminal for an encrypted key's password.
    tls->set_password_callback([](size_t, auto) { return std::string(); });
    tls->use_certificate_chain(boost::asio::buffer(certificate));
    tls->use_private_key(boost::asio::buffer(key), ssl::context::pem);
    if (SSL_CTX_check_private_key(context) != 1)
      throw std::invalid_argument("the key is not the certificate's");
    if (!client_roots.empty()) {
      tls->add_certificate_authority(boost::asio::buffer(client_roots));
      tls->set_verify_mode(ssl::verify_peer | ssl::verify_fail_if_no_peer_cert);
      // OpenSSL would otherwise fail each client that tries to resume a session.
      SSL_CTX_set_session_id_context(context, std::array<uint8_t, 1>().data(), 1);
    }
    auto made = std::make_shared<TlsContext>();
    made->context_ = {tls, context};
    return made;
  } catch (const std::exception& error) {
    return absl::InvalidArgumentError(
        absl::StrCat("the TLS certificate, key or roots cannot be used: ", error.what()));
  }
}

Transport::Transport(int socket, const TlsContext* tls) : socket_(socket) {
  if (tls == nullptr) return;
  tls_.reset(SSL_new(tls->context_.get()), SSL_free);
  SSL_set_fd(tls_.get(), socket);
  SSL_set_accept_state(tls_.get());
}

Transport::Progress Transport::Read(std::span<char> into) {
  if (tls_ == nullptr)
    return ProgressOf(recv(socket_, into.data(), into.size(), 0), Progress::kReadable);
  ERR_clear_error();
  return ProgressOfTls(
      SSL_read(tls_.get(), into.data(), static_cast<int>(std::min(into.size(), kMaxAtOnce))));
}

Transport::Progress Transport::Write(std::string_view bytes) {
  if (tls_ == nullptr)
    return ProgressOf(send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL), Progress::kWritable);
  ERR_clear_error();
  return ProgressOfTls(
      SSL_write(tls_.get(), bytes.data(), static_cast<int>(std::min(bytes.size(), kMaxAtOnce))));
}

Transport::Progress Transport::ProgressOfTls(int result) const {
  if (result > 0) return {static_cast<size_t>(result)};
  const int error = SSL_get_error(tls_.get(), result);
  return {0, error == SSL_ERROR_WANT_READ    ? Progress::kReadable
             : error == SSL_ERROR_WANT_WRITE ? Progress::kWritable
                                             : Progress::kClosed};
}

std::string Transport::CertificateName() const {
  return tls_ == nullptr ? "" : NameIn(SSL_get0_peer_certificate(tls_.get()));
}

}  // namespace deltapolicy::http
