#include "server/runtime/http/server.h"

#include <fcntl.h>
#include <poll.h>
#include <algorithm>
#include <atomic>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <chrono>
#include <list>
#include <thread>
#include <utility>
#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/synchronization/notification.h"
#include "lib/status_macros.h"
#include "server/runtime/http/exchange.h"
#include "server/runtime/http/request_parser.h"
#include "server/runtime/http/transport.h"
#include "server/runtime/threads/current.h"
#include "server/runtime/threads/workers.h"

namespace deltapolicy::http {
namespace {

namespace asio = boost::asio;
using asio::awaitable;
using asio::use_awaitable;
using Clock = std::chrono::steady_clock;
using Need = Transport::Progress::Need;
using Tcp = asio::ip::tcp;

// A keep-alive client that is busy sends its next request well within this.
constexpr auto kQuietTime = std::chrono::seconds(1);
constexpr auto kBetweenSweeps = std::chrono::milliseconds(100);
// Such a body is taken however full the server is. The count of connections bounds them.
constexpr int64_t kSmallBodyBytes = 8 << 10;
constexpr size_t kFirstReadBytes = 4 << 10, kBodyReadBytes = 64 << 10;

std::string AddressOf(const Tcp::endpoint& peer) {
  const std::string host = peer.address().to_string();
  return peer.address().is_v4() ? absl::StrCat("ipv4:", host, ":", peer.port())
                                : absl::StrCat("ipv6:%5B", host, "%5D:", peer.port());
}

bool IsClosedByPeer(int socket) {
  pollfd closed{socket, POLLRDHUP, 0};
  return poll(&closed, 1, 0) > 0;
}

struct Connection {
  enum State : uint8_t { kIdle, kReading, kHandling, kWriting };

  Tcp::socket socket;
  Transport transport;
  std::string peer;
  Inbox inbox = {};
  State state = kIdle;
  Clock::time_point heard = Clock::now(), deadline = Clock::time_point::max();
  // Its part of the buffered bytes.
  int64_t share = 0;
  // Its request is to be refused, to make room for smaller ones.
  bool crowded_out = false;

  bool waits_for_client() const { return state != kHandling && socket.is_open(); }
};

// False once the connection is of no more use.
awaitable<bool> Await(Connection& connection, Need need) {
  boost::system::error_code error;
  if (need == Need::kClosed) co_return false;
  if (need == Need::kNothing) {
    connection.heard = Clock::now();
  } else {
    co_await connection.socket.async_wait(
        need == Need::kReadable ? Tcp::socket::wait_read : Tcp::socket::wait_write,
        asio::redirect_error(use_awaitable, error));
  }
  co_return connection.socket.is_open();
}

awaitable<bool> Send(Connection& connection, std::string_view bytes) {
  while (!bytes.empty()) {
    const Transport::Progress progress = connection.transport.Write(bytes);
    bytes.remove_prefix(progress.bytes);
    if (!co_await Await(connection, progress.need)) co_return false;
  }
  co_return true;
}

}  // namespace

// All but the handlers runs on one thread.
class Server::Loop {
 public:
  Loop(ServerOptions options, Handler handler)
      : options_(std::move(options)), handler_(std::move(handler)) {}

  ~Loop() {
    // Or a connection that is busy now could go on for ever.
    draining_ = true;
    io_.stop();
    if (!thread_.joinable()) return;
    thread_.join();
    // Coroutines refer to their connections, so they must run to their ends first.
    acceptor_.close();
    for (Connection& each : connections_) {
      if (each.waits_for_client()) each.socket.close();
    }
    io_.restart();
    io_.run();
  }

  void SetTls(std::shared_ptr<const TlsContext> tls) { tls_.Set(std::move(tls)); }

  int Listen(const std::string& address) {
    const size_t colon = address.rfind(':');
    const std::string host = address.substr(0, colon);
    const auto found = Tcp::resolver(io_).resolve(
        absl::StripSuffix(absl::StripPrefix(host, "["), "]"), address.substr(colon + 1));
    acceptor_ = Tcp::acceptor(io_, found.begin()->endpoint());
    acceptor_.non_blocking(true);
    // A program that the daemon starts must not keep the port open.
    fcntl(acceptor_.native_handle(), F_SETFD, FD_CLOEXEC);
    const int port = acceptor_.local_endpoint().port();
    asio::co_spawn(io_, Accept(), asio::detached);
    asio::co_spawn(io_, Sweep(), asio::detached);
    thread_ = std::thread([this] {
      io_.run();
      finished_.Notify();
    });
    return port;
  }

  bool Drain(absl::Time deadline) {
    draining_ = true;
    asio::post(io_, [this] {
      // Closing the listener resets the connections that wait in its queue.
      while (acceptor_.is_open() && !AcceptOne()) continue;
      acceptor_.close();
    });
    return finished_.WaitForNotificationWithDeadline(deadline);
  }

 private:
  boost::system::error_code AcceptOne() {
    boost::system::error_code error, ignored;
    Tcp::socket socket = acceptor_.accept(error);
    if (error || (std::ssize(connections_) >= options_.max_connections && !CloseMostSilent()))
      return error;
    // NOLINTBEGIN(bugprone-unused-return-value): they fail only once the client has gone.
    socket.set_option(Tcp::no_delay(true), ignored);
    socket.non_blocking(true, ignored);
    // NOLINTEND(bugprone-unused-return-value)
    Transport transport(socket.native_handle(), tls_.Get().get());
    std::string peer = AddressOf(socket.remote_endpoint(ignored));
    const auto place = connections_.insert(
        connections_.end(), {std::move(socket), std::move(transport), std::move(peer)});
    asio::co_spawn(io_, Serve(*place),
                   [this, place](const std::exception_ptr&) { connections_.erase(place); });
    return error;
  }

  awaitable<void> Accept() {
    while (acceptor_.is_open()) {
      co_await acceptor_.async_wait(Tcp::acceptor::wait_read, use_awaitable);
      const boost::system::error_code error = AcceptOne();
      if (!error || error == asio::error::would_block) continue;
      // Most likely, no file descriptor is left.
      CloseMostSilent();
      asio::steady_timer pause(io_, std::chrono::milliseconds(10));
      co_await pause.async_wait(use_awaitable);
    }
  }

  // One timer for all costs a request less than its own would.
  awaitable<void> Sweep() {
    for (asio::steady_timer timer(io_); acceptor_.is_open() || !connections_.empty();) {
      timer.expires_after(kBetweenSweeps);
      co_await timer.async_wait(use_awaitable);
      const Clock::time_point now = Clock::now();
      for (Connection& each : connections_) {
        const bool is_over =
            draining_ && each.state == Connection::kIdle && now > each.heard + kQuietTime;
        if (each.waits_for_client() && (is_over || now > each.deadline)) each.socket.close();
      }
    }
  }

  bool CloseMostSilent() {
    const auto silent = std::ranges::min_element(connections_, {}, [](const Connection& each) {
      return std::pair(!each.waits_for_client(), each.heard);
    });
    if (silent == connections_.end() || !silent->waits_for_client()) return false;
    silent->socket.close();
    return true;
  }

  void CrowdOutLargestBody() {
    Connection& largest = *std::ranges::max_element(connections_, {}, [](const Connection& each) {
      return each.state == Connection::kReading && each.socket.is_open() ? each.share : -1;
    });
    largest.crowded_out = true;
    buffered_bytes_ -= std::exchange(largest.share, 0);
    largest.socket.cancel();
  }

  void Enter(Connection::State state, Connection& connection) const {
    connection.state = state;
    connection.heard = Clock::now();
    connection.deadline = connection.heard + absl::ToChronoMilliseconds(options_.timeout);
  }

  awaitable<void> Serve(Connection& connection) {
    while (co_await Exchange(connection)) connection.inbox.Shrink();
    // Closing with unread input would reset the connection, and could lose the last response.
    connection.state = Connection::kIdle;
    connection.deadline = Clock::now() + kQuietTime;
    connection.socket.shutdown(Tcp::socket::shutdown_send);
    for (std::string ignored(kFirstReadBytes, 0);;)
      co_await connection.socket.async_read_some(asio::buffer(ignored), use_awaitable);
  }

  // Up to the end of the head, or of the body once the parser has the head. CANCELLED when the
  // client has gone.
  awaitable<absl::Status> Receive(Connection& connection, RequestParser& parser) {
    const bool wants_body = parser.has_head();
    const auto keep = [&](std::string_view bytes) {
      parser.request().body += bytes;
      // Only what has arrived counts, so that a promise of a large body keeps nobody out.
      connection.share += std::ssize(bytes);
      buffered_bytes_ += std::ssize(bytes);
      return bytes.size();
    };
    for (Need need = Need::kNothing; wants_body ? !parser.is_done() : !parser.has_head();) {
      if (wants_body && buffered_bytes_ > options_.max_buffered_bytes &&
          connection.share > kSmallBodyBytes)
        CrowdOutLargestBody();
      if (connection.crowded_out)
        co_return absl::UnavailableError("The server is busy. Try again.");
      const absl::StatusOr<size_t> taken = parser.Put(connection.inbox.unread(), keep);
      if (!taken.ok()) co_return taken.status();
      connection.inbox.Take(*taken);
      if (*taken > 0) continue;
      // So that no client can keep the thread from the others.
      if (need == Need::kNothing) co_await asio::post(io_, use_awaitable);
      if (!co_await Await(connection, need)) co_return absl::CancelledError();
      const size_t most = std::clamp<size_t>(connection.share, kFirstReadBytes, kBodyReadBytes);
      need = connection.inbox.Fill(connection.transport, most).need;
    }
    co_return absl::OkStatus();
  }

  // Takes one request, and gives whether the connection can take another.
  awaitable<bool> Exchange(Connection& connection) {
    const absl::Cleanup release = [&] { buffered_bytes_ -= std::exchange(connection.share, 0); };
    RequestParser parser(options_.max_body_bytes);
    Enter(Connection::kIdle, connection);
    absl::Status status = co_await Receive(connection, parser);
    const bool is_head = parser.request().method == "HEAD";
    std::optional<Response> response;
    if (status.ok()) response = Screen(connection, parser.request());
    if (status.ok() && !response) {
      if (options_.streams) co_return co_await HandleStream(connection, parser);
      Enter(Connection::kReading, connection);
      if (!parser.is_done() && parser.expects_continue()) {
        // Once the socket is closed, its descriptor may be another connection's.
        if (!co_await Send(connection, kContinue)) co_return false;
      }
      status = co_await Receive(connection, parser);
    }
    if (absl::IsCancelled(status)) co_return false;
    if (!status.ok()) {
      std::string().swap(parser.request().body);
      response = options_.refuse(absl::IsResourceExhausted(status) ? 413
                                 : absl::IsUnavailable(status)     ? 503
                                                                   : 400,
                                 status.message());
    } else if (!response) {
      co_await Handle(options_.lane_of(parser.request()), connection,
                      [&] { response = handler_(std::move(parser.request())); });
    }
    const bool keeps_alive = status.ok() && parser.is_done() && parser.keeps_alive() &&
                             !draining_ && !connection.crowded_out;
    std::string head =
        HeadOf(response->status, response->headers, std::ssize(response->body), keeps_alive);
    std::string_view body = is_head ? std::string_view() : response->body;
    if (body.size() <= kBodyReadBytes) head += std::exchange(body, {});
    Enter(Connection::kWriting, connection);
    const bool sent = co_await Send(connection, head);
    co_return sent && (co_await Send(connection, body)) && keeps_alive;
  }

  std::optional<Response> Screen(const Connection& connection, Request& request) const {
    request.peer = connection.peer;
    request.certificate_name = connection.transport.CertificateName();
    request.is_abandoned = std::bind_front(IsClosedByPeer, connection.transport.socket());
    if (request.path() != "/healthz") return options_.screen(request);
    return options_.is_healthy() ? Plain(200, "SERVING") : Plain(503, "NOT_SERVING");
  }

  awaitable<bool> HandleStream(Connection& connection, RequestParser& parser) {
    const auto may_keep_alive = [this] { return !draining_; };
    BlockingStream stream(connection.transport, connection.inbox, parser, options_.timeout,
                          may_keep_alive);
    parser.request().stream = &stream;
    co_await Handle(Lane::kWorker, connection, [&] {
      const Response response = handler_(std::move(parser.request()));
      if (stream.has_responded()) return;
      stream.SkipBody();
      if (stream.WriteHead(response.status, response.headers, std::ssize(response.body)).ok() &&
          stream.Write(response.body).ok())
        stream.Finish().IgnoreError();
    });
    co_return stream.keeps_alive();
  }

  awaitable<void> Handle(Lane lane, Connection& connection, std::function<void()> work) {
    connection.state = Connection::kHandling;
    if (lane == Lane::kInline) co_return work();
    asio::steady_timer done(io_, Clock::time_point::max());
    (lane == Lane::kBackground ? background_ : workers_).Run([&] {
      work();
      asio::post(io_, [&done] { done.cancel(); });
    });
    boost::system::error_code cancelled;
    co_await done.async_wait(asio::redirect_error(use_awaitable, cancelled));
  }

  ServerOptions options_;
  Handler handler_;
  Current<TlsContext> tls_;
  std::atomic<bool> draining_ = false;
  int64_t buffered_bytes_ = 0;
  asio::io_context io_{1};
  Tcp::acceptor acceptor_{io_};
  std::list<Connection> connections_;
  // Their tasks use all of the above.
  Workers workers_{options_.workers, Workers::Priority::kNormal};
  Workers background_{options_.workers, Workers::Priority::kBackground};
  absl::Notification finished_;
  std::thread thread_;
};

Server::Server(ServerOptions options, Handler handler)
    : loop_(std::make_unique<Loop>(std::move(options), std::move(handler))) {}
Server::~Server() = default;

absl::Status Server::SetTls(const std::string& certificate, const std::string& key,
                            const std::string& client_roots) {
  ASSIGN_OR_RETURN(auto tls, TlsContext::Make(certificate, key, client_roots));
  loop_->SetTls(std::move(tls));
  return absl::OkStatus();
}

absl::StatusOr<int> Server::Listen(const std::string& address) {
  try {
    return loop_->Listen(address);
  } catch (const boost::system::system_error& error) {
    return absl::UnavailableError(
        absl::StrCat("cannot listen on ", address, ": ", error.code().message()));
  }
}

bool Server::Drain(absl::Time deadline) { return loop_->Drain(deadline); }

}  // namespace deltapolicy::http
