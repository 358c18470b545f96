"""check-sql on notebooks, code, folders, and the session files of Databricks."""

import json

import pytest

from tests.cli.harness import DEFAULTS, cli, write

POLICY = "version: 1\nrules: [{name: plain, tables: [bi.*], deny_features: [typeWidening]}]\n"
BAD = "CREATE TABLE bi.t (a INT) TBLPROPERTIES (delta.enableTypeWidening = true)"
DENIED, UNKNOWN = "POLICY_FEATURE_DENIED", "SQL_NOT_UNDERSTOOD"


def check(folder, name, text, *options, rules=POLICY):
    """Each error's line and code."""
    policy = write(folder / "policy.yaml", rules)
    run = cli(
        "check-sql",
        write(folder / name, text),
        "--vendor=databricks",
        "--policy",
        policy,
        "--json",
        *options,
        code=None,
    )
    found = [f for f in run.json().get("findings", []) if f["severity"] == "SEVERITY_ERROR"]
    assert run.code == bool(found)
    return [(each["source"]["line"], each["code"]) for each in found]


def jupyter(*sources, **metadata):
    cells = [{"cell_type": "code", "source": each.splitlines(keepends=True)} for each in sources]
    return json.dumps({"cells": cells, "metadata": metadata}, indent=1)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "name, text, line",
    [
        (
            "a.sql",
            f"-- CELL ********\nSET a = 1\n-- CELL ********\n-- MAGIC %%sql\n-- MAGIC {BAD}",
            5,
        ),
        ("a.sql", f"-- MAGIC %md\n-- MAGIC it's\n-- COMMAND ----------\n{BAD}", 4),
        ("a.sql", f"SELECT 1;\n-- MAGIC %python\n-- MAGIC spark.sql('{BAD}')", 3),
        ("a.sql", f"--\u00a0MAGIC\u00a0%%sql\n--\u00a0MAGIC\u00a0{BAD}", 2),
        ("a.sql", f"--changeset a:1\nSELECT 1\n--changeset a:2\n{BAD}", 4),
        ("a.py", f"x = 1\n# COMMAND ----------\n# DBTITLE 1,t\n# MAGIC %sql\n# MAGIC {BAD}", 5),
        ("a.txt", f"# Fabric notebook source\n# CELL ********\nspark.sql('{BAD}')", 3),
        (
            "a.scala",
            f'// Databricks notebook source\nval s = "bi"\nspark.sql(s"{BAD.replace("bi", "$s")}")',
            3,
        ),
        ("a.ipynb", jupyter("print(1)", f"%%sql\n{BAD}"), 13),
        ("a.ipynb", jupyter(BAD, language_info={"name": "sql"}), 6),
    ],
)
def test_each_kind_of_cell_is_read(tmp_path, name, text, line, ending):
    assert check(tmp_path, name, text.replace("\n", ending)) == [(line, DENIED)]
    assert check(tmp_path, name, text.replace("true)", "false)")) == []


@pytest.mark.parametrize(
    "code, expected",
    [
        (f'df = spark.sql("""\n{BAD}\n""")', DENIED),
        (f'def f():\n    q = ("{BAD[:20]}"\n  "{BAD[20:]}")\n    spark.sql(q).show()', DENIED),
        (f'spark.sql(textwrap.dedent("{BAD}"))', DENIED),
        (f'area = "bi"\nspark.sql(f"{BAD.replace("bi", "{area}")}")', DENIED),
        (f'spark.conf.set("{DEFAULTS}enableTypeWidening", True)\nspark.sql("{BAD[:26]}")', DENIED),
        ('area = "raw"\nif prod:\n    area = "bi"\nspark.sql(f"DROP TABLE {area}.t")', UNKNOWN),
        ('area = "raw"\nfor area in areas:\n    spark.sql("DROP TABLE " + area + ".t")', UNKNOWN),
        ('spark.sql("ALTER TABLE {} DROP COLUMN a".format(name))', UNKNOWN),
        ("spark.sql(open(path).read())", UNKNOWN),
        (f'steps = ["{BAD}"]', UNKNOWN),
        (f'q = "{BAD}"\nrun(q)', UNKNOWN),
        ('DeltaTable.create(spark).tableName("raw.t").execute()', UNKNOWN),
        ('df.write.saveAsTable("bi.t")', UNKNOWN),
        ('df.write.saveAsTable("raw.t")\nspark.sql("ALTER TABLE raw.t ADD COLUMN a INT")', None),
        ('spark.sql(f"SELECT * FROM {name} WHERE a = {row[0]}")', None),
        (f'# spark.sql("{BAD}")\nprint("{BAD}")', None),
        ("# delta-policy: reviewed\nspark.sql(statement)", None),
    ],
)
def test_python(tmp_path, code, expected):
    assert [found for _, found in check(tmp_path, "a.py", code)] == [expected] * bool(expected)


KEEPS_ROWS = """version: 1
rules:
  - name: kept
    tables: [bi.*]
    deny_changes: [remove_rows]
    bounds: {delta.deletedFileRetentionDuration: {min: 7 days}}
"""
ROWS, FILES, UNNAMED = "POLICY_CHANGE_DENIED", "POLICY_VACUUM_DENIED", "POLICY_TABLE_UNIDENTIFIED"
BI, RAW = 'DeltaTable.forName(spark, "bi.t")', 'DeltaTable.forName(spark, "raw.t")'
REVIEWED = "# delta-policy: reviewed\n"


@pytest.mark.parametrize(
    "code, expected",
    [
        ('df.write.insertInto("bi.t", overwrite=True)', ROWS),
        ('df.write.insertInto("bi.t", flag)', ROWS),
        ('(df.write\n  .mode("overwrite")\n  .insertInto("bi.t"))', ROWS),
        ('df.write.mode(mode).insertInto("bi.t")', ROWS),
        ('writer.insertInto("bi.t")', ROWS),
        ("df.write.insertInto(name, True)", UNNAMED),
        ('df.write.insertInto("raw.t", True)', None),
        ('df.write.insertInto("bi.t")', None),
        ('df.write.mode("append").insertInto("bi.t")', None),
        ('writer.insertInto("bi.t", overwrite=False)', None),
        (f'{BI}.delete("a > 1")', ROWS),
        (f'{RAW}.delete("a > 1")', None),
        (f"t = {BI}\n# COMMAND ----------\nt.update(changes)", ROWS),
        (f"t = {BI}\nt = {RAW}\nt.update(set=changes)", None),
        (f"t = {BI}\nif test:\n    t = {RAW}\nt.delete()", UNNAMED),
        (f"t = {RAW}\nfor t in tables:\n    t.delete()", UNNAMED),
        (f't = {RAW}\ndef f(other):\n    other.update("a > 1", changes)', UNNAMED),
        (f't = {BI}\noptions.update({{"a": 1}})', None),
        ("requests.delete(url)", None),
        (f'{BI}.merge(df.alias("s"), on).whenMatchedDelete().whenMatchedUpdateAll()', ROWS),
        (f"{RAW}.merge({BI}.toDF(), on).whenMatchedUpdateAll()", None),
        (f"{BI}.merge(df, on).whenNotMatchedBySourceDelete()", ROWS),
        (f"{BI}.merge(df, on).whenNotMatchedInsertAll().execute()", None),
        ('df.mergeInto("bi.t", on).whenMatched().delete().merge()', ROWS),
        (f"{BI}.vacuum(0.5)", FILES),
        (f"{BI}.vacuum(200 - slack)", FILES),
        (f"{BI}.vacuum()", FILES),
        (f"{BI}.vacuum(retentionHours=168)", None),
        (f"{RAW}.vacuum(0)", None),
        (f"{REVIEWED}DeltaTable.forName(spark, name).delete()", None),
        (f"{REVIEWED}{BI}.vacuum(hours)", None),
        (f"{REVIEWED}{BI}.delete()", ROWS),
    ],
)
def test_code_that_removes_rows_meets_the_rules_that_keep_them(tmp_path, code, expected):
    found = check(tmp_path, "a.py", code, rules=KEEPS_ROWS)
    assert [each for _, each in found] == [expected] * bool(expected)
    assert check(tmp_path, "a.py", code) == []


@pytest.mark.parametrize(
    "code",
    [
        'df.write\n  .mode(SaveMode.Overwrite)\n  .insertInto("bi.t")',
        'val t = DeltaTable.forName("bi.t")\nt.as("t").merge(df, on)\n  .whenMatched().delete()',
    ],
)
def test_scala_that_removes_rows(tmp_path, code):
    text = f"// Databricks notebook source\n{code}"
    assert check(tmp_path, "a.scala", text, rules=KEEPS_ROWS) == [(4, ROWS)]
    assert check(tmp_path, "a.scala", text.replace("bi.", "raw."), rules=KEEPS_ROWS) == []


def test_placeholders_and_go_lines_are_read_by_option(tmp_path):
    text = "SELECT 1\nGO\n" + BAD.replace("bi", "{area}")
    assert check(tmp_path, "a.sql", text) == [(3, UNKNOWN)]
    assert check(tmp_path, "a.sql", text, "--go", "--braces", "--var=area=bi") == [(3, DENIED)]


def test_a_notebook_that_is_no_json_is_refused(tmp_path):
    run = cli("check-sql", write(tmp_path / "a.ipynb", '{"cells": ['), code=2)
    assert "not a Jupyter notebook" in run.out + run.err


def test_a_folder_runs_in_flyways_order(tmp_path):
    names = ["V1__a.sql", "b/V1_1__a.sql", "V2__a.sql", "a/V10__a.sql", "R__a.sql", "other.sql"]
    for name in [*names, "U2__a.sql", "notes.txt"]:
        write(tmp_path / name, "CALL p()")
    run = cli("check-sql", tmp_path, "--json", code=1)
    assert [each["source"]["file"] for each in run.json()["findings"]] == [
        str(tmp_path / name) for name in names
    ]
    assert "U2__a.sql: not checked" in run.err
    (tmp_path / "empty").mkdir()
    cli("check-sql", tmp_path / "empty", code=2)


@pytest.mark.parametrize(
    "other, code",
    [
        ("V1__b.sql", 2),
        ("more/V01_0__b.sql", 2),
        ("V1_1__b.sql", 0),
        ("U1__a.sql", 0),
        ("B1__a.sql", 0),
    ],
)
def test_two_migrations_may_not_share_a_version(tmp_path, other, code):
    for name in ("V1__a.sql", other):
        write(tmp_path / name, "SELECT 1")
    assert ("the same version" in cli("check-sql", tmp_path, code=code).err) == bool(code)


def test_the_summary_shows_the_newest_engines_or_those_named(tmp_path):
    script = write(tmp_path / "a.sql", BAD)

    def engines(*options):
        return [
            row.split()[0]
            for row in cli("check-sql", script, "--vendor=databricks", *options).rows()
            if "@" in row
        ]

    names = [each.partition("@")[0] for each in engines()]
    assert len(names) == len(set(names)) > 3
    assert engines("--engine=delta-spark@3.2") == ["delta-spark@3.2.1"]
    cli("check-sql", script, "--engine=nothing", code=2)


BUNDLE = f"""resources:
  jobs:
    load:
      job_clusters:
        - new_cluster:
            spark_conf:
              {DEFAULTS}appendOnly: true
        - new_cluster:
            spark_conf: {{{DEFAULTS}appendOnly: "true", spark.executor.cores: 4}}
"""
CLUSTER = json.dumps(
    {"autoscale": {"max_workers": 2}, "spark_conf": {DEFAULTS + "appendOnly": "true"}}, indent="\t"
)


@pytest.mark.parametrize("text", [BUNDLE, CLUSTER])
def test_a_session_comes_from_spark_conf(tmp_path, text):
    run = cli("merge", "-p", "a=b", "--session", write(tmp_path / "cluster", text), "--json")
    assert run.json()["properties"] == {"a": "b", "delta.appendOnly": "true"}


def test_clusters_that_differ_are_refused(tmp_path):
    file = write(tmp_path / "bundle.yml", BUNDLE.replace('"true"', "false"))
    assert "differ on Delta's settings" in cli("merge", "-p", "a=b", "--session", file, code=2).err


def test_a_clusters_initial_catalog_completes_a_name(tmp_path):
    setting = "--conf=spark.databricks.sql.initial.catalog.name=bi"
    assert check(tmp_path, "a.sql", BAD.replace("bi.t", "s.t"), setting) == [(1, DENIED)]
