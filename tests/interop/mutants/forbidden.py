"""What PROTOCOL.md of Delta 4.4.0 forbids although engines may put up with it.

The gate may deny a harmless mutant only by one of these rules: with its code, for its damage.
A rule belongs here only if its section says so. That the gate has the rule is no reason.

Some follow from their sections without a MUST: a schema gives each field one value, and requires
those that it does not call optional; an id identifies its table; an identity's high-water mark is
the highest value generated; and the change feed is respected only from writer version 4.
"""

from typing import NamedTuple

from tests.interop.mutants import violations as v
from tests.interop.mutants.gate import Mutant
from tests.interop.mutants.written import Written


class Rule(NamedTuple):
    section: str
    damage: str
    code: str
    test: v.Test


MISTYPED, INCOMPLETE = "a field of another type", "no required field"
MALFORMED, INVALID = "MALFORMED_COMMIT", "INVALID_ACTION"
MISMATCH = "DELTA_FEATURES_PROTOCOL_METADATA_MISMATCH"

_BY_SECTION: dict[str, list[tuple[str, str, v.Test]]] = {
    "Delta Log Entries": [("a line that is not JSON", MALFORMED, v.no_json)],
    "Actions": [
        ("a field with two values", "REPEATED_KEY", v.field_with_two_values),
        ("a domain's field with two values", "INVALID_DOMAIN", v.field_with_two_values),
    ],
    "Change Metadata": [
        (MISTYPED, MALFORMED, v.mistyped("metaData")),
        (INCOMPLETE, INVALID, v.incomplete("metaData")),
        ("an id that is no GUID", INVALID, v.empty_id),
        ("a second id for one table", "EXISTING_FILES_RUINED", v.second_id),
    ],
    "Format Specification": [
        (MISTYPED, MALFORMED, v.mistyped_format),
        (INCOMPLETE, INVALID, v.incomplete_format),
    ],
    "Add File and Remove File": [
        (MISTYPED, MALFORMED, v.mistyped("add", "remove")),
        (INCOMPLETE, INVALID, v.incomplete("add", "remove")),
        ("a negative size", INVALID, v.negative("size", "add", "remove")),
        ("a path that is no URI", "INVALID_FILE_PATH", v.no_uri("add", "remove")),
    ],
    "Add CDC File": [
        (MISTYPED, MALFORMED, v.mistyped("cdc")),
        (INCOMPLETE, INVALID, v.incomplete("cdc")),
        ("a negative size", INVALID, v.negative("size", "cdc")),
        ("a path that is no URI", "INVALID_FILE_PATH", v.no_uri("cdc")),
    ],
    "Transaction Identifiers": [
        (MISTYPED, MALFORMED, v.mistyped("txn")),
        (INCOMPLETE, INVALID, v.incomplete("txn")),
    ],
    "Protocol Evolution": [
        (MISTYPED, MALFORMED, v.mistyped("protocol")),
        ("a list that the versions do not have", "FEATURE_LIST_MISMATCH", v.misplaced_list),
    ],
    "Domain Metadata": [
        (MISTYPED, MALFORMED, v.mistyped("domainMetadata")),
        (INCOMPLETE, INVALID, v.incomplete("domainMetadata")),
    ],
    "Supported Features": [
        ("a reader feature in one list only", "FEATURE_MISPLACED", v.one_sided_feature),
        ("a lost feature", "DELTA_INVALID_PROTOCOL_DOWNGRADE", v.lost_feature),
    ],
    "Column Mapping": [
        ("a column without its own id or name", "INVALID_COLUMN_MAPPING", v.unsound_mapping)
    ],
    "Writer Requirements for Column Mapping": [
        (
            "another id or physical name than the files have",
            "EXISTING_FILES_RUINED",
            v.remapped_column,
        ),
        ("a highest id that is not a number", "INVALID_PROPERTY_VALUE", v.untracked_column_id),
        ("no highest id", "DELTA_COLUMN_MAPPING_MAX_COLUMN_ID_NOT_SET", v.untracked_column_id),
        (
            "an id above the highest",
            "DELTA_COLUMN_MAPPING_MAX_COLUMN_ID_NOT_SET_CORRECTLY",
            v.untracked_column_id,
        ),
    ],
    "Deletion Vector Descriptor Schema": [
        (MISTYPED, MALFORMED, v.mistyped_vector),
        ("a missing or illegal value", INVALID, v.unsound_vector),
        ("no UUID or a negative offset", "INVALID_DELETION_VECTOR", v.unsound_vector),
    ],
    "Writer Requirement for Deletion Vectors": [
        ("no row count", "DELTA_DELETION_VECTOR_MISSING_NUM_RECORDS", v.vector_without_count),
        ("fewer rows than are deleted", "INVALID_DELETION_VECTOR", v.vector_beyond_count),
    ],
    "Writer Requirements for Row Tracking": [
        ("a file without row ids", "ROW_IDS_MISSING", v.without_row_ids),
        ("a negative row id or version", INVALID, v.negative_row_ids),
        ("a version that is still to come", INVALID, v.future_row_version),
        ("no high-water mark in the domain", "INVALID_DOMAIN", v.unreadable_mark),
        ("row ids above the high-water mark", "ROW_IDS_CONFLICT", v.row_ids_above_mark),
        (
            "no name for a materialized column",
            "ROW_TRACKING_COLUMN_NAME_MISSING",
            v.unnamed_row_columns,
        ),
    ],
    "Writer Requirements for Clustered Table": [
        ("no list of columns in the domain", "INVALID_DOMAIN", v.unlisted_clustering)
    ],
    "Writer Requirements for In-Commit Timestamps": [
        ("no commitInfo first", "DELTA_MISSING_COMMIT_INFO", v.without_timestamp),
        ("no timestamp", "DELTA_MISSING_COMMIT_TIMESTAMP", v.without_timestamp),
        ("a timestamp that is no long", MALFORMED, v.without_timestamp),
        ("a timestamp that is not later", "IN_COMMIT_TIMESTAMP_NOT_INCREASING", v.early_timestamp),
    ],
    "Append-only Tables": [
        ("removed data", "DELTA_CANNOT_MODIFY_APPEND_ONLY", v.removal_from_append_only)
    ],
    "CHECK Constraints": [("a constraint without the feature", MISMATCH, v.unsupported_constraint)],
    "Consistency Between Table Metadata and Data Files": [
        ("a type that the files do not have", "EXISTING_FILES_RUINED", v.retyped_column),
        (
            "values for other partition columns",
            "DELTA_INVALID_PARTITIONING_SCHEMA",
            v.other_partition_keys,
        ),
        ("a partition column that old files lack", "EXISTING_FILES_RUINED", v.new_partition_column),
    ],
    "Writer Requirements for Type Widening": [
        ("a change that is not recorded", "TYPE_WIDENING_VIOLATION", v.unrecorded_widening)
    ],
    "Type Change Metadata": [
        ("no list of type changes", "MALFORMED_SCHEMA", v.unlisted_type_changes)
    ],
    "Writer Version Requirements": [
        (
            "the change feed without its feature",
            MISMATCH,
            v.unsupported("delta.enableChangeDataFeed", "changeDataFeed"),
        )
    ],
    "Iceberg Compatibility V2": [
        (
            "the property without the feature",
            MISMATCH,
            v.unsupported("delta.enableIcebergCompatV2", "icebergCompatV2"),
        )
    ],
    "Generated Columns": [
        ("an expression without the feature", MISMATCH, v.unsupported_generation)
    ],
    "Identity Columns": [
        (MISTYPED, "INVALID_COLUMN_METADATA", v.mistyped_identity),
        (
            "a mark below the values given out",
            "IDENTITY_HIGH_WATER_MARK_FALLS",
            v.lowered_identity_mark,
        ),
    ],
    "Per-file Statistics": [
        ("statistics that no file can have", "INVALID_STATISTICS", v.impossible_statistics)
    ],
    "Struct Field": [("a missing or mistyped field", "MALFORMED_SCHEMA", v.unsound_schema)],
    "Primitive Types": [
        ("a type that does not exist", "MALFORMED_SCHEMA", v.unknown_type),
        ("a type that only Spark has", "DELTA_UNSUPPORTED_DATA_TYPES", v.unknown_type),
    ],
}
RULES = [Rule(section, *row) for section, rows in _BY_SECTION.items() for row in rows]


def breaks(rule: Rule, commit: Written) -> bool:
    try:
        return bool(rule.test(commit))
    # What the test looks at is absent, or damaged in some other way, so it proves nothing.
    except (AttributeError, LookupError, TypeError, ValueError):
        return False


def rule_for(mutant: Mutant, codes: set[str]) -> Rule | None:
    """The first rule that the mutant breaks, of those with one of these codes."""
    commit = Written(mutant)
    return next((rule for rule in RULES if rule.code in codes and breaks(rule, commit)), None)
