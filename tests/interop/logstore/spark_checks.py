"""What real Delta Spark must see through the jar. Each check has a table of its own."""

import json
import pathlib
import shutil
from dataclasses import dataclass

from pyspark.sql import SparkSession

from tests.interop.logstore.gate import DENIED, OUTAGE, STORE, Gate, refused
from tests.interop.spark import start_spark

VECTORS = "TBLPROPERTIES ('delta.enableDeletionVectors' = 'true')"
MAPPED = "TBLPROPERTIES ('delta.columnMapping.mode' = 'name')"
EVERY_THIRD = "'delta.checkpointInterval' = '3'"
CREATE = "CREATE TABLE $t (id LONG) USING delta"
INSERT = "INSERT INTO $t VALUES (1), (2)"


@dataclass
class Table:
    spark: SparkSession
    gate: Gate
    path: pathlib.Path

    def beside(self, name):
        return Table(self.spark, self.gate, self.path.with_name(name))

    def sql(self, *statements):
        for statement in statements:
            rows = self.spark.sql(statement.replace("$t", f"delta.`{self.path}`")).collect()
        return rows

    def ids(self):
        return sorted(row.id for row in self.sql("SELECT id FROM $t"))

    def refuses(self, statement, *texts):
        with refused(self.path, *texts):
            self.sql(statement)

    def assert_all_checked(self, asked_twice=0):
        commits = [*self.path.glob("_delta_log/" + "[0-9]" * 20 + ".json")]
        assert self.gate.verdicts(self.path, "allowed") == len(commits) + asked_twice

    def forget(self):
        self.spark._jvm.org.apache.spark.sql.delta.DeltaLog.clearCache()

    def commit(self, version, lines):
        """Writes with Spark's own store, as a faulty writer would. Spark makes no bad commit."""
        jvm = self.spark._jvm
        log = jvm.org.apache.spark.sql.delta.DeltaLog.forTable(
            self.spark._jsparkSession, str(self.path)
        )
        file = jvm.org.apache.hadoop.fs.Path(log.logPath(), f"{version:020}.json")
        actions = jvm.java.util.ArrayList(lines).iterator()
        log.store().logStoreImpl().write(file, actions, False, log.newDeltaHadoopConf())


def a_denied_create_and_its_corrected_retry(table):
    table.refuses(f"{CREATE} {VECTORS}", *DENIED)
    table.sql(CREATE, "INSERT INTO $t VALUES (1)")
    table.assert_all_checked()


def a_denied_change_fails_once(table):
    table.sql(CREATE)
    table.refuses(f"ALTER TABLE $t SET {VECTORS}", *DENIED)
    assert table.gate.verdicts(table.path, "denied") == 1


def an_outage_stops_writes_and_not_reads(table):
    table.sql(CREATE)
    with table.gate.stopped():
        table.refuses("INSERT INTO $t VALUES (1)", *OUTAGE)
        assert table.ids() == []
    table.sql("INSERT INTO $t VALUES (2)")
    assert table.ids() == [2]


def a_rule_on_names_holds_with_and_without_a_name(table):
    bi, raw = (Table(table.spark, table.gate, table.path / each / "t") for each in ("bi", "raw"))
    rules = [{"name": "bi-keeps-columns", "tables": ["bi.*"], "deny_changes": ["drop_column"]}]
    names = [{"location": table.path.as_uri() + "/{schema}/{table}", "name": "{schema}.{table}"}]
    drop = "ALTER TABLE $t DROP COLUMN note"
    with table.gate.under(rules=rules):
        for each in bi, raw:
            each.sql(f"CREATE TABLE $t (id LONG, note STRING) USING delta {MAPPED}")
            each.refuses(drop, "POLICY_TABLE_UNIDENTIFIED", "deltapolicy.namePattern")
        bi.sql("INSERT INTO $t VALUES (1, 'kept')")
    with table.gate.under(rules=rules, names=names):
        bi.refuses(drop, "POLICY_CHANGE_DENIED", "bi-keeps-columns")
        raw.sql(drop)
    assert [tuple(row) for row in bi.sql("SELECT * FROM $t")] == [(1, "kept")]
    assert [row.col_name for row in raw.sql("SHOW COLUMNS IN $t")] == ["id"]


def only_a_whole_overwrite_changes_a_type(table, checkpoint):
    """Has Spark write version 5, and commits it again: first with a remove that misses."""
    log, version = table.path / "_delta_log", 5
    assert [*log.glob(checkpoint)], sorted(log.iterdir())
    # Only the checkpoint of version 3 then has the older files.
    for old in range(3):
        (log / f"{old:020}.json").unlink()
    writer = table.spark.sql("SELECT 'a' AS id").write.format("delta").mode("overwrite")
    writer.option("overwriteSchema", "true").save(str(table.path))
    whole = (log / f"{version:020}.json").read_text().splitlines()
    for file in [*log.glob(f"*{version:020}.*")]:
        file.unlink()

    actions = [*map(json.loads, whole)]
    removes = [action["remove"] for action in actions if "remove" in action]
    # Without its vector, a file's own path misses too.
    with_vector = [remove for remove in removes if remove.get("deletionVector")]
    if with_vector:
        del with_vector[0]["deletionVector"]
    else:
        removes[0]["path"] = "not-live.parquet"
    for checksums in [], [*log.glob("0*.crc")]:
        for file in checksums:
            file.unlink()
        with refused(table.path, "EXISTING_FILES_RUINED", f"remain: 1 of {len(removes) + 1}"):
            table.commit(version, [*map(json.dumps, actions)])
    table.commit(version, whole)
    table.forget()
    assert table.ids() == ["a"]


def live_files_come_from_a_classic_checkpoint(table):
    table.sql(f"{CREATE} TBLPROPERTIES ({EVERY_THIRD})", *[INSERT] * 4)
    only_a_whole_overwrite_changes_a_type(table, "*3.checkpoint.parquet")


def live_files_come_from_a_checkpoint_in_parts(table):
    table.sql("SET spark.databricks.delta.checkpoint.partSize = 1")
    try:
        table.sql(f"{CREATE} TBLPROPERTIES ({EVERY_THIRD})", *[INSERT] * 4)
    finally:
        table.sql("RESET spark.databricks.delta.checkpoint.partSize")
    only_a_whole_overwrite_changes_a_type(table, "*3.checkpoint.*2.*3.parquet")


def live_files_and_vectors_come_from_sidecars(table):
    table = table.beside("sidecars")
    v2 = "'delta.checkpointPolicy' = 'v2', 'delta.enableDeletionVectors' = 'true'"
    table.sql(f"{CREATE} TBLPROPERTIES ({EVERY_THIRD}, {v2})", INSERT, INSERT)
    table.sql("DELETE FROM $t WHERE id = 1", INSERT)
    assert [*table.path.glob("deletion_vector_*")]
    only_a_whole_overwrite_changes_a_type(table, "_sidecars/*.parquet")


def ddl_and_dml_land(table):
    table = table.beside("raw")
    table.sql(
        "CREATE TABLE $t USING delta PARTITIONED BY (p) AS SELECT id, id % 2 AS p FROM range(6)",
        f"ALTER TABLE $t SET {VECTORS}",
        "ALTER TABLE $t SET TBLPROPERTIES ('delta.checkpointPolicy' = 'v2',"
        " 'delta.checkpointInterval' = '3', 'delta.columnMapping.mode' = 'name')",
        "ALTER TABLE $t ADD COLUMN note STRING",
        "ALTER TABLE $t RENAME COLUMN note TO remark",
        "DELETE FROM $t WHERE id = 1",
        "UPDATE $t SET id = 7 WHERE id = 2",
        "MERGE INTO $t t USING (SELECT 8L AS id, 0L AS p, 'x' AS remark) s ON t.id = s.id"
        " WHEN NOT MATCHED THEN INSERT *",
        "OPTIMIZE $t",
    )
    assert table.ids() == [0, 3, 4, 5, 7, 8]
    table.sql("REPLACE TABLE $t USING delta AS SELECT 'a' AS id")
    # Only the last could ruin files.
    table.assert_all_checked(asked_twice=1)


def a_stream_lands(table):
    source = table.beside("source")
    source.sql(CREATE, "INSERT INTO $t VALUES (1)", "INSERT INTO $t VALUES (2)")
    rows = table.spark.readStream.format("delta").option("maxFilesPerTrigger", 1)
    writer = rows.load(str(source.path)).writeStream.format("delta").trigger(availableNow=True)
    writer.option("checkpointLocation", f"{table.path}_progress")
    assert writer.start(str(table.path)).awaitTermination(600)
    assert table.ids() == [1, 2]
    table.assert_all_checked()


def clone_and_restore_are_checked(table):
    plain, with_vectors = table.beside("plain"), table.beside("with_vectors")
    plain.sql(CREATE, "INSERT INTO $t VALUES (1)")
    with_vectors.sql(f"{CREATE} {VECTORS}")
    table.refuses(f"CREATE TABLE $t SHALLOW CLONE delta.`{with_vectors.path}`", *DENIED)
    table.sql(
        f"CREATE TABLE $t SHALLOW CLONE delta.`{plain.path}`",
        "INSERT INTO $t VALUES (2)",
        "RESTORE TABLE $t TO VERSION AS OF 0",
    )
    assert table.ids() == [1]
    table.assert_all_checked()


def the_loser_of_a_race_is_checked_on_the_winners_state(table):
    table.sql(CREATE)
    delta = table.spark._jvm.org.apache.spark.sql.delta
    loser = delta.DeltaLog.forTable(table.spark._jsparkSession, str(table.path)).startTransaction()
    files = loser.writeFiles(table.spark.sql("SELECT 1L AS id")._jdf)
    # A log object of its own, as another driver would have.
    table.forget()
    table.sql("INSERT INTO $t VALUES (2)")
    manual = getattr(getattr(delta, "DeltaOperations$ManualUpdate$"), "MODULE$")
    assert loser.commit(files, manual) == 2
    assert table.ids() == [1, 2]


def a_table_made_anew_by_others_is_not_taken_for_the_old(table):
    other = table.beside("other")
    table.sql(CREATE)
    other.sql("CREATE TABLE $t (id LONG, p LONG) USING delta PARTITIONED BY (p)")
    shutil.rmtree(table.path)
    shutil.copytree(other.path, table.path)
    table.forget()
    table.sql("INSERT INTO $t VALUES (1, 1)", "ALTER TABLE $t ADD COLUMN note STRING")


def a_denied_ctas_says_what_it_left(table):
    table.refuses(
        f"CREATE TABLE $t USING delta {VECTORS} AS SELECT 1L AS id", *DENIED, "remove them"
    )


CHECKS = (
    a_denied_create_and_its_corrected_retry,
    a_denied_change_fails_once,
    an_outage_stops_writes_and_not_reads,
    a_rule_on_names_holds_with_and_without_a_name,
    live_files_come_from_a_classic_checkpoint,
    live_files_come_from_a_checkpoint_in_parts,
    live_files_and_vectors_come_from_sidecars,
    ddl_and_dml_land,
    a_stream_lands,
    clone_and_restore_are_checked,
    the_loser_of_a_race_is_checked_on_the_winners_state,
    a_table_made_anew_by_others_is_not_taken_for_the_old,
    a_denied_ctas_says_what_it_left,
)


def gated_settings(jar, gate):
    """As a user gives them: --jars, and no place on the driver's own class path."""
    hadoop = {f"spark.hadoop.{key}": value for key, value in gate.settings.items()}
    return hadoop | {"spark.jars": str(jar), "spark.delta.logStore.class": STORE}


def run(tally, folder, delta, jar, gate):
    spark = start_spark(folder / "warehouse", delta, settings=gated_settings(jar, gate))
    for check in CHECKS:
        with tally.check("Spark: " + check.__name__.replace("_", " ")):
            check(Table(spark, gate, folder / f"bi_{check.__name__}"))
    spark.stop()
