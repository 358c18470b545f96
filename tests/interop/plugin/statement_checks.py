"""What makes no commit, or would write files first, is asked about before it runs."""

import os
import shutil
import time

from tests.interop.plugin.common import (
    BI,
    COLUMNS,
    GIVEN,
    QUERY,
    TWO_ROWS,
    WITH_VECTORS,
    finish,
    kept,
    names_in_commits,
)
from tests.interop.tally import failing_with


def drops_are_asked_about(job):
    job.front.enforce(kept(deny_changes=["drop_table"]))
    job.sql(f"CREATE TABLE bi.dropped {COLUMNS}", f"CREATE TABLE raw.dropped {COLUMNS}")
    job.refuses("DROP TABLE bi.dropped", "kept")
    job.refuses("DROP SCHEMA bi CASCADE", "kept")
    job.refuses("REPLACE TABLE bi.dropped (id LONG) USING noop", "kept")
    with failing_with("SCHEMA_NOT_EMPTY"):
        job.sql("DROP SCHEMA bi")
    job.sql("DROP TABLE raw.dropped", "DROP TABLE IF EXISTS bi.missing")
    assert job.exists("bi.dropped") and not job.exists("raw.dropped")
    job.front.enforce([{"name": "kept", "tables": ["bi.*"], "deny_changes": ["drop_table"]}])
    job.sql("CREATE SCHEMA gone", f"CREATE TABLE gone.t {COLUMNS}", "DROP SCHEMA gone CASCADE")
    assert job.front.requests("CheckCatalogChange")[0].drop_namespace.name == "spark_catalog.gone"
    assert not job.path("gone.t").exists()


def explain_asks_nothing(job):
    job.front.enforce([BI, *kept(deny_changes=["drop_table", "remove_rows"])])
    job.sql(f"CREATE TABLE bi.explained {COLUMNS}")
    job.front.calls.clear()
    for statement in (
        f"CREATE TABLE bi.unmade USING delta {WITH_VECTORS} {QUERY}",
        "DROP TABLE bi.explained",
        "DELETE FROM bi.explained",
    ):
        plan = job.sql(f"EXPLAIN {statement}")[0][0]
        assert "Physical Plan" in plan and "Exception" not in plan, plan
    assert job.front.calls == []
    assert job.exists("bi.explained") and not job.path("bi.unmade").exists()


def renames_are_asked_about(job):
    job.sql(
        f"CREATE TABLE bi.renamed {COLUMNS}", f"CREATE TABLE raw.vectors {COLUMNS} {WITH_VECTORS}"
    )
    job.front.enforce([BI | {"tables": ["bi.renamed*", "raw.ruled"]}])
    job.refuses("ALTER TABLE bi.renamed RENAME TO bi.free", "bi")
    job.refuses("ALTER TABLE raw.vectors RENAME TO ruled", "bi", "deletionVectors")
    job.sql("ALTER TABLE bi.renamed RENAME TO bi.renamed_too")
    assert job.exists("bi.renamed_too") and job.exists("raw.vectors")


def registering_is_asked_about_and_adds_no_defaults(job):
    good, bad = job.path("good"), job.path("bad")
    job.sql(f"CREATE TABLE delta.`{good}` {COLUMNS}")
    job.sql(f"CREATE TABLE delta.`{bad}` {COLUMNS} {WITH_VECTORS}")
    job.refuses(f"CREATE TABLE bi.registered USING delta LOCATION '{bad}'", "bi", "registering")
    job.sql(f"CREATE TABLE bi.registered {COLUMNS} LOCATION '{good}'")
    job.sql(f"CREATE TABLE IF NOT EXISTS bi.registered {COLUMNS} {WITH_VECTORS}")
    job.sql(f"CREATE TABLE bi.external {COLUMNS} LOCATION '{job.path('external')}'")
    assert (job.properties("good"), job.properties("external")) == ({}, GIVEN)
    assert names_in_commits(job)[-1] == "spark_catalog.bi.external"


def like_and_convert_over_a_log_are_registrations(job):
    path = job.path("logged")
    job.sql(f"CREATE TABLE raw.logged {COLUMNS} LOCATION '{path}'")
    job.sql(f"CREATE TABLE bi.converting (id LONG) USING parquet LOCATION '{path}'")
    statements = (
        f"CREATE TABLE bi.liking LIKE raw.logged LOCATION '{path}'",
        "CONVERT TO DELTA bi.converting",
    )
    job.front.enforce(kept(require_keys=["team"]))
    for statement in statements:
        job.refuses(statement, "kept", "registering")
    job.sql("ALTER TABLE raw.logged SET TBLPROPERTIES (team = 'a')", *statements)


def set_location_is_a_drop_and_a_registration(job):
    def move(table, location):
        return f"ALTER TABLE {table} SET LOCATION '{location}'"

    def location_of(table):
        return job.sql(f"DESCRIBE DETAIL {table}")[0].location.removeprefix("file:")

    good, bad = job.path("next_good"), job.path("next_bad")
    job.sql(f"CREATE TABLE delta.`{good}` {COLUMNS}", f"CREATE TABLE bi.moved {COLUMNS}")
    job.sql(f"CREATE TABLE delta.`{bad}` {COLUMNS} {WITH_VECTORS}")
    job.sql(f"CREATE TABLE raw.moved {COLUMNS}")
    job.refuses(move("bi.moved", bad), "bi", "deletionVectors", "registering")
    with failing_with("Delta Policy", "must be an absolute one"):
        job.sql(move("bi.moved", os.path.relpath(good)))
    job.sql(move("bi.moved", good))
    job.front.enforce(kept(deny_changes=["drop_table"]))
    job.refuses(move("bi.moved", bad), "kept", "moving spark_catalog.bi.moved")
    job.sql(move("bi.moved", good), move("raw.moved", bad))
    assert [*map(location_of, ["bi.moved", "raw.moved"])] == [str(good), str(bad)]


def the_api_of_vacuum_is_asked_about_once(job):
    job.front.enforce(kept(bounds={"delta.deletedFileRetentionDuration": {"min": "7 days"}}))
    # Without logging, as on S3, a vacuum makes no commit.
    unchecked = "retentionDurationCheck", "vacuum.logging"
    other = job.with_settings({f"spark.databricks.delta.{k}.enabled": "false" for k in unchecked})
    path = job.path("bi_swept")
    other.sql(f"CREATE TABLE bi.swept {COLUMNS} LOCATION '{path}'")
    for name, days in ("recent", 2), ("old", 8):
        (path / name).touch()
        os.utime(path / name, (time.time() - days * 86400,) * 2)
    table = job.spark._jvm.io.delta.tables.DeltaTable.forName(
        other.spark._jsparkSession, "bi.swept"
    )
    for hours in 0.0, 167.0:
        with job.refused("kept", "vacuuming"):
            table.vacuum(hours)
    job.front.calls.clear()
    table.vacuum(168.0)
    assert len(job.front.requests("CheckCatalogChange")) == 1
    assert (path / "recent").exists() and not (path / "old").exists()
    table.vacuum()
    job.front.enforce(kept(bounds={"delta.deletedFileRetentionDuration": {"min": "8 days"}}))
    with job.refused("kept", "vacuuming"):
        table.vacuum()


def vacuums_are_asked_about(job):
    job.front.enforce(kept(bounds={"delta.deletedFileRetentionDuration": {"min": "7 days"}}))
    other = job.with_settings({"spark.databricks.delta.retentionDurationCheck.enabled": "false"})
    other.sql(f"CREATE TABLE bi.vacuumed {COLUMNS}")
    other.refuses("VACUUM bi.vacuumed RETAIN 1 HOURS", "kept")
    job.front.calls.clear()
    other.sql("VACUUM bi.vacuumed RETAIN 1 HOURS DRY RUN")
    assert job.front.calls == []
    other.sql("VACUUM bi.vacuumed")
    asked = job.front.requests("CheckCatalogChange")[-1]
    assert asked.HasField("vacuum") and not asked.vacuum.HasField("retain_hours")


def removing_rows_is_refused_before_any_file(job):
    job.front.enforce(kept(deny_changes=["remove_rows"]))
    path = job.path("bi_rows")
    job.sql(f"CREATE TABLE bi.rows USING delta LOCATION '{path}' {QUERY}")
    merge = f"MERGE INTO bi.rows t USING {TWO_ROWS} s ON t.id = s.id WHEN"
    for statement in (
        "DELETE FROM bi.rows WHERE id = 1",
        "UPDATE bi.rows SET id = 2",
        f"{merge} MATCHED THEN UPDATE SET *",
        f"{merge} NOT MATCHED BY SOURCE THEN DELETE",
        "INSERT OVERWRITE bi.rows VALUES (2)",
        f"REPLACE TABLE bi.rows USING delta {QUERY}",
        *(["TRUNCATE TABLE bi.rows"] if job.release >= "4.4" else []),
    ):
        job.refuses(statement, "kept")
    overwrite = job.rows().write.format("delta").mode("overwrite")
    for write in (
        lambda: overwrite.save(str(path)),
        lambda: overwrite.saveAsTable("bi.rows"),
        job.rows().writeTo("bi.rows").overwritePartitions,
    ):
        with job.refused("kept", "removing rows"):
            write()
    with failing_with("Rule 'kept'", "removing rows"):
        finish(stream_of_counts(job).toTable("bi.rows"))
    job.sql(f"{merge} NOT MATCHED THEN INSERT *")
    assert sorted(row.id for row in job.sql("SELECT id FROM bi.rows")) == [0, 1]


def the_api_of_delta_table_is_asked_about_too(job):
    job.front.enforce(kept(deny_changes=["remove_rows"]))
    job.sql(f"CREATE TABLE bi.api USING delta {QUERY}")
    table = job.spark._jvm.io.delta.tables.DeltaTable.forName(job.spark._jsparkSession, "bi.api")
    merge = table.merge(job.rows().toDF("other")._jdf, "id = other")
    for change in table.delete, merge.whenMatched().delete().execute:
        with job.refused("kept", "removing rows from spark_catalog.bi.api"):
            change()
    merge.whenNotMatched().insertExpr({"id": "other"}).execute()
    assert names_in_commits(job) == ["spark_catalog.bi.api"] * 2


def stream_of_counts(job):
    rows = job.spark.readStream.format("rate-micro-batch").option("rowsPerBatch", 1).load()
    writer = rows.selectExpr("count(*) AS id").writeStream.format("delta").outputMode("complete")
    progress = job.folder.with_name("progress") / "counts"
    return writer.trigger(once=True).option("checkpointLocation", str(progress))


def an_exception_lets_one_table_go(job):
    waiver = {"rule": "kept", "tables": ["bi.waived"], "reason": "Ticket 12"}
    job.front.enforce(kept(deny_changes=["drop_table"]), exceptions=[waiver])
    job.sql(f"CREATE TABLE bi.waived {COLUMNS}", f"CREATE TABLE bi.not_waived {COLUMNS}")
    job.sql("DROP TABLE bi.waived")
    job.refuses("DROP TABLE bi.not_waived", "kept")


def a_table_whose_folder_is_gone_can_be_dropped(job):
    job.sql(f"CREATE TABLE bi.lost {COLUMNS}")
    shutil.rmtree(job.path("bi.lost"))
    job.sql("DROP TABLE bi.lost")
    assert not job.exists("bi.lost")


def other_formats_are_left_alone(job):
    with job.front.outage():
        job.sql(
            "CREATE SCHEMA plain",
            f"CREATE TABLE plain.t USING parquet {QUERY}",
            "INSERT OVERWRITE plain.t VALUES (2)",
            "ALTER TABLE plain.t RENAME TO plain.u",
            "CREATE VIEW plain.v AS SELECT * FROM plain.u",
            "CREATE TEMPORARY VIEW passing AS SELECT 1",
            "DROP TABLE passing",
            "CREATE TABLE bi.parquet (id LONG) USING parquet",
        )
        assert job.sql("SHOW TBLPROPERTIES bi.parquet") == []
        job.rows().write.parquet(str(job.path("bi_parquet")))
        job.sql("DROP TABLE bi.parquet", "DROP SCHEMA plain CASCADE")


def sparks_own_errors_stay_sparks(job):
    with failing_with("DELTA_UNKNOWN_CONFIGURATION", "delta.nonsense"):
        try:
            job.sql(f"CREATE TABLE bi.wrong {COLUMNS} TBLPROPERTIES (delta.nonsense = 1)")
        except Exception as failure:
            assert "Delta Policy" not in str(failure)
            raise
    with failing_with("SCHEMA_NOT_FOUND"):
        job.sql(f"CREATE TABLE nowhere.t {COLUMNS}")


SHORT_CHECKS = (
    drops_are_asked_about,
    explain_asks_nothing,
)
CHECKS = (
    *SHORT_CHECKS,
    renames_are_asked_about,
    registering_is_asked_about_and_adds_no_defaults,
    like_and_convert_over_a_log_are_registrations,
    set_location_is_a_drop_and_a_registration,
    the_api_of_vacuum_is_asked_about_once,
    vacuums_are_asked_about,
    removing_rows_is_refused_before_any_file,
    the_api_of_delta_table_is_asked_about_too,
    an_exception_lets_one_table_go,
    a_table_whose_folder_is_gone_can_be_dropped,
    other_formats_are_left_alone,
    sparks_own_errors_stay_sparks,
)
