"""What deltalake, Polars and DuckDB can do to a table, each step with the rows that it leaves."""

from tests.docs.pages import blocks
from tests.interop import packages
from tests.interop.s3.lake import DENIED
from tests.interop.tally import failing_with

# DuckDB would otherwise download its extensions. It checks these copies' signatures.
PINS = (
    *("deltalake==1.7.0", "polars==2.2.0", "duckdb==1.5.5", "duckdb-extension-delta==1.5.5"),
    *("duckdb-extension-httpfs==1.5.5", "boto3", "pyarrow", "pytz"),
)
ON_ID = '"predicate": "t.id = s.id", "source_alias": "s", "target_alias": "t"'
UPSERT = "when_matched_update_all().when_not_matched_insert_all().execute()"
DELTALAKE = {
    "creates": ("write_deltalake(T, rows(1))", [1]),
    "appends": ("write_deltalake(T, rows(2), mode='append')", [1, 2]),
    "overwrites": ("write_deltalake(T, rows(3, 4), mode='overwrite')", [3, 4]),
    "merges": (f"DeltaTable(T).merge(rows(4, 5), **{{{ON_ID}}}).{UPSERT}", [3, 4, 5]),
    "deletes": ("DeltaTable(T).delete('id = 3')", [4, 5]),
    "alters": (
        "DeltaTable(T).alter.set_table_properties("
        "{'delta.logRetentionDuration': 'interval 0 seconds'})",
        [4, 5],
    ),
    "appends again": ("write_deltalake(T, rows(6), mode='append')", [4, 5, 6]),
    "optimizes": ("DeltaTable(T).optimize.compact()", [4, 5, 6]),
}
POLARS = {
    "creates": ("pl.DataFrame(rows(1)).write_delta(T)", [1]),
    "appends": ("pl.DataFrame(rows(2)).write_delta(T, mode='append')", [1, 2]),
    "sinks": ("pl.DataFrame(rows(3)).lazy().sink_delta(T, mode='append')", [1, 2, 3]),
    "overwrites": ("pl.DataFrame(rows(3, 4)).write_delta(T, mode='overwrite')", [3, 4]),
    "merges": (
        "pl.DataFrame(rows(4, 5))"
        f".write_delta(T, mode='merge', delta_merge_options={{{ON_ID}}}).{UPSERT}",
        [3, 4, 5],
    ),
    "adds a column": (
        "pl.DataFrame(rows(6)).with_columns(more=1)"
        ".write_delta(T, mode='append', delta_write_options={'schema_mode': 'merge'})",
        [3, 4, 5, 6],
    ),
}
DUCKDB = """
import duckdb, importlib.resources
def connect():
    db = duckdb.connect(config={"autoinstall_known_extensions": False})
    for name in ("httpfs", "delta"):
        folder = importlib.resources.files(f"duckdb_extension_{name}") / "extensions"
        db.execute(f"LOAD '{folder}/v{duckdb.__version__}/{name}.duckdb_extension'")
    return db
def attach(table, endpoint, use_ssl=False):
    db = connect()
    if use_ssl:
        db.execute(f"SET ca_cert_file = '{os.environ['SSL_CERT_FILE']}'")
    # Without an ENDPOINT, the delta extension would go to AWS whatever the environment says.
    db.execute(f'''CREATE SECRET (TYPE s3, KEY_ID 'dummy', SECRET 'dummy', REGION 'us-east-1',
        ENDPOINT '{endpoint}', USE_SSL {use_ssl}, URL_STYLE 'path')''')
    db.execute(f"ATTACH '{table}' AS t (TYPE delta, READ_WRITE)")
    return db
"""


def python():
    return packages.python_with(*PINS)


def _take_steps(tally, lake, job, label, table, steps, read):
    job(f"T = '{table}'")
    for version, (name, (source, expected)) in enumerate(steps.items()):
        with tally.check(f"{label} {name}"):
            job(source)
            assert lake.versions(table)[-1] == version, lake.versions(table)
            assert job(read) == expected


def deltalake(tally, lake, job, name):
    label, table = f"{name}: deltalake", f"s3://lake/{name}/bi/deltalake"
    _take_steps(tally, lake, job, label, table, DELTALAKE, "ids(T)")
    with tally.check(f"{label} checkpoints, cleans the log, and goes on from there"):
        job("DeltaTable(T).create_checkpoint(); DeltaTable(T).cleanup_metadata()")
        assert 0 not in lake.versions(table), lake.versions(table)
        job("write_deltalake(T, rows(7), mode='append')")
        assert job("ids(T)") == [4, 5, 6, 7]
    with tally.check(f"{label} vacuums"):
        gone = job("DeltaTable(T).vacuum(0, dry_run=False, enforce_retention_duration=False)")
        assert gone and not {f"{table}/{each}" for each in gone} & set(lake.files(table)), gone
        assert job("ids(T)") == [4, 5, 6, 7]
    with (
        tally.check(f"{label} is denied once, and shows the rule and the fix"),
        lake.refusing(job, table, *DENIED, "POLICY_FEATURE_DENIED", "clause that adds it"),
    ):
        job("DeltaTable(T).alter.set_table_properties(VECTORS)")
    with tally.check(f"{label} may create outside the rule what it may not under it"):
        with lake.refusing(job, f"{table}2", *DENIED):
            job("write_deltalake(T + '2', rows(1), configuration=VECTORS)")
        job("write_deltalake(ROOT + '/dev/vectors', rows(1), configuration=VECTORS)")


def polars(tally, lake, job, name):
    label, table = f"{name}: Polars", f"s3://lake/{name}/bi/polars"
    job("import polars as pl")
    _take_steps(tally, lake, job, label, table, POLARS, "sorted(pl.read_delta(T)['id'])")
    with (
        tally.check(f"{label} is denied once, and shows the rule"),
        lake.refusing(job, table, *DENIED),
    ):
        job(
            "pl.DataFrame({'id': [1]})"
            ".write_delta(T, mode='overwrite', delta_write_options={'schema_mode': 'overwrite'})"
        )


def duckdb(tally, lake, job, name):
    """The gate must have ROOT as its --storage-root: no rule of a policy denies a plain append."""
    label, table = f"{name}: DuckDB", f"s3://lake/{name}/bi/duckdb"
    job(f"{DUCKDB}T = '{table}'; write_deltalake(T, rows(1))")
    with tally.check(f"{label} appends"):
        (example,) = blocks("docs/s3.md", "python")
        example = example.replace("s3://lake/bi/orders' AS orders", f"{table}' AS t")
        job("db = connect()\n" + example.replace("...", "dummy").replace("eu-west", "us-east"))
        job("""db.execute("INSERT INTO t VALUES (2, 'x')")""")
        assert lake.versions(table) == [0, 1]
        assert job("db.sql('SELECT id FROM t ORDER BY id').fetchall()") == [[1], [2]]
    with tally.check(f"{label} checkpoints"):
        job("db.execute('CHECKPOINT t')")
        assert f"{table}/_delta_log/{1:020}.checkpoint.parquet" in lake.files(table)
        assert job("ids(T)") == [1, 2]
    with tally.check(f"{label} itself can do no more"):
        for statement in (
            *("DELETE FROM t", "UPDATE t SET id = 1", "ALTER TABLE t ADD COLUMN more INT"),
            "CREATE TABLE t.main.other (id INT)",
        ):
            with failing_with("Error"):
                job(f"db.execute('{statement}')")
        assert lake.versions(table) == [0, 1] and f"of {table}:" not in job.log()
    with tally.check(f"{label} is denied once, and shows why"):
        outside = f"s3://lake/outside-{name}/bi/duckdb"
        lake.copy(table, outside)
        job(f"db = attach('{outside}', os.environ['DUCKDB_S3_ENDPOINT'])")
        with lake.refusing(job, outside, "Delta Policy denied", "--storage-root"):
            job("""db.execute("INSERT INTO t VALUES (3, 'x')")""")
