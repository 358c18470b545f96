"""The server over loopback: beside an echo, in batches, and its latency and footprint."""

import statistics
import subprocess
import time

from tests.bench import inputs, load, report
from tests.bench.load import ALLOWED, METRICS_ON, Call, send
from tests.bench.report import Row, Run, require
from tests.support.server import SERVER, running_server

BATCH_SIZE = 100
WARM_UP_CALLS = 3000


def small_commits() -> list[Call]:
    return [Call("ValidateCommit", each, ALLOWED) for each in inputs.many(inputs.append, 1000)]


def beside_an_echo(run: Run) -> list[Row]:
    calls = small_commits()
    unary = load.write_calls(run, "unary", calls)
    groups = [calls[at : at + BATCH_SIZE] for at in range(0, len(calls), BATCH_SIZE)]
    batches = load.write_calls(run, "batches", map(load.batch_of, groups))
    with running_server(METRICS_ON) as server, running_server(binary=load.LOOPBACK) as echo:
        sizes = [send(each, unary, WARM_UP_CALLS).response_bytes for each in (server, echo)]
        require(sizes[0] == sizes[1], f"the echo's responses differ in size from ours: {sizes}")
        turns = [(server, unary, 8000), (echo, unary, 8000), (server, batches, 400)]
        rounds = [[send(*turn).cpu_per_call for turn in turns] for _ in range(run.scaled(15))]
    ours, theirs, batch = map(statistics.median, zip(*rounds, strict=True))
    return [
        report.cost("Unary ValidateCommit, a call", ours, "gRPC C++ echo", theirs, 1.2),
        report.cost("In batches of 100, a commit", batch / BATCH_SIZE, "our unary call", ours, 0.2),
    ]


def seconds_to_listen() -> float:
    start = time.perf_counter()
    command = [str(SERVER), "--listen=127.0.0.1:0", METRICS_ON]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        listening = any("listening on" in line for line in process.stderr or [])
        took = time.perf_counter() - start
        process.kill()
    require(listening, "the server did not start")
    return took


def latency_and_footprint(run: Run) -> list[Row]:
    unary = load.write_calls(run, "unary", small_commits())
    count = 16_000
    with running_server(METRICS_ON) as server:
        time.sleep(1)
        idle = load.memory_bytes(server.process.pid)
        send(server, unary, WARM_UP_CALLS)
        rounds = range(run.scaled(5))
        peak = statistics.median(count / send(server, unary, count).seconds for _ in rounds)
        paced = [send(server, unary, count // 2, rate=peak / 2) for _ in rounds]
        loaded = load.memory_bytes(server.process.pid, "VmHWM")
    start_up = statistics.median(seconds_to_listen() for _ in range(run.scaled(15)))
    return [
        Row("Peak rate of unary commits", f"{peak:,.0f} a second"),
        Row("p50 at half of peak", report.duration(statistics.median(m.p50 for m in paced))),
        Row("p99 at half of peak", report.duration(statistics.median(m.p99 for m in paced))),
        Row("Start-up, until listening", report.duration(start_up)),
        report.memory("Resident memory, idle", idle, 40),
        report.memory("Resident memory, most under that load", loaded, 100),
    ]
