#include "server/runtime/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <array>
#include <atomic>
#include <optional>
#include <utility>
#include <vector>

#include "lib/findings/codes.h"
#include "lib/version.h"

namespace deltapolicy {
namespace {

using prometheus::Counter;
using prometheus::Family;
using prometheus::Gauge;
using prometheus::Histogram;

constexpr size_t kStatusCount = 17;
constexpr std::array<const char*, 4> kSeverityNames = {"", "error", "warning", "note"};

// Looking a series up by its labels takes a lock and allocates, so each is looked up once.
template <typename Metric, typename Create>
Metric& Cached(std::atomic<Metric*>& slot, Create create) {
  Metric* metric = slot.load(std::memory_order_acquire);
  if (metric == nullptr) slot.store(metric = &create(), std::memory_order_release);
  return *metric;
}

}  // namespace

struct Metrics::Series {
  explicit Series(std::span<const std::string_view> operations) : operations(operations) {}

  Family<Counter>& Counters(const std::string& name, const std::string& help) const {
    return prometheus::BuildCounter().Name("delta_policy_" + name).Help(help).Register(*registry);
  }
  Family<Gauge>& Gauges(const std::string& name, const std::string& help) const {
    return prometheus::BuildGauge().Name("delta_policy_" + name).Help(help).Register(*registry);
  }

  std::span<const std::string_view> operations;
  std::shared_ptr<prometheus::Registry> registry = std::make_shared<prometheus::Registry>();
  Family<Counter>& calls = Counters("calls_total", "Calls answered, by RPC and status.");
  Family<Counter>& verdicts = Counters("verdicts_total", "Verdicts given, those in batches too.");
  Family<Counter>& denials = Counters("denials_total", "Denials, by each rule behind them.");
  Family<Counter>& findings = Counters("findings_total", "Findings sent, by code and severity.");
  Family<Counter>& reloads =
      Counters("reloads_total", "Reloads of the policy, the certificates and the tokens.");
  Family<Gauge>& current =
      Gauges("last_reload_succeeded", "0 while the files are bad and the last good ones serve.");
  Counter& dropped =
      Counters("decisions_dropped_total", "Lines that the decision log could not take.").Add({});
  Family<Counter>& table_reads =
      Counters("table_cache_reads_total", "Lookups in the table cache, by result.");
  Family<Gauge>& table_bytes = Gauges("table_cache_bytes", "The cache's estimate of its size.");
  Family<Histogram>& durations = prometheus::BuildHistogram()
                                     .Name("delta_policy_call_duration_seconds")
                                     .Help("Time from a whole request to its response, by RPC.")
                                     .Register(*registry);

  std::vector<std::array<std::atomic<Counter*>, kStatusCount>> call_slots{operations.size()};
  std::vector<std::array<std::atomic<Counter*>, 3>> verdict_slots{operations.size()};
  std::vector<std::atomic<Histogram*>> duration_slots{operations.size()};
  std::vector<std::array<std::atomic<Counter*>, kSeverityNames.size()>> finding_slots{
      AllCodes().size()};
};

Metrics::Metrics(std::span<const std::string_view> operations)
    : series_(std::make_unique<Series>(operations)) {
  series_->Gauges("build_info", "The server's version, and the Delta version of its rules.")
      .Add({{"version", std::string(kVersion)}, {"delta_version", std::string(kDeltaVersion)}})
      .Set(1);
}

Metrics::~Metrics() = default;

std::string Metrics::Render() const {
  return prometheus::TextSerializer().Serialize(series_->registry->Collect());
}

void Metrics::CountCall(size_t operation, absl::StatusCode status, std::chrono::nanoseconds took) {
  const std::string_view name = series_->operations[operation];
  Cached(series_->call_slots[operation][static_cast<size_t>(status) % kStatusCount],
         [&]() -> Counter& {
           return series_->calls.Add(
               {{"rpc", std::string(name)}, {"status", absl::StatusCodeToString(status)}});
         })
      .Increment();
  Cached(series_->duration_slots[operation], [&]() -> Histogram& {
    return series_->durations.Add({{"rpc", std::string(name)}},
                                  Histogram::BucketBoundaries{1e-5, 2.5e-5, 1e-4, 2.5e-4, 1e-3,
                                                              2.5e-3, 0.01, 0.025, 0.1, 0.25, 1});
  }).Observe(std::chrono::duration<double>(took).count());
}

void Metrics::CountVerdict(size_t operation, Outcome outcome) {
  Cached(series_->verdict_slots[operation][static_cast<size_t>(outcome)], [&]() -> Counter& {
    return series_->verdicts.Add({{"rpc", std::string(series_->operations[operation])},
                                  {"verdict", std::string(NameOf(outcome))}});
  }).Increment();
}

void Metrics::CountDenial(std::string_view rule, bool only_reported) {
  series_->denials
      .Add({{"rule", std::string(rule)}, {"mode", only_reported ? "report" : "enforce"}})
      .Increment();
}

void Metrics::CountFinding(std::string_view code, int severity) {
  const std::optional<Code> known = FindCode(code);
  if (!known) return;
  const size_t level = static_cast<size_t>(severity) % kSeverityNames.size();
  Cached(series_->finding_slots[static_cast<size_t>(*known)][level], [&]() -> Counter& {
    return series_->findings.Add(
        {{"code", std::string(code)}, {"severity", kSeverityNames[level]}});
  }).Increment();
}

void Metrics::CountReload(const std::string& what, bool succeeded) {
  series_->reloads.Add({{"files", what}, {"result", succeeded ? "ok" : "failed"}}).Increment();
  series_->current.Add({{"files", what}}).Set(succeeded ? 1 : 0);
}

void Metrics::MarkLoaded(const std::string& what) {
  // A counter that starts at zero lets an alert see its first increase.
  for (const char* result : {"ok", "failed"})
    series_->reloads.Add({{"files", what}, {"result", result}});
  series_->current.Add({{"files", what}}).Set(1);
}

void Metrics::CountDroppedDecisions(size_t count) {
  series_->dropped.Increment(static_cast<double>(count));
}

void Metrics::SetTableCache(int64_t hits, int64_t misses, int64_t bytes) {
  for (const auto& [result, total] : {std::pair("hit", hits), std::pair("miss", misses)}) {
    Counter& counter = series_->table_reads.Add({{"result", result}});
    counter.Increment(static_cast<double>(total) - counter.Value());
  }
  series_->table_bytes.Add({}).Set(static_cast<double>(bytes));
}

}  // namespace deltapolicy
