"""The rules, statements and writers that the fixed checks share."""

from tests.interop.plugin.job import DEFAULTS

FEED, INTERVAL = "delta.enableChangeDataFeed", "delta.checkpointInterval"
VECTORS = "delta.enableDeletionVectors"
WITH_VECTORS = f"TBLPROPERTIES ('{VECTORS}' = 'true')"
GIVEN = {FEED: "true", INTERVAL: "7"}
BI = {
    "name": "bi",
    "tables": ["bi.*"],
    "locations": ["*/bi_*"],
    "deny_features": ["deletionVectors"],
    "session_defaults": {DEFAULTS + key.removeprefix("delta."): v for key, v in GIVEN.items()},
}
COLUMNS = "(id LONG) USING delta"
QUERY = "AS SELECT 1L AS id"
TWO_ROWS = "(SELECT id FROM range(2))"


def kept(**demands):
    return [{"name": "kept", "tables": ["bi.*"], "locations": ["*/bi_*"], **demands}]


def names_in_commits(job):
    """A commit that could ruin files is asked about again, with their count."""
    asked = job.front.requests("ValidateCommit")
    return [each.table_name for each in asked if not each.HasField("current_file_count")]


def builder(job, method):
    return getattr(job.spark._jvm.io.delta.tables.DeltaTable, method)(job.spark._jsparkSession)


def stream(job, name):
    source = job.folder / "source"
    source.mkdir(exist_ok=True)
    (source / "rows.json").write_text('{"id": 1}')
    writer = job.spark.readStream.schema("id LONG").json(str(source)).writeStream.format("delta")
    progress = job.folder.with_name("progress") / name
    return writer.trigger(availableNow=True).option("checkpointLocation", str(progress))


def finish(query):
    assert query.awaitTermination(300)
