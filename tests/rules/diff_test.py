import pytest

from tests.support.failures import failure_of
from tests.support.tables import call, listing, table, warnings

MANAGED_ELSEWHERE = {
    "clusteringColumns": '[["id"]]',
    "delta.columnMapping.maxColumnId": "3",
    "delta.constraints.positive": "id > 0",
    "delta.lastCommitTimestamp": "1",
    "delta.lastUpdateVersion": "4",
    "delta.rowTracking.materializedRowIdColumnName": "x",
    "delta.rowTracking.rowIdHighWaterMark": "9",
}


def diff(stub, current, desired, **rest):
    response = call(stub, "DiffProperties", table=current, desiredProperties=desired, **rest)
    return dict(response.set_properties), list(response.unset_keys)


@pytest.mark.parametrize(
    "stored, desired",
    [
        ({"delta.appendOnly": "true"}, {"DELTA.APPENDONLY": "TRUE"}),
        (
            {"delta.logRetentionDuration": "interval 2 weeks"},
            {"delta.logRetentionDuration": "14 DAYS"},
        ),
        ({"delta.checkpointInterval": "7"}, {"delta.checkpointInterval": "+007"}),
        ({"delta.dataSkippingStatsColumns": "id,b"}, {"delta.dataSkippingStatsColumns": "`B`, id"}),
        ({"delta.vendorKey": "1"}, {"delta.vendorKey": "1"}),
        ({}, {"delta.feature.APPENDONLY": "enabled", "delta.minWriterVersion": "1"}),
        ({}, {"delta.minReaderVersion": "3", "delta.minWriterVersion": "7"}),
        ({}, {"delta.columnMapping.maxColumnId": "9"}),
        (MANAGED_ELSEWHERE, {}),
    ],
)
def test_tables_that_agree_have_no_drift(stub, stored, desired):
    assert diff(stub, table(config=stored), desired) == ({}, [])


def test_displayed_protocol_keys_are_never_unset(stub):
    shown = {
        "delta.minReaderVersion": "3",
        "delta.minWriterVersion": "7",
        "delta.feature.timestampNtz": "supported",
    }
    assert diff(stub, {"metaData": {"configuration": shown}}, {}) == ({}, [])


def test_only_differences_are_set_and_unset(stub):
    current = table(config={"team": "a", "Old": "1", "delta.appendOnly": "true"})
    desired = {"team": "b", "delta.appendonly": "true", "delta.feature.v2Checkpoint": "supported"}
    changed = {"team": "b", "delta.feature.v2checkpoint": "supported"}
    assert diff(stub, current, desired) == (changed, ["Old"])
    assert diff(stub, current, desired, keepUnlisted=True) == (changed, [])


def test_a_version_is_set_only_when_it_adds_features(stub):
    assert diff(stub, table(), {"delta.minWriterVersion": "4"}) == (
        {"delta.minWriterVersion": "4"},
        [],
    )


def test_keys_that_iceberg_compat_brought_are_left(stub):
    config = {
        "delta.enableIcebergCompatV2": "true",
        "delta.columnMapping.mode": "name",
        "delta.universalFormat.iceberg.atomicConversion.supported": "true",
    }
    current = table(listing("columnMapping", "icebergCompatV2"), config)
    assert diff(stub, current, {"delta.enableIcebergCompatV2": "true"}) == ({}, [])


def test_retentions_are_set_together_where_spark_needs_both(stub):
    log, files = "delta.logRetentionDuration", "delta.deletedFileRetentionDuration"
    desired = {log: "interval 90 days", files: "interval 60 days"}
    assert diff(stub, table(config={log: "interval 90 days"}), desired) == (desired, [])


def test_what_spark_would_refuse_is_a_warning(stub):
    response = call(
        stub, "DiffProperties", table=table(), desiredProperties={"delta.columnMapping.mode": "id"}
    )
    assert ("DELTA_UNSUPPORTED_COLUMN_MAPPING_MODE_CHANGE", "delta.columnMapping.mode") in warnings(
        response
    )


def test_an_invalid_desired_value_is_refused(stub):
    assert (
        failure_of(lambda: diff(stub, table(), {"delta.appendOnly": "yes"})).reason
        == "INVALID_PROPERTY_VALUE"
    )
