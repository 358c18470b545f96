#ifndef LIB_RELEASES_QUIRKS_H_
#define LIB_RELEASES_QUIRKS_H_

#include "lib/releases/release.h"

// What only some releases of Delta Spark do, beyond having a feature, a property or a switch. Each
// is the run of releases that do it.
namespace deltapolicy::quirks {

using enum Release;

// Those that came after a quirk that has ended.
constexpr Releases After(Releases quirk) {
  return Since(static_cast<Release>(static_cast<int>(quirk.last) + 1));
}

// Values

inline constexpr Releases kNoWriterVersion6 = Until(k3_2);
inline constexpr Releases kNoUniFormConfigKeys = Until(k3_2);
// Scala 2.12 lowers a boolean, where 2.13 compares it ignoring case.
inline constexpr Releases kBooleansAreLowered = Until(k3_3);
// Spark 3.5 knows only ASCII blanks and letters, and wants a name after each dot.
inline constexpr Releases kAsciiSqlLexer = Until(k3_3);
inline constexpr Releases kNoIdentifierClause = Until(k4_0);
inline constexpr Releases kLikeIgnoresProperties = Until(k3_2);
inline constexpr Releases kRedirectsUnchecked = Until(k3_3);
inline constexpr Releases kClusteringKeyCanBeSet = Until(k3_2);
inline constexpr Releases kCollationKeyIsFree = Until(k3_3);
inline constexpr Releases kTableTypeKeyIsFree = Until(k4_0);

// Protocols

// See lib/plan/unnormalized_protocol.h.
inline constexpr Releases kUnnormalizedProtocols = Until(k3_2);
inline constexpr Releases kMappingNeedsVersionsFirst = Until(k3_2);
inline constexpr Releases kNoRowTrackingBackfill = Until(k3_2);
inline constexpr Releases kTimestampOriginUnchecked = Until(k3_2);
// DROP FEATURE asks whether a feature can be dropped before whether the table has it, and does not
// tell a property from an unknown name.
inline constexpr Releases kDropLooksAtFeatureFirst = Until(k4_0);

// Columns

inline constexpr Releases kNoVariantColumns = Until(k3_3);
inline constexpr Releases kNoGeospatialSyntax = Until(k4_0);
inline constexpr Releases kNoComputedColumnsInSql = Until(k4_3);
inline constexpr Releases kNestedStatisticsColumnsChecked = Until(k3_2);
inline constexpr Releases kListedStatisticsFieldsChecked = Until(k3_3);
inline constexpr Releases kVariantStatistics = Since(k4_1);
inline constexpr Releases kClusteringTypesUnchecked = Until(k3_2);
inline constexpr Releases kCharColumnsParsedLate = Until(k4_0);
inline constexpr Releases kLeftoverMappingUnchecked = Until(k3_3);
inline constexpr Releases kWidensOnlyToInteger = Until(k3_3);
inline constexpr Releases kClusteringOnlyAtCreate = Until(k3_2);
// ADD COLUMNS and ALTER COLUMN look the clustering columns up.
inline constexpr Releases kColumnEditsReadClustering = Since(k4_0);
// Any change to a struct, an array or a map that holds a char or a varchar counts as one of type.
inline constexpr Releases kCharHoldersAreFixed = {.first = k3_3, .last = k3_3};
inline constexpr Releases kEditsForgetCharLength = Until(k3_2);
inline constexpr Releases kVoidColumnsAreFixed = Until(k4_3);
inline constexpr Releases kRenamedStatisticsQuoteOnlyDots = Until(k4_0);
// An expression on a whole struct does not protect its fields.
inline constexpr Releases kDependenciesStopAtPath = Until(k3_2);

// SQL

// 'it''s' is two strings, side by side.
inline constexpr Releases kDoubledQuoteEndsString = Until(k4_0);
inline constexpr Releases kNoCollateClause = Until(k3_3);
inline constexpr Releases kNoWithoutTimeZone = Until(k4_0);
inline constexpr Releases kOneColumnAnAlter = Until(k3_3);

// CREATE and REPLACE

inline constexpr Releases kReplaceSkipsIcebergDependencies = Until(k3_2);
inline constexpr Releases kReplaceDropsIdleTimestamps = {.first = k4_0, .last = k4_0};
inline constexpr Releases kReplaceReusesColumnIds = Since(k4_1);
inline constexpr Releases kCatalogManagedExtras = Since(k4_1);
inline constexpr Releases kReplaceKeepsExtras = Since(k4_2);

// IcebergCompat

inline constexpr Releases kIcebergV2NeedsRewrite = Until(k3_2);
// Mapping that a session default brings in finds each column by its name, ignoring case.
inline constexpr Releases kLateMappingResolvesNames = Until(k3_2);
inline constexpr Releases kIcebergChecksEarlierVectors = Since(k3_3);
inline constexpr Releases kIcebergChecksPartitionTypes = Since(k3_3);
inline constexpr Releases kIcebergChecksTypeChanges = Since(k4_0);
// The property adds the feature, and none of its rules apply.
inline constexpr Releases kIcebergV3Unenforced = {.first = k4_3, .last = k4_3};

}  // namespace deltapolicy::quirks

#endif  // LIB_RELEASES_QUIRKS_H_
