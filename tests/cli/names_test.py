"""What the commands call a table, and what they do when they cannot tell."""

import json

import pytest

from tests.cli.harness import cli, make_table, metadata, protocol, write

POLICY = """version: 1
names:
  - {location: "*/lake/{schema}/{table}", name: "{schema}.{table}"}
  - {location: "*/scratch/*", name: scratch.any}
rules:
  - name: bi
    tables: ["bi.*", "prod.mart.*"]
    require_keys: [steward]
    deny_changes: [drop_column]
"""
OWNED = {"steward": "ann"}
CREATE = "CREATE TABLE {} (id INT) USING delta;"
REPLACE = "CREATE OR REPLACE TABLE {} (other INT) USING delta TBLPROPERTIES (steward = 'ann');"


@pytest.fixture
def policy(tmp_path):
    return f"--policy={write(tmp_path / 'policy.yaml', POLICY)}"


def table(folder, properties=None):
    return make_table(folder, {0: [protocol(), metadata(properties)]})


def errors(policy, script, *flags):
    run = cli("check-sql", "-", "--json", policy, *flags, stdin=script, code=None)
    assert run.code == (1 if run.codes() else 0)
    return run.codes()


@pytest.mark.parametrize(
    "script, denied",
    [
        (CREATE.format("spark_catalog.bi.t"), True),
        ("USE CATALOG spark_catalog;" + CREATE.format("bi.t"), True),
        ("USE CATALOG prod;" + CREATE.format("mart.t"), True),
        ("USE CATALOG prod;" + CREATE.format("bi.t"), False),
        ("SET spark.sql.defaultCatalog=prod;" + CREATE.format("mart.t"), True),
        ("SET spark.sql.defaultCatalog=prod; USE mart;" + CREATE.format("t"), True),
        ("SET spark.sql.defaultCatalog=prod; USE CATALOG dev;" + CREATE.format("mart.t"), False),
        ("SET spark.sql.defaultCatalog=prod; RESET;" + CREATE.format("mart.t"), False),
        (CREATE.format("delta.`/lake/bi/t`"), True),
        (CREATE.format("delta.`/lake/raw/t`"), False),
    ],
)
def test_a_script_meets_the_rule_under_any_name(policy, script, denied):
    assert errors(policy, script) == ["POLICY_PROPERTY_REQUIRED"] * denied


def test_the_default_catalog_may_come_from_the_session(policy):
    assert errors(policy, CREATE.format("mart.t"), "--conf=spark.sql.defaultCatalog=prod")


def test_a_script_says_once_that_no_rule_matches(policy):
    script = CREATE.format("raw.t") + "ALTER TABLE raw.t ADD COLUMNS (b INT);"
    run = cli("check-sql", "-", "--json", policy, stdin=script)
    assert run.codes("WARNING") == ["POLICY_NO_RULE_MATCHED"]


@pytest.mark.parametrize("to, expected", [("raw.t", ["POLICY_CHANGE_DENIED"]), ("bi.u", [])])
def test_a_script_renames_no_table_out_of_a_rule(tmp_path, policy, to, expected):
    given = f"--table=bi.t={table(tmp_path / 't', OWNED)}"
    assert errors(policy, f"ALTER TABLE bi.t RENAME TO {to}", given) == expected


@pytest.mark.parametrize("name", ["bi.orders", '"bi.orders"', "'bi.orders'", "“bi.orders”"])
@pytest.mark.parametrize("form", ["{0}\tdev.orders\n{0}\t{1}\n", '"{0}"\tdev.orders\t{1}\n'])
def test_a_listed_table_meets_the_rules_of_every_name(tmp_path, policy, form, name):
    listed = form.format(table(tmp_path / "t"), name)
    (row,) = cli("scan", "--tables=-", "--json", policy, stdin=listed, code=1).json()["tables"]
    assert (row["status"], row["otherNames"]) == ("TABLE_STATUS_NONCOMPLIANT", ["bi.orders"])


def test_a_listed_name_with_a_remark_is_refused(tmp_path, policy):
    listed = f"{table(tmp_path / 't')}\tdev.orders, bi.orders\n"
    assert "line 1" in cli("scan", "--tables=-", policy, stdin=listed, code=2).err


def test_scan_and_check_table_name_tables_by_the_policy(tmp_path, policy):
    expected = {
        table(tmp_path / "lake/bi/a"): ("bi.a", "NONCOMPLIANT"),
        table(tmp_path / "lake/raw/b"): ("raw.b", "HEALTHY"),
        table(tmp_path / "odd/c"): (None, "UNCHECKED"),
        table(tmp_path / "odd/d", OWNED): (None, "HEALTHY"),
    }
    rows = cli("scan", tmp_path, "--json", policy, code=1).json()["tables"]
    statuses = [(row.get("name"), row["status"].removeprefix("TABLE_STATUS_")) for row in rows]
    assert statuses == list(expected.values())
    for folder, (_, status) in expected.items():
        cli("check-table", folder, policy, code=int(status != "HEALTHY"))


def scanned(tmp_path, policy):
    report = cli("scan", tmp_path, "--json", policy, code=None).out
    return f"--table={write(tmp_path / 'lake.json', report)}"


def test_a_scanned_table_goes_by_the_policys_name_in_a_script(tmp_path, policy):
    for folder in ("lake/bi/t", "scratch/a", "scratch/b"):
        table(tmp_path / folder, OWNED)
    lake = scanned(tmp_path, policy)
    assert errors(policy, "ALTER TABLE bi.t ADD COLUMNS (b INT)", lake) == []
    assert set(errors(policy, REPLACE.format("bi.t"), lake)) == {"POLICY_CHANGE_DENIED"}
    assert errors(policy, REPLACE.format("bi.new"), lake) == []


def test_a_table_that_is_not_given_may_be_replaced(policy):
    assert errors(policy, REPLACE.format("bi.t")) == ["POLICY_CHANGE_DENIED"]
    assert errors(policy, REPLACE.format("raw.t")) == []


@pytest.mark.parametrize(
    "script, expected",
    [
        (REPLACE.format("bi.t"), ["TABLE_STATE_UNKNOWN"]),
        (REPLACE.format("delta.`{}`"), ["TABLE_STATE_UNKNOWN"]),
        ("ALTER TABLE bi.t ADD COLUMNS (b INT)", ["TABLE_STATE_UNKNOWN"]),
        (CREATE.format("bi.t"), ["TABLE_OR_VIEW_ALREADY_EXISTS"]),
        ("DROP TABLE bi.t;" + REPLACE.format("bi.t"), ["POLICY_CHANGE_DENIED"]),
        (CREATE.format("raw.other"), []),
    ],
)
def test_a_table_that_the_scan_could_not_read_is_not_new(tmp_path, policy, script, expected):
    folder = make_table(tmp_path / "lake/bi/t", {3: [metadata()]})
    assert errors(policy, script.format(folder), scanned(tmp_path, policy)) == expected


@pytest.mark.parametrize(
    "entry, cause",
    [
        ('{location: "s3://l/{a}", name: "{b}"}', "uses {b}"),
        ('{location: "s3://l/{a}/{a}", name: "{a}"}', "twice"),
        ('{location: "s3://l/{a", name: x}', "not a location pattern"),
        ('{location: "lake/{a}", name: x}', "whole location"),
        ('{location: "s3://l/*", name: "x.*"}', "not a name"),
        ('{location: "s3://l/*"}', "not a name"),
    ],
)
def test_a_bad_name_pattern_is_refused(tmp_path, entry, cause):
    file = write(tmp_path / "p.yaml", f"version: 1\nrules: []\nnames:\n  - {entry}\n")
    (fault,) = cli("policy", "check", file, "--json", code=1).json()["faults"]
    assert ":4: " in fault and cause in fault


@pytest.mark.parametrize(
    "rule, warning",
    [
        ({"require_keys": ["owner"]}, "Spark reserves the key 'owner'"),
        ({"require_properties": {"comment": "x"}}, "Spark reserves the key 'comment'"),
        ({"tables": ["bi.*", "!bi.tmp"], "require_keys": ["a"]}, "excludes nothing"),
        ({"tables": ["bi.*"]}, "has no requirements"),
        ({"warnings": {"MALFORMED_COMMIT": "off"}}, "never a warning"),
        ({"warnings": {"CHECK_SKIPPED": "error"}}, "never a warning"),
        ({"warnings": {"VALUE_NOT_PORTABLE": "off"}, "require_keys": ["steward"]}, None),
    ],
)
def test_a_rule_that_cannot_work_loads_with_a_warning(tmp_path, rule, warning):
    file = write(tmp_path / "p.yaml", json.dumps({"version": 1, "rules": [{"name": "r"} | rule]}))
    warnings = cli("policy", "check", file, "--json").json().get("warnings", [])
    assert [warning in each for each in warnings] == [True] * bool(warning)
    assert (warning or "is valid") in cli("policy", "check", file).out
