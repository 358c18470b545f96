import pytest

from tests.support.failures import failure_of
from tests.support.server import ROOT, api, finding_api, running_server
from tests.support.tables import (
    DEFAULTS,
    add,
    call,
    commit,
    errors,
    listing,
    metadata,
    notes,
    schema,
    table,
    warnings,
)

POLICY = f"""
version: 1
engines:
  - id: ours@1
    read: {{features: [columnMapping], other_features: unknown}}
rules:
  - name: bi
    tables: ["prod.bi.*"]
    locations: ["s3://lake/bi/*"]
    readers: [ours@1]
    writers: [delta-spark@3.1.0]
    deny_features: [changeDataFeed]
    require_properties: {{delta.appendOnly: true}}
    bounds: {{delta.logRetentionDuration: {{min: 30 days, max: 90 days}}}}
    session_defaults: {{{DEFAULTS}appendOnly: true, {DEFAULTS}checkpointInterval: 50}}
  - name: trial
    tables: ["trial.*"]
    mode: warn
    require_features: [rowTracking]
  - name: whole
    tables: ["whole.*"]
    deny_features: [variantShredding]
    warnings: {{VALUE_NOT_PORTABLE: error}}
  - name: strict
    tables: ["strict.*"]
    allow_features: [appendOnly, invariants, domainMetadata]
    warnings:
      DELTA_UNKNOWN_CONFIGURATION: error
      VALUE_NOT_PORTABLE: off
      INVALID_PROPERTY_VALUE: off
"""
COMPLIANT = {"delta.appendOnly": "true"}


@pytest.fixture(scope="module")
def stub(tmp_path_factory):
    path = tmp_path_factory.mktemp("policy") / "policy.yaml"
    path.write_text(POLICY)
    with running_server(f"--policy={path}") as server:
        yield server.stub()


def set_on(stub, name, properties, config=COMPLIANT):
    return call(
        stub,
        "PlanTableChange",
        tableName=name,
        current=table(config=config),
        setProperties={"properties": properties},
    )


def gate(stub, name, current, *actions):
    return call(
        stub, "ValidateCommit", tableName=name, current=current, commitJson=commit(*actions)
    )


@pytest.mark.parametrize(
    "properties, code, subject",
    [
        ({"delta.enableChangeDataFeed": "true"}, "POLICY_FEATURE_DENIED", "changeDataFeed"),
        ({"delta.enableDeletionVectors": "true"}, "POLICY_READER_LOCKED_OUT", "ours@1"),
        ({"delta.enableRowTracking": "true"}, "POLICY_WRITER_LOCKED_OUT", "delta-spark@3.1.0"),
        ({"delta.appendOnly": "false"}, "POLICY_PROPERTY_REQUIRED", "delta.appendOnly"),
        (
            {"delta.logRetentionDuration": "interval 13 weeks"},
            "POLICY_PROPERTY_OUT_OF_BOUNDS",
            "delta.logRetentionDuration",
        ),
    ],
)
def test_a_new_violation_denies_and_names_its_rule(stub, properties, code, subject):
    response = set_on(stub, "PROD.`bi`.Orders", properties)
    assert errors(response) == [(code, subject)]
    assert (response.findings[0].rule, response.findings[0].basis) == (
        "bi",
        finding_api.BASIS_POLICY,
    )
    assert response.HasField("table")
    assert errors(set_on(stub, "prod.other.orders", properties)) == []


def test_an_old_violation_is_a_warning(stub):
    old = [("POLICY_PROPERTY_REQUIRED", "delta.appendOnly")]
    for response in (
        set_on(stub, "prod.bi.t", {"a": "b"}, {}),
        gate(stub, "prod.bi.t", table(), add()),
    ):
        assert (errors(response), warnings(response)) == ([], old)
        assert response.findings[0].preexisting


def test_a_commit_is_matched_by_location(stub):
    response = call(
        stub,
        "ValidateCommit",
        tableLocation="s3://lake/bi/t/",
        current=table(config=COMPLIANT),
        commitJson=commit({"metaData": metadata()}),
    )
    assert errors(response) == [("POLICY_PROPERTY_REQUIRED", "delta.appendOnly")]
    assert not response.HasField("table")


def test_an_unnamed_table_is_denied_what_a_rule_may_forbid(stub):
    unnamed = [("POLICY_TABLE_UNIDENTIFIED", "table_name")]
    assert set(errors(set_on(stub, " `` ", {"delta.enableChangeDataFeed": "true"}))) == set(unnamed)
    assert errors(set_on(stub, " `` ", {"a": "b"})) == errors(gate(stub, "", table(), add())) == []
    assert failure_of(lambda: call(stub, "GetTableRequirements")).reason == unnamed[0][0]


def test_a_rule_on_trial_only_warns(stub):
    response = call(stub, "PlanTableChange", tableName="trial.t", create={"schemaString": schema()})
    assert (errors(response), warnings(response)) == (
        [],
        [("POLICY_FEATURE_REQUIRED", "rowTracking")],
    )


def test_an_allow_list_denies_other_and_unknown_features(stub):
    protocol = listing(
        "appendOnly", "invariants", "domainMetadata", "inCommitTimestamp", "vendorThing"
    )
    denied = [
        subject for _, subject in errors(gate(stub, "strict.t", table(), {"protocol": protocol}))
    ]
    assert denied == ["inCommitTimestamp", "vendorThing"]


def test_warnings_are_raised_or_silenced_but_errors_stay(stub):
    def change(config, current=None):
        return gate(stub, "strict.t", table(config=current), {"metaData": metadata(config)})

    vendor = {"delta.vendorKey": "1"}
    assert errors(change(vendor)) == [("DELTA_UNKNOWN_CONFIGURATION", "delta.vendorKey")]
    assert errors(change(vendor, current=vendor)) == []
    assert warnings(change({"delta.appendOnly": "TRUE"})) == []
    assert errors(change({"delta.appendOnly": "yes"})) == [
        ("INVALID_PROPERTY_VALUE", "delta.appendOnly")
    ]


def test_policy_defaults_sit_below_the_callers(stub):
    response = call(
        stub,
        "MergeSessionDefaults",
        tableName="prod.bi.t",
        sessionConf={DEFAULTS + "checkpointInterval": "7"},
    )
    assert dict(response.properties) == {**COMPLIANT, "delta.checkpointInterval": "7"}
    assert dict(response.policy_sources) == {"delta.appendOnly": "bi"}
    plan = call(stub, "PlanTableChange", tableName="prod.bi.t", create={"schemaString": schema()})
    assert errors(plan) == []
    assert (plan.added_features[0].feature, plan.added_features[0].rule) == ("appendOnly", "bi")


def test_requirements_combine_the_matching_rules(stub):
    response = call(stub, "GetTableRequirements", tableName="prod.bi.t")
    assert (response.rules, response.readers, dict(response.create_properties)) == (
        ["bi"],
        ["ours@1"],
        COMPLIANT,
    )
    assert {"changeDataFeed", "deletionVectors", "rowTracking"} <= set(response.denied_features)
    assert "columnMapping" not in response.denied_features
    assert response.bounds["delta.logRetentionDuration"].max == "interval 90 days"


def test_an_operators_profile_is_checked(stub):
    result = call(stub, "CheckCompatibility", table=table(), engines=["ours"]).engines[0]
    assert (result.read, result.write) == (api.ACCESS_SUPPORTED, api.ACCESS_UNKNOWN)


@pytest.mark.parametrize(
    "path", sorted((ROOT / "docs/policies").glob("*.yaml")), ids=lambda path: path.stem
)
def test_the_example_policies_load(path):
    with running_server(f"--policy={path}") as server:
        assert int(server.await_log(r"with (\d+) rules")) > 0


def test_denying_a_feature_denies_its_preview(stub):
    response = set_on(stub, "whole.t", {"delta.enableVariantShredding": "true"})
    assert errors(response) == [("POLICY_FEATURE_DENIED", "variantShredding-preview")]


def test_another_doubtful_value_is_a_new_violation(stub):
    key = "delta.logRetentionDuration"
    response = gate(
        stub, "whole.t", table(config={key: "40 days"}), {"metaData": metadata({key: "400 days"})}
    )
    assert errors(response) == [("VALUE_NOT_PORTABLE", key)]


def test_a_name_settles_a_rule_that_has_locations_too(stub):
    assert notes(gate(stub, "other.t", table(), add())) == [("POLICY_NO_RULE_MATCHED", "other.t")]
