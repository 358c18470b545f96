"""Drops, removals of rows and VACUUM mean the same in commits, scripts and CheckCatalogChange."""

import pytest

from tests.support.cases import ask
from tests.support.server import finding_api, running_server
from tests.support.tables import DEFAULTS, add, commit, metadata, remove, schema, table

POLICY = f"""version: 1
rules:
  - {{name: kept, tables: ["kept.*"], deny_changes: [drop_table]}}
  - {{name: stream, tables: ["stream.*"], deny_changes: [remove_rows]}}
  - {{name: same, tables: ["same.*"], deny_changes: [replace]}}
  - name: old
    tables: ["old.*"]
    bounds: {{delta.deletedFileRetentionDuration: {{min: 7 days}}}}
  - {{name: mapped, tables: ["mapped.*"], session_defaults: {{{DEFAULTS}columnMapping.mode: name}}}}
  - name: feed
    tables: ["feed.*"]
    require_properties: {{delta.enableChangeDataFeed: true}}
    session_defaults: {{{DEFAULTS}enableChangeDataFeed: true}}
"""
SCHEMAS = ("kept", "stream", "same", "old", "raw")
CREATES = "".join(f"CREATE TABLE {each}.t (id INT) USING delta;\n" for each in SCHEMAS)
MOVED = {"dataChange": False}


@pytest.fixture(scope="module")
def ruled(tmp_path_factory):
    file = tmp_path_factory.mktemp("policy") / "policy.yaml"
    file.write_text(POLICY)
    with running_server(f"--policy={file}") as server:
        yield server.stub()


def rules(stub, rpc, **fields):
    found = ask(stub, rpc, fields)[2]
    return [f.rule or f.code for f in found if f.severity == finding_api.SEVERITY_ERROR]


@pytest.mark.parametrize(
    "name, text, expected",
    [
        ("stream.t", commit(add()), []),
        ("stream.t", commit(add(), operation="DELETE"), []),
        ("stream.t", commit(remove(**MOVED), add("b", **MOVED), operation="OPTIMIZE"), []),
        ("stream.t", commit(remove(), operation="OPTIMIZE"), ["stream"]),
        ("stream.t", commit(remove(**MOVED), operation="OPTIMIZE"), ["stream"]),
        ("stream.t", commit(remove(), add("b")), ["stream"]),
        ("raw.t", commit(remove()), []),
        ("kept.t", commit(remove()), []),
        (
            "same.t",
            commit(remove(), {"metaData": metadata()}, operation="REPLACE TABLE AS SELECT"),
            [],
        ),
    ],
)
def test_commits_are_checked_by_their_actions(ruled, name, text, expected):
    assert (
        rules(ruled, "ValidateCommit", tableName=name, current=table(), commitJson=text) == expected
    )


@pytest.mark.parametrize("name, expected", [("kept.t", []), ("same.t", ["same"])])
def test_a_new_table_id_is_a_replacement_and_no_drop(ruled, name, expected):
    text = commit({"metaData": metadata() | {"id": "another"}}, operation="REPLACE TABLE")
    assert (
        rules(ruled, "ValidateCommit", tableName=name, current=table(), commitJson=text) == expected
    )


def test_a_rules_column_mapping_counts_as_the_statements_own(ruled):
    change = {"current": table(), "replace": {"schemaString": schema()}}
    assert rules(ruled, "PlanTableChange", tableName="mapped.t", **change) == []
    session = {DEFAULTS + "columnMapping.mode": "name"}
    assert rules(ruled, "PlanTableChange", tableName="raw.t", sessionConf=session, **change) == [
        "IMPLICIT_MAPPING_ON_REPLACE"
    ]


@pytest.mark.parametrize(
    "statement, expected",
    [
        ("DROP TABLE kept.t", ["kept"]),
        ("DROP TABLE IF EXISTS kept.unknown", ["kept"]),
        ("DROP SCHEMA kept CASCADE", ["kept"]),
        ("DROP TABLE raw.t; DROP SCHEMA old CASCADE; DELETE FROM kept.t", []),
        ("DELETE FROM stream.t WHERE id = 1", ["stream"]),
        ("USE stream; UPDATE t SET id = 2", ["stream"]),
        ("TRUNCATE TABLE stream.t", ["stream"]),
        ("INSERT OVERWRITE TABLE stream.t VALUES (1)", ["stream"]),
        ("FROM raw.t INSERT INTO raw.t SELECT * INSERT OVERWRITE stream.t SELECT *", ["stream"]),
        ("WITH x AS (SELECT 1) DELETE FROM stream.t", ["stream"]),
        ("INSERT INTO stream.t REPLACE WHERE id = 1 VALUES (1)", ["stream"]),
        ("MERGE INTO stream.t USING raw.t r ON true WHEN MATCHED THEN DELETE", ["stream"]),
        ("MERGE INTO stream.t USING raw.t r ON true WHEN NOT MATCHED THEN INSERT *", []),
        ("CREATE OR REPLACE TABLE stream.t (id INT) USING delta", ["stream"]),
        ("INSERT INTO stream.t VALUES (1); OPTIMIZE stream.t; SELECT * FROM stream.t", []),
        ("INSERT OVERWRITE raw.t SELECT * FROM stream.t", []),
        ("INSERT OVERWRITE same.t VALUES (1)", []),
        ("VACUUM old.t RETAIN 167 HOURS", ["old"]),
        ("VACUUM old.unknown", ["old"]),
        ("VACUUM old.t RETAIN 168 HOURS; VACUUM old.t; VACUUM raw.t RETAIN 0 HOURS", []),
        ("VACUUM old.t RETAIN 0 HOURS DRY RUN", []),
    ],
)
def test_scripts(ruled, statement, expected):
    assert rules(ruled, "CheckSql", files=[{"name": "f", "text": CREATES + statement}]) == expected


@pytest.mark.parametrize(
    "fields, expected",
    [
        ({"tableName": "kept.t", "dropTable": {}}, ["kept"]),
        ({"tableName": "stream.t", "dropTable": {}}, []),
        ({"tableLocation": "/t", "dropTable": {}}, ["kept"]),
        ({"dropNamespace": {"name": "spark_catalog.kept"}}, ["kept"]),
        ({"dropNamespace": {"name": "raw"}}, []),
        ({"dropNamespace": {}}, ["INVALID_REQUEST"]),
        ({"tableName": "stream.t", "removeRows": {}}, ["stream"]),
        ({"tableName": "kept.t", "removeRows": {}}, []),
        ({"tableName": "old.t", "vacuum": {"retainHours": 167.5}}, ["old"]),
        ({"tableName": "old.t", "vacuum": {"retainHours": "NaN"}}, ["old"]),
        ({"tableName": "old.t", "vacuum": {"retainHours": 168}}, []),
        ({"tableName": "old.t", "vacuum": {}}, ["old"]),
        ({"tableName": "old.t", "vacuum": {}, "table": table()}, []),
    ],
)
def test_changes_without_a_commit(ruled, fields, expected):
    assert rules(ruled, "CheckCatalogChange", **fields) == expected


@pytest.mark.parametrize(
    "own, needed", [({}, True), ({"delta.enableChangeDataFeed": "true"}, False)]
)
def test_a_plan_names_the_defaults_that_it_needs(ruled, own, needed):
    create = {"schemaString": schema(), "properties": own}
    _, answer, found = ask(ruled, "PlanTableChange", {"tableName": "feed.t", "create": create})
    assert answer.verdict == finding_api.VERDICT_ALLOWED
    notes = [each.message for each in found if each.code == "POLICY_DEFAULTS_NEEDED"]
    assert ["delta.enableChangeDataFeed=true" in each for each in notes] == [True] * needed


@pytest.mark.parametrize("seen, expected", [("kept.other", []), ("raw.t", ["kept"])])
def test_a_scan_shows_a_table_absent_only_from_a_schema_that_it_saw(ruled, seen, expected):
    given = {"tables": [{"name": seen, "table": table()}], "tablesComplete": True}
    assert (
        rules(ruled, "CheckSql", files=[{"text": "DROP TABLE IF EXISTS kept.t"}], **given)
        == expected
    )


@pytest.mark.parametrize("name, expected", [("stream.t", ["stream"]), ("raw.t", [])])
def test_overwriting_a_tables_folder_removes_its_rows(ruled, name, expected):
    given = [{"name": name, "location": "/lake/t", "table": table()}]
    text = "INSERT OVERWRITE DIRECTORY '/lake/t' SELECT 1"
    assert rules(ruled, "CheckSql", files=[{"text": text}], tables=given) == expected
