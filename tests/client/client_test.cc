#include "client/client.h"

#include <grpcpp/grpcpp.h>
#include <gtest/gtest.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <memory>
#include <string>

#include "client/outcome.h"
#include "server/service.h"

namespace deltapolicy {
namespace {

Client ConnectTo(int port, absl::Duration deadline) {
  ClientOptions options;
  options.target = "127.0.0.1:" + std::to_string(port);
  options.deadline = deadline;
  return Client::Connect(options).value();
}

TEST(Client, GivesTheSameOutcomesRemotelyAndInProcess) {
  DaemonState daemon(kRpcNames);
  ServiceState state(daemon, ServerOptions());
  state.evaluator.Set(std::make_shared<const Evaluator>());
  const std::unique_ptr<grpc::Service> service = MakePolicyService(state);
  int port = 0;
  const std::unique_ptr<grpc::Server> server =
      grpc::ServerBuilder()
          .AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port)
          .RegisterService(service.get())
          .BuildAndStart();
  for (const Client& client : {Client::InProcess(), ConnectTo(port, absl::Minutes(1))}) {
    EXPECT_EQ(OutcomeOf(client.ValidateProperties({})), Outcome::kAllowed);
    EXPECT_EQ(OutcomeOf(client.ValidateCommit({})), Outcome::kDenied);
    const auto refused = client.DescribeTable({});
    ASSERT_EQ(OutcomeOf(refused), Outcome::kDenied);
    EXPECT_EQ(RefusalOf(refused.status())->findings(0).code(), "PROTOCOL_MISSING");
  }
}

TEST(Client, ASilentServerEndsAtTheDeadlineAsCouldNotAsk) {
  const int silent = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{
      .sin_family = AF_INET, .sin_port = 0, .sin_addr = {htonl(INADDR_LOOPBACK)}, .sin_zero = {}};
  socklen_t size = sizeof address;
  ASSERT_EQ(bind(silent, reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(listen(silent, 1), 0);
  ASSERT_EQ(getsockname(silent, reinterpret_cast<sockaddr*>(&address), &size), 0);
  const auto result =
      ConnectTo(ntohs(address.sin_port), absl::Milliseconds(100)).ValidateCommit({});
  EXPECT_EQ(result.status().code(), absl::StatusCode::kDeadlineExceeded);
  EXPECT_EQ(OutcomeOf(result), Outcome::kCouldNotAsk);
  close(silent);
}

TEST(Outcome, AnUnsetVerdictDenies) {
  EXPECT_EQ(OutcomeOf(absl::StatusOr<v1::ValidateCommitResponse>(v1::ValidateCommitResponse())),
            Outcome::kDenied);
}

}  // namespace
}  // namespace deltapolicy
