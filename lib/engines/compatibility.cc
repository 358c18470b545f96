#include "lib/engines/compatibility.h"

#include <algorithm>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "deltapolicy/v1/policy_service.pb.h"
#include "lib/findings/report.h"
#include "lib/releases/features.h"
#include "lib/releases/keys.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

v1::Access ToProto(Access access) {
  switch (access) {
    case Access::kSupported:
      return v1::ACCESS_SUPPORTED;
    case Access::kLimited:
      return v1::ACCESS_LIMITED;
    case Access::kUnknown:
      return v1::ACCESS_UNKNOWN;
    case Access::kBlocked:
      break;
  }
  return v1::ACCESS_BLOCKED;
}

Code CodeOf(Access access) {
  if (access == Access::kBlocked) return Code::ENGINE_BLOCKED;
  return access == Access::kLimited ? Code::ENGINE_LIMITED : Code::ENGINE_SUPPORT_UNKNOWN;
}

bool IsVersion(const Obstacle& obstacle) {
  return obstacle.subject == keys::kMinReaderVersion || obstacle.subject == keys::kMinWriterVersion;
}

// What stands in a reader's way stands in a writer's too.
using SortedNames = absl::InlinedVector<std::string_view, 8>;

SortedNames Subjects(const Assessment& assessment, Side side, Access at_least) {
  SortedNames subjects;
  for (const Obstacle& obstacle : assessment.obstacles) {
    if (obstacle.access >= at_least && obstacle.side <= side && !obstacle.subject.empty())
      subjects.push_back(obstacle.subject);
  }
  std::ranges::sort(subjects);
  subjects.erase(std::ranges::unique(subjects).begin(), subjects.end());
  return subjects;
}

Assessment AtBest(const Engine& engine) {
  const Access read = engine.AtBest(Side::kRead);
  return {read, std::max(read, engine.AtBest(Side::kWrite))};
}

std::string HowToDrop(const Engine& engine, Feature feature, const TableState& table) {
  const FeatureSet supported = table.protocol.Supported();
  const std::string_view name = NameOf(feature);
  const auto droppable = [](Feature each) {
    return InfoOf(each).drop && InfoOf(each).drop->refusal.empty();
  };
  if (!droppable(feature) || !supported.Has(feature)) {
    return absl::StrCat(name, " cannot be dropped. Copy the data to a new table without it.");
  }
  // The first release that can take every step.
  Release needed = std::max(InfoOf(feature).releases.first, InfoOf(feature).drop->releases.first);
  FeatureSet first;
  for (const Feature other : supported - FeatureSet{feature}) {
    if (!WithDependencies({other}).Has(feature)) continue;
    if (!droppable(other)) {
      return absl::StrCat(NameOf(other), " needs ", name,
                          " and cannot be dropped. Copy the data to a new table.");
    }
    first.Add(other);
    needed = std::max({needed, InfoOf(other).releases.first, InfoOf(other).drop->releases.first});
  }
  const Release release = table.dialect.release;
  if (release < needed) {
    return absl::StrCat("Delta ", NameOf(release), " cannot drop ", name, ": that needs ",
                        Since(needed).Describe(), ". Or copy the data to a new table without it.");
  }
  std::string steps = first.empty() ? "Run" : absl::StrCat("Drop ", NamesOf(first), ", then run");
  absl::StrAppend(&steps, " ALTER TABLE DROP FEATURE ", name);
  const Drop& drop = *InfoOf(feature).drop;
  if (drop.needs_truncation ||
      (InfoOf(feature).reader_writer() && !InfoOf(Switch::kFastDropFeature).DefaultIn(release)))
    return steps + " TRUNCATE HISTORY, twice, 24 hours apart.";
  if (drop.blocked_while_used && !InfoOf(feature).reader_writer())
    return absl::StrCat(steps, ", once ", drop.first_drop, " is dropped.");
  if (!InfoOf(feature).reader_writer()) return steps + ".";
  const bool blocks_writes = engine.AtBest(Side::kWrite) != Access::kBlocked &&
                             engine.Beyond(Side::kWrite).Has(Feature::kCheckpointProtection);
  return absl::StrCat(
      steps, ". That leaves checkpointProtection behind",
      blocks_writes ? ", which this engine cannot write. With TRUNCATE HISTORY, run twice 24 hours "
                      "apart, it leaves nothing."
                    : ", which blocks many writers but no readers.");
}

}  // namespace

std::string Describe(const Engine& engine, const Obstacle& obstacle, const TableState& table) {
  const bool reading = obstacle.side == Side::kRead;
  const std::string_view verb = reading ? "read" : "write to";
  std::string what = obstacle.subject.empty()
                         ? "any table"
                         : absl::StrCat("a table with ", Clip(obstacle.subject, 120));
  if (IsVersion(obstacle)) {
    absl::StrAppend(&what, " = ",
                    reading ? table.protocol.reader_version : table.protocol.writer_version);
  } else if (obstacle.while_active) {
    what += " as this one uses it";
  }
  const std::string_view can = obstacle.access == Access::kBlocked   ? " cannot "
                               : obstacle.access == Access::kLimited ? " can only partly "
                                                                     : " is not known to ";
  return absl::StrCat(engine.id(), can, verb, " ", what, obstacle.reason.empty() ? "" : ": ",
                      absl::StripSuffix(obstacle.reason, "."), ".");
}

std::string FixFor(const Engine& engine, const Obstacle& obstacle, const TableState& table) {
  if (obstacle.subject.empty()) return {};
  if (IsVersion(obstacle))
    return "Drop the features that need this version, or copy the data to a new table.";
  const std::optional<Feature> feature = FindFeatureExactly(obstacle.subject);
  if (!feature) {
    return obstacle.while_active ? absl::StrCat("Change or unset ", obstacle.subject, ".")
                                 : "Drop the feature with the engine that added it.";
  }
  const FeatureUses uses(table);
  if (obstacle.while_active && uses.Find(*feature) != nullptr) {
    return absl::StrCat("Stop using it, starting with ", uses.Describe(*feature),
                        ". It may stay in the protocol.");
  }
  return HowToDrop(engine, *feature, table);
}

void WriteCompatibility(const Engine& engine, const TableDemands& demands, const Limits& limits,
                        v1::EngineCompatibility& out) {
  const Assessment assessment = engine.Assess(demands);
  out.set_engine(engine.id());
  out.set_read(ToProto(assessment.read));
  out.set_write(ToProto(assessment.write));
  for (const std::string_view name : Subjects(assessment, Side::kRead, Access::kBlocked))
    out.add_read_blockers(name);
  for (const std::string_view name : Subjects(assessment, Side::kWrite, Access::kBlocked))
    out.add_write_blockers(name);
  Findings findings(limits.max_findings);
  for (const Obstacle& obstacle : assessment.obstacles) {
    findings.Add({.code = CodeOf(obstacle.access),
                  .severity = obstacle.subject.empty() ? Severity::kNote : Severity::kWarning,
                  .subject = std::string(obstacle.subject.empty() ? engine.id() : obstacle.subject),
                  .message = Describe(engine, obstacle, demands.table),
                  .suggestion = FixFor(engine, obstacle, demands.table)});
  }
  Report(std::move(findings), *out.mutable_findings());
}

void RequireAccess(const Engine& engine, Side side, const TableDemands& demands,
                   Findings& findings) {
  for (const Obstacle& obstacle : engine.Assess(demands).obstacles) {
    if (obstacle.side > side) continue;
    findings.Add({.code = CodeOf(obstacle.access),
                  .subject = engine.id(),
                  .message = Describe(engine, obstacle, demands.table),
                  .suggestion = FixFor(engine, obstacle, demands.table),
                  .variant = absl::HashOf(obstacle.subject)});
  }
}

void WriteLockouts(const EngineCatalog& catalog, const TableState* before, const TableState& after,
                   google::protobuf::RepeatedPtrField<v1::EngineLockout>& out) {
  const TableDemands new_demands(after);
  const TableDemands old_demands = before != nullptr ? TableDemands(*before) : new_demands;
  for (const Engine& engine : catalog.engines()) {
    const Assessment had = before != nullptr ? engine.Assess(old_demands) : AtBest(engine);
    const Assessment has = engine.Assess(new_demands);
    const auto loses = [&](Side side) {
      return had.On(side) <= Access::kLimited && has.On(side) > had.On(side);
    };
    if (!loses(Side::kRead) && !loses(Side::kWrite)) continue;
    v1::EngineLockout& lockout = *out.Add();
    lockout.set_engine(engine.id());
    lockout.set_read_before(ToProto(had.read));
    lockout.set_read_after(ToProto(has.read));
    lockout.set_write_before(ToProto(had.write));
    lockout.set_write_after(ToProto(has.write));
    const Side side = loses(Side::kWrite) ? Side::kWrite : Side::kRead;
    const SortedNames old_subjects = Subjects(had, side, has.On(side));
    for (const std::string_view name : Subjects(has, side, Access::kLimited)) {
      if (!std::ranges::binary_search(old_subjects, name)) lockout.add_blockers(name);
    }
  }
}

}  // namespace deltapolicy
