"""Checks the built-in engine profiles against the engines themselves.

Each engine reads and appends to each table, and the result is compared with CheckCompatibility.
An engine that does less than its profile declares fails. One that does more is listed.
"""

import argparse
import collections
import pathlib
import sys
import tempfile
from collections.abc import Iterator
from typing import Any

import grpc
from google.protobuf import json_format

from tests.interop.engines.catalog import HARD_TABLES, PLAIN, TABLES
from tests.interop.engines.releases import RELEASES
from tests.interop.engines.tables import Table
from tests.support.server import api, running_server

engine_api = grpc.protos("deltapolicy/v1/engine.proto")

PASSED, FAILED, MORE, SKIPPED = "passed", "FAILED", "does more", "skipped"
Result = tuple[str, str]


def declared_access(stub: Any, engine: str, table: Table) -> Any:
    state = {"protocol": table.protocol, "metaData": table.metadata()}
    request = {"table": state, "engines": [engine]}
    message = json_format.ParseDict(request, api.CheckCompatibilityRequest())
    return stub.CheckCompatibility(message, timeout=30).engines[0]


def judge(table: Table, access: int, fault: str) -> str:
    if access == api.ACCESS_LIMITED and table in HARD_TABLES:
        return PASSED if fault else MORE
    promised = access in (api.ACCESS_SUPPORTED, api.ACCESS_LIMITED)
    if promised and fault:
        # A catalog-managed table cannot be opened by its path, and there is no catalog here.
        return SKIPPED if table.supports("catalogManaged") else FAILED
    if not promised and table.name == PLAIN:
        return FAILED  # Otherwise a server that promises nothing would pass.
    return PASSED if promised or fault else MORE


def check_engine(stub: Any, engine: str) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        seen = RELEASES[engine].observe(pathlib.Path(folder))
    for table in TABLES:
        declared = declared_access(stub, engine, table)
        for side in ("read", "write"):
            access, fault = getattr(declared, side), getattr(seen[table.name], side)
            detail = f"declared {api.Access.Name(access)}, observed {fault or 'the right rows'}"
            yield judge(table, access, fault), f"{engine} {side} {table.name}: {detail}"


def check_evidence(stub: Any) -> Result:
    profiles = stub.ListEngines(api.ListEnginesRequest(), timeout=30).engines
    claimed = {each.id for each in profiles if each.evidence == engine_api.EVIDENCE_RUN}
    odd = sorted(claimed ^ set(RELEASES))
    return FAILED if odd else PASSED, f"`evidence: run` and this suite differ on {odd}"


def main() -> int:
    parser = argparse.ArgumentParser(prog="tests/interop/run engines", description=__doc__)
    parser.add_argument("engines", nargs="*", metavar="ENGINE", help="default: every release")
    parser.add_argument("--verbose", action="store_true", help="also print the checks that pass")
    options = parser.parse_args()
    if unknown := sorted(set(options.engines) - set(RELEASES)):
        parser.error(f"cannot run {', '.join(unknown)}; choose from {', '.join(RELEASES)}")

    counts: collections.Counter[str] = collections.Counter()

    def record(verdict: str, detail: str) -> None:
        counts[verdict] += 1
        if verdict != PASSED or options.verbose:
            print(f"{verdict}: {detail}", flush=True)

    with running_server() as server:
        stub = server.stub()
        record(*check_evidence(stub))
        for engine in options.engines or RELEASES:
            for result in check_engine(stub, engine):
                record(*result)
    print(f"{len(TABLES)} tables; {counts[MORE]} did more than declared, {counts[SKIPPED]} skipped")
    print(f"{counts[PASSED]} passed, {counts[FAILED]} failed")
    return 1 if counts[FAILED] else 0


if __name__ == "__main__":
    sys.exit(main())
