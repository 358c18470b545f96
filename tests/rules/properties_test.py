import grpc
import pytest

from tests.support.failures import failure_of
from tests.support.server import api
from tests.support.tables import DEFAULTS, call, errors, warnings


def test_every_fault_is_reported_in_key_order_with_a_suggestion(stub):
    properties = {
        "delta.checkpointInterval": "0",
        "delta.apendOnly": "true",
        "delta.logRetentionDuration": "30d",
    }
    response = call(stub, "ValidateProperties", properties=properties)
    assert errors(response) == [
        ("DELTA_UNKNOWN_CONFIGURATION", "delta.apendOnly"),
        ("INVALID_PROPERTY_VALUE", "delta.checkpointInterval"),
        ("DELTA_INVALID_INTERVAL", "delta.logRetentionDuration"),
    ]
    assert response.findings[0].suggestion == "Did you mean delta.appendOnly?"
    assert all(finding.suggestion for finding in response.findings)
    assert not response.properties


@pytest.mark.parametrize(
    "key, value, code, suggests",
    [
        ("appendOnly", "true", "KEY_HAS_NO_EFFECT", "delta.appendOnly"),
        ("detla.appendOnly", "true", "KEY_HAS_NO_EFFECT", "delta.appendOnly"),
        (DEFAULTS + "appendOnly", "true", "KEY_HAS_NO_EFFECT", "delta.appendOnly"),
        ("delta.appendOnly", "TRUE", "VALUE_NOT_PORTABLE", "'true'"),
        (
            "delta.logRetentionDuration",
            "interval 1 week 2 days",
            "VALUE_NOT_PORTABLE",
            "'interval 9 days'",
        ),
        (
            "delta.logRetentionDuration",
            "INTERVAL 10 DAYS",
            "VALUE_NOT_PORTABLE",
            "'interval 10 days'",
        ),
        ("delta.dataSkippingStatsColumns", "a b", "VALUE_NOT_PORTABLE", "commas"),
        ("delta.feature.rowTracking", "enabled", "DEPRECATED_FEATURE_STATUS", "supported"),
        (
            "delta.feature.catalogOwned-preview",
            "supported",
            "DELTA_UNSUPPORTED_FEATURES_IN_CONFIG",
            "catalogManaged",
        ),
    ],
)
def test_what_silently_does_nothing_is_a_warning(stub, key, value, code, suggests):
    response = call(stub, "ValidateProperties", properties={key: value})
    assert (errors(response), warnings(response)) == ([], [(code, key)])
    assert suggests in response.findings[0].suggestion


def test_plain_properties_get_no_findings(stub):
    properties = {
        "team": "x",
        "my.checkpointInterval": "1",
        "delta.logRetentionDuration": "interval 8 days",
    }
    assert not call(stub, "ValidateProperties", properties=properties).findings


@pytest.mark.parametrize(
    "key",
    [
        DEFAULTS + "appendonly",
        DEFAULTS + "apendOnly",
        DEFAULTS + "delta.appendOnly",
        DEFAULTS.upper() + "appendOnly",
        "spark.databricks.delta.properties.default.appendOnly",
        "delta.appendOnly",
    ],
)
def test_a_mistaken_session_default_is_not_merged_and_is_named(stub, key):
    response = call(stub, "MergeSessionDefaults", sessionConf={key: "true", "spark.app.name": "x"})
    assert not response.properties
    assert warnings(response) == [("SESSION_KEY_HAS_NO_EFFECT", key)]
    assert DEFAULTS + "appendOnly" in response.findings[0].suggestion


def test_merging_names_sources_and_overridden_defaults(stub):
    session = {DEFAULTS + "appendOnly": "true", DEFAULTS + "checkpointInterval": "5"}
    response = call(
        stub, "MergeSessionDefaults", sessionConf=session, properties={"delta.appendOnly": "false"}
    )
    assert dict(response.properties) == {
        "delta.appendOnly": "false",
        "delta.checkpointInterval": "5",
    }
    assert dict(response.session_sources) == {
        "delta.checkpointInterval": DEFAULTS + "checkpointInterval"
    }
    assert warnings(response) == [("SESSION_DEFAULT_OVERRIDDEN", DEFAULTS + "appendOnly")]


def test_a_switch_that_is_no_boolean_is_an_error(stub):
    key = "spark.databricks.delta.allowArbitraryProperties.enabled"
    response = call(stub, "ValidateProperties", sessionConf={key: "yes"})
    assert errors(response) == [("INVALID_SESSION_SETTING", key)]


def test_a_feature_key_in_the_wrong_case_is_ignored_with_a_warning(stub):
    response = call(
        stub, "ComputeSupportedFeatures", properties={"Delta.Feature.rowTracking": "supported"}
    )
    assert not response.features.names
    assert warnings(response) == [("KEY_HAS_NO_EFFECT", "Delta.Feature.rowTracking")]


@pytest.mark.parametrize("name", ["x", "é" * 3000, "\x01" * 3000])
def test_a_refusal_of_many_faults_fits_the_trailers(stub, name):
    properties = {f"delta.feature.{n}{name}": "supported" for n in range(500)}
    failure = failure_of(lambda: call(stub, "ComputeSupportedFeatures", properties=properties))
    assert failure.code == grpc.StatusCode.INVALID_ARGUMENT
    assert failure.reason == "DELTA_UNSUPPORTED_FEATURES_IN_CONFIG"
    assert failure.findings and len(failure.findings) + failure.omitted == 500


def test_each_listed_property_takes_its_default_and_its_allowed_values(stub):
    listed = call(stub, "ListProperties").properties
    assert [each.key for each in listed] == sorted(each.key for each in listed)
    for each in (each for each in listed if each.settable):
        for value in [
            *each.allowed_values,
            *([each.default_value] if each.HasField("default_value") else []),
        ]:
            merged = call(
                stub,
                "MergeSessionDefaults",
                sessionConf={each.session_key: value},
                ignoreProtocolDefaults=False,
            )
            assert dict(merged.properties) == {each.key: value}
    vectors = next(each for each in listed if each.key == "delta.enableDeletionVectors")
    assert (vectors.default_value, vectors.feature) == ("false", "deletionVectors")


def test_classification_names_features_and_suggests_keys(stub):
    keys = [
        "DELTA.FEATURE.V2CHECKPOINT",
        DEFAULTS + "feature.rowTracking",
        "delta.enableDeletionVector",
        "delta.constraints.c",
    ]
    found = call(stub, "ClassifyKeys", keys=keys).classifications
    assert [(each.kind, each.feature, each.suggestion) for each in found] == [
        (api.KEY_KIND_FEATURE, "v2Checkpoint", ""),
        (api.KEY_KIND_SESSION_FEATURE, "rowTracking", ""),
        (api.KEY_KIND_UNKNOWN_DELTA, "", "delta.enableDeletionVectors"),
        (api.KEY_KIND_CONSTRAINT, "", ""),
    ]
