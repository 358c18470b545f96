"""Times small commits in one Spark, by turns in a session with the plug-in and one without."""

import statistics
import time

from pyspark.sql import SparkSession

from tests.interop.logstore.spark_checks import gated_settings
from tests.interop.plugin.job import PLUGIN
from tests.interop.spark import SETTINGS, start_spark

WARM_UP = 20
STORE_KEY, EXTENSIONS = "spark.delta.logStore.class", "spark.sql.extensions"


def run(folder, delta, jar, gate, commits):
    settings = gated_settings(jar, gate) | {"spark.plugins": PLUGIN}
    del settings[STORE_KEY]
    spark = start_spark(folder / "warehouse", delta, settings=settings)
    spark.sql("CREATE TABLE gated (id LONG) USING delta")
    # A session keeps the extensions that it was made with, and a table's log its first store.
    conf = spark.sparkContext._jsc.sc().conf()
    conf.remove(STORE_KEY).set(EXTENSIONS, SETTINGS[EXTENSIONS])
    java_session = spark._jvm.org.apache.spark.sql.SparkSession.builder
    spark._jvm.org.apache.spark.sql.SparkSession.clearActiveSession()
    spark._jvm.org.apache.spark.sql.SparkSession.clearDefaultSession()
    sessions = {
        "gated": spark,
        "plain": SparkSession(spark.sparkContext, java_session().getOrCreate()),
    }
    sessions["plain"].sql("CREATE TABLE plain (id LONG) USING delta")
    times = {"plain": [], "gated": []}
    for turn in range(WARM_UP + commits):
        for table in sorted(times, reverse=turn % 2 == 1):
            start = time.perf_counter()
            sessions[table].sql(f"INSERT INTO {table} VALUES (1)")
            times[table].append(1000 * (time.perf_counter() - start))
    spark.stop()
    without, with_jar = (each[WARM_UP:] for each in times.values())
    low, median, high = statistics.quantiles(a / b for a, b in zip(with_jar, without, strict=True))
    print(f"without the plug-in: {statistics.median(without):.0f} ms")
    print(f"with the plug-in: {statistics.median(with_jar):.0f} ms")
    print(f"ratio of {commits} pairs: median {median:.3f}, quartiles {low:.3f} and {high:.3f}")
    # The CREATE is asked about before it runs, and again when it commits.
    checked = [gate.verdicts(name, "allowed") for name in ("spark_catalog.default.gated", "plain")]
    assert checked == [WARM_UP + commits + 2, 0], checked
