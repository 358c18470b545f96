"""A million good and bad calls, under policy reloads. The live heap must end flat."""

import contextlib
import itertools
import pathlib
import re
import signal
import statistics
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from random import Random

from tests.bench import inputs, load
from tests.bench.load import ALLOWED, ANSWERED, DENIED, INVALID, TOO_LARGE, Call
from tests.bench.opa import proposal_call
from tests.bench.report import Run, require
from tests.support.server import BINARIES, Server, running_server

CALLS = 1_000_000
SEGMENTS = 20
MAX_SECONDS = 900
RELOAD_SECONDS = 0.1
PROBED_SERVER = BINARIES / "tests/bench/probed_server"
# Under one smallest block for every ten calls between the two quarters that are compared.
MAX_GROWTH_BYTES_A_CALL = 1
# glibc counts the freed blocks in each thread's cache as allocated.
NO_THREAD_CACHES = {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}
# About one block for each call.
LEAK = {"LEAK_EVERY": "100"}
# The good files agree on every verdict, and a bad one must leave the last good one in force.
POLICY_FILES = [
    inputs.policy(),
    "version: 1\nrules: [{name: misspelled, deny_features: [deletionVector]}]\n",
    inputs.policy(idle_rules=20),
    "version: 1\nrules: [{name: cut-off",
]


def good_calls(rng: Random) -> list[Call]:
    properties = {"properties": inputs.properties(rng)}
    create = inputs.create(rng) | {"tableName": "dev.scratch.table"}
    return [
        Call("ValidateCommit", inputs.append(rng, choices=inputs.PERMITTED_FEATURES), ALLOWED),
        proposal_call(inputs.proposal(rng)),
        Call("PlanTableChange", create, ALLOWED),
        Call("ValidateProperties", properties, ALLOWED),
        Call("MergeSessionDefaults", properties | {"sessionConf": inputs.session(rng)}, ANSWERED),
        Call("DescribeTable", {"table": inputs.table(rng)}, ANSWERED),
    ]


def bad_calls(rng: Random) -> list[Call]:
    cut_commit = inputs.append(rng)
    cut_commit["commitJson"] = cut_commit["commitJson"][: -rng.randint(2, 200)]
    cut_schema = inputs.create(rng)
    cut_schema["create"]["schemaString"] = cut_schema["create"]["schemaString"][:-5]
    misspelled = {f"delta.appendOnly{rng.randrange(1000)}": "true"}
    unknown_feature = {f"delta.feature.made{rng.randrange(1000)}": "supported"}
    return [
        Call("ValidateCommit", cut_commit, DENIED),
        Call("PlanTableChange", cut_schema, DENIED),
        Call("ValidateProperties", {"properties": misspelled}, DENIED),
        Call("ComputeSupportedFeatures", {"properties": unknown_feature}, INVALID),
    ]


def mixed_calls() -> list[Call]:
    rng = Random(6)
    calls = []
    for _ in range(200):
        group = good_calls(rng) + bad_calls(rng)
        # A string field that claims 127 bytes, and has fewer.
        no_protobuf = Call("ValidateCommit", b"\x0a\x7f" + rng.randbytes(20), INVALID)
        calls += [*group, load.batch_of(rng.sample(group, 3)), no_protobuf]
    calls.append(Call("ClassifyKeys", {"keys": ["k"] * 10_001}, TOO_LARGE))
    rng.shuffle(calls)
    return calls


@contextlib.contextmanager
def reloading(server: Server, policy: pathlib.Path, decisions: pathlib.Path) -> Iterator[list[int]]:
    """Replaces the policy and rotates the decision log, again and again. Gives each log's lines."""
    stop = threading.Event()
    logged: list[int] = []

    def churn() -> None:
        for text in itertools.cycle(POLICY_FILES):
            if stop.wait(RELOAD_SECONDS):
                return
            policy.with_suffix(".new").write_text(text)
            policy.with_suffix(".new").replace(policy)
            with contextlib.suppress(FileNotFoundError):
                logged.append(decisions.read_bytes().count(b"\n"))
                decisions.unlink()
            server.process.send_signal(signal.SIGHUP)

    with ThreadPoolExecutor(1) as pool:
        churning = pool.submit(churn)
        try:
            yield logged
        finally:
            stop.set()
            churning.result()


def live_bytes(server: Server) -> int:
    """The least of a few readings once the calls have ended, since a reload takes some."""
    time.sleep(1)
    return min(map(int, re.findall(r"live bytes: (\d+)", server.log())[-8:]))


def soak(run: Run, leaks: bool) -> int:
    calls = load.write_calls(run, "mixed", mixed_calls())
    policy, decisions = run.scratch / "policy.yaml", run.scratch / "decisions.jsonl"
    policy.write_text(POLICY_FILES[0])
    total = run.scaled(CALLS)
    sizes = []
    start = time.monotonic()
    flags = [load.METRICS_ON, f"--policy={policy}", f"--decision-log={decisions}"]
    with running_server(
        *flags, binary=PROBED_SERVER, env=NO_THREAD_CACHES | (LEAK if leaks else {})
    ) as server:
        with reloading(server, policy, decisions) as logged:
            for _ in range(SEGMENTS):
                require(time.monotonic() - start < MAX_SECONDS, "the soak ran out of time")
                load.send(server, calls, total // SEGMENTS)
                sizes.append(live_bytes(server))
        server.process.terminate()
        require(server.process.wait(30) == 0, "the server did not stop cleanly")
        good, bad = map(server.log().count, ["reloaded the policy", "kept the last good policy"])
    # The first quarter is the warm-up.
    quarter = SEGMENTS // 4
    early, late = (
        statistics.median(sizes[quarter : 2 * quarter]),
        statistics.median(sizes[-quarter:]),
    )
    print(f"{total:,} calls had the right outcome, in {time.monotonic() - start:.0f} s.")
    print(f"Reloads: {good} good, {bad} refused. Decisions logged: at least {sum(logged):,}.")
    print("Live MB:", *(f"{size / 1e6:.2f}" for size in sizes))
    print(f"Median of the second quarter {early / 1e6:.2f} MB, of the last {late / 1e6:.2f} MB.")
    require(min(good, bad) >= SEGMENTS, "too few reloads took place")
    require(sum(logged) >= total // 2, "too few decisions were logged")
    require(late - early <= MAX_GROWTH_BYTES_A_CALL * total, "the live heap did not end flat")
    return 0
