"""Real Delta Spark writes a lake, runs the scan's SQL on it, and describes its tables."""

from tests.cli.harness import cli, write
from tests.interop.scan.store_checks import scan
from tests.interop.spark import start_quick_spark

POLICY = """\
version: 1
rules:
  - name: all
    readers: ["delta-rs-python-pyarrow@1.6.3"]
    deny_features: [domainMetadata]
    require_properties: {delta.enableChangeDataFeed: true}
    bounds: {delta.logRetentionDuration: {min: 60 days}}
"""
TABLES = {
    "vectors": "'delta.enableDeletionVectors' = true",
    "mapped": "'delta.columnMapping.mode' = 'name', 'note' = 'a, b'",
    "tracked": "'delta.enableRowTracking' = true, 'delta.checkpointPolicy' = 'v2'",
    "it's plain": "'delta.checkpointInterval' = 100",
}


def run(tally, scratch):
    spark = start_quick_spark(scratch)
    lake, policy = scratch / "written", write(scratch / "policy.yaml", POLICY)
    for name, properties in TABLES.items():
        table, rows = f"delta.`{lake / name}`", "SELECT * FROM range(3)"
        spark.sql(f"CREATE TABLE {table} USING delta TBLPROPERTIES ({properties}) AS {rows}")
        spark.sql(f"DELETE FROM {table} WHERE id = 0")
        with tally.check(f"{name}: each description gives the log's properties"):
            expected = cli("describe", "--json", lake / name).json()["properties"]
            detail, extended = (
                spark.sql(f"DESCRIBE {form} {table}") for form in ("DETAIL", "TABLE EXTENDED")
            )
            for text in [
                detail._jdf.showString(99, 0, False),
                detail._jdf.showString(99, 0, True),
                detail.toJSON().first(),
                extended._jdf.showString(99, 0, False),
            ]:
                assert (
                    cli("describe", "--json", "-", stdin=text).json()["properties"] == expected
                ), text
    for name, row in scan(lake, "--policy", policy, code=1).items():
        with tally.check(f"{name}: the SQL fixes it, and keeps its rows"):
            assert row["remediesSuffice"], row
            for remedy in row["remedies"]:
                spark.sql(remedy["sql"])
            assert scan(lake / name, "--policy", policy)[name]["complies"]
            assert spark.read.format("delta").load(row["location"]).count() == 2
    with tally.check("Spark's checksum stands for a long log"):
        name = "it's plain"
        for number in range(10):
            spark.sql(f"ALTER TABLE delta.`{lake / name}` SET TBLPROPERTIES (n = {number})")
        write(lake / name / f"_delta_log/{1:020}.json", "never read")
        assert scan(lake / name)[name]["table"]["metaData"]["configuration"]["n"] == "9"
    spark.stop()
