"""Has Delta Spark and delta-rs write tables with data, then audits every commit."""

import argparse
import collections
import fnmatch
import pathlib
import sys
import tempfile

from tests.interop.tally import Tally
from tests.interop.writers import audit, delta_rs_scenarios, spark_scenarios, write

SCENARIOS = [
    *(f"spark/{name}" for name in spark_scenarios.SCENARIOS),
    *(f"delta-rs/{name}" for name in delta_rs_scenarios.SCENARIOS),
]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tests/interop/run writers", description=__doc__)
    place = parser.add_mutually_exclusive_group()
    place.add_argument("--keep", type=pathlib.Path, metavar="DIR", help="write the tables here")
    place.add_argument(
        "--replay", type=pathlib.Path, metavar="DIR", help="only audit the tables kept here"
    )
    parser.add_argument("--only", default="*", metavar="GLOB", help="such as 'spark/restore_*'")
    arguments = parser.parse_args()
    arguments.scenarios = fnmatch.filter(SCENARIOS, arguments.only)
    if not arguments.scenarios:
        parser.error(f"no scenario matches {arguments.only}")
    if arguments.replay and not arguments.replay.is_dir():
        parser.error(f"{arguments.replay} is not a folder")
    for scenario in arguments.scenarios:
        if arguments.keep and (arguments.keep / scenario).exists():
            parser.error(f"{arguments.keep / scenario} exists already")
    return arguments


def audit_tables(tally: Tally, root: pathlib.Path, scenarios: list[str]) -> None:
    commits = collections.defaultdict(list)
    for scenario in scenarios:
        tables = [root / name for name in (scenario, f"{scenario}_other")]
        with tally.check(f"audit {scenario}"):
            logged = [table for table in tables if (table / "_delta_log").is_dir()]
            assert logged, f"{tables[0]} holds no table"
            commits[tables[0].parent.name] += map(audit.check_table, logged)
    for writer, counts in commits.items():
        print(f"{writer}: {sum(counts)} commits in {len(counts)} tables were checked as expected")


def main() -> int:
    arguments = parse_arguments()
    tally = Tally()
    with tempfile.TemporaryDirectory() as scratch:
        root = pathlib.Path(arguments.replay or arguments.keep or scratch).absolute()
        if not arguments.replay:
            write.write_tables(tally, root, arguments.scenarios)
        audit_tables(tally, root, arguments.scenarios)
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())
