"""Commits with real Kernel Java through the gateway, to the stand-in or to a running catalog."""

import argparse
import contextlib
import pathlib
import secrets
import sys
import tempfile

from tests.interop.kernel import running_kernel
from tests.interop.tally import Tally, failing_with
from tests.interop.unity.outages import restart_after_the_next_commit
from tests.interop.unity.with_spark import check_spark
from tests.support.server import GATEWAY, running_server
from tests.unity.stand_in import running_catalog
from tests.unity.writer import POLICY, Writer

RULE = "bi-stays-readable"
WIDENING = {"delta.enableTypeWidening": "true"}
# Unity Catalog 0.6.0 demands these of a new managed table.
REQUIRED = {
    "delta.checkpoint.writeStatsAsJson": "true",
    "delta.checkpoint.writeStatsAsStruct": "true",
    "delta.checkpointPolicy": "v2",
    "delta.enableDeletionVectors": "true",
}


def parse_arguments():
    parser = argparse.ArgumentParser(prog="tests/interop/run unity", description=__doc__)
    add = parser.add_argument
    add("--catalog", metavar="URL", help="a running catalog, in which it leaves two tables")
    add("--storage-root", help="where that catalog keeps its tables")
    add("--schema", default="unity.s", help="one that takes managed tables (%(default)s)")
    add("--token-file", type=pathlib.Path, help="for a catalog that needs a token")
    add(
        "--spark-connector",
        nargs="+",
        type=pathlib.Path,
        metavar="JAR",
        help="Unity Catalog's connector: run Delta Spark instead, against the stand-in",
    )
    arguments = parser.parse_args()
    if arguments.spark_connector and arguments.catalog:
        parser.error("--spark-connector needs the stand-in, so it cannot go with --catalog")
    return arguments


def check_api(tally, kernel, writer, stand_in):
    api = "old" if writer.old else "delta"

    def stage():
        staged = writer.send("POST", "/staging-tables", writer.names).json()
        return {
            "@api": api,
            "@id": staged["id"],
            "@name": f"{writer.catalog}.{writer.schema}.{writer.name}",
            "@path": staged["staging_location"],
            "@token": writer.token,
            "@url": f"http://{writer.address}",
        }

    def staged_files():
        return len(
            [*pathlib.Path(table["@path"].removeprefix("file://")).glob("*/_staged*/*.json")]
        )

    with tally.check(f"{api} API: a denied creation"), failing_with("POLICY_FEATURE_DENIED", RULE):
        kernel("create", stage() | REQUIRED | WIDENING)
    table = stage()
    with tally.check(f"{api} API: its corrected retry"):
        assert kernel("create", table | REQUIRED) == 0
    with (
        tally.check(f"{api} API: the loser of a race gets a conflict"),
        failing_with("ConcurrentWriteException"),
    ):
        kernel("race", table)
    with tally.check(f"{api} API: appends and publishing"):
        steps = "append", "append", "publish", "append"
        assert [kernel(step, table) for step in steps] == [2, 3, 3, 4]
    with tally.check(f"{api} API: a damaged commit fails once"):
        before = staged_files()
        with failing_with("Delta Policy denied version 5", "EMPTY_DATA_FILE"):
            kernel("damage", table)
        assert (kernel("version", table), staged_files() - before) == (4, 1)
    with tally.check(f"{api} API: the table goes on"):
        assert kernel("append", table) == 5
    if stand_in:
        with tally.check(f"{api} API: a commit lands once, though the catalog restarts"):
            stand_in.knows_replays = True
            restart_after_the_next_commit(stand_in)
            assert kernel("append", table) == 6
            assert not stand_in.is_down() and kernel("version", table) == 6


def main():
    arguments, tally = parse_arguments(), Tally()
    if arguments.spark_connector:
        check_spark(tally, arguments.spark_connector)
        return tally.finish()
    token = arguments.token_file.read_text().strip() if arguments.token_file else "etl"
    with contextlib.ExitStack() as stack:
        folder = pathlib.Path(stack.enter_context(tempfile.TemporaryDirectory()))
        stand_in = (
            None if arguments.catalog else stack.enter_context(running_catalog(folder.as_uri()))
        )
        url, root = arguments.catalog or stand_in.url, arguments.storage_root or folder
        (folder / "policy.yaml").write_text(POLICY.replace("unity.s", arguments.schema))
        flags = f"--catalog={url}", f"--policy={folder}/policy.yaml", f"--storage-root={root}"
        gateway = stack.enter_context(running_server(*flags, binary=GATEWAY))
        kernel = stack.enter_context(running_kernel())
        for old in (False, True):
            name = f"bi_{secrets.token_hex(4)}"
            check_api(
                tally, kernel, Writer(gateway.address, name, old, arguments.schema, token), stand_in
            )
    return tally.finish()


sys.exit(main())
