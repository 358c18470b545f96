"""Uses the wheel in a folder's `venv`, with nothing else in the environment."""

import json
import os
import pathlib
import re
import shutil
import subprocess
import sys

from tests.docs.pages import commands_of
from tests.interop import packages, spark
from tests.interop.tally import failing_with
from tests.support.server import ROOT

GLIBC = r"(libc|libm|libdl|librt|libpthread|libresolv|libutil|ld-linux-x86-64)\.so\.\d+"
SETTINGS = """import deltapolicy, json, sys
with deltapolicy.local(policy="policy.yaml") as client:
    print(json.dumps(deltapolicy.spark_conf(client, deadline="60s")), flush=True)
    sys.stdin.read()
"""
POLICY = "version: 1\nrules: [{name: no-vectors, deny_features: [deletionVectors]}]\n"


def run(folder, *command, status=0, env=None):
    result = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    output = result.stdout + result.stderr
    assert result.returncode == status, f"{command} gave {result.returncode}: {output[-1500:]}"
    return output


def _use(folder, *command, status=0, **variables):
    bare = {"PATH": str(folder / "venv/bin"), "HOME": str(folder), **variables}
    return run(folder, *command, status=status, env=bare)


def install(folder, *requirements):
    run(folder, sys.executable, "-m", "venv", "--clear", "venv")
    run(folder, "venv/bin/pip", "install", *requirements)


def check_commands(folder):
    for suffix in ("", "-server", "-s3", "-unity"):
        assert _use(folder, f"delta-policy{suffix}", "--version").startswith("delta-policy")
    imports = _use(folder, "delta-policy", "--version", PYTHONPROFILEIMPORTTIME="1")
    assert "deltapolicy_programs" in imports and "grpc" not in imports, imports
    _use(folder, "delta-policy", "validate", "-p", "delta.appendOnly=true")
    _use(folder, "delta-policy", "validate", "-p", "delta.apendOnly=true", status=1)
    for example in commands_of("README.md"):
        example.check(folder, PATH=str(folder / "venv/bin"), HOME=str(folder))
    # These hand over to the two programs beside the CLI.
    shutil.copytree(ROOT / "tests/samples/lost-vector", folder / "table", dirs_exist_ok=True)
    assert "deletionVectors" in _use(folder, "delta-policy", "describe", "table")
    assert "--policy" in _use(folder, "delta-policy", "run", "--help")


def check_libraries(folder):
    (package,) = folder.glob("venv/lib/*/site-packages/deltapolicy_programs")
    programs = list(package.glob("bin/*"))
    assert len(programs) == 5, programs
    licenses = (package / "THIRD_PARTY_LICENSES").read_text()
    assert re.search(r"==== libgrpc .*\n\s+Apache License", licenses), "a licence text is missing"
    for program in programs:
        trace = _use(folder, program, "--version", LD_DEBUG="libs")
        assert os.environ["DELTA_POLICY_CACHE"] not in trace, f"{program} searches the cache"
        loaded = [pathlib.Path(each) for each in re.findall(r"calling init: (\S+)", trace)]
        outside = [each for each in loaded if not each.resolve().is_relative_to(package.resolve())]
        assert outside and all(re.fullmatch(GLIBC, each.name) for each in outside), outside


def check_python(folder):
    _use(folder, "python", "-I", shutil.copy(ROOT / "tests/interop/installs/use_tables.py", folder))


def check_spark(folder):
    (folder / "policy.yaml").write_text(POLICY)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["venv/bin/python", "-I", "-c", SETTINGS], cwd=folder, **pipes) as user:
        settings = spark.SETTINGS | json.loads(user.stdout.readline())
        delta = ",".join(map(str, packages.jars(packages.DELTA_SPARK)))
        settings["spark.jars"] += f",{delta}"
        settings["spark.sql.warehouse.dir"] = str(folder / "warehouse")
        session = spark.SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
        try:
            create = "CREATE TABLE {} (id LONG) USING delta TBLPROPERTIES ('delta.{}' = true)"
            with failing_with("no-vectors"):
                session.sql(create.format("denied", "enableDeletionVectors"))
            session.sql(create.format("allowed", "appendOnly"))
        finally:
            session.stop()
    assert [log.parts[-3] for log in folder.glob("warehouse/*/_delta_log/*.json")] == ["allowed"]
