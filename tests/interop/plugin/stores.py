"""Each way in which a job may have chosen its log store, in a job of its own."""

from tests.interop.logstore.gate import STORE
from tests.interop.plugin.common import BI, COLUMNS, WITH_VECTORS
from tests.interop.tally import failing_with

CLASS = "spark.delta.logStore.class"
S3_STORE = "io.delta.storage.S3SingleDriverLogStore"
SCALA_STORE = "org.apache.spark.sql.delta.storage.LocalLogStore"
# The settings, whether RecordingLogStore then writes to file:, and the store for S3.
JOBS = {
    "no store": ({}, False, S3_STORE),
    "one class for all schemes": ({CLASS: "RecordingLogStore"}, True, None),
    "a class of the older interface": ({CLASS: SCALA_STORE}, False, None),
    "the gate named by hand": (
        {CLASS: STORE, "spark.hadoop.deltapolicy.logStore.file.impl": "RecordingLogStore"},
        True,
        None,
    ),
}


def check(job, recorded, s3_store):
    table = f"delta.`{job.path('bi_table')}`"
    job.sql(f"CREATE TABLE {table} {COLUMNS}")
    job.refuses(f"ALTER TABLE {table} SET {WITH_VECTORS}", "bi", "denied version 1")
    first = job.path("bi_table") / f"_delta_log/{0:020}.json"
    assert job.spark._jvm.RecordingLogStore.wrote(str(first)) == recorded
    hadoop = job.spark._jsc.hadoopConfiguration()
    assert hadoop.get("deltapolicy.logStore.s3a.impl") == s3_store


def run(tally, launcher):
    launcher.front.enforce([BI])
    for at, (name, (settings, *expected)) in enumerate(JOBS.items()):
        with tally.check(f"a job with {name}"), launcher.job(f"store{at}", settings) as job:
            check(job, *expected)
    both = {CLASS: SCALA_STORE, "spark.delta.logStore.s3a.impl": S3_STORE}
    with (
        tally.check("a job with both kinds of key does not start"),
        failing_with("logStore.class excludes"),
        launcher.job("both", both),
    ):
        pass
