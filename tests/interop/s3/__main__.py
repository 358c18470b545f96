"""Has real writers commit to a real store through the gate for S3."""

import argparse
import pathlib
import sys
import tempfile

from tests.interop.s3 import detours, faults, routes, sidecar, troubles
from tests.interop.s3.lake import running_lake
from tests.interop.tally import Tally

TROUBLES = [troubles.race, troubles.outage, troubles.report_mode]
PARTS = {
    "engines": [routes.run],
    "detours": [detours.storage_options, detours.duckdb, detours.around_the_gate],
    "troubles": TROUBLES,
    "sidecar": [sidecar.run, sidecar.over_tls],
    "faults": [faults.run],
}
SHORT = [routes.run_short, *TROUBLES, sidecar.run]


def chosen(options):
    if options.spark or options.trino:
        # It imports PySpark, which the other parts need not wait for.
        from tests.interop.s3 import jvm

        return [jvm.spark if options.spark else jvm.trino]
    if options.short:
        return SHORT
    return [each for name in options.only or PARTS for each in PARTS[name]]


def main():
    parser = argparse.ArgumentParser(prog="tests/interop/run s3", description=__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--only", choices=PARTS, action="append", help="run this part; repeats")
    choice.add_argument("--short", action="store_true", help="only deltalake, without its faults")
    choice.add_argument("--spark", action="store_true", help="Spark's S3A instead: 650 MB of jars")
    choice.add_argument("--trino", action="store_true", help="Trino instead: an 821 MB download")
    parts, tally = chosen(parser.parse_args()), Tally()
    with tempfile.TemporaryDirectory() as scratch, running_lake(pathlib.Path(scratch)) as lake:
        for part in parts:
            part(tally, lake)
    return tally.finish()


sys.exit(main())
