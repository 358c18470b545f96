"""Runs a server of one's own, on loopback."""

import contextlib
import os
import pathlib
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator

import grpc

from deltapolicy import bundle
from deltapolicy.client import DEFAULT_DEADLINE, Client, Path
from deltapolicy.outcomes import CouldNotAsk

_START_SECONDS = 60
_BAD_POLICY_OR_USAGE = (1, 2)


def _address(server: subprocess.Popen[bytes], log: pathlib.Path) -> str:
    end = time.monotonic() + _START_SECONDS
    while True:
        status = server.poll()
        said = log.read_text(errors="replace")
        if status in _BAD_POLICY_OR_USAGE:
            raise ValueError(said.strip())
        if status is not None or time.monotonic() > end:
            raise CouldNotAsk(grpc.StatusCode.UNAVAILABLE, f"the server did not start: {said}")
        if listening := re.search(r"listening on (\S+)\s", said):
            return listening[1]
        time.sleep(0.01)


@contextlib.contextmanager
def _process(command: list[str], stderr: int) -> Iterator[subprocess.Popen[bytes]]:
    # In its own session, it survives the interrupt of a notebook's cell.
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=stderr, stderr=stderr, start_new_session=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def local(
    policy: Path | None = None,
    *,
    delta_version: str = "",
    vendor: str = "",
    deadline: float = DEFAULT_DEADLINE,
) -> Iterator[Client]:
    """A client of a server that runs until the block ends. A bad policy is a ValueError."""
    program = bundle.program("delta-policy-server", otherwise="use Client with a running server")
    command = [program, "--listen=127.0.0.1:0"]
    if policy is not None:
        command.append(f"--policy={os.path.abspath(policy)}")
    if delta_version:
        command.append(f"--delta-version={delta_version}")
    with (
        tempfile.NamedTemporaryFile(prefix="delta-policy-") as log,
        _process(command, log.fileno()) as server,
        # If Python is killed, the shell's input closes and it stops the server.
        _process(["/bin/sh", "-c", f"read _; kill {server.pid}"], subprocess.DEVNULL),
        Client(
            _address(server, pathlib.Path(log.name)), deadline=deadline, vendor=vendor
        ) as client,
    ):
        yield client
