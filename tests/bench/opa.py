"""A feature deny-list decision over loopback, beside Open Policy Agent."""

import contextlib
import http.client
import json
import pathlib
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from tests.bench import inputs, load, report
from tests.bench.inputs import Json
from tests.bench.report import Row, Run, require
from tests.support import over_http
from tests.support.server import cpu_seconds, running_server

HTTP_CALLS = 3000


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


def post(
    pid: int, port: int, path: str, bodies: list[Json], is_right: Callable[[int, Json], bool]
) -> float:
    """A process's CPU seconds a call, with as many calls in flight as gRPC gets."""
    texts = [inputs.compact(body).encode() for body in bodies]

    def ask(first: int) -> None:
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as link:
            for number in range(first, HTTP_CALLS, load.IN_FLIGHT):
                at = number % len(texts)
                answer = over_http.send(link, path, texts[at]).json()
                require(is_right(at, answer), f"{path} answers input {at} with {answer}")

    before = cpu_seconds(pid)
    with ThreadPoolExecutor(load.IN_FLIGHT) as pool:
        list(pool.map(ask, range(load.IN_FLIGHT)))
    return (cpu_seconds(pid) - before) / HTTP_CALLS


def proposal_call(request: Json) -> load.Call:
    outcome = load.DENIED if inputs.denied_features_of(request) else load.ALLOWED
    return load.Call("ValidateCommit", request, outcome)


def beside_opa(run: Run) -> list[Row]:
    requests = inputs.many(inputs.proposal)
    calls = load.write_calls(run, "proposals", map(proposal_call, requests))
    policy = run.scratch / "deny.yaml"
    policy.write_text(inputs.policy())
    denied = [inputs.denied_features_of(request) for request in requests]
    wrapped = [{"input": request} for request in requests]

    def is_opas(at: int, answer: Json) -> bool:
        return answer.get("result") == {"allowed": not denied[at], "features": denied[at]}

    def is_ours(at: int, answer: Json) -> bool:
        return answer.get("verdict") == ("VERDICT_DENIED" if denied[at] else "VERDICT_ALLOWED")

    flags = load.METRICS_ON, over_http.HTTP_ON, f"--policy={policy}"
    with running_server(*flags) as server, running_opa(run) as opa:
        rounds = [
            (
                load.send(server, calls, 8000).cpu_per_call,
                post(*opa, "/v1/data/delta/decision", wrapped, is_opas),
                post(
                    server.process.pid,
                    over_http.http_port(server),
                    "ValidateCommit",
                    requests,
                    is_ours,
                ),
            )
            for _ in range(1 + run.scaled(9))
        ]
    # The first round warms both up.
    over_grpc, theirs, over_json = zip(*rounds[1:], strict=True)
    return [
        report.cost("A feature deny-list decision, over gRPC", over_grpc, "OPA", theirs),
        report.cost("The same, over HTTP", over_json, "OPA", theirs),
    ]
