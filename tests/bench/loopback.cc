// An echo server (--listen) and a load generator (--target), both for loopback only.

#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/grpcpp.h>
#include <sys/prctl.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <iostream>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "absl/log/check.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "deltapolicy/v1/policy_service.grpc.pb.h"
#include "lib/version.h"
#include "server/grpc_call.h"

ABSL_FLAG(std::string, listen, "", "Echo ValidateCommit at 127.0.0.1:PORT");
ABSL_FLAG(std::string, target, "", "Send calls to 127.0.0.1:PORT");
ABSL_FLAG(std::string, calls_file, "", "Lines of RPC, outcome and base64 request, sent in turn");
ABSL_FLAG(int, calls, 1000, "How many calls to send");
ABSL_FLAG(int, connections, 4, "How many connections to spread them over");
ABSL_FLAG(int, in_flight, 16, "Calls to keep in flight, unless --rate is given");
ABSL_FLAG(double, rate, 0, "Calls to start a second, whether or not earlier ones are answered");

namespace deltapolicy {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr auto kCallDeadline = std::chrono::seconds(30);

// Allows every commit and returns the table that it was sent, with the real server's arena,
// headers and ways of parsing and serializing.
class Echo final
    : public v1::PolicyService::WithRawCallbackMethod_ValidateCommit<v1::PolicyService::Service> {
  grpc::ServerUnaryReactor* ValidateCommit(grpc::CallbackServerContext* context,
                                           const grpc::ByteBuffer* in,
                                           grpc::ByteBuffer* out) override {
    alignas(8) std::array<char, 8192> block;  // NOLINT(*-member-init)
    google::protobuf::Arena arena(block.data(), block.size());
    auto& request = *google::protobuf::Arena::Create<v1::ValidateCommitRequest>(&arena);
    auto& response = *google::protobuf::Arena::Create<v1::ValidateCommitResponse>(&arena);
    CHECK_OK(Parse(*in, request));
    response.set_verdict(v1::VERDICT_ALLOWED);
    response.set_operation("WRITE");
    *response.mutable_table() = request.current();
    *out = Serialize(response);
    for (const auto& [name, value] : headers_) context->AddInitialMetadata(name, value);
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    reactor->Finish(grpc::Status::OK);
    return reactor;
  }

  const std::vector<std::pair<std::string, std::string>> headers_ = {
      {"delta-policy-version", std::string(kVersion)},
      {"delta-policy-delta-version", std::string(kDeltaVersion)},
      {"delta-policy-digest", "none"}};
};

void ServeEcho(const std::string& address) {
  Echo echo;
  int port = 0;
  grpc::ServerBuilder builder;
  builder.AddListeningPort(address, grpc::InsecureServerCredentials(), &port);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  builder.RegisterService(&echo);
  const std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  CHECK(server != nullptr) << "cannot listen on " << address;
  std::cerr << absl::StrCat("listening on 127.0.0.1:", port, "\n");
  server->Wait();
}

struct Question {
  std::string method;
  // "status:N" for a failure. Otherwise "ok:", and A or D for each verdict in the response.
  std::string outcome;
  grpc::ByteBuffer request;
};

std::vector<Question> ReadQuestions(const std::string& path) {
  std::vector<Question> questions;
  std::ifstream file(path);
  for (std::string line, bytes; std::getline(file, line);) {
    const std::vector<std::string> fields = absl::StrSplit(line, ' ');
    CHECK(fields.size() == 3 && absl::Base64Unescape(fields[2], &bytes)) << "bad line in " << path;
    const grpc::Slice slice(bytes);
    questions.push_back({"/deltapolicy.v1.PolicyService/" + fields[0], fields[1], {&slice, 1}});
  }
  CHECK(!questions.empty()) << "no calls in " << path;
  return questions;
}

template <typename Response>
Response Parsed(grpc::ByteBuffer& bytes) {
  Response response;
  CHECK(grpc::SerializationTraits<Response>::Deserialize(&bytes, &response).ok());
  return response;
}

std::string OutcomeOf(std::string_view method, const grpc::Status& status,
                      grpc::ByteBuffer& bytes) {
  if (!status.ok()) return absl::StrCat("status:", status.error_code());
  std::string outcome = "ok:";
  const auto add = [&outcome](const auto& response) {
    if (response.verdict() == v1::VERDICT_ALLOWED) outcome += 'A';
    if (response.verdict() == v1::VERDICT_DENIED) outcome += 'D';
  };
  if (method.ends_with("/ValidateCommit")) add(Parsed<v1::ValidateCommitResponse>(bytes));
  if (method.ends_with("/PlanTableChange")) add(Parsed<v1::PlanTableChangeResponse>(bytes));
  if (method.ends_with("/ValidateProperties")) add(Parsed<v1::ValidatePropertiesResponse>(bytes));
  if (method.ends_with("/Batch")) {
    const auto batch = Parsed<v1::BatchResponse>(bytes);
    // All but one of the three are unset, and add nothing.
    for (const v1::BatchResult& result : batch.results()) {
      add(result.validate_commit());
      add(result.plan_table_change());
      add(result.validate_properties());
    }
  }
  return outcome;
}

class Load {
 public:
  Load(const std::string& target, int connections, std::vector<Question> questions)
      : questions_(std::move(questions)) {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
    arguments.SetInt(GRPC_ARG_ENABLE_CHANNELZ, 0);
    for (int made = 0; made < connections; ++made) {
      auto channel = CreateCustomChannel(target, grpc::InsecureChannelCredentials(), arguments);
      CHECK(channel->WaitForConnected(std::chrono::system_clock::now() + kCallDeadline)) << target;
      stubs_.emplace_back(std::move(channel));
    }
  }

  void RunClosedLoop(int calls, int in_flight) {
    int started = 0;
    while (started < std::min(calls, in_flight)) Start(started++, Clock::now());
    for (int done = 0; done < calls; ++done) {
      AwaitOne();
      if (started < calls) Start(started++, Clock::now());
    }
  }

  // Latency counts from when a call was due, so that a stall cannot hide the calls that it delays.
  void RunAtRate(int calls, double rate) {
    const std::jthread pacer([&, start = Clock::now()] {
      prctl(PR_SET_TIMERSLACK, 1);
      for (int number = 0; number < calls; ++number) {
        const auto due = start + std::chrono::round<Clock::duration>(Seconds(number / rate));
        std::this_thread::sleep_until(due);
        Start(number, due);
      }
    });
    for (int done = 0; done < calls; ++done) AwaitOne();
  }

  std::string Report(Seconds took) {
    std::ranges::sort(latencies_);
    const auto percentile = [this](size_t at) { return latencies_[latencies_.size() * at / 100]; };
    return absl::StrCat(R"({"seconds":)", took.count(), R"(,"p50":)", percentile(50), R"(,"p99":)",
                        percentile(99), R"(,"response_bytes":)", response_bytes_, "}");
  }

 private:
  struct Call {
    size_t question = 0;
    Clock::time_point due;
    grpc::ClientContext context;
    grpc::ByteBuffer response;
    grpc::Status status;
    std::unique_ptr<grpc::GenericClientAsyncResponseReader> reader;
  };

  void Start(size_t number, Clock::time_point due) {
    auto* call = new Call;
    call->question = number % questions_.size();
    call->due = due;
    call->context.set_deadline(std::chrono::system_clock::now() + kCallDeadline);
    const Question& question = questions_[call->question];
    call->reader = stubs_[number % stubs_.size()].PrepareUnaryCall(&call->context, question.method,
                                                                   question.request, &queue_);
    call->reader->StartCall();
    call->reader->Finish(&call->response, &call->status, call);
  }

  void AwaitOne() {
    void* tag = nullptr;
    bool ok = false;
    CHECK(queue_.Next(&tag, &ok) && ok);
    const std::unique_ptr<Call> call(static_cast<Call*>(tag));
    latencies_.push_back(Seconds(Clock::now() - call->due).count());
    response_bytes_ += call->response.Length();
    const Question& question = questions_[call->question];
    QCHECK_EQ(OutcomeOf(question.method, call->status, call->response), question.outcome)
        << "wrong answer to line " << call->question + 1 << ": " << call->status.error_message();
  }

  std::vector<Question> questions_;
  grpc::CompletionQueue queue_;
  std::vector<grpc::GenericStub> stubs_;
  std::vector<double> latencies_;
  size_t response_bytes_ = 0;
};

void SendLoad(const std::string& target) {
  const int calls = absl::GetFlag(FLAGS_calls);
  const int connections = absl::GetFlag(FLAGS_connections);
  const int in_flight = absl::GetFlag(FLAGS_in_flight);
  QCHECK(calls > 0 && connections > 0 && in_flight > 0) << "counts must be positive";
  Load load(target, connections, ReadQuestions(absl::GetFlag(FLAGS_calls_file)));
  const Clock::time_point start = Clock::now();
  const double rate = absl::GetFlag(FLAGS_rate);
  rate > 0 ? load.RunAtRate(calls, rate) : load.RunClosedLoop(calls, in_flight);
  std::cout << load.Report(Clock::now() - start) << "\n";
}

}  // namespace
}  // namespace deltapolicy

int main(int argc, char** argv) {
  absl::ParseCommandLine(argc, argv);
  const std::string listen = absl::GetFlag(FLAGS_listen);
  const std::string address = listen.empty() ? absl::GetFlag(FLAGS_target) : listen;
  QCHECK(address.starts_with("127.0.0.1:")) << "give --listen or --target, as 127.0.0.1:PORT";
  listen.empty() ? deltapolicy::SendLoad(address) : deltapolicy::ServeEcho(address);
}
