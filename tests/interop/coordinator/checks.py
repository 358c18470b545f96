"""What real Delta Spark must see through the decorator. Each check has a table of its own."""

import json
import pathlib
import shutil
from dataclasses import dataclass
from typing import Any

from pyspark.sql import SparkSession

from tests.support.server import running_server

DEFAULT_LIMIT = 16 << 20
GATED = (
    "'delta.coordinatedCommits.commitCoordinator-preview' = 'gated',"
    " 'delta.coordinatedCommits.commitCoordinatorConf-preview' = '{}'"
)
VECTORS = "'delta.enableDeletionVectors' = 'true'"
DENIED = "Delta Policy denied"
OUTAGE = "Could not ask Delta Policy"


@dataclass
class Table:
    spark: SparkSession
    harness: Any
    address: str
    path: pathlib.Path

    def sql(self, statement: str) -> list:
        return self.spark.sql(statement.replace("$t", f"delta.`{self.path}`")).collect()

    def create(self, *properties: str, layout: str = "") -> None:
        listed = ", ".join((GATED, *properties))
        self.sql(f"CREATE TABLE $t (id LONG, p LONG) USING delta {layout} TBLPROPERTIES ({listed})")

    def ids(self) -> list[int]:
        return sorted(row.id for row in self.sql("SELECT id FROM $t"))

    def log(self) -> dict[pathlib.Path, bytes]:
        """Staged commits too."""
        return {file: file.read_bytes() for file in self.path.glob("_delta_log/**/*.json")}

    def actions(self, version: int) -> list[dict]:
        file = next(self.path.glob(f"_delta_log/_staged_commits/{version:020}.*.json"))
        return [json.loads(line) for line in file.read_text().splitlines()]

    def stopped(self, statement: str, *texts: str) -> int:
        """Asserts that it fails with these texts and leaves the log alone; gives its attempts."""
        before = self.log()
        self.harness.takeAttempts()
        try:
            self.sql(statement)
        except Exception as failure:
            assert all(text in str(failure) for text in texts), failure
        else:
            raise AssertionError(f"Spark ran {statement}")
        assert self.log() == before, "the log changed"
        return self.harness.takeAttempts()


def good_commits_land(table: Table) -> None:
    table.create()
    table.harness.takeAttempts()
    statements = [
        "INSERT INTO $t VALUES (1, 0), (2, 0), (3, 0)",
        f"ALTER TABLE $t SET TBLPROPERTIES ({VECTORS}, 'delta.enableChangeDataFeed' = 'true')",
        "DELETE FROM $t WHERE id = 1",
        "UPDATE $t SET id = 4 WHERE id = 2",
        "OPTIMIZE $t",
        "RESTORE TABLE $t TO VERSION AS OF 3",
    ]
    for statement in statements:
        table.sql(statement)
    assert table.ids() == [2, 3]
    assert table.harness.takeAttempts() == len(statements)


def existing_table_joins_and_leaves(table: Table) -> None:
    table.sql("CREATE TABLE $t USING delta AS SELECT 1L AS id")
    table.sql(f"ALTER TABLE $t SET TBLPROPERTIES ({GATED})")
    table.sql("INSERT INTO $t VALUES (2)")
    table.sql("ALTER TABLE $t DROP FEATURE `coordinatedCommits-preview`")
    assert table.ids() == [1, 2]
    assert any("add" in action for action in table.actions(2))


def table_with_timestamps_joins(table: Table) -> None:
    table.sql("CREATE TABLE $t USING delta AS SELECT 1L AS id")
    table.sql("ALTER TABLE $t SET TBLPROPERTIES ('delta.enableInCommitTimestamps' = 'true')")
    table.sql(f"ALTER TABLE $t SET TBLPROPERTIES ({GATED})")
    table.sql("INSERT INTO $t VALUES (2)")
    assert any("add" in action for action in table.actions(3))


def bad_commit_is_refused_once(table: Table) -> None:
    table.create()
    table.harness.lose("protocol")
    assert (
        table.stopped(f"ALTER TABLE $t SET TBLPROPERTIES ({VECTORS})", DENIED, "deletionVectors")
        == 1
    )
    table.sql("INSERT INTO $t VALUES (1, 0)")
    assert table.ids() == [1]


def only_a_whole_overwrite_changes_a_type(table: Table) -> None:
    table.create("'delta.checkpointInterval' = '3'")
    for _ in range(4):
        table.sql("INSERT INTO $t VALUES (1, 0)")
    # The files come from this checkpoint and a staged commit.
    assert [*table.path.glob("_delta_log/*3.checkpoint.parquet")]
    assert not [*table.path.glob("_delta_log/0000*0004.json")]
    replace = "REPLACE TABLE $t USING delta AS SELECT 'a' AS id"
    table.harness.lose("remove")
    table.stopped(replace, DENIED, "EXISTING_FILES_RUINED", "remain: 4 of 4")
    table.harness.lose("")
    table.sql(replace)
    assert table.ids() == ["a"]


def retry_is_checked_on_the_winners_protocol(table: Table) -> None:
    table.create()
    delta = table.spark._jvm.org.apache.spark.sql.delta  # type: ignore[union-attr]
    log = delta.DeltaLog.forTable(table.spark._jsparkSession, str(table.path))
    transaction = log.startTransaction()
    files = transaction.writeFiles(table.spark.sql("SELECT 1L AS id, 0L AS p")._jdf)
    table.sql("ALTER TABLE $t SET TBLPROPERTIES ('delta.enableRowTracking' = 'true')")
    table.harness.takeAttempts()
    transaction.commit(files, getattr(getattr(delta, "DeltaOperations$ManualUpdate$"), "MODULE$"))
    assert table.harness.takeAttempts() == 2
    # The protocol of version 0, which Spark passes as the old one, allows no domain metadata.
    assert table.actions(3)[0]["commitInfo"]["readVersion"] == 0
    assert any("domainMetadata" in action for action in table.actions(3))
    assert table.ids() == [1]


def large_commit_is_streamed(table: Table) -> None:
    limit = 4000
    table.create(layout="PARTITIONED BY (p)")
    table.harness.connect(table.address, limit)
    table.sql("INSERT INTO $t SELECT id, id FROM range(40)")
    assert len(json.dumps(table.actions(1))) > 2 * limit
    assert table.ids() == list(range(40))
    table.harness.lose("protocol")
    replace = (
        f"REPLACE TABLE $t USING delta PARTITIONED BY (p) TBLPROPERTIES ({VECTORS})"
        " AS SELECT id, id AS p FROM range(40)"
    )
    table.stopped(replace, DENIED, "deletionVectors")


def outage_fails_closed_after_retries(table: Table) -> None:
    with running_server() as doomed:
        table.harness.connect(doomed.address, DEFAULT_LIMIT)
        table.create()
    assert table.stopped("INSERT INTO $t VALUES (1, 0)", OUTAGE, "UNAVAILABLE") > 1
    assert table.ids() == []
    table.harness.connect(table.address, DEFAULT_LIMIT)
    table.sql("INSERT INTO $t VALUES (2, 0)")
    assert table.ids() == [2]


def policy_gates_creation_and_commits(table: Table) -> None:
    table.path = table.path.with_name("bi_orders")
    rule = "bi-stays-readable"
    with running_server(f"--policy={pathlib.Path(__file__).with_name('policy.yaml')}") as strict:
        table.harness.connect(strict.address, DEFAULT_LIMIT)
        create = f"CREATE TABLE $t (id LONG) USING delta TBLPROPERTIES ({GATED}, {VECTORS})"
        table.stopped(create, DENIED, rule, "POLICY_READER_LOCKED_OUT")
        # Spark has made an empty log folder by now, which it would take for a table.
        shutil.rmtree(table.path)
        table.create()
        table.stopped(
            f"ALTER TABLE $t SET TBLPROPERTIES ({VECTORS})",
            DENIED,
            rule,
            "POLICY_READER_LOCKED_OUT",
        )


CHECKS = (
    good_commits_land,
    existing_table_joins_and_leaves,
    table_with_timestamps_joins,
    bad_commit_is_refused_once,
    only_a_whole_overwrite_changes_a_type,
    retry_is_checked_on_the_winners_protocol,
    large_commit_is_streamed,
    outage_fails_closed_after_retries,
    policy_gates_creation_and_commits,
)
