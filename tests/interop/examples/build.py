"""Builds and lints the examples as docs/clients.md tells users to. Each gives its command."""

import contextlib
import os
import pathlib
import subprocess
import tempfile
from collections.abc import Iterator

from tests.interop import java
from tests.support.server import ROOT

EXAMPLES = ROOT / "client/examples"

Command = list[str | pathlib.Path]


def _run(folder: str, *command: str | pathlib.Path, tools: pathlib.Path | None = None) -> str:
    path = f"{tools}:{os.environ['PATH']}" if tools else os.environ["PATH"]
    result = subprocess.run(
        command,
        cwd=EXAMPLES / folder,
        env={**os.environ, "PATH": path},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if result.returncode != 0:
        print(result.stdout)
    result.check_returncode()
    return result.stdout


@contextlib.contextmanager
def _protoc_folder() -> Iterator[pathlib.Path]:
    """A folder with the toolchain's protoc alone, since its own has another Java and Python."""
    locate: Command = [ROOT / "bazelw", "exec", "sh", "-c", "command -v protoc"]
    with tempfile.TemporaryDirectory() as folder:
        pathlib.Path(folder, "protoc").symlink_to(
            subprocess.check_output(locate, text=True).strip()
        )
        yield pathlib.Path(folder)


def download() -> None:
    """Fetches ahead of time what building the Go example would."""
    _run("go", "go", "mod", "download")


def go_example() -> Command:
    with _protoc_folder() as tools:
        _run("go", "go", "generate", tools=tools)
    unformatted = _run("go", "gofmt", "-d", *(EXAMPLES / "go").glob("*.go"))
    assert not unformatted, unformatted
    _run("go", "go", "vet", ".")
    _run("go", "go", "build", ".")
    return [EXAMPLES / "go/check-commit"]


def java_example() -> Command:
    class_path = ":".join(map(str, java.decorator_jars()))
    return ["java", "-cp", class_path, "dev.deltapolicy.coordinator.CheckCommit"]
