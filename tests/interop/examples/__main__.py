"""Builds the Go and Java examples, and runs each against a real server."""

import json
import pathlib
import socket
import subprocess
import sys
import tempfile
from typing import Any

from tests.interop import java
from tests.interop.examples import build, snippets
from tests.interop.tally import Tally
from tests.support.server import running_server

BUILDERS = {"go": build.go_example, "java": build.java_example}


def metadata(properties: dict[str, str], column_type: Any = "long") -> dict:
    column = {"name": "id", "type": column_type, "nullable": True, "metadata": {}}
    return {
        "metaData": {
            "id": "0c5bd0a6-5b1f-4a39-9a53-6f3a4f0f7d11",
            "format": {"provider": "parquet", "options": {}},
            "schemaString": json.dumps({"type": "struct", "fields": [column]}),
            "partitionColumns": [],
            "configuration": properties,
        }
    }


def nested_arrays(depth: int) -> Any:
    element = nested_arrays(depth - 1) if depth > 1 else "long"
    return {"type": "array", "elementType": element, "containsNull": True}


CREATE = [{"protocol": {"minReaderVersion": 1, "minWriterVersion": 2}}, metadata({})]
# Allowed only if the example passes on the state after CREATE.
APPEND_ONLY = [metadata({"delta.appendOnly": "true"})]
UNSUPPORTED = [metadata({"delta.enableDeletionVectors": "true"})]
# Past the server's limit, so it is refused with a status and not a verdict.
TOO_DEEP = [metadata({}, nested_arrays(150))]


def expect(
    command: build.Command, address: str, change: list[dict], exit_code: int, *texts: str
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        files = [pathlib.Path(folder, name) for name in ("0.json", "1.json")]
        for file, actions in zip(files, (CREATE, change), strict=True):
            file.write_text("".join(f"{json.dumps(action)}\n" for action in actions))
        result = subprocess.run(
            [*command, address, *files], capture_output=True, text=True, timeout=60
        )
    output = (result.stdout + result.stderr).lower()
    assert result.returncode == exit_code, f"exit code {result.returncode}: {output}"
    assert all(text in output for text in texts), output


def check_example(tally: Tally, language: str, command: build.Command) -> None:
    with running_server() as server:
        with tally.check(f"{language}: allowed"):
            expect(command, server.address, APPEND_ONLY, 0, "allowed")
        with tally.check(f"{language}: denied"):
            expect(command, server.address, UNSUPPORTED, 1, "denied", "deletionvectors")
        with tally.check(f"{language}: a refusal is no outage"):
            expect(command, server.address, TOO_DEEP, 1, "denied", "100")
    with tally.check(f"{language}: server down"):
        expect(command, server.address, APPEND_ONLY, 3, "could not ask", "unavailable")
    with tally.check(f"{language}: server silent"), socket.create_server(("127.0.0.1", 0)) as mute:
        address = f"127.0.0.1:{mute.getsockname()[1]}"
        expect(command, address, APPEND_ONLY, 3, "could not ask", "deadline")


def main() -> int:
    tally = Tally()
    for language, builder in BUILDERS.items():
        command = None
        with tally.check(f"{language}: builds"):
            command = builder()
        if command:
            check_example(tally, language, command)
    with tally.check("the C++ of docs/clients.md compiles"):
        snippets.compile_cpp()
    with tally.check("the Java of docs/clients.md compiles"):
        snippets.compile_java(java.decorator_jars())
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())
