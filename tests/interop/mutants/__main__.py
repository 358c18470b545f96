"""Damages real commits at random. The gate must deny each that breaks its table, and may deny
another only for what PROTOCOL.md forbids.

A table is broken if Spark or delta-rs reads other rows from it, or cannot append to it. A denial is
also right if Spark then fails on another ordinary statement, such as DELETE.
"""

import argparse
import pathlib
import secrets
import sys
import tempfile

from tests.interop.mutants.judge import judge
from tests.interop.mutants.record import record
from tests.support.server import running_server


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tests/interop/run mutants", description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=secrets.randbelow(10**6), help="default: a fresh one")
    add("--count", type=int, default=2000, help="mutants to make (%(default)s)")
    add("--skip-denied", action="store_true", help="spare the engines what a listed rule denies")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--keep", type=pathlib.Path, metavar="DIR", help="keep the tables and the engines' answers")
    add("--replay", type=pathlib.Path, metavar="DIR", help="judge what was kept, without engines")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch, running_server() as server:
        stub = server.stub()
        folder = (arguments.replay or arguments.keep or pathlib.Path(scratch, "kept")).absolute()
        if not arguments.replay:
            print(f"seed {arguments.seed}", flush=True)
            record(folder, arguments.seed, arguments.count, stub, arguments.skip_denied)
        return 0 if judge(stub, folder) else 1


sys.exit(main())
