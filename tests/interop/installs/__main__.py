"""Installs the Python and Java clients as users do, and uses each outside the checkout."""

import os
import pathlib
import shutil
import subprocess
import sys
import tempfile

from tests.docs.pages import blocks
from tests.interop import java
from tests.interop.installs import schema
from tests.interop.tally import Tally, failing_with
from tests.support.operating import self_sign
from tests.support.server import CLI, ROOT, SERVER, running_server

HERE = pathlib.Path(__file__).parent
TOKEN = "a-token-for-this-test-alone"
POLICY = """version: 1
rules:
  - name: bi
    tables: [bi.*]
    session_defaults: {spark.databricks.delta.properties.defaults.checkpointInterval: 50}
"""
POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>local</groupId><artifactId>user</artifactId><version>1</version>
<dependencies><dependency><groupId>dev.deltapolicy</groupId>
<artifactId>delta-policy-client</artifactId><version>1.0-SNAPSHOT</version></dependency></dependencies>
</project>"""


def run(folder, *command):
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=1800)
    assert result.returncode == 0, (result.stdout + result.stderr)[-1900:]
    return result.stdout


def check_python(folder, requirement):
    run(folder, sys.executable, "-m", "venv", "--clear", "venv")
    run(folder, "venv/bin/pip", "install", "--quiet", requirement)
    assert [*folder.glob("venv/lib/*/site-packages/deltapolicy/v1/table_pb2.pyi")]
    self_sign(folder, "gate", "IP:127.0.0.1")
    (folder / "tokens").write_text(TOKEN)
    tls = f"--tls-cert={folder}/gate.crt", f"--tls-key={folder}/gate.key"
    (folder / "policy.yaml").write_text(POLICY)
    with running_server(
        *tls,
        f"--policy={folder}/policy.yaml",
        f"--token-file={folder}/tokens",
        "--max-request-bytes=1100000",
    ) as server:
        script = shutil.copy(HERE / "use_python.py", folder)
        run(folder, "venv/bin/python", "-I", script, server.address, "gate.crt", TOKEN)


def check_python_without_a_server(folder):
    run(folder, "venv/bin/pip", "install", "--quiet", "deltalake==1.6.3")
    script = shutil.copy(HERE / "use_tables.py", folder)
    with failing_with("delta-policy-server is not on PATH", "docs/install.md"):
        run(
            folder,
            "env",
            "PATH=",
            "venv/bin/python",
            "-c",
            "import deltapolicy as d\nwith d.local(): 0",
        )
    python = "env", f"PATH={CLI.parent}:{SERVER.parent}:{os.environ['PATH']}", "venv/bin/python"
    run(folder, *python, "-I", script)

    shutil.copytree(folder / "lake/raw/other", folder / "lake/bi/orders")
    (folder / "policy.yaml").write_text(blocks("docs/tutorial.md", "yaml")[0])
    plan, commits, spark = blocks("docs/clients.md", "python")
    assert "[dashboards]" in run(folder, *python, "-c", plan)
    with running_server() as server:
        example = commits.replace("127.0.0.1:50051", server.address)
        assert "0.json is allowed" in run(folder, *python, "-c", example)
    with failing_with("There is no jar", "jar=PATH"):
        run(folder, *python, "-c", spark)


def check_java(folder):
    java.build()
    (folder / "pom.xml").write_text(POM)
    run(folder, "mvn", "-B", "dependency:copy-dependencies", "-DoutputDirectory=lib")
    lint = "-proc:none", "-Xlint:all,-classfile", "-Werror"
    run(folder, "javac", *lint, "-cp", "lib/*", "-d", ".", HERE / "UseJava.java")
    with running_server("--max-request-bytes=1100000") as server:
        output = run(folder, "java", "-cp", "lib/*:.", "UseJava", server.address)
    told = "delta.appendOnly", "domainMetadata", "delta.checkpointInterval", "DENIED", "Line 200001"
    assert all(text in output for text in told), output


def main():
    tally = Tally()
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        with tally.check("pip, from a path"):
            check_python(folder, ROOT / "client/python")
        with tally.check("pip, from a git URL"):
            check_python(folder, f"git+{ROOT.as_uri()}#subdirectory=client/python")
        with tally.check("Python, with tables and a server of its own"):
            check_python_without_a_server(folder)
        with tally.check("the policy schema is current"):
            schema.check_is_current()
        with tally.check("the policy schema accepts the examples and refuses mistakes"):
            schema.check_examples(folder)
        with tally.check("Maven"):
            check_java(folder)
    return tally.finish()


if __name__ == "__main__":
    sys.exit(main())
