"""Spark's S3A and Trino. Neither reads the variables of `run`, so each is pointed at a sidecar."""

from tests.interop import packages
from tests.interop.engines.trino_server import running_trino
from tests.interop.s3 import sidecar
from tests.interop.s3.lake import DENIED
from tests.interop.spark import QUICK_SETTINGS, start_spark

S3A = "org.apache.hadoop:hadoop-aws:3.4.2"
MERGE = (
    "MERGE INTO {t} t USING (SELECT 4 AS id UNION SELECT 5) s ON t.id = s.id "
    "WHEN NOT MATCHED THEN INSERT (id, v) VALUES (s.id, 'x')"
)
SPARK = {
    "creates": ("CREATE TABLE {t} USING delta AS SELECT 1 AS id, 'x' AS v", [1]),
    "appends": ("INSERT INTO {t} VALUES (2, 'x')", [1, 2]),
    "overwrites": ("INSERT OVERWRITE {t} VALUES (3, 'x'), (4, 'x')", [3, 4]),
    "merges": (MERGE, [3, 4, 5]),
    "alters": ("ALTER TABLE {t} SET TBLPROPERTIES (delta.checkpointInterval = 5)", [3, 4, 5]),
    "optimizes": ("OPTIMIZE {t}", [3, 4, 5]),
    "vacuums": ("VACUUM {t} RETAIN 0 HOURS", [3, 4, 5]),
}
TRINO = {
    "creates": ("CREATE TABLE t WITH (location = '{at}') AS SELECT 1 AS id, 'x' AS v", [1]),
    "appends": ("INSERT INTO t VALUES (2, 'x'), (3, 'x')", [1, 2, 3]),
    "deletes": ("DELETE FROM t WHERE id < 3", [3]),
    "merges": (MERGE, [3, 4, 5]),
    "alters": ("ALTER TABLE t ADD COLUMN more integer", [3, 4, 5]),
    "optimizes": ("ALTER TABLE t EXECUTE optimize", [3, 4, 5]),
    "vacuums": ("CALL system.vacuum('bi', 't', '0s')", [3, 4, 5]),
}
TRINO_CLIENT = """
import trino
def sql(text):
    settings = dict(catalog="delta", schema="bi")
    settings["session_properties"] = {{"delta.vacuum_min_retention": "0s"}}
    with trino.dbapi.connect("127.0.0.1", {port}, "job", **settings) as node:
        return node.cursor().execute(text).fetchall()
"""


def _take_steps(tally, lake, gate, engine, steps, sql, name, table):
    for step, (statement, expected) in steps.items():
        with tally.check(f"{engine} {step}"):
            before = lake.files(table)
            sql(statement.format(t=name, at=table))
            assert lake.files(table) != before, "it did nothing"
            assert [row[0] for row in sql(f"SELECT id FROM {name} ORDER BY id")] == expected
    with tally.check(f"{engine}: every commit was checked"):
        for version in lake.versions(table) or [0]:
            gate.await_log(f"allowed version {version} of {table}")


def spark(tally, lake):
    table = "s3://lake/spark/bi/t"
    name = f"delta.`{table.replace('s3:', 's3a:')}`"
    with sidecar.running(lake) as gate:
        host, port = gate.address.split(":")
        s3a = {
            "aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
            "access.key": "dummy",
            "secret.key": "dummy",
            "endpoint": lake.tls_url.replace("https", "http"),
            "endpoint.region": "us-east-1",
            "path.style.access": "true",
            "connection.ssl.enabled": "false",
            "proxy.host": host,
            "proxy.port": port,
        }
        settings = {
            **{key: value for key, value in QUICK_SETTINGS.items() if ".file." not in key},
            **{f"spark.hadoop.fs.s3a.{key}": value for key, value in s3a.items()},
            "spark.databricks.delta.retentionDurationCheck.enabled": "false",
            "spark.sql.sources.parallelPartitionDiscovery.parallelism": "1",
        }
        session = start_spark(
            lake.folder / "spark", extra_jars=packages.jars(S3A), settings=settings
        )

        def sql(text):
            return session.sql(text).collect()

        _take_steps(tally, lake, gate, "Spark", SPARK, sql, name, table)
        with (
            tally.check("Spark is denied once, and shows the rule"),
            lake.refusing(gate, table, *DENIED),
        ):
            sql(f"ALTER TABLE {name} SET TBLPROPERTIES (delta.enableDeletionVectors = true)")
        session.stop()


def trino(tally, lake):
    table, python = "s3://lake/trino/bi/t", packages.python_with("trino", "pyarrow")
    with (
        sidecar.running(lake) as gate,
        running_trino("476", lake.folder / "trino", f"http://{gate.address}") as port,
        lake.job("trino", python=python, gated=False, prelude="") as job,
    ):

        def sql(text):
            return job(f"sql({text!r})")

        job(TRINO_CLIENT.format(port=port))
        sql("CREATE SCHEMA bi")
        _take_steps(tally, lake, gate, "Trino", TRINO, sql, "t", table)
        with (
            tally.check("Trino is denied once, and shows the rule"),
            lake.refusing(gate, f"{table}2", *DENIED),
        ):
            sql(
                "CREATE TABLE t2 (id integer) "
                f"WITH (location = '{table}2', deletion_vectors_enabled = true)"
            )
