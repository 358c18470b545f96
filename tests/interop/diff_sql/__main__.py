"""Runs the output of `delta-policy diff --sql` in real Delta Spark, on awkward keys and values."""

import json
import pathlib
import subprocess
import sys
import tempfile

from pyspark.sql import SparkSession

from tests.interop.spark import start_spark
from tests.interop.tally import Tally
from tests.support.server import CLI

AWKWARD = [
    "it's",
    "'); DROP TABLE t; --",
    'say "so"',
    "back\\slash\\",
    "\\u0041 \\% \\_ \\n",
    "line\nbreak\r\ttab",
    "${env:HOME} $${x}",
    "/* comment */ `tick`",
    "nul\0 esc\x1b rtl\u202e tag\U000e0041",
    "é 表 😀",
    " padded ",
]
# Each starts from the table that the one before it left, so each also unsets keys.
DESIRED = {
    "awkward values": {f"k{at}": text for at, text in enumerate(AWKWARD)} | {"empty": ""},
    "awkward keys": {f"key {text}": "v" for text in AWKWARD},
    "properties that add features": {
        "delta.columnMapping.mode": "name",
        "delta.enableDeletionVectors": "true",
        "delta.enableRowTracking": "true",
        "delta.logRetentionDuration": "interval 4 weeks",
    },
    "keys that the engine assigned stay": {"delta.columnMapping.mode": "name"},
}


def statements_for(table: pathlib.Path, desired: dict[str, str]) -> list[str]:
    command = [CLI, "diff", "--sql", table, "-"]
    sql = subprocess.check_output(command, input=json.dumps(desired), text=True)
    return [statement for statement in sql.split(";\n") if statement]


def check_converges(spark: SparkSession, table: pathlib.Path, desired: dict[str, str]) -> None:
    statements = statements_for(table, desired)
    assert statements, "there was nothing to change"
    for statement in statements:
        spark.sql(statement)
    stored = spark.sql(f"DESCRIBE DETAIL delta.`{table}`").head().properties
    compared = {k: v for k, v in stored.items() if k in desired or not k.startswith("delta.")}
    assert compared == desired, stored
    assert statements_for(table, desired) == []


def main() -> int:
    tally = Tally()
    with tempfile.TemporaryDirectory() as scratch:
        spark = start_spark(pathlib.Path(scratch, "warehouse"))
        table = pathlib.Path(scratch, "orders")
        spark.sql(f"CREATE TABLE delta.`{table}` (id LONG) USING delta")
        for name, desired in DESIRED.items():
            with tally.check(name):
                check_converges(spark, table, desired)
        spark.stop()
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())
