"""The server over loopback: beside an echo, in batches, and its latency and footprint."""

import pathlib
import statistics
import subprocess
import time

from tests.bench import inputs, load, report
from tests.bench.load import ALLOWED, METRICS_ON, Call, send
from tests.bench.report import Row, Run, require
from tests.support.operating import metric
from tests.support.over_http import HTTP_ON
from tests.support.server import SERVER, Server, running_server

ECHO = "gRPC C++ echo"
BATCH_SIZE = 100
WARM_UP_CALLS = 3000


def small_commits() -> list[Call]:
    return [Call("ValidateCommit", each, ALLOWED) for each in inputs.many(inputs.append, 1000)]


def _turns(run: Run, *turns: tuple[Server, pathlib.Path, int]) -> list[list[float]]:
    """For each turn, its CPU seconds a call in every round but the first, which warms up."""
    rounds = [[send(*turn).cpu_per_call for turn in turns] for _ in range(1 + run.scaled(11))]
    return [list(each) for each in zip(*rounds[1:], strict=True)]


def _hit_share(server: Server) -> float:
    hits, misses = (
        metric(server, f'table_cache_reads_total{{result="{r}"}}') for r in ("hit", "miss")
    )
    return hits / (hits + misses)


def beside_an_echo(run: Run) -> list[Row]:
    small, wide = small_commits(), inputs.many(inputs.wide_append, 40)
    unary = load.write_calls(run, "unary", small)
    groups = [small[at : at + BATCH_SIZE] for at in range(0, len(small), BATCH_SIZE)]
    batches = load.write_calls(run, "batches", map(load.batch_of, groups))
    whole, spared = (
        load.write_calls(
            run,
            f"wide-{omit}",
            (
                Call("ValidateCommit", each | {"omitUnchangedMetadata": omit}, ALLOWED)
                for each in wide
            ),
        )
        for omit in (False, True)
    )
    with (
        running_server(METRICS_ON) as hits,
        # These caches hold fewer tables than come round in turn, and so never have the next.
        running_server(METRICS_ON, "--table-cache-mib=4") as misses,
        running_server(METRICS_ON, "--table-cache-mib=5") as wide_misses,
        running_server(binary=load.LOOPBACK) as echo,
    ):
        for calls in (unary, whole):
            sizes = [send(each, calls, 1000).response_bytes for each in (hits, echo)]
            require(sizes[0] == sizes[1], f"the echo's responses differ in size from ours: {sizes}")
        hit, bare, miss, batch = _turns(
            run, *((each, unary, 6000) for each in (hits, echo, misses)), (hits, batches, 300)
        )
        wide_hit, wide_bare, wide_miss, omitted = _turns(
            run, *((each, whole, 800) for each in (hits, echo, wide_misses)), (hits, spared, 800)
        )
        shares = [_hit_share(each) for each in (hits, misses, wide_misses)]
        require(shares[0] > 0.95 and max(shares[1:]) < 0.05, f"the shares of hits are {shares}")
    return [
        report.cost("A small commit, its table cached", hit, ECHO, bare),
        report.cost("The same, not cached", miss, ECHO, bare),
        report.cost(
            "In batches of 100, a commit",
            [each / BATCH_SIZE for each in batch],
            "our unary call",
            hit,
        ),
        report.cost("An append to 1,000 mapped columns, cached", wide_hit, ECHO, wide_bare),
        report.cost("The same, with its metadata omitted", omitted, ECHO, wide_bare),
        report.cost("The same, whole and not cached", wide_miss, ECHO, wide_bare),
    ]


def seconds_to_listen(*flags: str) -> float:
    start = time.perf_counter()
    command = [str(SERVER), "--listen=127.0.0.1:0", METRICS_ON, *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        listening = any("listening on" in line for line in process.stderr or [])
        took = time.perf_counter() - start
        process.kill()
    require(listening, "the server did not start")
    return took


def latency_and_footprint(run: Run) -> list[Row]:
    unary = load.write_calls(run, "unary", small_commits())
    count = 16_000
    with running_server(METRICS_ON, HTTP_ON) as server:
        time.sleep(1)
        idle = load.memory_bytes(server.process.pid)
        send(server, unary, WARM_UP_CALLS)
        rounds = range(run.scaled(5))
        peak = statistics.median(count / send(server, unary, count).seconds for _ in rounds)
        paced = [send(server, unary, count // 2, rate=peak / 2) for _ in rounds]
        loaded = load.memory_bytes(server.process.pid, "VmHWM")
    start_up = statistics.median(seconds_to_listen() for _ in range(run.scaled(15)))
    policy = run.scratch / "many-rules.yaml"
    policy.write_text(inputs.policy(idle_rules=9_999))
    with_rules = statistics.median(seconds_to_listen(f"--policy={policy}") for _ in range(3))
    return [
        Row("Peak rate of unary commits", f"{peak:,.0f} a second"),
        Row("p50 at half of peak", report.duration(statistics.median(m.p50 for m in paced))),
        Row("p99 at half of peak", report.duration(statistics.median(m.p99 for m in paced))),
        Row("Start-up, until listening", report.duration(start_up)),
        Row("The same with 10,000 rules", report.duration(with_rules)),
        report.memory("Resident memory, idle", idle),
        report.memory("Resident memory, most under that load", loaded),
    ]
