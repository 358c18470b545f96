"""Measures Delta Policy beside its peers, and prints the figures as Markdown."""

import argparse
import os
import pathlib
import re
import sys
import tempfile

from tests.bench import functions, isolation, lake, network, opa, report, s3, soak, sql

GROUPS = {
    "functions": functions.beside_the_jvm,
    "commit": functions.large_commit,
    "scaling": functions.scaling,
    "echo": network.beside_an_echo,
    "opa": opa.beside_opa,
    "scan": lake.beside_deltalake,
    "s3": s3.beside_nginx,
    "sql": sql.beside_spark,
    "startup": sql.beside_squawk,
    "isolation": isolation.beside_heavy_callers,
    "latency": network.latency_and_footprint,
}


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", pathlib.Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else os.uname().machine}, {os.cpu_count()} cores"


def main() -> int:
    parser = argparse.ArgumentParser(prog="tests/bench/run", description=__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--only", choices=GROUPS, action="append", help="run this group; repeats")
    choice.add_argument("--soak", action="store_true", help="run the soak instead")
    parser.add_argument("--leak", action="store_true", help="plant a leak: the soak must fail")
    parser.add_argument("--quick", action="store_true", help="try it out: the figures are rough")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        run = report.Run(pathlib.Path(scratch), options.quick)
        if options.soak:
            return soak.soak(run, options.leak)
        load_before = os.getloadavg()[0]
        rows: list[report.Row] = []
        for name in options.only or GROUPS:
            print(f"measuring: {name}", file=sys.stderr)
            rows += GROUPS[name](run)
    print(report.table(rows))
    print(f"\n{machine()}; load average {load_before:.1f} before, {os.getloadavg()[0]:.1f} after.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
