"""Each commit is checked under the name that its statement used."""

import os

from tests.interop.plugin.common import COLUMNS, GIVEN, TWO_ROWS, finish, names_in_commits, stream


def a_stream_to_a_table_has_its_name(job):
    finish(stream(job, "table").toTable("bi.streamed"))
    assert job.properties("bi.streamed") == GIVEN
    assert names_in_commits(job) == ["spark_catalog.bi.streamed"] * 2


def every_write_has_the_name_that_it_used(job):
    job.sql(f"CREATE TABLE raw.named {COLUMNS}")
    by_path = f"delta.`{job.path('raw.named')}`"
    for statement, name in [
        ("INSERT INTO raw.named VALUES (1)", "named"),
        ("INSERT INTO raw.named VALUES (2)", "named"),
        ("OPTIMIZE raw.named", "named"),
        ("UPDATE raw.named SET id = 3 WHERE id = 2", "named"),
        (f"MERGE INTO raw.named USING {TWO_ROWS} ON false WHEN NOT MATCHED THEN INSERT *", "named"),
        ("DELETE FROM raw.named", "named"),
        ("RESTORE TABLE raw.named TO VERSION AS OF 1", "named"),
        ("ALTER TABLE raw.named ADD CONSTRAINT small CHECK (id < 9)", "named"),
        ("CREATE TABLE raw.cloned SHALLOW CLONE raw.named", "cloned"),
        ("CREATE TABLE raw.alike LIKE raw.named", "alike"),
    ]:
        job.front.calls.clear()
        # So that the name cannot be left over from the statement before.
        job.sql(f"COMMENT ON TABLE {by_path} IS '{len(statement)}'", statement)
        assert names_in_commits(job) == ["", f"spark_catalog.raw.{name}"], statement
    job.front.calls.clear()
    job.sql("FROM range(1) INSERT INTO raw.cloned SELECT id INSERT INTO raw.alike SELECT id")
    assert names_in_commits(job) == ["spark_catalog.raw.cloned", "spark_catalog.raw.alike"]
    job.sql("CREATE TABLE raw.converted USING parquet AS SELECT 1 AS id")
    job.sql("CONVERT TO DELTA raw.converted")
    assert names_in_commits(job)[-1] == "spark_catalog.raw.converted"


def a_name_pattern_still_wins(job):
    other = job.with_settings({"deltapolicy.namePattern": r"(raw)\.db/(patterned)$"})
    other.sql(f"CREATE TABLE raw.patterned {COLUMNS}", f"CREATE TABLE raw.other {COLUMNS}")
    assert names_in_commits(job) == ["raw.patterned", "spark_catalog.raw.other"]


def a_relative_location_keeps_its_name(job):
    relative = os.path.relpath(job.path("relative"))
    job.sql(f"CREATE TABLE bi.relative {COLUMNS} LOCATION '{relative}'")
    (commit,) = job.front.requests("ValidateCommit")
    (plan,) = job.front.requests("PlanTableChange")
    assert commit.table_name == "spark_catalog.bi.relative"
    assert commit.table_location == plan.table_location


SHORT_CHECKS = ()
CHECKS = (
    a_stream_to_a_table_has_its_name,
    every_write_has_the_name_that_it_used,
    a_name_pattern_still_wins,
    a_relative_location_keeps_its_name,
)
