"""Small commits beside heavy callers, and beside the same load on another server."""

import concurrent.futures
import contextlib
import threading
import time
from collections.abc import Callable, Iterator

from tests.bench import load, network, report
from tests.bench.report import Row, Run, require
from tests.support import loads
from tests.support.failures import failure_of
from tests.support.over_http import HTTP_ON, connect, send
from tests.support.server import Server, running_server
from tests.support.tables import errors

RATE, CALLS = 200, 1000
Load = Callable[[Server], contextlib.AbstractContextManager[None]]


@contextlib.contextmanager
def repeating(work: Callable[[threading.Event], None], callers: int) -> Iterator[None]:
    stop = threading.Event()

    def repeat() -> None:
        while not stop.is_set():
            work(stop)

    with concurrent.futures.ThreadPoolExecutor(callers) as pool:
        running = [pool.submit(repeat) for _ in range(callers)]
        try:
            time.sleep(1)
            yield
        finally:
            stop.set()
        for each in running:
            each.result()


def large_streams(files: int) -> Load:
    messages = loads.streamed_commit(files)

    def stream(server: Server, stop: threading.Event) -> None:
        with server.channel() as channel:
            answer = loads.send_stream(channel, messages)
            if answer.exception() is None:
                require(errors(answer.result().result) == [], "a large commit was denied")
            else:
                failure = failure_of(answer.result)
                require(failure.reason == "SERVER_BUSY", f"a stream failed: {failure}")
                stop.wait(0.1)

    return lambda server: repeating(lambda stop: stream(server, stop), 8)


def large_scripts(server: Server) -> contextlib.AbstractContextManager[None]:
    def check(stop: threading.Event) -> None:
        reply = send(connect(server), "CheckSql", loads.doubling_script())
        require(reply.status in (200, 429), f"a script failed: {reply.body[:300]!r}")
        stop.wait(0.1)

    return repeating(check, 4)


def beside_heavy_callers(run: Run) -> list[Row]:
    calls = load.write_calls(run, "unary", network.small_commits())
    kinds: dict[str, Load] = {
        "8 streams of a million files": large_streams(1_000_000),
        "4 scripts that double a struct": large_scripts,
        "1,024 silent streams and HTTP requests": loads.silent_clients,
    }
    rows = []
    for name, other_load in kinds.items():
        with running_server(HTTP_ON) as ours, running_server(HTTP_ON) as other:
            load.send(ours, calls, CALLS)
            p99: dict[int, list[float]] = {0: [], 1: []}
            for _ in range(run.scaled(3)):
                for side, target in enumerate((ours, other)):
                    with other_load(target):
                        # It stops the benchmark if one fails.
                        p99[side].append(load.send(ours, calls, CALLS, RATE).p99)
            peak = load.memory_bytes(ours.process.pid, "VmHWM")
        rows += [
            report.cost(f"p99 beside {name}", p99[0], "the same on another server", p99[1]),
            report.memory("Its most resident memory", peak),
        ]
    return rows
