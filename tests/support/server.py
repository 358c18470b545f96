"""Starts the real server for a test, and gives the generated Python client."""

import contextlib
import os
import pathlib
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass

import grpc

ROOT = pathlib.Path(__file__).absolute().parents[2]
# Inside a Bazel test the binaries lie among the sources.
BINARIES = pathlib.Path(
    os.environ.get("DELTA_POLICY_BINARIES")
    or (ROOT if "TEST_SRCDIR" in os.environ else ROOT / "bazel-bin")
)
SERVER = BINARIES / "server/delta-policy-server"
CLI = BINARIES / "client/delta-policy"
GATEWAY = BINARIES / "client/unity/delta-policy-unity"
S3_GATE = BINARIES / "client/delta-policy-s3"

sys.path.append(str(ROOT / "proto"))
api, services = grpc.protos_and_services("deltapolicy/v1/policy_service.proto")
finding_api = grpc.protos("deltapolicy/v1/finding.proto")
table_api = grpc.protos("deltapolicy/v1/table.proto")

CHANNEL_OPTIONS = [("grpc.enable_http_proxy", 0), ("grpc.max_receive_message_length", -1)]


def cpu_seconds(pid: int) -> float:
    """User and system time of all a process's threads, by the clock that Linux keeps for it."""
    return time.clock_gettime(~pid << 3 | 2)


@dataclass
class Server:
    process: subprocess.Popen
    log_path: pathlib.Path
    address: str = ""

    def log(self) -> str:
        return self.log_path.read_text(errors="replace")

    def await_log(self, pattern: str, count: int = 1) -> str:
        """Waits for the pattern's count-th match in the log, and returns it or its group."""
        deadline = time.monotonic() + 30
        while time.monotonic() < deadline:
            exited = self.process.poll() is not None
            if len(found := re.findall(pattern, self.log())) >= count:
                return found[count - 1]
            if exited:
                break
            time.sleep(0.01)
        raise AssertionError(f"no {pattern!r} in the server's log:\n{self.log()}")

    def peak_megabytes(self) -> float:
        status = pathlib.Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) * 1024 / 1e6

    def cpu_seconds(self) -> float:
        return cpu_seconds(self.process.pid)

    def channel(self) -> grpc.Channel:
        return grpc.insecure_channel(self.address, options=CHANNEL_OPTIONS)

    def stub(self):
        return services.PolicyServiceStub(self.channel())


@contextlib.contextmanager
def running_server(
    *flags: str, binary: pathlib.Path = SERVER, env: dict[str, str] | None = None
) -> Iterator[Server]:
    """Serves on a free loopback port until the block ends."""
    with tempfile.NamedTemporaryFile() as log:
        placed = any(flag.startswith("--listen=") for flag in flags)
        command = [binary, *([] if placed else ["--listen=127.0.0.1:0"]), *flags]
        process = subprocess.Popen(command, stderr=log, env=os.environ | (env or {}))
        try:
            server = Server(process, pathlib.Path(log.name))
            server.address = server.await_log(r"listening on (\S+)")
            yield server
        finally:
            process.kill()
            process.wait()


def is_sanitized() -> bool:
    """A sanitizer's own memory would count as the server's."""
    return b"__asan_init" in SERVER.read_bytes()
