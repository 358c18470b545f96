"""A feature deny-list decision over loopback, beside Open Policy Agent."""

import contextlib
import http.client
import json
import pathlib
import socket
import statistics
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from tests.bench import inputs, load, report
from tests.bench.inputs import Json
from tests.bench.report import Row, Run, require
from tests.support.server import running_server


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def running_opa(run: Run) -> Iterator[tuple[int, int]]:
    """Gives its process id and its port."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    data = run.scratch / "opa-data.json"
    data.write_text(json.dumps({"denied_features": inputs.DENIED_FEATURES}))
    rule = pathlib.Path(__file__).with_name("deny_features.rego")
    flags = [f"--addr=127.0.0.1:{port}", "--log-level=error", "--skip-version-check"]
    with subprocess.Popen(["opa", "run", "--server", *flags, str(rule), str(data)]) as process:
        try:
            deadline = time.monotonic() + 30
            while not _is_listening(port):
                require(process.poll() is None and time.monotonic() < deadline, "OPA did not start")
                time.sleep(0.05)
            yield process.pid, port
        finally:
            process.kill()


def ask_opa(pid: int, port: int, requests: list[Json], count: int) -> float:
    """OPA's CPU seconds a call, with as many calls in flight as our server gets."""
    bodies = [inputs.compact({"input": request}).encode() for request in requests]

    def ask(first: int) -> None:
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as link:
            for number in range(first, count, load.IN_FLIGHT):
                at = number % len(requests)
                link.request("POST", "/v1/data/delta/decision", bodies[at])
                answer = json.load(link.getresponse()).get("result")
                denied = inputs.denied_features_of(requests[at])
                right = {"allowed": not denied, "features": denied}
                require(answer == right, f"OPA answers input {at} with {answer}, not {right}")

    before = load.cpu_seconds(pid)
    with ThreadPoolExecutor(load.IN_FLIGHT) as pool:
        list(pool.map(ask, range(load.IN_FLIGHT)))
    return (load.cpu_seconds(pid) - before) / count


def proposal_call(request: Json) -> load.Call:
    outcome = load.DENIED if inputs.denied_features_of(request) else load.ALLOWED
    return load.Call("ValidateCommit", request, outcome)


def beside_opa(run: Run) -> list[Row]:
    requests = inputs.many(inputs.proposal)
    calls = load.write_calls(run, "proposals", map(proposal_call, requests))
    policy = run.scratch / "deny.yaml"
    policy.write_text(inputs.policy())
    with running_server(load.METRICS_ON, f"--policy={policy}") as server, running_opa(run) as opa:
        rounds = [
            (load.send(server, calls, 8000).cpu_per_call, ask_opa(*opa, requests, 3000))
            for _ in range(1 + run.scaled(7))
        ]
    # The first round warms both up.
    ours, theirs = map(statistics.median, zip(*rounds[1:], strict=True))
    return [report.cost("A feature deny-list decision", ours, "OPA", theirs, 1 / 3)]
