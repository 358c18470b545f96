#ifndef LIB_ENGINES_ENGINE_H_
#define LIB_ENGINES_ENGINE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "deltapolicy/v1/engine.pb.h"
#include "lib/releases/feature_set.h"
#include "lib/table/feature_uses.h"
#include "lib/table/table_state.h"

namespace deltapolicy {

// From the best to the worst.
enum class Access : uint8_t { kSupported, kLimited, kUnknown, kBlocked };

static_assert(Access::kSupported < Access::kLimited && Access::kLimited < Access::kUnknown &&
              Access::kUnknown < Access::kBlocked);

// What stands in a reader's way stands in a writer's too.
enum class Side : uint8_t { kRead, kWrite };
static_assert(Side::kRead < Side::kWrite);

// One reason why an engine has less than full access. Its text belongs to the profile or the table.
struct Obstacle {
  Access access;
  Side side;
  // A feature's name or a property's key. Empty when the engine is so for every table.
  std::string_view subject;
  // The profile's words. Empty for a feature or a version that the engine simply lacks.
  std::string_view reason = {};
  // True when the table's use of the feature is the trouble, not the feature's presence.
  bool while_active = false;
};

using Obstacles = absl::InlinedVector<Obstacle, 8>;

struct Assessment {
  Access read = Access::kSupported;
  // Never better than `read`.
  Access write = Access::kSupported;
  Obstacles obstacles = {};

  Access On(Side side) const { return side == Side::kRead ? read : write; }
};

// A table as every engine sees it, worked out once. The table must outlive it.
struct TableDemands {
  explicit TableDemands(const TableState& state);

  const TableState& table;
  FeatureSet of_readers;
  FeatureSet of_writers;
  FeatureSet active;
};

// An engine profile, compiled. Immutable.
class Engine {
 public:
  explicit Engine(v1::EngineProfile profile);

  const v1::EngineProfile& profile() const { return profile_; }
  const std::string& id() const { return profile_.id(); }
  std::string_view name() const;
  std::string_view version() const;

  Assessment Assess(const TableDemands& demands) const;
  // The most that it can do on any table.
  Access AtBest(Side side) const;
  // The features that it does not fully support, even while they are switched off.
  FeatureSet Beyond(Side side) const;

 private:
  struct Condition {
    // All of these must be supported, listed and active.
    FeatureSet supported, listed, active;
  };
  struct Capability {
    FeatureSet accepted, refused;
    std::vector<Condition> conditions;
  };
  static Capability Compile(const v1::Capability& given);
  const v1::Capability& Given(Side side) const {
    return side == Side::kRead ? profile_.read() : profile_.write();
  }
  void AssessSide(Side side, const TableDemands& demands, Obstacles& obstacles) const;

  v1::EngineProfile profile_;
  Capability read_, write_;
};

}  // namespace deltapolicy

#endif  // LIB_ENGINES_ENGINE_H_
