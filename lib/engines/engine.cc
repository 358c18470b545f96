#include "lib/engines/engine.h"

#include <algorithm>
#include <utility>

#include "lib/properties/values.h"
#include "lib/releases/features.h"
#include "lib/releases/keys.h"

namespace deltapolicy {
namespace {

Access AccessOf(v1::Support support, Access otherwise) {
  switch (support) {
    case v1::SUPPORT_SUPPORTED:
      return Access::kSupported;
    case v1::SUPPORT_LIMITED:
      return Access::kLimited;
    case v1::SUPPORT_BLOCKED:
      return Access::kBlocked;
    case v1::SUPPORT_UNKNOWN:
      return Access::kUnknown;
    default:
      return otherwise;
  }
}

template <typename Names>
FeatureSet KnownAmong(const Names& names) {
  FeatureSet features;
  for (const std::string_view name : names) {
    if (const std::optional<Feature> feature = FindFeatureExactly(name)) features.Add(*feature);
  }
  return features;
}

FeatureSet Known(std::string_view name) {
  return KnownAmong(std::initializer_list<std::string_view>{name});
}

bool PropertyMatches(const v1::Condition& condition, const Properties& config) {
  if (condition.when_property().empty()) return true;
  if (condition.values().empty())
    return !config.Find(condition.when_property()).value_or("").empty();
  const std::optional<std::string_view> value = EffectiveValue(config, condition.when_property());
  return value && std::ranges::any_of(condition.values(), [&](const std::string& wanted) {
           return SameValue(condition.when_property(), wanted, *value);
         });
}

std::string_view SubjectOf(const v1::Condition& condition) {
  for (const std::string* name :
       {&condition.when_active(), &condition.when_supported(), &condition.when_listed()}) {
    if (!name->empty()) return *name;
  }
  return condition.when_property();
}

}  // namespace

TableDemands::TableDemands(const TableState& state)
    : table(state), active(ActiveFeatures(state, FeatureUses(state))) {
  const TableProtocol& protocol = state.protocol;
  // Engines take each version alone: reader 2 means column mapping to them, whatever the writer is.
  of_readers = protocol.reader_features | (protocol.writer_features & ReaderWriterFeatures());
  if (protocol.reader_version == 2) of_readers.Add(Feature::kColumnMapping);
  of_writers = protocol.writer_features | ImpliedFeatures({2, protocol.writer_version});
}

Engine::Engine(v1::EngineProfile profile)
    : profile_(std::move(profile)),
      read_(Compile(profile_.read())),
      write_(Compile(profile_.write())) {}

Engine::Capability Engine::Compile(const v1::Capability& given) {
  Capability capability{KnownAmong(given.features()), KnownAmong(given.refused_features()), {}};
  for (const v1::Condition& condition : given.conditions()) {
    capability.conditions.push_back({Known(condition.when_supported()),
                                     Known(condition.when_listed()),
                                     Known(condition.when_active())});
  }
  return capability;
}

std::string_view Engine::name() const { return std::string_view(id()).substr(0, id().find('@')); }

std::string_view Engine::version() const {
  return std::string_view(id()).substr(id().find('@') + 1);
}

Access Engine::AtBest(Side side) const {
  const bool described = side == Side::kRead ? profile_.has_read() : profile_.has_write();
  return described ? AccessOf(Given(side).at_best(), Access::kSupported) : Access::kUnknown;
}

FeatureSet Engine::Beyond(Side side) const {
  const Capability& capability = side == Side::kRead ? read_ : write_;
  FeatureSet beyond = Given(side).other_features() == v1::SUPPORT_SUPPORTED
                          ? capability.refused
                          : FeaturesOf(kLatestRelease) - capability.accepted;
  for (int at = 0; at < Given(side).conditions_size(); ++at) {
    const Condition& condition = capability.conditions[at];
    const bool unconditional = Given(side).conditions(at).when_property().empty() &&
                               condition.listed.empty() &&
                               (condition.active.empty() || !HasSwitch(*condition.active.begin()));
    if (unconditional && (condition.supported | condition.active).size() == 1)
      beyond |= condition.supported | condition.active;
  }
  return side == Side::kRead ? beyond & ReaderWriterFeatures() : beyond | Beyond(Side::kRead);
}

void Engine::AssessSide(Side side, const TableDemands& demands, Obstacles& obstacles) const {
  const bool reading = side == Side::kRead;
  const v1::Capability& given = Given(side);
  const Capability& capability = reading ? read_ : write_;
  const TableProtocol& protocol = demands.table.protocol;
  if (const Access best = AtBest(side); best != Access::kSupported) {
    obstacles.push_back({best, side, {}, given.reason()});
    if (best == Access::kBlocked || !(reading ? profile_.has_read() : profile_.has_write())) return;
  }

  const size_t first = obstacles.size();
  const Access otherwise = AccessOf(given.other_features(), Access::kUnknown);
  const auto lacks = [&](std::string_view name, bool refused) {
    if (refused || otherwise != Access::kSupported)
      obstacles.push_back({refused ? Access::kBlocked : otherwise, side, name});
  };
  for (const Feature feature :
       (reading ? demands.of_readers : demands.of_writers) - capability.accepted) {
    lacks(NameOf(feature), capability.refused.Has(feature));
  }
  for (const std::string& name :
       reading ? protocol.unknown_reader_features : protocol.unknown_writer_features) {
    if (std::ranges::count(given.features(), name) == 0)
      lacks(name, std::ranges::count(given.refused_features(), name) > 0);
  }
  // A version is named only when no feature explains why the engine refuses it.
  const bool explained =
      std::any_of(obstacles.begin() + static_cast<ptrdiff_t>(first), obstacles.end(),
                  [](const Obstacle& obstacle) { return obstacle.access == Access::kBlocked; });
  const int version = reading ? protocol.reader_version : protocol.writer_version;
  const bool exists =
      version >= 1 && version <= (reading ? kListingReaderVersion : kListingWriterVersion);
  if (!explained &&
      (given.versions().empty() ? !exists : std::ranges::count(given.versions(), version) == 0)) {
    obstacles.push_back({given.versions().empty() ? Access::kUnknown : Access::kBlocked, side,
                         reading ? keys::kMinReaderVersion : keys::kMinWriterVersion});
  }

  for (int at = 0; at < given.conditions_size(); ++at) {
    const Condition& condition = capability.conditions[at];
    const v1::Condition& text = given.conditions(at);
    if ((demands.of_readers | demands.of_writers).Contains(condition.supported) &&
        protocol.Listed().Contains(condition.listed) && demands.active.Contains(condition.active) &&
        PropertyMatches(text, demands.table.config)) {
      obstacles.push_back({AccessOf(text.access(), Access::kUnknown), side, SubjectOf(text),
                           text.reason(),
                           !condition.active.empty() || !text.when_property().empty()});
    }
  }
}

Assessment Engine::Assess(const TableDemands& demands) const {
  Assessment assessment;
  AssessSide(Side::kRead, demands, assessment.obstacles);
  AssessSide(Side::kWrite, demands, assessment.obstacles);
  for (const Obstacle& obstacle : assessment.obstacles) {
    if (obstacle.side == Side::kRead) assessment.read = std::max(assessment.read, obstacle.access);
    assessment.write = std::max(assessment.write, obstacle.access);
  }
  return assessment;
}

}  // namespace deltapolicy
