"""Every finding code fires: in a recorded case, in an example here, or in the tests of logs."""

import json
import re
import subprocess

import pytest

from tests.support.cases import ask, read_cases
from tests.support.commits import MAPPING, VECTOR, meta
from tests.support.server import CLI, ROOT, finding_api, running_server
from tests.support.tables import (
    DEFAULTS,
    add,
    array,
    column,
    commit,
    listing,
    mapped,
    remove,
    schema,
    struct,
    table,
    versions,
)

MAPPED = "SET spark.databricks.delta.properties.defaults.columnMapping.mode = name;\n"
FED = "TBLPROPERTIES (delta.enableChangeDataFeed = true, delta.columnMapping.mode = 'name')"
POLICY = """
version: 1
engines:
  - id: narrow@1
    read: {other_features: blocked}
    write: {other_features: blocked}
  - id: silent@1
    read: {other_features: unknown}
rules:
  - name: all
    tables: [ruled]
    readers: [narrow@1]
    writers: [narrow@1]
    deny_features: [deletionVectors]
    require_keys: [team]
    bounds: {delta.checkpointInterval: {min: 20}}
  - name: more
    tables: [demanding]
    require_features: [rowTracking]
  - name: schema
    tables: [kept]
    deny_changes: [replace]
  - name: defaults
    tables: [helped]
    bounds: {delta.deletedFileRetentionDuration: {min: 30 days}}
    session_defaults:
      spark.databricks.delta.properties.defaults.deletedFileRetentionDuration: 30 days
"""
NAME = "delta.coordinatedCommits.commitCoordinator-preview"
CONF = "delta.coordinatedCommits.commitCoordinatorConf-preview"
TABLE_CONF = "delta.coordinatedCommits.tableConf-preview"
TIMESTAMPS = {"delta.enableInCommitTimestamps": "true"}
COORDINATED = table(
    listing("coordinatedCommits-preview", "inCommitTimestamp", "vacuumProtocolCheck"),
    {NAME: "c", CONF: "{}", **TIMESTAMPS},
)
MANAGED = table(listing("catalogManaged", "inCommitTimestamp", "vacuumProtocolCheck"), TIMESTAMPS)
MANAGE = {"delta.feature.catalogManaged": "supported"}
ADAPT = {"delta.feature.adaptiveMetadata-preview": "supported"}
FEED = {"delta.enableChangeDataFeed": "true"}
ROW_TRACKING = listing("domainMetadata", "rowTracking")
IDENTITY = {
    f"delta.identity.{k}": v for k, v in [("start", 1), ("step", 1), ("allowExplicitInsert", True)]
}
MAP = {"type": "map", "keyType": "string", "valueType": "string", "valueContainsNull": True}
PLACE = column("place", "geometry(OGC:CRS84)")
REDIRECT = json.dumps({"state": "REDIRECT-READY", "spec": "{}"})
NO_CLASS = {"type": "udt", "class": "our.Point", "pyClass": None, "sqlType": "long"}


def create(*columns, properties=None, conf=None, name="other", **layout):
    definition = {"schemaString": schema(*columns), "properties": properties or {}, **layout}
    return "PlanTableChange", {"create": definition, "sessionConf": conf or {}, "tableName": name}


def alter(current=None, **change):
    return "PlanTableChange", {"current": current or table(), "tableName": "other", **change}


def setting(properties, current=None):
    return alter(current, setProperties={"properties": properties})


def statistics(listed, *columns, **layout):
    return create(*columns, properties={"delta.dataSkippingStatsColumns": listed}, **layout)


def gate(current, *actions, text=None):
    before = {"current": current} if current else {}
    return "ValidateCommit", {
        **before,
        "tableName": "other",
        "commitJson": text or commit(*actions),
    }


def numbered(mark):
    return column("id", "long", metadata={**IDENTITY, "delta.identity.highWaterMark": mark})


def compat(engine, protocol, config=None):
    return "CheckCompatibility", {"table": table(protocol, config), "engines": [engine]}


RULED = create(properties={"delta.enableDeletionVectors": "true"}, name="ruled")
EXAMPLES = {
    "TYPE_WIDENING_VIOLATION": gate(
        table(listing("typeWidening")), meta(columns=[column("id", "long")])
    ),
    "IDENTITY_HIGH_WATER_MARK_FALLS": gate(
        table(versions(1, 6), columns=[numbered(9)]), meta(columns=[numbered(8)])
    ),
    "POLICY_DEFAULTS_NEEDED": create(name="helped"),
    "POLICY_VACUUM_DENIED": (
        "CheckCatalogChange",
        {"tableName": "helped", "vacuum": {"retainHours": 1}},
    ),
    "PARSE_SYNTAX_ERROR": (
        "PlanTableChange",
        {"current": table(), "addConstraint": {"name": "c", "expression": "id >"}},
    ),
    "DELTA_INVALID_GENERATED_COLUMN_REFERENCES": create(
        column("g", metadata={"delta.generationExpression": "absent"})
    ),
    "PLATFORM_DEFAULT_APPLIED": ("PlanTableChange", create()[1] | {"vendor": "databricks"}),
    "DELTA_UNSUPPORTED_ALTER_TABLE_REPLACE_COL_OP": (
        "CheckSql",
        {
            "files": [
                {"text": "CREATE TABLE t (a INT) USING delta;ALTER TABLE t REPLACE COLUMNS (b INT)"}
            ]
        },
    ),
    "POLICY_CHANGE_DENIED": (
        "PlanTableChange",
        {"tableName": "kept", "current": table(), "replace": {"schemaString": schema()}},
    ),
    "DELTA_BLOCK_COLUMN_MAPPING_AND_CDC_OPERATION": (
        "CheckSql",
        {"files": [{"text": f"CREATE TABLE t USING delta {FED} AS SELECT 1 AS id"}]},
    ),
    "DELTA_CONVERSION_UNSUPPORTED_COLUMN_MAPPING": (
        "CheckSql",
        {"files": [{"text": MAPPED + "CONVERT TO DELTA parquet.`/t`"}]},
    ),
    "SQL_TABLE_NOT_DELTA": ("CheckSql", {"files": [{"text": "CREATE TABLE t (id INT)"}]}),
    "SQL_VARIABLE_UNDEFINED": ("CheckSql", {"files": [{"text": "DROP TABLE ${env}.t"}]}),
    "UNKNOWN_DELTA_VERSION": ("ListFeatures", {"deltaVersion": "2.4"}),
    "UNKNOWN_VENDOR": ("ListFeatures", {"vendor": "acme"}),
    "VENDOR_SETTING": (
        "ValidateProperties",
        {"properties": {"delta.targetFileSize": "1"}, "vendor": "kernel"},
    ),
    "SESSION_OVERRIDES_PROPERTY": create(
        properties={"delta.autoOptimize.optimizeWrite": "true"},
        conf={"spark.databricks.delta.optimizeWrite.enabled": "false"},
    ),
    "LIMIT_EXCEEDED": ("ClassifyKeys", {"keys": ["k"] * 10_001}),
    "FINDINGS_OMITTED": (
        "ValidateProperties",
        {"properties": {f"delta.k{n}": "" for n in range(300)}},
    ),
    "INVALID_SESSION_SETTING": create(conf={"spark.databricks.delta.geo.preview.enabled": "x"}),
    "FEATURE_MISSPELLED": gate(table(listing()), {"protocol": listing("AppendOnly")}),
    "FEATURE_DROP_UNVERIFIED": gate(
        table(listing("x")), text=commit({"protocol": listing()}, operation="DROP FEATURE")
    ),
    "UNKNOWN_USER_DEFINED_TYPE": gate(table(), meta(columns=[column("id"), column("p", NO_CLASS)])),
    "DELTA_SCHEMA_NOT_PROVIDED": alter(replace={"schemaString": json.dumps(struct())}),
    "DELTA_NESTED_NOT_NULL_CONSTRAINT": create(
        column("a", array(struct(column("b", nullable=False))))
    ),
    "DELTA_UNRECOGNIZED_INVARIANT": create(column("a", metadata={"delta.invariants": "a > 0"})),
    "DELTA_IDENTITY_COLUMN_INCONSISTENT_METADATA": create(
        column("a", "long", metadata={"delta.identity.start": 1})
    ),
    "DELTA_IDENTITY_COLUMNS_ILLEGAL_STEP": create(
        column("a", "long", metadata={**IDENTITY, "delta.identity.step": 0})
    ),
    "DELTA_GEOSPATIAL_NOT_SUPPORTED": create(PLACE),
    "DELTA_TABLE_ALREADY_CONTAINS_CDC_COLUMNS": setting(
        FEED, table(columns=[column("_change_type")])
    ),
    "RESERVED_CDC_COLUMNS_ON_WRITE": alter(
        table(versions(1, 4), FEED), addColumns={"schemaString": schema(column("_change_type"))}
    ),
    "INVALID_COLUMN_DEFAULT": gate(
        table(listing("allowColumnDefaults", "variantType")),
        meta(columns=[column("id"), column("v", "variant", metadata={"CURRENT_DEFAULT": "1"})]),
    ),
    "WRONG_COLUMN_DEFAULTS_FOR_DELTA_ALTER_TABLE_ADD_COLUMN_NOT_SUPPORTED": alter(
        addColumns={"schemaString": schema(column("a", metadata={"CURRENT_DEFAULT": "1"}))}
    ),
    "DELTA_COLUMN_PATH_NOT_NESTED": statistics("id.x"),
    "DELTA_FOUND_MAP_TYPE_COLUMN": statistics("m.x", column("m", MAP)),
    "DELTA_INCORRECT_ARRAY_ACCESS_BY_NAME": statistics("a.x", column("a", array("long"))),
    "DELTA_COLUMN_DATA_SKIPPING_NOT_SUPPORTED_PARTITIONED_COLUMN": statistics(
        "a", column("a"), column("b"), partitionColumns=["a"]
    ),
    "DELTA_DUPLICATE_DATA_SKIPPING_COLUMNS": statistics("id,id"),
    "DELTA_INVALID_PARTITION_COLUMN_TYPE": create(
        column("m", MAP), column("b"), partitionColumns=["m"]
    ),
    "DELTA_CANNOT_USE_ALL_COLUMNS_FOR_PARTITION": create(partitionColumns=["id"]),
    "DELTA_IDENTITY_COLUMNS_PARTITION_NOT_SUPPORTED": create(
        column("a", "long", metadata=IDENTITY), column("b"), partitionColumns=["a"]
    ),
    "DELTA_CLUSTER_BY_INVALID_NUM_COLUMNS": create(
        *map(column, "abcde"), clusteringColumns=[*"abcde"]
    ),
    "DELTA_CLUSTERING_COLUMN_MISSING_STATS": statistics(
        "a", column("a"), column("b"), clusteringColumns=["b"]
    ),
    "DELTA_COLUMN_MAPPING_MAX_COLUMN_ID_NOT_SET_CORRECTLY": gate(
        table(versions(2, 5)), meta(MAPPING, [mapped("id", 3, physical="id")])
    ),
    "DELTA_INVALID_COLUMN_NAMES_WHEN_REMOVING_COLUMN_MAPPING": setting(
        {"delta.columnMapping.mode": "none"}, table(versions(2, 5), MAPPING, [mapped("a b", 1)])
    ),
    "DELTA_ENABLING_COLUMN_MAPPING_DISALLOWED_WHEN_COLUMN_MAPPING_METADATA_ALREADY_EXISTS": setting(
        {"delta.columnMapping.mode": "name"}, table(columns=[mapped("a", 1)])
    ),
    "MAPPING_DISABLED_WITHOUT_REWRITE": setting(
        {"delta.columnMapping.mode": "NONE"}, table(versions(2, 5), MAPPING, [mapped("a", 1)])
    ),
    "ROW_TRACKING_COLUMN_NAME_MISSING": gate(
        table(ROW_TRACKING), meta({"delta.enableRowTracking": "true"})
    ),
    "DELTA_ADDING_COLUMN_WITH_INTERNAL_NAME_FAILED": gate(
        table(ROW_TRACKING), meta({"delta.rowTracking.materializedRowIdColumnName": "id"})
    ),
    "DELTA_UNSUPPORTED_FEATURES_FOR_READ": setting(
        {"a": "b"}, table({**versions(3, 7), "readerFeatures": ["x"], "writerFeatures": ["x"]})
    ),
    "DELTA_UNSUPPORTED_FEATURES_FOR_WRITE": setting({"a": "b"}, table(listing("x"))),
    "DELTA_ADD_CONSTRAINTS": setting({"delta.constraints.c": "id > 0"}),
    "DELTA_INVALID_CONSTRAINT_NAME": alter(
        addConstraint={"name": "__CHAR_VARCHAR_STRING_LENGTH_CHECK__", "expression": "true"}
    ),
    "DELTA_FEATURE_DROP_FEATURE_NOT_PRESENT": alter(dropFeature={"feature": "deletionVectors"}),
    "DELTA_FEATURE_DROP_HISTORY_TRUNCATION_NOT_ALLOWED": alter(
        table(ROW_TRACKING), dropFeature={"feature": "rowTracking", "truncateHistory": True}
    ),
    "DELTA_CANNOT_DROP_GEOSPATIAL_FEATURE": alter(
        table(
            {**versions(3, 7), "readerFeatures": ["geospatial"], "writerFeatures": ["geospatial"]},
            columns=[PLACE],
        ),
        dropFeature={"feature": "geospatial"},
    ),
    "DELTA_CANNOT_MODIFY_CATALOG_MANAGED_DEPENDENCIES": setting(TIMESTAMPS, MANAGED),
    "DELTA_REPLACE_TABLE_WITH_CATALOG_MANAGED_NOT_SUPPORTED": alter(
        replace={"schemaString": schema(), "properties": MANAGE}
    ),
    "CATALOG_MANAGED_UPGRADE_NOT_SUPPORTED": setting(MANAGE),
    "DELTA_CANNOT_OVERRIDE_COORDINATED_COMMITS_CONFS": setting(
        {NAME: "d", CONF: "{}"}, COORDINATED
    ),
    "DELTA_CANNOT_UNSET_COORDINATED_COMMITS_CONFS": alter(
        COORDINATED, unsetProperties={"keys": [NAME]}
    ),
    "DELTA_CANNOT_SET_COORDINATED_COMMITS_DEPENDENCIES": setting(
        {NAME: "c", CONF: "{}", **TIMESTAMPS}
    ),
    "DELTA_CANNOT_MODIFY_COORDINATED_COMMITS_DEPENDENCIES": setting(TIMESTAMPS, COORDINATED),
    "DELTA_CONF_OVERRIDE_NOT_SUPPORTED_IN_COMMAND": create(properties={TABLE_CONF: "{}"}),
    "DELTA_CONF_OVERRIDE_NOT_SUPPORTED_IN_SESSION": create(
        conf={TABLE_CONF.replace("delta.", DEFAULTS): "{}"}
    ),
    "DELTA_MUST_SET_ALL_COORDINATED_COMMITS_CONFS_IN_COMMAND": create(properties={NAME: "c"}),
    "DELTA_MUST_SET_ALL_COORDINATED_COMMITS_CONFS_IN_SESSION": create(
        conf={NAME.replace("delta.", DEFAULTS): "c"}
    ),
    "DELTA_ADAPTIVE_METADATA_UPGRADE_NOT_SUPPORTED": setting(ADAPT),
    "DELTA_ADAPTIVE_METADATA_REQUIRES_DEPENDENT_FEATURE_ENABLED": create(
        properties={**ADAPT, "delta.enableRowTracking": "false"}
    ),
    "DELTA_ADAPTIVE_METADATA_REQUIRES_COLUMN_MAPPING_ID_MODE": create(
        properties={**ADAPT, "delta.columnMapping.mode": "name"}
    ),
    "DELTA_TABLE_INVALID_SET_UNSET_REDIRECT": setting(
        {"delta.redirectWriterOnly-preview": REDIRECT},
        table(config={"delta.redirectReaderWriter-preview": REDIRECT}),
    ),
    "PROPERTY_NOT_RECONCILABLE": (
        "DiffProperties",
        {
            "table": table(),
            "tableName": "other",
            "desiredProperties": {"delta.constraints.c": "true"},
        },
    ),
    "INVALID_ACTION": gate(table(), add(size=None)),
    "ACTION_NOT_PORTABLE": gate(table(), add(tags={"a": 1})),
    "DELTA_METADATA_ABSENT": gate(None, {"protocol": versions(1, 2)}),
    "NULL_PROPERTY_DROPPED": gate(table(), meta({"a": None})),
    "DELTA_ADDING_DELETION_VECTORS_DISALLOWED": gate(
        table(listing("deletionVectors")), remove(), add(deletionVector=VECTOR)
    ),
    "DELTA_INVALID_PARTITIONING_SCHEMA": gate(table(), add(partitionValues={"a": "1"})),
    "ROW_IDS_MISSING": gate(table(ROW_TRACKING), add()),
    "UNWRITABLE_VOID_COLUMN": gate(table(columns=[column("a", "void")]), add()),
    "DELTA_MISSING_COMMIT_INFO": gate(
        table(listing("inCommitTimestamp"), TIMESTAMPS), text=json.dumps(add())
    ),
    "DELTA_MISSING_COMMIT_TIMESTAMP": gate(table(listing("inCommitTimestamp"), TIMESTAMPS)),
    "UNKNOWN_ENGINE": compat("none@1", listing()),
    "ENGINE_BLOCKED": compat("narrow@1", listing("deletionVectors")),
    "ENGINE_LIMITED": compat("delta-spark@3.1.0", listing("clustering", "domainMetadata")),
    "ENGINE_SUPPORT_UNKNOWN": compat("silent@1", listing("deletionVectors")),
    "POLICY_TABLE_UNIDENTIFIED": create(name=""),
    "POLICY_NO_RULE_MATCHED": create(name="unruled"),
    "TABLE_STATE_UNKNOWN": (
        "CheckSql",
        {
            "files": [{"text": "ALTER TABLE t ADD COLUMNS (a INT)"}],
            "tables": [{"name": "t", "unreadable": True}],
        },
    ),
    "POLICY_READER_LOCKED_OUT": RULED,
    "POLICY_WRITER_LOCKED_OUT": RULED,
    "POLICY_FEATURE_DENIED": RULED,
    "POLICY_FEATURE_REQUIRED": create(name="demanding"),
    "POLICY_PROPERTY_REQUIRED": RULED,
    "POLICY_PROPERTY_OUT_OF_BOUNDS": RULED,
}

FIRST = commit(
    {"protocol": listing("deletionVectors")}, meta({"delta.enableDeletionVectors": "true"})
)
CHECKPOINT = "checkpoint.80a083e8-7026-4e79-81be-64bd76c43a11.json"
WITH_VECTOR = FIRST + json.dumps(add(deletionVector=VECTOR))
# The files of a log, each by its version and the rest of its name.
AUDITS = {
    "AUDIT_HISTORY_TRUNCATED": {(3, CHECKPOINT): FIRST},
    "AUDIT_LOG_GAP": {(0, "json"): FIRST, (2, "json"): commit()},
    "AUDIT_CHECKPOINT_UNUSABLE": {(0, "json"): FIRST, (2, "checkpoint.parquet"): "x"},
    "AUDIT_STAGED_COMMITS": {(0, "json"): FIRST, (1, "staged.json"): commit()},
    "AUDIT_FILE_LIVE_TWICE": {(0, "json"): WITH_VECTOR, (1, "json"): commit(add())},
    "AUDIT_REMOVE_MISSES_FILE": {(0, "json"): WITH_VECTOR, (1, "json"): commit(remove())},
    "AUDIT_FILES_CONTRADICT_FEATURE": {
        (0, "json"): WITH_VECTOR,
        (1, "json"): commit({"protocol": listing()}, meta(), operation="DROP FEATURE"),
    },
}


@pytest.fixture(scope="module")
def ruled(tmp_path_factory):
    policy = tmp_path_factory.mktemp("policy") / "policy.yaml"
    policy.write_text(POLICY)
    with running_server(f"--policy={policy}") as server:
        yield server.stub()


REFERENCE = (ROOT / "docs/reference/findings.md").read_text()
NEVER_WARNINGS = set(re.findall(r"^\| `(\w+)` \| \w+ \| no ", REFERENCE, re.MULTILINE))


def codes_of(stub, rpc, request):
    _, response, findings = ask(stub, rpc, request)
    for engine in getattr(response, "engines", ()):
        findings += engine.findings
    # `policy check` tells operators that these are never warnings.
    warned = {each.code for each in findings if each.severity == finding_api.SEVERITY_WARNING}
    assert not warned & NEVER_WARNINGS
    return {finding.code for finding in findings}


@pytest.mark.parametrize("code", EXAMPLES)
def test_an_example_fires_its_code(ruled, code):
    assert code in codes_of(ruled, *EXAMPLES[code])


@pytest.mark.parametrize("code", AUDITS)
def test_a_log_fires_its_code(tmp_path, code):
    for (version, rest), text in AUDITS[code].items():
        folder = tmp_path / "_delta_log" / ("_staged_commits" if "staged" in rest else "")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{version:020}.{rest}").write_text(text)
    report = json.loads(
        subprocess.run([CLI, "audit", "--json", tmp_path], capture_output=True).stdout
    )
    assert code in {entry["finding"]["code"] for entry in report["findings"]}


def test_the_recorded_cases_fire_every_other_code(stub):
    unseen = set(re.findall(r"^\| `(\w+)`", REFERENCE, re.MULTILINE))
    assert len(unseen) > len(EXAMPLES) and NEVER_WARNINGS
    for path in (ROOT / "tests/cases").glob("*.jsonl"):
        for case in read_cases(path):
            unseen -= codes_of(stub, case["rpc"], case["request"])
    of_logs = set(re.findall(r'"([A-Z_]+)"', (ROOT / "tests/cli/logs_test.py").read_text()))
    assert unseen - EXAMPLES.keys() - AUDITS.keys() - of_logs == set()
