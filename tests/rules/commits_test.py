"""The gate's rules: what it denies, warns of and passes."""

import pytest

from tests.support.commits import MAPPING, VECTOR, VECTORS, VECTORS_ON, gate, meta
from tests.support.tables import (
    add,
    array,
    call,
    column,
    commit,
    errors,
    listing,
    mapped,
    metadata,
    notes,
    remove,
    struct,
    table,
    versions,
    warnings,
)

ICEBERG = {**MAPPING, "delta.enableIcebergCompatV2": "true"}
ICEBERG_PROTOCOL = listing("columnMapping", "icebergCompatV2")
TIMESTAMPS_ON = {"delta.enableInCommitTimestamps": "true"}
TIMESTAMPS = table(listing("inCommitTimestamp"), TIMESTAMPS_ON, inCommitTimestamp=10)
ROW_TRACKING = table(listing("domainMetadata", "rowTracking"))
BY_DAY = table(columns=[column("id"), column("day", "date")], partition_by=["day"])
APPEND_ONLY = table(config={"delta.appendOnly": "true"})
WIDENING_ON = {"delta.enableTypeWidening": "true"}
BYTE_TO_SMALL_DECIMAL = column(
    "a",
    "decimal(4,1)",
    metadata={"delta.typeChanges": [{"fromType": "byte", "toType": "decimal(4,1)"}]},
)
MISMATCH = "DELTA_FEATURES_PROTOCOL_METADATA_MISMATCH"
DOWNGRADE = "DELTA_INVALID_PROTOCOL_DOWNGRADE"


def protocol(*features):
    return {"protocol": listing(*features)}


def domain(name, configuration="{}", removed=False):
    return {"domainMetadata": {"domain": name, "configuration": configuration, "removed": removed}}


def drop(*actions):
    return commit(*actions, operation="DROP FEATURE")


def provenance(version, time):
    prefix = "delta.inCommitTimestampEnablement"
    return meta({**TIMESTAMPS_ON, prefix + "Version": version, prefix + "Timestamp": time})


DENIED = {
    "clustering columns on a partitioned table": (
        {**BY_DAY, "protocol": listing("clustering", "domainMetadata")},
        commit(domain("delta.clustering", '{"clusteringColumns":[["id"]]}')),
        "DELTA_CLUSTER_BY_WITH_PARTITIONED_BY",
        "clustering",
    ),
    "append-only rows deleted by a vector": (
        table(listing("appendOnly", "deletionVectors"), {**VECTORS_ON, "delta.appendOnly": "true"}),
        commit(remove(dataChange=False), add(deletionVector=VECTOR)),
        "DELTA_CANNOT_MODIFY_APPEND_ONLY",
        "delta.appendOnly",
    ),
    "readers released from mapping": (
        table(versions(2, 2), MAPPING, [mapped("a", 1)]),
        commit({"protocol": versions(1, 2)}),
        DOWNGRADE,
        "columnMapping",
    ),
    "readers released from an unknown feature": (
        table({**versions(3, 7), "readerFeatures": ["x"], "writerFeatures": ["x"]}),
        commit(protocol("x")),
        DOWNGRADE,
        "x",
    ),
    "negative size": (table(), commit(add(size=-1)), "INVALID_ACTION", "size"),
    "object as a partition value": (
        BY_DAY,
        commit(add(partitionValues={"day": {}})),
        "MALFORMED_COMMIT",
        "line 2",
    ),
    "type change beyond the protocol": (
        table(listing("typeWidening")),
        commit(meta(columns=[BYTE_TO_SMALL_DECIMAL])),
        "DELTA_UNSUPPORTED_TYPE_CHANGE_IN_SCHEMA",
        "a",
    ),
    "list absent at writer 7": (
        table(versions(1, 1)),
        commit({"protocol": versions(1, 7)}),
        "FEATURE_LIST_MISMATCH",
        "writerFeatures",
    ),
    "reader feature asked only of writers": (
        table(versions(1, 1)),
        commit({"protocol": {**versions(1, 7), "writerFeatures": ["v2Checkpoint"]}}),
        "FEATURE_MISPLACED",
        "v2Checkpoint",
    ),
    "feature in the wrong case": (
        table(listing()),
        commit(protocol("AppendOnly")),
        "FEATURE_MISSPELLED",
        "AppendOnly",
    ),
    "change feed on writer 2": (
        table(),
        commit(meta({"delta.enableChangeDataCapture": "true"})),
        MISMATCH,
        "changeDataFeed",
    ),
    "mapping on reader 1": (
        table(versions(1, 5)),
        commit(meta(MAPPING, [mapped("a", 1)])),
        MISMATCH,
        "columnMapping",
    ),
    "variant deep in an array": (
        table(),
        commit(meta(columns=[column("a", array(struct(column("v", "variant"))))])),
        MISMATCH,
        "variantType",
    ),
    "repeated column id": (
        table(versions(2, 5)),
        commit(meta(MAPPING, [mapped("a", 1), mapped("b", 1, physical="b")])),
        "INVALID_COLUMN_MAPPING",
        "b",
    ),
    "repeated physical name": (
        table(versions(2, 5)),
        commit(meta(MAPPING, [mapped("a", 1), mapped("b", 2, physical="col-1")])),
        "INVALID_COLUMN_MAPPING",
        "b",
    ),
    "id above the recorded one": (
        table(versions(2, 5)),
        commit(meta(MAPPING, [mapped("a", 3)])),
        "DELTA_COLUMN_MAPPING_MAX_COLUMN_ID_NOT_SET_CORRECTLY",
        "delta.columnMapping.maxColumnId",
    ),
    "names that differ by case": (
        table(),
        commit(meta(columns=[column("é"), column("É")])),
        "DELTA_DUPLICATE_COLUMNS_FOUND",
        "`É`",
    ),
    "array without nested ids": (
        table(ICEBERG_PROTOCOL),
        commit(meta(ICEBERG, [mapped("a", 1, array("long"))])),
        "DELTA_ICEBERG_COMPAT_VIOLATION",
        "a",
    ),
    "iceberg file without a count": (
        table(ICEBERG_PROTOCOL, ICEBERG, [mapped("a", 1)]),
        commit(add(stats='{"minValues":{"numRecords":1}}')),
        "DELTA_ICEBERG_COMPAT_VIOLATION",
        "add.stats",
    ),
    "schema taken away": (
        table(),
        commit({"metaData": {**metadata(), "schemaString": None}}),
        "SCHEMA_MISSING",
        "schemaString",
    ),
    "one bad value for another": (
        table(config={"delta.appendOnly": "yes"}),
        commit(meta({"delta.appendOnly": "no"})),
        "INVALID_PROPERTY_VALUE",
        "delta.appendOnly",
    ),
    "drop of a feature in use": (VECTORS, drop(protocol()), DOWNGRADE, "deletionVectors"),
    "drop of two features": (
        table(listing("deletionVectors", "v2Checkpoint")),
        drop(protocol()),
        DOWNGRADE,
        "v2Checkpoint",
    ),
    "drop of a permanent feature": (
        table(listing("timestampNtz")),
        drop(protocol()),
        DOWNGRADE,
        "timestampNtz",
    ),
    "drop of another feature": (
        table(listing("deletionVectors")),
        commit(
            protocol(),
            operation="DROP FEATURE",
            operationParameters={"featureName": "v2Checkpoint"},
        ),
        DOWNGRADE,
        "deletionVectors",
    ),
    "unknown feature lost": (
        table(listing("vendorThing")),
        commit(protocol()),
        DOWNGRADE,
        "vendorThing",
    ),
    "listed idle feature lost": (
        table(listing("appendOnly")),
        commit(protocol()),
        DOWNGRADE,
        "appendOnly",
    ),
    "append-only lifted in the same commit": (
        APPEND_ONLY,
        commit(meta(), remove()),
        "DELTA_CANNOT_MODIFY_APPEND_ONLY",
        "delta.appendOnly",
    ),
    "escaped action name": (
        APPEND_ONLY,
        '{"r\\u0065move":{"path":"a","dataChange":true}}',
        "DELTA_CANNOT_MODIFY_APPEND_ONLY",
        "delta.appendOnly",
    ),
    "file added twice": (
        table(),
        commit(add(), add()),
        "DELTA_DUPLICATE_ACTIONS_FOUND",
        "a.parquet",
    ),
    "file added and removed": (
        table(),
        commit(remove(), add()),
        "DELTA_DUPLICATE_ACTIONS_FOUND",
        "a.parquet",
    ),
    "application twice": (
        table(),
        commit(*[{"txn": {"appId": "s", "version": 1}}] * 2),
        "DELTA_DUPLICATE_ACTIONS_FOUND",
        "s",
    ),
    "file without a size": (table(), commit(add(size=None)), "INVALID_ACTION", "add.size"),
    "sidecar in a commit": (
        table(),
        commit({"sidecar": {"path": "s"}}),
        "INVALID_ACTION",
        "sidecar",
    ),
    "vector without a count": (
        VECTORS,
        commit(add(deletionVector=VECTOR, stats=None)),
        "DELTA_DELETION_VECTOR_MISSING_NUM_RECORDS",
        "add.stats",
    ),
    "new vector while switched off": (
        table(listing("deletionVectors")),
        commit(remove(), add(deletionVector=VECTOR)),
        "DELTA_ADDING_DELETION_VECTORS_DISALLOWED",
        "delta.enableDeletionVectors",
    ),
    "domain without its feature": (
        table(),
        commit(domain("d")),
        "DELTA_DOMAIN_METADATA_NOT_SUPPORTED",
        "domainMetadata",
    ),
    "file without row ids": (ROW_TRACKING, commit(add()), "ROW_IDS_MISSING", "rowTracking"),
    "file without its partition": (
        BY_DAY,
        commit(add()),
        "DELTA_INVALID_PARTITIONING_SCHEMA",
        "day",
    ),
    "timestamp missing": (
        TIMESTAMPS,
        commit(add()),
        "DELTA_MISSING_COMMIT_TIMESTAMP",
        "inCommitTimestamp",
    ),
    "commitInfo not first": (
        TIMESTAMPS,
        '{"txn":{"appId":"s","version":1}}\n' + commit(inCommitTimestamp=11),
        "DELTA_MISSING_COMMIT_INFO",
        "commitInfo",
    ),
    "wrong enablement version": (
        table(listing("inCommitTimestamp")),
        commit(provenance("4", "11"), inCommitTimestamp=11),
        "IN_COMMIT_TIMESTAMP_PROVENANCE",
        "delta.inCommitTimestampEnablementVersion",
    ),
}

WARNED = {
    "lone vector while switched off": (
        table(listing("deletionVectors")),
        commit(add(deletionVector=VECTOR)),
        "DELTA_ADDING_DELETION_VECTORS_DISALLOWED",
    ),
    "type change of the preview": (
        table(listing("typeWidening-preview"), WIDENING_ON, [column("a", "byte")]),
        commit(meta(WIDENING_ON, [BYTE_TO_SMALL_DECIMAL])),
        "DELTA_UNSUPPORTED_TYPE_CHANGE_IN_SCHEMA",
    ),
    "iceberg v1 beside vectors": (
        None,
        commit(
            protocol("columnMapping", "deletionVectors", "icebergCompatV1"),
            meta({**MAPPING, "delta.enableIcebergCompatV1": "true"}, [mapped("a", 1)]),
        ),
        "DELTA_ICEBERG_COMPAT_VIOLATION",
    ),
    "clustering without its domain": (
        None,
        commit(protocol("clustering", "domainMetadata"), meta()),
        "CLUSTERING_DOMAIN_MISSING",
    ),
    "first commit without a schema": (
        None,
        commit({"protocol": versions(1, 2)}, {"metaData": {**metadata(), "schemaString": None}}),
        "SCHEMA_MISSING",
    ),
    "blank lines": (table(), '\r\n{"commitInfo":{}}\r\n\r\n', "HISTORY_UNREADABLE"),
    "null property": (table(), commit(meta({"a": None})), "NULL_PROPERTY_DROPPED"),
    "another vendor's isolation level": (
        table(),
        commit(meta({"delta.isolationLevel": "WriteSerializable"})),
        "INVALID_PROPERTY_VALUE",
    ),
    "old fault beside a new property": (
        table(config={"delta.appendOnly": "yes"}),
        commit(meta({"delta.appendOnly": "yes", "a": "b"})),
        "INVALID_PROPERTY_VALUE",
    ),
    "drop of an unknown feature": (
        table(listing("vendorThing")),
        drop(protocol()),
        "FEATURE_DROP_UNVERIFIED",
    ),
}

CLEAN = {
    "fixing commit": (table(listing(), VECTORS_ON), commit(protocol("deletionVectors"))),
    "fixing a feature's case": (table(listing("AppendOnly")), commit(protocol("appendOnly"))),
    "drop of a switched-off feature": (
        table(listing("deletionVectors"), {"delta.enableDeletionVectors": "false"}),
        drop(protocol()),
    ),
    "drop of a preview beside the stable": (
        table(
            listing("typeWidening", "typeWidening-preview"), {"delta.enableTypeWidening": "true"}
        ),
        drop(protocol("typeWidening")),
    ),
    "drop from a legacy protocol": (table(versions(2, 5)), drop({"protocol": versions(1, 4)})),
    "drop with its last domain": (
        table(listing("domainMetadata")),
        drop(protocol(), domain("d", removed=True)),
    ),
    "not null on writer 1": (
        table(versions(1, 1), columns=[column("a", nullable=False)]),
        commit(meta(columns=[column("a", nullable=False), column("b")])),
    ),
    "compaction of an append-only table": (
        APPEND_ONLY,
        commit(remove(dataChange=False), add("b", dataChange=False)),
    ),
    "append-only set in the same commit": (
        table(),
        commit(meta({"delta.appendOnly": "true"}), remove()),
    ),
    "delete by vector": (
        VECTORS,
        commit(remove(), add(deletionVector=VECTOR, stats='{ "x": {}, "numRecords": 3}')),
    ),
    "null partition value": (BY_DAY, commit(add(partitionValues={"day": None}))),
    "physical partition name": (
        table(versions(2, 5), MAPPING, [mapped("a", 1), mapped("day", 2)], ["day"]),
        commit(add(partitionValues={"col-2": "1"})),
    ),
    "row ids": (ROW_TRACKING, commit(add(baseRowId=0, defaultRowCommitVersion=5))),
    "late timestamps with provenance": (
        table(listing("inCommitTimestamp")),
        commit(provenance("5", "11"), inCommitTimestamp=11),
    ),
    "null actions and CRLF": (
        table(),
        '{"add":null,"commitInfo":{"operation":7,"x":"\\ud800"}}\r\n',
    ),
}


@pytest.mark.parametrize("current, text, code, subject", DENIED.values(), ids=DENIED)
def test_denied(stub, current, text, code, subject):
    response = gate(stub, current, text)
    assert (code, subject) in errors(response)
    assert not response.HasField("table")


@pytest.mark.parametrize("current, text, code", WARNED.values(), ids=WARNED)
def test_allowed_with_a_warning(stub, current, text, code):
    response = gate(stub, current, text)
    assert errors(response) == []
    assert [found for found, _ in warnings(response)] == [code]


@pytest.mark.parametrize("current, text", CLEAN.values(), ids=CLEAN)
def test_allowed_without_findings(stub, current, text):
    response = gate(stub, current, text)
    assert (errors(response), list(response.findings)) == ([], [])
    assert response.table.version == 5


def test_a_proposed_state_may_be_a_drop_and_says_what_went_unchecked(stub):
    response = call(
        stub, "ValidateCommit", current=table(listing("deletionVectors")), proposed=table(listing())
    )
    assert (errors(response), warnings(response)) == (
        [],
        [("FEATURE_DROP_UNVERIFIED", "deletionVectors")],
    )
    assert notes(response) == [("CHECK_SKIPPED", "commit_json")]


def test_a_missing_last_timestamp_is_a_note_and_the_result_has_the_new_one(stub):
    response = gate(
        stub, table(listing("inCommitTimestamp"), TIMESTAMPS_ON), commit(inCommitTimestamp=11)
    )
    assert notes(response) == [("CHECK_SKIPPED", "current.in_commit_timestamp")]
    assert response.table.in_commit_timestamp == 11
