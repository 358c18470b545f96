"""The gate that the plug-in installs, its settings, and what it sends."""

import json

from tests.interop.logstore import spark_checks
from tests.interop.plugin.common import COLUMNS, FEED, GIVEN, VECTORS, WITH_VECTORS, kept
from tests.interop.plugin.job import DEFAULTS, state_of
from tests.interop.tally import failing_with


def the_jobs_own_store_writes_what_the_gate_allows(job):
    job.sql(f"CREATE TABLE bi.gated {COLUMNS}")
    job.refuses(f"ALTER TABLE bi.gated SET {WITH_VECTORS}", "bi", "denied version 1")
    first = job.path("bi.gated") / f"_delta_log/{0:020}.json"
    assert job.spark._jvm.RecordingLogStore.wrote(str(first))


def an_outage_stops_statements_unless_it_is_allowed(job):
    create = f"CREATE TABLE bi.outage {COLUMNS}"
    with job.front.outage():
        with failing_with("Could not ask Delta Policy about creating", "UNAVAILABLE"):
            job.sql(create)
        assert not job.path("bi.outage").exists()
        job.with_settings({"deltapolicy.onOutage": "allow"}).sql(create)
    assert job.properties("bi.outage") == {}


def report_mode_refuses_nothing_and_says_so(job):
    job.sql(f"CREATE TABLE bi.enforced {COLUMNS}")
    application = job.spark.sparkContext.applicationId
    for call in job.front.calls:
        assert call.metadata["delta-policy-job"] == application
        assert "delta-policy-mode" not in call.metadata
    job.front.calls.clear()
    reporting = job.with_settings({"deltapolicy.mode": "report", "deltapolicy.jobId": "nightly 7"})
    reporting.sql(
        f"CREATE TABLE bi.reported {COLUMNS} {WITH_VECTORS}",
        "ALTER TABLE bi.reported RENAME TO bi.reported_too",
    )
    assert job.properties("bi.reported_too") == GIVEN | {VECTORS: "true"}
    assert len(job.front.calls) == 4
    for call in job.front.calls:
        assert call.metadata["delta-policy-job"] == "nightly 7"
        assert call.metadata["delta-policy-mode"] == "report"


def live_files_come_from_sparks_checkpoint(job):
    table = spark_checks.Table(job.spark, None, job.path("checkpointed"))
    spark_checks.live_files_come_from_a_classic_checkpoint(table)


def only_the_settings_that_rules_read_are_sent(job):
    secrets = {"fs.s3a.secret.key": "hush", DEFAULTS + "password": "hush"}
    other = job.with_settings(secrets | {DEFAULTS + "appendOnly": "true"})
    other.rows().write.format("delta").option("fs.azure.key", "hush").saveAsTable("raw.quiet")
    for rpc in "MergeSessionDefaults", "PlanTableChange":
        (request,) = job.front.requests(rpc)
        assert dict(request.session_conf) == {
            DEFAULTS + "appendOnly": "true",
            DEFAULTS + "password": "",
        }
        assert request.delta_version == job.release
        assert b"hush" not in request.SerializeToString()


def kernels_key_is_gated(job):
    jvm, conf = job.spark._jvm, job.spark._jsparkSession.sessionState().newHadoopConf()
    if job.release < "4.1":
        assert "GatedLogStore" in conf.get("io.delta.kernel.logStore.s3a.impl")
        return
    store = jvm.io.delta.kernel.defaults.internal.logstore.LogStoreProvider.getLogStore(
        conf, "file"
    )
    job.sql(f"CREATE TABLE delta.`{job.path('bi_kernel')}` {COLUMNS}")
    metadata = state_of(job.path("bi_kernel"))["metaData"]
    file = job.path("bi_kernel") / f"_delta_log/{1:020}.json"

    def commit(**changes):
        lines = jvm.java.util.ArrayList([json.dumps({"metaData": metadata | changes})])
        store.write(jvm.org.apache.hadoop.fs.Path(file.as_uri()), lines.iterator(), False, conf)

    job.front.enforce(kept(require_properties={FEED: "true"}))
    with job.refused("kept"):
        commit(configuration={})
    commit(description="through Kernel's key")
    assert jvm.RecordingLogStore.wrote(str(file))


SHORT_CHECKS = (
    the_jobs_own_store_writes_what_the_gate_allows,
    an_outage_stops_statements_unless_it_is_allowed,
    report_mode_refuses_nothing_and_says_so,
    live_files_come_from_sparks_checkpoint,
)
CHECKS = (
    *SHORT_CHECKS,
    only_the_settings_that_rules_read_are_sent,
    kernels_key_is_gated,
)
