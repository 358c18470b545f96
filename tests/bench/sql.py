"""`delta-policy check-sql` beside Delta Spark on the same script, and beside Squawk."""

import json
import os
import statistics
import subprocess
import time

from tests.bench.report import Row, Run, cost, duration, require
from tests.interop import packages
from tests.interop.spark import start_quick_spark
from tests.support.server import CLI

MIGRATION = [
    "CREATE TABLE {t} (id INT, day DATE, amount DEC(12,2), address STRUCT<zip: INT>) USING delta",
    "ALTER TABLE {t} SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name')",
    "ALTER TABLE {t} ADD COLUMNS (note STRING AFTER id, address.city STRING)",
    "ALTER TABLE {t} ADD CONSTRAINT positive CHECK (amount > 0)",
    "ALTER TABLE {t} RENAME COLUMN note TO remark",
    "ALTER TABLE {t} SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true')",
    "ALTER TABLE {t} ALTER COLUMN id TYPE BIGINT",
    "ALTER TABLE {t} ALTER COLUMN day COMMENT 'when it was ordered'",
    "ALTER TABLE {t} DROP CONSTRAINT positive",
    "ALTER TABLE {t} DROP COLUMN address.zip",
]


def statements(count: int, prefix: str = "t") -> list[str]:
    return [each.format(t=f"{prefix}{n}") for n in range(count // 10) for each in MIGRATION]


def check(script: list[str]) -> float:
    """Seconds of the whole process."""
    text, start = ";\n".join(script).encode(), time.perf_counter()
    done = subprocess.run([CLI, "check-sql", "-", "--json"], input=text, capture_output=True)
    seconds = time.perf_counter() - start
    checked = json.loads(done.stdout)["statementsChecked"]
    require(done.returncode == 0 and checked == len(script), "check-sql denied the script")
    return seconds


def beside_spark(run: Run) -> list[Row]:
    script = statements(run.scaled(1000))
    ours = statistics.median(check(script) for _ in range(5))
    longer = statistics.median(check(statements(10 * len(script))) for _ in range(5))
    spark = start_quick_spark(run.scratch)
    for each in statements(20, "warm_up"):
        spark.sql(each)
    start = time.perf_counter()
    for each in script:
        spark.sql(each)
    theirs = time.perf_counter() - start
    spark.stop()
    work, ratio = f"{len(script)} statements", f"{theirs / ours:.0f}× the speed"
    return [
        Row(work, duration(ours), "Delta Spark", duration(theirs), ratio),
        cost(f"{10 * len(script)} statements", longer, work, ours),
    ]


def cpu_of(*command: str | os.PathLike[str]) -> float:
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    require(status == 0, f"{command[0]} found fault with its statement")
    return usage.ru_utime + usage.ru_stime


def beside_squawk(run: Run) -> list[Row]:
    squawk = packages.python_with("squawk-cli==2.70.0").with_name("squawk")
    ours, theirs = run.scratch / "delta.sql", run.scratch / "postgres.sql"
    ours.write_text("CREATE TABLE IF NOT EXISTS t (id BIGINT) USING delta;\n")
    theirs.write_text("CREATE TABLE IF NOT EXISTS t (id BIGINT);\n")
    rounds = [
        (cpu_of(CLI, "check-sql", ours), cpu_of(squawk, theirs)) for _ in range(run.scaled(40))
    ]
    mine, others = zip(*rounds, strict=True)
    return [cost("check-sql on one statement", mine, "Squawk", others)]
