"""Compares the server's answers with Delta Spark's. See docs/spark-agreement.md.

Sequences of up to 14 statements run on one empty table, and each is planned from the table that
Spark left. Column ids and the values of engine-assigned keys are not compared. An error class is,
if it is DELTA_* or WRONG_COLUMN_*. CheckSql gets the text of all the table's statements so far, in
varied spellings. A schema that SQL cannot declare goes through DeltaTableBuilder.

The lists of features and properties are compared with Spark's registries, DescribeTable with
Snapshot.getProperties, and the RPCs on keys and values with DeltaConfigs.
"""

import argparse
import collections
import contextlib
import itertools
import json
import os
import pathlib
import secrets
import sys
import tempfile
from collections.abc import Iterable, Iterator

from tests.interop.differential import deliberate
from tests.interop.differential.releases import RELEASES
from tests.support.cases import Case, faults, read_cases
from tests.support.server import running_server


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tests/interop/run differential", description=__doc__)
    add = parser.add_argument
    add("--release", choices=RELEASES, default=list(RELEASES)[-1], help="default: %(default)s")
    add("--seed", type=int, default=secrets.randbelow(10**6), help="default: a fresh one")
    add("--statements", type=int, default=2000, help="DDL statements to run (%(default)s)")
    add("--scripts", type=int, default=200, help="scripts with expressions or copies (%(default)s)")
    add("--values", type=int, default=2000, help="calls of DeltaConfigs to make (%(default)s)")
    add("--manual", type=pathlib.Path, metavar="DIR", help="also the DDL in a copy of Delta's docs")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--record", metavar="FILE", help="keep Spark's answers as cases, and check nothing")
    add("--replay", metavar="FILE", nargs="+", help="check recorded cases, without Spark")
    return parser.parse_args()


def ask_spark(arguments: argparse.Namespace) -> Iterator[Case]:
    # Imported here, so that a replay needs no Spark.
    from tests.interop.differential.delta_spark import DeltaSpark
    from tests.interop.differential.functions import value_cases
    from tests.interop.differential.manual import manual_cases
    from tests.interop.differential.registry import Registry
    from tests.interop.differential.scripts import script_cases
    from tests.interop.differential.sequences import statement_cases

    print(f"Delta {arguments.release}, seed {arguments.seed}", file=sys.stderr)
    artifact = RELEASES[arguments.release].artifact
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.closing(DeltaSpark(pathlib.Path(scratch), artifact)) as spark,
    ):
        registry = Registry(spark, RELEASES[arguments.release])
        for case in itertools.chain(
            registry.cases(),
            manual_cases(spark, arguments.manual) if arguments.manual else (),
            value_cases(spark, arguments.seed, arguments.values),
            script_cases(
                spark,
                arguments.seed,
                arguments.scripts,
                RELEASES[arguments.release].computes_in_sql,
            ),
            statement_cases(spark, registry, arguments.seed, arguments.statements),
        ):
            yield case | {"request": case["request"] | {"deltaVersion": arguments.release}}


def as_line(case: Case) -> str:
    return json.dumps(case, separators=(",", ":"))


def record(cases: Iterable[Case], path: str) -> None:
    count = 0
    with open(path, "w", encoding="utf-8") as file:
        for case in cases:
            print(as_line(case), file=file, flush=True)
            count += 1
    print(f"{count} cases recorded")


def check(cases: Iterable[Case]) -> bool:
    """Prints each disagreement as a case on standard output, and its faults on standard error."""
    agreed: collections.Counter[str] = collections.Counter()
    failed: collections.Counter[str] = collections.Counter()
    differed: collections.Counter[str] = collections.Counter()
    with running_server() as server:
        stub = server.stub()
        for case in cases:
            found = faults(stub, case)
            if difference := deliberate.explain(stub, case, found):
                differed[difference] += 1
            elif found:
                failed[case["rpc"]] += 1
                print(as_line(case), flush=True)
                print(*(f"  {case['id']}: {each}" for each in found), sep="\n", file=sys.stderr)
            else:
                agreed[case["rpc"]] += 1
            if found and server.process.poll() is not None:
                print(f"the server has exited:\n{server.log()}", file=sys.stderr)
                break
    for rpc, total in sorted((agreed + failed).items()):
        print(f"{rpc}: {agreed[rpc]} of {total} agree")
    for name, count in sorted(differed.items()):
        print(f"deliberate difference, {name}: {count}")
    print(f"{agreed.total()} passed, {failed.total()} failed")
    return bool(agreed) and not failed


def main() -> int:
    arguments = parse_arguments()
    if (
        not arguments.replay
        and str(python := RELEASES[arguments.release].python()) != sys.executable
    ):
        os.execv(python, [python, "-m", __package__, *sys.argv[1:]])
    if arguments.record:
        record(ask_spark(arguments), arguments.record)
        return 0
    if arguments.replay:
        return 0 if check(case for path in arguments.replay for case in read_cases(path)) else 1
    return 0 if check(ask_spark(arguments)) else 1


sys.exit(main())
