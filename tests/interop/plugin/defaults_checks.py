"""Each way to make a table gets the policy's defaults, and is asked about first."""

import concurrent.futures

from tests.interop.plugin.common import (
    COLUMNS,
    FEED,
    GIVEN,
    INTERVAL,
    QUERY,
    VECTORS,
    WITH_VECTORS,
    builder,
    finish,
    kept,
    names_in_commits,
    stream,
)
from tests.interop.plugin.job import DEFAULTS, state_of
from tests.interop.tally import failing_with


def create_and_replace_get_the_defaults(job):
    for schema, expected in [("bi", GIVEN), ("raw", {})]:
        job.sql(f"CREATE TABLE {schema}.made {COLUMNS}")
        assert job.properties(f"{schema}.made") == expected
    job.sql(f"REPLACE TABLE bi.made {COLUMNS} TBLPROPERTIES (team = 'a')")
    assert job.properties("bi.made") == GIVEN | {"team": "a"}
    assert names_in_commits(job) == [f"spark_catalog.{s}.made" for s in ("bi", "raw", "bi")]
    # Delta derives this from the property, so no rewritten commit would have it.
    assert state_of(job.path("bi.made"))["protocol"]["minWriterVersion"] > 2


def the_statement_wins_and_then_the_session(job):
    other = job.with_settings({DEFAULTS + "checkpointInterval": "8"})
    other.sql(
        f"CREATE TABLE bi.session {COLUMNS}",
        f"CREATE TABLE bi.own {COLUMNS} TBLPROPERTIES ({INTERVAL} = 9, {FEED.lower()} = false)",
    )
    assert job.properties("bi.session") == {FEED: "true", INTERVAL: "8"}
    assert job.properties("bi.own") == {FEED: "false", INTERVAL: "9"}


def a_denied_ctas_leaves_nothing_and_its_retry_works(job):
    job.refuses(f"CREATE TABLE bi.ctas USING delta {WITH_VECTORS} {QUERY}", "bi", "FEATURE_DENIED")
    assert [call.rpc for call in job.front.calls] == ["MergeSessionDefaults", "PlanTableChange"]
    assert job.front.calls[1].request.create.as_select
    job.sql(f"CREATE TABLE bi.ctas USING delta {QUERY}")
    assert job.properties("bi.ctas") == GIVEN
    assert names_in_commits(job) == ["spark_catalog.bi.ctas"]


def save_gets_the_defaults_and_no_name(job):
    path = str(job.path("bi_saved"))
    with job.refused("bi"):
        job.rows().write.format("delta").option(VECTORS, "true").save(path)
    job.rows().write.format("delta").option(INTERVAL, "9").save(path)
    assert job.properties("bi_saved") == GIVEN | {INTERVAL: "9"}
    assert names_in_commits(job) == [""]


def a_sink_gets_the_defaults_and_its_session_does_not(job):
    finish(stream(job, "sink").start(str(job.path("bi_sink"))))
    job.sql(f"CREATE TABLE raw.after_sink {COLUMNS}")
    assert (job.properties("bi_sink"), job.properties("raw.after_sink")) == (GIVEN, {})
    assert names_in_commits(job) == ["", "spark_catalog.raw.after_sink"]


def the_writers_of_data_frames_get_the_defaults(job):
    with job.refused("bi"):
        job.rows().write.format("delta").option(VECTORS, "true").saveAsTable("bi.saved")
    with job.refused("bi"):
        job.rows().writeTo("bi.written").using("delta").tableProperty(VECTORS, "true").create()
    job.rows().write.format("delta").option(INTERVAL, "9").mode("overwrite").saveAsTable("bi.saved")
    job.rows().writeTo("bi.written").using("delta").createOrReplace()
    job.rows().write.format("delta").save(str(job.path("saved")))
    assert job.properties("bi.saved") == GIVEN | {INTERVAL: "9"}
    assert (job.properties("bi.written"), job.properties("saved")) == (GIVEN, {})
    # This overwrite keeps the table's properties, so it is no new table.
    job.front.calls.clear()
    job.rows().write.format("delta").mode("overwrite").saveAsTable("bi.saved")
    assert job.properties("bi.saved") == GIVEN | {INTERVAL: "9"}
    assert not job.front.requests("PlanTableChange")


def the_builder_gets_the_defaults(job):
    with job.refused("bi"):
        table = builder(job, "create").tableName("bi.built").addColumn("id", "LONG")
        table.property(VECTORS, "true").execute()
    builder(job, "create").tableName("bi.built").addColumn("id", "LONG").execute()
    for name in "bi_built", "built":
        table = builder(job, "createOrReplace").location(str(job.path(name)))
        table.addColumn("id", "LONG").execute()
    assert [*map(job.properties, ["bi.built", "bi_built", "built"])] == [GIVEN, GIVEN, {}]


def a_denied_sink_leaves_nothing(job):
    job.front.enforce(kept(require_keys=["team"]))
    with failing_with("Rule 'kept'", "denied creating"):
        finish(stream(job, "denied").start(str(job.path("bi_denied_sink"))))
    assert not job.path("bi_denied_sink").exists()


def threads_share_no_defaults_and_no_names(job):
    tables = [f"{schema}.thread{at}" for at in range(4) for schema in ("bi", "raw")]
    with concurrent.futures.ThreadPoolExecutor(4) as threads:
        [*threads.map(job.sql, [f"CREATE TABLE {table} {COLUMNS}" for table in tables])]
    assert [*map(job.properties, tables)] == [GIVEN, {}] * 4
    commits = job.front.requests("ValidateCommit")
    assert {each.table_name: each.table_location for each in commits} == {
        f"spark_catalog.{table}": f"file:{job.path(table)}" for table in tables
    }


def like_gets_the_defaults_below_its_sources_properties(job):
    job.sql(
        f"CREATE TABLE raw.model {COLUMNS} TBLPROPERTIES ({INTERVAL} = 9)",
        "CREATE TABLE raw.clustered (id LONG, at TIMESTAMP_NTZ) USING delta CLUSTER BY (id)",
        "CREATE TABLE bi.similar LIKE raw.model",
        "CREATE TABLE raw.similar LIKE raw.model",
        "CREATE TABLE bi.featured LIKE raw.clustered",
        f"CREATE TABLE delta.`{job.path('bi_similar')}` LIKE raw.model",
        "INSERT INTO bi.similar VALUES (1)",
    )
    assert job.properties("bi.similar") == job.properties("bi_similar") == GIVEN | {INTERVAL: "9"}
    assert job.properties("raw.similar") == {INTERVAL: "9"}
    features = state_of(job.path("bi.featured"))["protocol"]["writerFeatures"]
    assert {"changeDataFeed", "domainMetadata", "timestampNtz"} <= set(features), features


def convert_gets_the_defaults_and_its_session_does_not(job):
    for table in "bi.was_parquet", "raw.was_parquet":
        job.sql(f"CREATE TABLE {table} USING parquet {QUERY}", f"CONVERT TO DELTA {table}")
    job.rows().write.parquet(str(job.path("bi_converted")))
    job.sql(f"CONVERT TO DELTA parquet.`{job.path('bi_converted')}`")
    tables = "bi.was_parquet", "raw.was_parquet", "bi_converted"
    assert [*map(job.properties, tables)] == [GIVEN, {}, GIVEN]
    assert names_in_commits(job) == [f"spark_catalog.{table}" for table in tables[:2]] + [""]
    job.sql("INSERT INTO bi.was_parquet VALUES (2)")
    assert sorted(row.id for row in job.sql("SELECT id FROM bi.was_parquet")) == [1, 2]
    job.sql(f"CREATE TABLE bi.unconverted USING parquet {WITH_VECTORS} {QUERY}")
    job.refuses("CONVERT TO DELTA bi.unconverted", "bi", "deletionVectors")


SHORT_CHECKS = (
    create_and_replace_get_the_defaults,
    the_statement_wins_and_then_the_session,
    a_denied_ctas_leaves_nothing_and_its_retry_works,
    save_gets_the_defaults_and_no_name,
    a_sink_gets_the_defaults_and_its_session_does_not,
)
CHECKS = (
    *SHORT_CHECKS,
    the_writers_of_data_frames_get_the_defaults,
    the_builder_gets_the_defaults,
    a_denied_sink_leaves_nothing,
    threads_share_no_defaults_and_no_names,
    like_gets_the_defaults_below_its_sources_properties,
    convert_gets_the_defaults_and_its_session_does_not,
)
