"""Stock Delta Spark and Unity Catalog's connector, through the gateway to the stand-in."""

import contextlib
import json
import pathlib
import shutil
import tempfile

from tests.interop.spark import QUICK_SETTINGS, start_spark
from tests.interop.tally import failing_with
from tests.interop.unity.outages import away_until_missed, restart_after_the_next_commit
from tests.support.server import GATEWAY, ROOT, running_server
from tests.support.tables import DEFAULTS
from tests.unity.stand_in import running_catalog

POLICY = f"""version: 1
rules:
  - name: bi-is-kept
    tables: ["unity.s.bi_*", "old.s.bi_*"]
    deny_changes: [drop_table]
    deny_features: [changeDataFeed]
    session_defaults:
      {DEFAULTS}columnMapping.mode: id
      {DEFAULTS}enableTypeWidening: true
      {DEFAULTS}feature.timestampNtz: supported
      {DEFAULTS}logRetentionDuration: 60 days
  - name: feeds
    tables: ["unity.s.feed_*"]
    session_defaults:
      {DEFAULTS}enableChangeDataFeed: true
  - name: unmapped
    tables: ["unity.s.feed_unmapped"]
    session_defaults:
      {DEFAULTS}columnMapping.mode: none
"""
FEED = "delta.enableChangeDataFeed"
MAPPING = "delta.columnMapping.mode"
RETENTION = "delta.logRetentionDuration"
WIDENING = "delta.enableTypeWidening"
OF_THE_CATALOG = {MAPPING: "name"}
OF_BI = {
    MAPPING: "id",
    RETENTION: "interval 60 days",
    WIDENING: "true",
    "timestampNtz": "supported",
    "typeWidening": "supported",
}
OF_FEEDS = {FEED: "true", "changeDataFeed": "supported"}
EMPTY, SELECTED = "(id INT) USING delta", "USING delta AS SELECT 1 AS id"
OWN_COMMIT_CHECK = "spark.databricks.delta.commit.idempotencyCheck.enabled"


def recorded_terms(table_id):
    """What Unity Catalog 0.6.0 required and suggested of a new table."""
    lines = (ROOT / "tests/samples/unity-catalog-traffic.jsonl").read_text().splitlines()
    reply = next(json.loads(line)["reply"] for line in lines if '"required-protocol"' in line)
    reply["required-properties"]["io.unitycatalog.tableId"] = table_id
    return {key: value for key, value in reply.items() if key.startswith(("required", "suggested"))}


def log_of(table):
    return pathlib.Path(table.location.removeprefix("file://"), "_delta_log")


def publish(table):
    """As another writer would, after which the catalog no longer holds the commit."""
    newest, log = table.commits[0], log_of(table)
    staged = log / "_staged_commits" / newest["file-name"]
    shutil.copy(staged, log / f"{newest['version']:020}.json")
    table.commits = []


@contextlib.contextmanager
def setting(spark, key, value):
    spark.conf.set(key, value)
    try:
        yield
    finally:
        spark.conf.unset(key)


def check_defaults(tally, spark, catalog):
    def creates(name, rest, expected, verb="CREATE"):
        spark.sql(f"{verb} TABLE {name} {rest}")
        actions, first = {}, log_of(catalog.find(*name.split("."))) / f"{0:020}.json"
        for line in first.read_text().splitlines():
            actions |= json.loads(line)
        found = dict.fromkeys(actions["protocol"]["writerFeatures"], "supported")
        found |= actions["metaData"]["configuration"]
        assert {key: found[key] for key in OF_BI | OF_FEEDS if key in found} == expected, found

    with tally.check("CREATE gets the policy's defaults"):
        creates("unity.s.bi_made", EMPTY, OF_BI)
    with tally.check("CTAS gets them"):
        creates("unity.s.bi_copied", SELECTED, OF_BI)
    with tally.check("CREATE OR REPLACE of a new table gets them"):
        creates("unity.s.bi_either", EMPTY, OF_BI, "CREATE OR REPLACE")
    with tally.check("the statement's own values win"):
        own = f"TBLPROPERTIES ('{RETENTION}' = 'interval 90 days', '{WIDENING}' = 'false')"
        expected = OF_BI | {RETENTION: "interval 90 days", WIDENING: "false"}
        del expected["typeWidening"]
        creates("unity.s.bi_own", f"{EMPTY} {own}", expected)
    with tally.check("a table outside the rules gets only the catalog's suggestions"):
        creates("unity.s.raw", EMPTY, OF_THE_CATALOG)
    with (
        tally.check("Spark puts a suggestion above the session's default"),
        setting(spark, f"{DEFAULTS}logRetentionDuration", "interval 45 days"),
    ):
        creates("unity.s.bi_session", EMPTY, OF_BI)
        creates("unity.s.raw_session", EMPTY, OF_THE_CATALOG | {RETENTION: "interval 45 days"})
    with tally.check("Spark refuses a CTAS with the change feed, unless column mapping is off"):
        with failing_with("DELTA_BLOCK_COLUMN_MAPPING_AND_CDC_OPERATION"):
            spark.sql(f"CREATE TABLE unity.s.feed_mapped {SELECTED}")
        creates("unity.s.feed_mapped", EMPTY, OF_FEEDS | OF_THE_CATALOG)
        creates("unity.s.feed_unmapped", SELECTED, OF_FEEDS | {MAPPING: "none"})
    with tally.check("the older API carries no defaults"):
        creates("old.s.bi_made", EMPTY, {})


def check_denials(tally, spark, catalog):
    with tally.check("a denied ALTER is final"):
        with failing_with("POLICY_FEATURE_DENIED", "bi-is-kept"):
            spark.sql(f"ALTER TABLE unity.s.bi_own SET TBLPROPERTIES ('{FEED}' = 'true')")
        assert catalog.find("unity", "s", "bi_own").latest == 0
    with tally.check("a denied DROP TABLE leaves the table"):
        with failing_with("Delta Policy denied dropping unity.s.bi_copied", "bi-is-kept"):
            spark.sql("DROP TABLE unity.s.bi_copied")
        assert [row.id for row in spark.table("unity.s.bi_copied").collect()] == [1]
    with tally.check("a table outside the rule is dropped"):
        spark.sql("DROP TABLE unity.s.raw")
        assert ("unity", "s", "raw") not in catalog.tables


def insert_lands_once(spark, catalog, name):
    """A file that is committed twice reads once, so the versions are counted too."""
    table = catalog.find(*name.split("."))
    version = table.latest + 1
    spark.sql(f"INSERT INTO {name} VALUES ({version})")
    rows = [row.id for row in spark.table(name).collect()]
    assert (rows.count(version), table.latest) == (1, version), (rows, table.latest)


def check_restarts(tally, spark, catalog, name):
    def survives(**how):
        restart_after_the_next_commit(catalog, **how)
        armed = catalog.loses_reply
        insert_lands_once(spark, catalog, name)
        assert catalog.loses_reply is not armed and not catalog.is_down(), "there was no restart"

    with tally.check(f"{name}: an INSERT lands once, though the catalog restarts"):
        survives()
    with tally.check(f"{name}: and though its commit is published meanwhile"):
        survives(requests=0, meanwhile=lambda: publish(catalog.find(*name.split("."))))
    catalog.knows_replays = False
    with (
        tally.check(f"{name}: and though its retry conflicts, if Spark looks for its own commit"),
        setting(spark, OWN_COMMIT_CHECK, "true"),
    ):
        survives(requests=0)
    catalog.knows_replays = True


def check_spark(tally, connector):
    with contextlib.ExitStack() as stack:
        folder = pathlib.Path(stack.enter_context(tempfile.TemporaryDirectory()))
        catalog = stack.enter_context(running_catalog(folder.as_uri()))
        catalog.terms, catalog.knows_replays = recorded_terms, True
        (folder / "policy.yaml").write_text(POLICY)
        policy = f"--policy={folder}/policy.yaml"
        server = stack.enter_context(running_server(policy))
        flags = f"--catalog={catalog.url}", f"--server={server.address}", f"--storage-root={folder}"
        gateway = stack.enter_context(running_server(*flags, binary=GATEWAY))
        # The others would replace the file system and the log store.
        settings = {key: value for key, value in QUICK_SETTINGS.items() if ".sql." in key}
        for name in ("unity", "old"):
            settings |= {
                f"spark.sql.catalog.{name}": "io.unitycatalog.spark.UCSingleCatalog",
                f"spark.sql.catalog.{name}.token": "etl",
                f"spark.sql.catalog.{name}.uri": f"http://{gateway.address}",
            }
        settings["spark.sql.catalog.old.deltaRestApi.enabled"] = "false"
        spark = start_spark(folder / "warehouse", extra_jars=connector, settings=settings)
        stack.callback(spark.stop)

        check_defaults(tally, spark, catalog)
        check_denials(tally, spark, catalog)
        for name in ("unity.s.bi_made", "old.s.bi_made"):
            check_restarts(tally, spark, catalog, name)
        with (
            tally.check("an INSERT lands once, though the policy server is away for a while"),
            away_until_missed(server, gateway, policy),
        ):
            insert_lands_once(spark, catalog, "unity.s.bi_made")
