"""CheckSql. What Spark makes of each statement is in the recorded cases."""

import json

import pytest

from tests.support.cases import ask
from tests.support.server import finding_api, running_server
from tests.support.tables import column, table

POLICY = """\
version: 1
rules:
  - {name: bi, tables: ["prod.bi.*"], deny_features: [deletionVectors]}
  - {name: kept, tables: ["kept.*"], deny_changes: [replace]}
  - {name: whole, tables: ["whole.*"], deny_changes: [drop_column]}
"""
CREATE = "CREATE TABLE t (id INT) USING delta;\n"
VECTORS = "TBLPROPERTIES ('delta.enableDeletionVectors' = 'true')"


@pytest.fixture(scope="module")
def ruled(tmp_path_factory):
    policy = tmp_path_factory.mktemp("policy") / "policy.yaml"
    policy.write_text(POLICY)
    with running_server(f"--policy={policy}") as server:
        yield server.stub()


def check(stub, text, **fields):
    status, response, _ = ask(stub, "CheckSql", {"files": [{"name": "f", "text": text}], **fields})
    assert status == "OK"
    assert (response.verdict == finding_api.VERDICT_DENIED) == bool(errors(response))
    return response


def errors(response):
    found = [each for each in response.findings if each.severity == finding_api.SEVERITY_ERROR]
    return [(each.source.line, each.code) for each in found]


def columns(response, name):
    fields = json.loads(response.tables[name].metadata.schema_string)["fields"]
    return [each["name"] for each in fields]


@pytest.mark.parametrize(
    "text",
    [
        "INSERT INTO t VALUES ('; ALTER TABLE t', ${day})",
        "WITH x AS (SELECT 1) SELECT * FROM x",
        "GRANT CREATE TABLE, SELECT ON SCHEMA s TO `a b`",
        "SHOW CREATE TABLE t",
        "OPTIMIZE t ZORDER BY (id)",
        "REORG TABLE t APPLY (PURGE)",
        "CREATE OR REPLACE TEMP VIEW v AS SELECT 1",
        "CREATE SCHEMA IF NOT EXISTS s",
        "CREATE TABLE p (a INT) USING parquet CLUSTERED BY (a) INTO 4 BUCKETS",
        "CREATE TABLE h (a INT) STORED AS orc",
        "ALTER TABLE parquet.`/p` ADD PARTITION (a = 1)",
        "SET -v",
    ],
)
def test_what_leaves_delta_alone_is_skipped_and_counted(stub, text):
    response = check(stub, CREATE + text)
    assert (response.statements_checked, response.statements_skipped) == (1, 1)
    assert not response.findings and list(response.tables) == ["t"]


@pytest.mark.parametrize(
    "text",
    [
        "ALTER TABEL t ADD COLUMN a INT",
        "ALTER TABLE t SET LOCATION '/x'",
        "ALTER TABLE t ADD COLUMN a INT oops",
        "ALTER TABLE t SET TBLPROPERTIES (‘a’ = ‘b’)",
        "CREATE OR REPLACE TABLE t (a INT) USING parquet",
        "REORG TABLE t APPLY (UPGRADE UNIFORM(ICEBERG_COMPAT_VERSION=2))",
        "SET spark.sql.caseSensitive = true",
        "EXECUTE IMMEDIATE 'DROP TABLE ' || f()",
        "SELECT 'never closed; DROP TABLE t",
        "/* never /* closed */ DROP TABLE t",
        # Each of these lacks a semicolon.
        "INSERT INTO t VALUES (1) ALTER TABLE t DROP COLUMN id",
        "SET a = b DROP TABLE t",
        "CREATE TABLE p (a INT) USING csv; ALTER TABLE p RECOVER PARTITIONS DROP TABLE t",
    ],
)
def test_what_could_change_a_table_never_passes_in_silence(stub, text):
    assert errors(check(stub, CREATE + text)) == [(2, "SQL_NOT_UNDERSTOOD")]


def test_a_table_must_be_created_or_given(stub):
    alter = "ALTER TABLE Db.T ADD COLUMN b INT"
    assert errors(check(stub, alter)) == [(1, "TABLE_OR_VIEW_NOT_FOUND")]
    given = [{"name": "db.t", "table": table(columns=[column("a")])}]
    assert columns(check(stub, alter, tables=given), "db.t") == ["a", "b"]
    assert errors(check(stub, "CREATE TABLE t USING delta LOCATION '/t'")) == [
        (1, "TABLE_OR_VIEW_NOT_FOUND")
    ]


def test_without_using_the_format_is_the_sessions(stub):
    create = "CREATE TABLE t (id INT)"
    assert [each.code for each in check(stub, create).findings] == ["SQL_TABLE_NOT_DELTA"]
    assert errors(check(stub, f"{create} {VECTORS}")) == [(1, "SQL_TABLE_NOT_DELTA")]
    assert "t" in check(stub, create, vendor="databricks").tables
    assert "t" in check(stub, f"SET spark.sql.sources.default=delta; {create}").tables


def test_names_follow_use_and_rename(stub):
    response = check(
        stub,
        f"""USE prod.raw; {CREATE} USE bi; {CREATE} ALTER TABLE raw.t RENAME TO u;
        ALTER TABLE `PROD`.raw.u ADD COLUMN b INT; CREATE TABLE x.y.z (a INT) USING delta;
        DROP SCHEMA x.y CASCADE""",
    )
    assert sorted(response.tables) == ["prod.bi.t", "prod.raw.u"]
    assert columns(response, "prod.raw.u") == ["id", "b"]


def test_a_path_and_a_name_lead_to_one_table(ruled):
    response = check(
        ruled,
        f"""CREATE TABLE prod.bi.t (id INT) USING delta LOCATION 's3://b/t';
        ALTER TABLE delta.`s3a://b/t/` SET {VECTORS}""",
    )
    assert errors(response) == [(2, "POLICY_FEATURE_DENIED")]
    assert list(response.tables) == ["prod.bi.t"]


def test_settings_last_until_they_are_reset(stub):
    key = "spark.databricks.delta.properties.defaults.appendOnly"
    create = "CREATE TABLE {} (id INT) USING delta;".format
    text = f"{create('a')} SET {key}=true; {create('b')} RESET {key}; {create('c')}"
    tables = check(stub, text, sessionConf={key: "false"}).tables
    values = [tables[name].metadata.configuration["delta.appendOnly"] for name in "abc"]
    assert values == ["false", "true", "false"]


def test_variables(stub):
    text = (
        "-- ${unused}\nCREATE TABLE ${env}_db.t -- ${unused}\n(id INT) USING delta LOCATION '${at}'"
    )
    assert errors(check(stub, text, variables={"env": "p"})) == [(3, "SQL_VARIABLE_UNDEFINED")]
    assert list(check(stub, text, variables={"env": "p", "at": "/t"}).tables) == ["p_db.t"]


def test_a_finding_shows_the_line_that_brings_it(ruled):
    line = "  'delta.enableDeletionVectors' = 'true')"
    text = (
        f"\ufeff-- one\r\nCREATE TABLE prod.bi.t (id INT)\r\nUSING delta TBLPROPERTIES (\r\n{line}"
    )
    response = check(ruled, text)
    (finding,) = response.findings
    assert (finding.source.file, finding.source.line, finding.source.text) == ("f", 4, line)
    (changes,) = response.changes
    assert changes.created and "deletionVectors" in changes.added_features
    assert "delta-standalone@3.3.3" in [each.engine for each in changes.locked_out_engines]


def test_a_renamed_table_meets_the_rules_of_its_new_name(ruled):
    text = f"CREATE TABLE t (id INT) USING delta {VECTORS};\nALTER TABLE t RENAME TO prod.bi.t"
    assert errors(check(ruled, text)) == [(2, "POLICY_FEATURE_DENIED")]


@pytest.mark.parametrize(
    "text",
    [
        "CREATE OR REPLACE TABLE kept.t USING delta AS SELECT 1 id",
        "DROP TABLE kept.t; CREATE TABLE kept.t (id INT) USING delta",
        CREATE[:-1] + "ALTER TABLE kept.t RENAME TO old; ALTER TABLE t RENAME TO kept.t",
    ],
)
def test_every_way_to_replace_a_table_counts(ruled, text):
    given = [{"name": "kept.t", "table": table()}]
    assert errors(check(ruled, text, tables=given)) == [(1, "POLICY_CHANGE_DENIED")]


def test_as_select_checks_the_properties_and_says_so(ruled):
    response = check(ruled, f"CREATE TABLE prod.bi.t USING delta {VECTORS} AS SELECT * FROM s")
    assert errors(response) == [(1, "POLICY_FEATURE_DENIED")]
    assert "not the columns" in response.findings[-1].message


def test_a_refused_create_is_reported_once(stub):
    text = "CREATE TABLE t (id INTEGR) USING delta;\nALTER TABLE t ADD COLUMN a INT"
    assert errors(check(stub, text)) == [(1, "SQL_NOT_UNDERSTOOD")]


def test_a_notebooks_cells_are_statements(stub):
    text = CREATE[:-2] + "\n\n-- COMMAND ----------\n\nALTER TABLE t ADD COLUMN b INT"
    assert columns(check(stub, text), "t") == ["id", "b"]


def test_notes_do_not_crowd_out_an_error(stub):
    text = CREATE + "CREATE TABLE IF NOT EXISTS t (id INT) USING delta;" * 300 + "\nDROP TABLE u"
    response = check(stub, text)
    assert errors(response) == [(3, "TABLE_OR_VIEW_NOT_FOUND")]
    assert response.findings[-1].code == "FINDINGS_OMITTED"


@pytest.mark.parametrize(
    "text",
    [
        f"CREATE TABLE t (a {'ARRAY<' * 50_000}INT) USING delta",
        f"CREATE TABLE t (a INT COMMENT '{'x' * 2**20}') USING delta",
        "SET a = xx;" + "SET a = ${a}${a};" * 40,
        "SELECT 1;" * 100_001,
        f"USE {'a' * 5000}",
        f"CREATE TABLE t (a INT) USING delta COMMENT '{'x' * 10**6}';"
        + "ALTER TABLE t ALTER a FIRST;" * 200,
    ],
    ids=["depth", "statement", "expansion", "count", "name", "work"],
)
def test_limits(stub, text):
    status, _, findings = ask(stub, "CheckSql", {"files": [{"name": "f", "text": text}]})
    assert (status, findings[0].code) == ("RESOURCE_EXHAUSTED", "LIMIT_EXCEEDED")
    assert findings[0].message.startswith("f:1: ")


MAPPED = "(id INT, note STRING) USING delta TBLPROPERTIES ('delta.columnMapping.mode' = 'name')"


@pytest.mark.parametrize(
    "text, denied",
    [
        ("CREATE TABLE x USING delta LOCATION '/o'; ALTER TABLE x DROP COLUMN note", True),
        ("CREATE TABLE x USING delta LOCATION '/o'; ALTER TABLE delta.`/o` DROP COLUMN note", True),
        ("CREATE OR REPLACE TABLE x (id INT) USING delta LOCATION '/o'", True),
        ("ALTER TABLE whole.o RENAME TO p; ALTER TABLE whole.p DROP COLUMN note", True),
        ("CREATE TABLE x USING delta LOCATION '/o'; ALTER TABLE x ADD COLUMN more INT", False),
        ("ALTER TABLE whole.o RENAME TO free.o; ALTER TABLE free.o DROP COLUMN note", True),
    ],
)
def test_a_table_keeps_its_rules_under_another_name(ruled, text, denied):
    response = check(ruled, f"CREATE TABLE whole.o {MAPPED} LOCATION '/o';\n{text}")
    assert errors(response) == [(2, "POLICY_CHANGE_DENIED")] * denied


def test_a_dropped_table_is_not_changed_by_its_path_and_brought_back(ruled):
    text = "DROP TABLE whole.o; ALTER TABLE delta.`/o` DROP COLUMN note;\n"
    text += "CREATE TABLE whole.o USING delta LOCATION '/o'"
    response = check(ruled, f"CREATE TABLE whole.o {MAPPED} LOCATION '/o';\n{text}")
    assert errors(response) == [(2, "POLICY_TABLE_UNIDENTIFIED"), (3, "POLICY_CHANGE_DENIED")]


@pytest.mark.parametrize("name, denied", [("kept.t", True), ("t", False)])
def test_a_table_of_another_format_replaces_a_dropped_one(ruled, name, denied):
    text = f"CREATE TABLE {name} (a INT) USING delta; DROP TABLE {name};"
    text += f"CREATE TABLE {name} (a INT) USING csv"
    assert errors(check(ruled, text)) == [(1, "POLICY_CHANGE_DENIED")] * denied


@pytest.mark.parametrize(
    "text, denied",
    [
        ("INSERT INTO whole.t WITH (a = 1, 'overwriteSchema' = 'true') SELECT 1", True),
        ("INSERT INTO whole.t WITH (mergeSchema = true) SELECT 1", False),
        (
            "SET spark.databricks.delta.schema.autoMerge.enabled = true; INSERT INTO t SELECT 1",
            False,
        ),
    ],
)
def test_a_write_that_asks_for_a_new_schema_is_not_skipped(ruled, text, denied):
    response = check(ruled, text)
    assert (errors(response), response.statements_skipped) == (
        [(1, "TABLE_STATE_UNKNOWN")] * denied,
        0,
    )


def test_the_sql_cells_of_a_notebook_are_read(stub):
    cells = [
        CREATE,
        "-- MAGIC %md\n-- MAGIC Not SQL.\n",
        "-- MAGIC %sql\n-- MAGIC ALTER TABLE t\n-- MAGIC DROP COLUMN id\n",
    ]
    response = check(stub, "\n-- COMMAND ----------\n\n".join(cells))
    assert (12, "DELTA_UNSUPPORTED_DROP_COLUMN") in errors(response)
    assert response.statements_checked == 2


def test_rows_cannot_come_with_new_column_mapping_beside_the_change_feed(ruled):
    mapped = "delta.columnMapping.mode = 'name'"
    both = "CREATE OR REPLACE TABLE t USING delta "
    both += f"TBLPROPERTIES ({mapped}, delta.enableChangeDataFeed = true)"
    query = " AS SELECT 1 AS id"
    assert errors(check(ruled, both + query)) == [
        (1, "DELTA_BLOCK_COLUMN_MAPPING_AND_CDC_OPERATION")
    ]
    for script in (
        both + query + " LIMIT 0",
        f"SET spark.databricks.delta.properties.defaults.columnMapping.mode = name; {both}{query}",
        f"{both}{query} WHERE 1 = 0; {both}{query}",
        f"CREATE TABLE t USING delta TBLPROPERTIES ({mapped}){query}",
    ):
        assert errors(check(ruled, script)) == []
