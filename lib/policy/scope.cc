#include "lib/policy/scope.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include "absl/hash/hash.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "lib/policy/glob.h"
#include "lib/policy/location.h"
#include "lib/policy/table_name.h"
#include "lib/text/text.h"

namespace deltapolicy {
namespace {

// Matching costs a glob's length times the text's, so the text is bounded too.
constexpr size_t kMaxBytes = 4096;
constexpr size_t kMaxNames = 64;

bool WithinLimits(const TableIdentity& table, Findings& findings) {
  const auto too_long = [](std::string_view text) { return text.size() > kMaxBytes; };
  if (table.other_names.size() > kMaxNames) {
    findings.Error(Code::LIMIT_EXCEEDED, "other_names",
                   absl::StrCat("The table has more than ", kMaxNames, " names."), "Give fewer.");
  } else if (too_long(table.name) || too_long(table.location) || too_long(table.default_catalog) ||
             std::ranges::any_of(table.other_names, too_long)) {
    findings.Error(Code::LIMIT_EXCEEDED, too_long(table.location) ? "table_location" : "table_name",
                   absl::StrCat("It is longer than ", kMaxBytes, " bytes."),
                   "Send the table's own name and location.");
  } else {
    return true;
  }
  return false;
}

// The path in a name such as delta.`/lake/t`, which is not a valid name.
std::optional<std::string_view> PathIn(std::string_view name) {
  name = Trim(name);
  const size_t open = name.find(".`");
  if (open == std::string_view::npos || !name.ends_with('`') ||
      !absl::EndsWithIgnoreCase(name.substr(0, open), "delta") || !absl::StrContains(name, '/'))
    return std::nullopt;
  return absl::StripSuffix(name.substr(open + 2), "`");
}

struct Place {
  std::vector<std::string> spellings;
  bool is_uri = true;
  // A relative path could be anywhere.
  bool known = false;
};

Place PlaceOf(std::string_view location) {
  if (Trim(location).empty()) return {};
  Place place{SpellingsOfLocation(location)};
  place.is_uri = !place.spellings.empty();
  place.known = place.is_uri && (place.spellings[0].starts_with('/') ||
                                 absl::StrContains(place.spellings[0], ":/"));
  // A glob may spell out a port or a doubled slash. Dot segments, though, lead somewhere else.
  if (std::string as_sent = WithoutEndSlashes(location);
      !absl::StrContains(as_sent, "/..") && std::ranges::count(place.spellings, as_sent) == 0)
    place.spellings.push_back(std::move(as_sent));
  return place;
}

// Those of the first pattern that matches. A percent sign, which is read both ways, can give two.
std::vector<std::string> NamesAt(const RuleSet& policy, const Place& place) {
  std::vector<std::string> names;
  if (!place.known) return names;
  for (const NamePattern& pattern : policy.names) {
    for (const std::string& spelling : place.spellings) {
      std::optional<std::string> name = pattern.NameOf(spelling);
      if (name && std::ranges::count(names, *name) == 0) names.push_back(*std::move(name));
    }
    if (!names.empty()) break;
  }
  return names;
}

using Globs = std::vector<std::string>;

bool Matches(const Globs& globs, const TableName& name) {
  return std::ranges::any_of(globs, [&](const std::string& glob) { return name.Matches(glob); });
}

bool Matches(const Globs& globs, const Place& place) {
  return std::ranges::any_of(globs, [&](const std::string& glob) {
    return std::ranges::any_of(place.spellings,
                               [&](const std::string& each) { return GlobMatches(glob, each); });
  });
}

enum class Applies : uint8_t { kNo, kPerhaps, kYes };

Applies Test(const Rule& rule, const std::vector<TableName>& names, const Place& place) {
  const auto counts = [&](const TableName& name) { return !Matches(rule.except_tables, name); };
  if ((!names.empty() && std::ranges::none_of(names, counts)) ||
      Matches(rule.except_locations, place))
    return Applies::kNo;
  const auto names_it = [&](const TableName& name) {
    return Matches(rule.tables, name) && counts(name);
  };
  if (!rule.scoped() || std::ranges::any_of(names, names_it) || Matches(rule.locations, place)) {
    const bool may_be_excepted = (names.empty() && !rule.except_tables.empty()) ||
                                 (!place.known && !rule.except_locations.empty());
    return may_be_excepted ? Applies::kPerhaps : Applies::kYes;
  }
  const bool tested =
      (!rule.tables.empty() && !names.empty()) || (!rule.locations.empty() && place.known);
  return tested ? Applies::kNo : Applies::kPerhaps;
}

// One that cannot be tested does not hold.
bool Holds(const Exception& exception, const std::vector<TableName>& names, const Place& place,
           const Caller& caller) {
  if (exception.until && !(caller.today && *caller.today <= *exception.until)) return false;
  if (!exception.callers.empty() && std::ranges::count(exception.callers, caller.name) == 0)
    return false;
  return Matches(exception.locations, place) ||
         std::ranges::any_of(
             names, [&](const TableName& name) { return Matches(exception.tables, name); });
}

void RefuseUnreadLocation(const RuleSet& policy, Findings& findings) {
  const auto needs_it = std::ranges::find_if(policy.rules, [&](const Rule& rule) {
    return rule.enforced && (!rule.locations.empty() || !rule.except_locations.empty() ||
                             (rule.scoped() && !policy.names.empty()));
  });
  if (needs_it == policy.rules.end()) return;
  // The location is not repeated, since what breaks it may be a credential.
  findings.Add(
      {.code = Code::POLICY_TABLE_UNIDENTIFIED,
       .subject = "table_location",
       .message = "The location is not a URI or a path, so rules on locations cannot be matched.",
       .suggestion = "Leave any credentials out of it.",
       .rule = needs_it->name});
}

}  // namespace

Scope ScopeOf(const RuleSet& policy, const TableIdentity& table, const Caller& caller,
              Findings& findings) {
  Scope scope;
  if (!WithinLimits(table, findings) || (policy.rules.empty() && policy.names.empty()))
    return scope;

  std::vector<TableName> names;
  const auto add_name = [&](std::string_view name) {
    if (!Trim(NormalizeName(name)).empty() && !PathIn(name))
      names.emplace_back(name, table.default_catalog);
  };
  add_name(table.name);
  std::ranges::for_each(table.other_names, add_name);

  const Place place =
      PlaceOf(Trim(table.location).empty() ? PathIn(table.name).value_or("") : table.location);
  if (!place.is_uri) RefuseUnreadLocation(policy, findings);
  for (const std::string& name : NamesAt(policy, place)) {
    if (scope.name_from_policy.empty() && Printable(name) == name) scope.name_from_policy = name;
    names.emplace_back(name);
  }

  scope.has_name = !names.empty();
  for (const Rule& rule : policy.rules) {
    if (const Applies applies = Test(rule, names, place); applies != Applies::kNo)
      (applies == Applies::kYes ? scope.matched : scope.untested).push_back(&rule);
  }
  for (const Exception& exception : policy.exceptions) {
    if (Holds(exception, names, place, caller)) scope.exceptions.push_back(&exception);
  }
  return scope;
}

Finding Scope::Waive(Finding finding, std::string_view cause) const {
  for (const Exception* each : exceptions) {
    const auto lists = [&](std::string_view subject) {
      return std::ranges::count(each->subjects, NormalizeName(subject)) > 0;
    };
    if (each->rule->name != finding.rule ||
        !(each->subjects.empty() || lists(finding.subject) || lists(cause)))
      continue;
    finding.severity = Severity::kWarning;
    finding.waived_for = each->reason;
    finding.suggestion.clear();
    absl::StrAppend(&finding.message, " Waived",
                    each->until ? " until " + absl::FormatCivilTime(*each->until) : "", ": ",
                    each->reason);
    break;
  }
  return finding;
}

Finding Scope::InDoubt(const Rule& rule, Finding finding) const {
  if (!finding.waived_for.empty()) return finding;
  const bool needs_name = !has_name && !(rule.tables.empty() && rule.except_tables.empty());
  finding.variant = absl::HashOf(finding.code, finding.subject, finding.variant);
  finding.code = Code::POLICY_TABLE_UNIDENTIFIED;
  finding.subject = needs_name ? "table_name" : "table_location";
  finding.message =
      absl::StrCat("The table's ", needs_name ? "name" : "location", " is not known, so rule ",
                   Quote(rule.name), " may apply. ", finding.message);
  const bool has_other_kind =
      !(needs_name ? rule.locations : rule.tables).empty() || !rule.scoped();
  finding.suggestion = absl::StrCat(
      needs_name
          ? "Give the table's name, or say in the policy's `names` which name its location has."
          : "Give the table's location, as a URI or an absolute path.",
      has_other_kind ? ""
      : needs_name   ? " Or add `locations` to the rule."
                     : " Or add `tables` to the rule.");
  finding.rule = rule.name;
  return finding;
}

}  // namespace deltapolicy
