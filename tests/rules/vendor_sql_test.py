"""CheckSql on the statements of Databricks, and on those whose outcome is only partly known."""

import json

import pytest

from tests.support.cases import ask
from tests.support.server import finding_api, running_server
from tests.support.tables import DEFAULTS, table

POLICY = """version: 1
rules:
  - {name: plain, tables: ["plain.*"], deny_features: [typeWidening, clustering]}
  - {name: whole, tables: ["whole.*"], deny_changes: [drop_column, drop_table]}
  - {name: typed, tables: ["typed.*"], deny_changes: [change_type]}
"""
WIDE = "TBLPROPERTIES (delta.enableTypeWidening = true)"
START = "".join(
    f"CREATE TABLE {each}.t (id INT, note STRING);" for each in ("plain", "whole", "typed", "s")
)
UNKNOWN = "SQL_NOT_UNDERSTOOD"


@pytest.fixture(scope="module")
def ruled(tmp_path_factory):
    file = tmp_path_factory.mktemp("policy") / "policy.yaml"
    file.write_text(POLICY)
    with running_server(f"--policy={file}") as server:
        yield server.stub()


def check(stub, text, **fields):
    given = {"vendor": "databricks", "variables": {"area": "plain"}, **fields}
    answer = ask(stub, "CheckSql", {"files": [{"text": text}], **given})[1]
    found = [f for f in answer.findings if f.severity == finding_api.SEVERITY_ERROR]
    assert (answer.verdict == finding_api.VERDICT_DENIED) == bool(found)
    return answer, sorted({f.rule or f.code for f in found})


@pytest.mark.parametrize(
    "text",
    [
        "CREATE TABLE s.u (a INT CONSTRAINT k PRIMARY KEY RELY, b INT REFERENCES s.t (id))",
        "ALTER TABLE s.t ADD CONSTRAINT k PRIMARY KEY (id); ALTER TABLE s.t DROP CONSTRAINT k",
        "ALTER TABLE s.t ADD FOREIGN KEY (id) REFERENCES s.u NOT ENFORCED",
        "ALTER TABLE whole.t ADD PRIMARY KEY (ID, note TIMESERIES)",
        "CREATE TABLE s.u AS SELECT * FROM y; ALTER TABLE s.u ADD PRIMARY KEY (b)",
        "CREATE TABLE s.u (a STRING MASK f USING COLUMNS (b), b INT) WITH ROW FILTER g ON (a)",
        "ALTER TABLE s.t ALTER COLUMN note SET TAGS ('a' = 'b'), id SET NOT NULL",
        "SET TAG ON TABLE s.t a = b; ALTER TABLE s.t ENABLE PREDICTIVE OPTIMIZATION",
        "CREATE OR REFRESH STREAMING TABLE s.u (CONSTRAINT c EXPECT (a > 0)) AS SELECT * FROM x",
        "CREATE MATERIALIZED VIEW s.u (a) SCHEDULE EVERY 1 DAY AS SELECT 1; DROP TABLE s.u",
        "CREATE EXTERNAL LOCATION l URL 's3://b' WITH (STORAGE CREDENTIAL c); DROP SHARE x",
        "CREATE FUNCTION f() RETURNS INT LANGUAGE PYTHON AS $$ x = 1; return x # it's $$",
        "CREATE TABLE s.u (a STRING COLLATE UTF8_BINARY) DEFAULT COLLATION UTF8_BINARY",
        "CREATE TABLE s.u () COLLATION 'UTF8_BINARY'",
        "CREATE TABLE s.u (a INT) CLUSTER BY (a) "
        "TBLPROPERTIES (delta.feature.clustering = 'supported')",
        "CREATE TABLE s.u (a STRING COLLATE UTF8_LCASE); ALTER TABLE s.t DEFAULT COLLATION UNICODE",
        "COPY INTO typed.t FROM '/x' FILEFORMAT = CSV COPY_OPTIONS ('mergeSchema' = 'true')",
        "MERGE WITH SCHEMA EVOLUTION INTO whole.t USING x ON true WHEN NOT MATCHED THEN INSERT *",
        "RESTORE TABLE plain.t TO VERSION AS OF 0; ALTER TABLE plain.t DROP COLUMN earlier",
        "CONVERT TO DELTA parquet.`/x`; ALTER TABLE delta.`/x` ADD COLUMNS (a INT)",
        "CREATE OR REPLACE TABLE whole.t AS SELECT id, upper(x) AS note, 1 AS more FROM y",
        "BEGIN IF 1 > 0 THEN ALTER TABLE s.t ADD COLUMN a INT; END IF; END",
    ],
)
def test_what_databricks_takes_passes(ruled, text):
    assert check(ruled, START + text)[1] == []


@pytest.mark.parametrize(
    "text, expected",
    [
        (f"CREATE TABLE plain.u (a INT) WITH ROW FILTER f ON (a) {WIDE}", "plain"),
        (f"CREATE TABLE plain.u (a INT) USING org.apache.spark.sql.delta {WIDE}", "plain"),
        (f"CREATE STREAMING TABLE plain.u {WIDE} AS SELECT 1", "plain"),
        (f"ALTER TABLE IDENTIFIER(:area || '.t') SET {WIDE}", "plain"),
        (f"DECLARE n = 'plain.t'; ALTER TABLE IDENTIFIER(n) SET {WIDE}", "plain"),
        (f"EXECUTE IMMEDIATE 'ALTER TABLE $area.t SET {WIDE}'", "plain"),
        (f"BEGIN ALTER TABLE plain.t SET {WIDE}; END", "plain"),
        (f"ALTER TABLE s.t SET {WIDE}; CREATE TABLE plain.u CLONE s.t", "plain"),
        (f"ALTER TABLE s.t SET {WIDE}; CREATE TABLE plain.u LIKE s.t", "plain"),
        ("CREATE TABLE plain.u CLONE s.t VERSION AS OF 3", "plain"),
        ("ALTER TABLE plain.t CLUSTER BY AUTO", "plain"),
        ("RESTORE plain.given TO VERSION AS OF 3", "plain"),
        ("RESTORE whole.t TO VERSION AS OF 3", "whole"),
        ("DROP CATALOG spark_catalog CASCADE", "whole"),
        ("CREATE OR REPLACE TABLE whole.t AS SELECT id FROM y", "whole"),
        ("CREATE OR REPLACE TABLE whole.t AS SELECT * FROM y", "whole"),
        ("CREATE OR REPLACE TABLE typed.t AS SELECT id, note FROM y", "typed"),
        (
            f"ALTER TABLE typed.t SET {WIDE}; INSERT WITH SCHEMA EVOLUTION INTO typed.t FROM y",
            "typed",
        ),
        (
            "CREATE TABLE s.u AS SELECT a FROM y; ALTER TABLE s.u CLUSTER BY (b)",
            "DELTA_COLUMN_NOT_FOUND_IN_SCHEMA",
        ),
        ("CREATE TABLE s.u (a INT, PRIMARY KEY (b))", "UNRESOLVED_COLUMN"),
        ("CREATE TABLE s.u (a INT, FOREIGN KEY (b) REFERENCES s.t)", "UNRESOLVED_COLUMN"),
        ("ALTER TABLE s.t ADD CONSTRAINT k PRIMARY KEY (id, b)", "UNRESOLVED_COLUMN"),
        ("ALTER TABLE s.t ADD FOREIGN KEY (b) REFERENCES s.u", "UNRESOLVED_COLUMN"),
        (
            "CREATE TABLE s.u AS SELECT a FROM y; ALTER TABLE s.u ADD PRIMARY KEY (b)",
            "DELTA_COLUMN_NOT_FOUND_IN_SCHEMA",
        ),
        ("ALTER TABLE s.t DROP CONSTRAINT k", "DELTA_CONSTRAINT_DOES_NOT_EXIST"),
        ("DROP TABLE IDENTIFIER(:other)", "SQL_VARIABLE_UNDEFINED"),
        ("DECLARE n = 's.t'; SET VAR n = f(); DROP TABLE IDENTIFIER(n)", "SQL_VARIABLE_UNDEFINED"),
        ("EXECUTE IMMEDIATE f(); CALL p()", UNKNOWN),
    ],
)
def test_no_spelling_hides_a_change(ruled, text, expected):
    given = [{"name": "plain.given", "table": table()}]
    assert check(ruled, START + text, tables=given)[1] == [expected]


@pytest.mark.parametrize("vendor", ["", "delta-rs", "kernel", "protocol"])
@pytest.mark.parametrize(
    "text",
    [
        "CREATE TABLE s.u (a INT) TBLPROPERTIES (delta.appendOnly = true)",
        "CREATE TABLE s.u (a INT) USING delta; CREATE TABLE s.v DEEP CLONE s.u",
        "CREATE TABLE s.u (a INT) USING delta; COMMENT ON COLUMN s.u.a IS 'x'",
    ],
)
def test_a_vendor_without_a_spark_gets_open_source_sql(ruled, vendor, text):
    assert check(ruled, text, vendor=vendor)[1] != []
    assert check(ruled, text, vendor="fabric")[1] == []


def test_only_databricks_has_keys(ruled):
    text = "CREATE TABLE s.u (a INT PRIMARY KEY) USING delta"
    assert check(ruled, text, vendor="")[1] == [UNKNOWN]
    (column,) = json.loads(check(ruled, text)[0].tables["s.u"].metadata.schema_string)["fields"]
    assert not column["nullable"]


@pytest.mark.parametrize(
    "properties, vendor, expected",
    [
        ({}, "databricks", {"deletionVectors", "rowTracking", "v2Checkpoint"}),
        (
            {"delta.enableDeletionVectors": "false", "delta.checkpointPolicy": "classic"},
            "databricks",
            {"rowTracking"},
        ),
        ({}, "fabric", set()),
    ],
)
def test_databricks_adds_features_to_a_table_that_it_clusters(ruled, properties, vendor, expected):
    given = [{"name": "s.u", "table": table(config=properties)}]
    answer, found = check(ruled, "ALTER TABLE s.u CLUSTER BY (id)", vendor=vendor, tables=given)
    assert found == []
    assert set(answer.changes[0].added_features) - {"clustering", "domainMetadata"} == expected
    assert any(each.code == "PLATFORM_DEFAULT_APPLIED" for each in answer.findings) == bool(
        expected
    )


@pytest.mark.parametrize(
    "clause, fields, expected",
    [
        ("", {}, {"deletionVectors"}),
        ("CLUSTER BY (a)", {}, {"deletionVectors", "v2Checkpoint"}),
        ("TBLPROPERTIES (delta.enableDeletionVectors = false)", {}, set()),
        ("TBLPROPERTIES (delta.enableIcebergCompatV2 = true)", {}, set()),
        ("", {"sessionConf": {DEFAULTS + "enableDeletionVectors": "false"}}, set()),
        ("", {"vendor": "fabric", "deltaVersion": "3.2"}, set()),
        ("", {"vendor": "fabric", "deltaVersion": "4.0"}, {"deletionVectors"}),
    ],
)
def test_a_platforms_defaults_give_way_to_all_others(ruled, clause, fields, expected):
    answer, found = check(ruled, f"CREATE TABLE s.u (a INT) {clause}", **fields)
    assert found == []
    assert set(answer.changes[0].added_features) & {"deletionVectors", "v2Checkpoint"} == expected
    assert any(each.code == "PLATFORM_DEFAULT_APPLIED" for each in answer.findings) == bool(
        expected
    )


@pytest.mark.parametrize(
    "text, expected, listed",
    [
        ("CALL p()", [], 1),
        ("CALL p(); CALL q()", [UNKNOWN], 1),
        ("CALL p() DROP TABLE whole.t", [UNKNOWN], 0),
        ("DROP TABLE whole.t", ["whole"], 0),
        (f"ALTER TABLE plain.t SET LOCATION '/x'; ALTER TABLE plain.t SET {WIDE}", ["plain"], 1),
    ],
)
def test_a_review_covers_one_statement_and_waives_no_rule(ruled, text, expected, listed):
    answer, found = check(ruled, f"{START}\n-- delta-policy: reviewed in ticket 12\n{text}")
    assert (found, len(answer.reviewed)) == (expected, listed)


@pytest.mark.parametrize("release, expected", [("3.2", {}), ("3.3", {"team": "bi"})])
def test_like_takes_its_own_properties_from_delta_3_3(ruled, release, expected):
    text = "CREATE TABLE s (a INT) USING delta; CREATE TABLE t LIKE s TBLPROPERTIES (team = 'bi')"
    answer = check(ruled, text, vendor="", deltaVersion=release)[0]
    assert dict(answer.tables["t"].metadata.configuration) == expected
