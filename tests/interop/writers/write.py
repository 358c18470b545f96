"""Runs the real writers, each scenario into a folder of its own."""

import pathlib
import tempfile

from pyspark.sql import SparkSession

from tests.interop.spark import start_spark
from tests.interop.tally import Tally
from tests.interop.writers import delta_rs_scenarios, spark_scenarios, spark_steps
from tests.interop.writers.expected import DELTA_RS_FAULTS

SETTINGS = {
    "spark.databricks.delta.retentionDurationCheck.enabled": "false",
    # Compiling the same few queries again would take most of the time.
    "spark.sql.codegen.cache.maxEntries": "5000",
    # These only slow down queries on a few rows.
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.artifact.isolation.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.sources.parallelPartitionDiscovery.parallelism": "1",
}


def _check_spark_reads(spark: SparkSession, table: pathlib.Path) -> None:
    """Spark is the witness that a fault is real, and that no table with one was missed."""
    fault = DELTA_RS_FAULTS.get(table.name)
    expected_error = fault.spark_error if fault else None
    try:
        spark.read.format("delta").load(str(table)).collect()
    except Exception as failure:
        if not expected_error or expected_error not in str(failure):
            raise
    else:
        assert not expected_error, f"Spark read it, expected {expected_error}"


def write_tables(tally: Tally, root: pathlib.Path, scenarios: list[str]) -> None:
    with tempfile.TemporaryDirectory() as warehouse:
        spark = start_spark(pathlib.Path(warehouse), settings=SETTINGS)
        for scenario in scenarios:
            table = root / scenario
            table.parent.mkdir(parents=True, exist_ok=True)
            if table.parent.name == "spark":
                with tally.check(f"write {scenario}"):
                    place = spark_steps.Place(spark, table)
                    spark_steps.run(place, spark_scenarios.SCENARIOS[table.name])
            else:
                with tally.check(f"write {scenario}, and open it in Spark"):
                    for step in delta_rs_scenarios.SCENARIOS[table.name]:
                        step(table)
                    _check_spark_reads(spark, table)
        spark.stop()
