"""Compiles the C++ and Java examples of docs/clients.md, with warnings as errors."""

import pathlib
import subprocess
import tempfile

from tests.docs.pages import blocks
from tests.interop import packages
from tests.support.server import ROOT

CPP = """{includes}
using Response = deltapolicy::v1::ValidateCommitResponse;
absl::Status Ratify(const deltapolicy::v1::Table&);
absl::Status Reject(const absl::StatusOr<Response>&);
absl::Status TryLater(const absl::Status&);
absl::Status Example(const deltapolicy::v1::ValidateCommitRequest& request) {{{body}}}
"""
COMPILE_CPP = """protoc -Iproto --cpp_out="$1" proto/deltapolicy/v1/*.proto &&
x86_64-conda-linux-gnu-g++ -std=c++20 -Wall -Wextra -Werror -I. -isystem "$1" \
  -isystem "$CONDA_PREFIX/include" -S -o /dev/null "$1/example.cc"
"""
JAVA = """import dev.deltapolicy.client.*;
import dev.deltapolicy.coordinator.*;
import dev.deltapolicy.v1.*;
import io.delta.storage.commit.CommitCoordinatorClient;
import io.grpc.*;
abstract class Example {{
  abstract Object ratify(Table table);
  abstract Object reject(java.util.List<Finding> findings);
  abstract Object tryLater(Object failure);
  Object ask(ValidateCommitRequest request) {{{0}}}
  CommitCoordinatorClient wrap(Channel channel, CommitCoordinatorClient yourClient) {{{1}}}
}}
"""


def _run(*command):
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def compile_cpp():
    (example,) = blocks("docs/clients.md", "cpp")
    includes, _, body = example.partition("\n\n")
    with tempfile.TemporaryDirectory() as folder:
        pathlib.Path(folder, "example.cc").write_text(CPP.format(includes=includes, body=body))
        _run(ROOT / "bazelw", "exec", "sh", "-c", COMPILE_CPP, "sh", folder)


def compile_java(jars):
    ask, wrap = blocks("docs/clients.md", "java")
    storage = [jar for jar in packages.jars(packages.DELTA_SPARK) if "delta-storage" in jar.name]
    with tempfile.TemporaryDirectory() as folder:
        source = pathlib.Path(folder, "Example.java")
        source.write_text(JAVA.format(ask, wrap))
        lint = "-proc:none", "-Xlint:all,-classfile,-path", "-Werror"
        _run("javac", *lint, "-cp", ":".join(map(str, [*jars, *storage])), source)
