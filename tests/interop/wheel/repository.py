"""Sets up the hooks and the action in a user's repository, as docs/install.md shows."""

import json
import os
import re

from tests.docs.pages import blocks
from tests.interop import packages
from tests.interop.wheel.installed import POLICY, run
from tests.support.server import ROOT

CREATE = "CREATE TABLE t (id LONG) USING delta;\n"
DENIED = "ALTER TABLE t SET TBLPROPERTIES ('delta.enableDeletionVectors' = true);\n"
AS_JSON = "import json, sys, yaml; print(json.dumps(yaml.safe_load(open(sys.argv[1]))))"


def _python():
    return packages.python_with("pre-commit==4.3.0")


def _repository(folder):
    (folder / "migrations").mkdir(parents=True)
    (folder / "migrations/V1__create.sql").write_text(CREATE)
    (folder / "policy.yaml").write_text(POLICY)
    run(folder, "git", "init", "--quiet")


def _shown(start):
    (block,) = [each for each in blocks("docs/install.md", "yaml") if each.startswith(start)]
    return block


def check_hooks(folder, clone, installed):
    """Given the folder of an installed CLI, the hooks use it and build nothing."""
    _repository(folder)
    head = run(clone, "git", "rev-parse", "HEAD").strip()
    config = _shown("repos:").replace("/path/to/delta-policy", str(clone)).replace("COMMIT", head)
    env = os.environ | {"PRE_COMMIT_HOME": str(folder.parent / "pre-commit")}
    if installed:
        config = re.sub(r"( +)- id: .*\n", r"\g<0>\1  language: system\n", config)
        env["PATH"] += f":{installed}"
    (folder / ".pre-commit-config.yaml").write_text(config)

    def pre_commit(status):
        run(folder, "git", "add", ".")
        return run(folder, _python(), "-m", "pre_commit", "run", status=status, env=env)

    assert pre_commit(0).count("Passed") == 2
    (folder / "delta-policy.yaml").write_text("version: 1\nruls: []\n")
    assert "did you mean rules" in pre_commit(1)
    (folder / "delta-policy.yaml").unlink()
    (folder / "migrations/V2__vectors.sql").write_text(DENIED)
    assert "no-vectors" in pre_commit(1)


def check_action(folder, clone, wheel):
    _repository(folder)
    ensure = "source bazel/environment.sh && ensure_environment actionlint $0 2>/dev/null"
    linters = run(ROOT, "bash", "-c", ensure, "tests/interop/wheel/environment.yml").strip()
    (folder / "action.yml").write_text((clone / "action.yml").read_text())
    (folder / ".github/workflows").mkdir(parents=True)
    workflow = _shown("on:").replace("OWNER/delta-policy@COMMIT", "./")
    for text, status in ((workflow, 0), (workflow.replace("policy:", "polisy:"), 1)):
        (folder / ".github/workflows/check.yml").write_text(text)
        run(folder, f"{linters}/bin/actionlint", status=status)

    action = json.loads(run(folder, _python(), "-c", AS_JSON, "action.yml"))
    inputs = {name: each["default"] for name, each in action["inputs"].items()}
    inputs |= {"wheel": str(wheel), "policy": "policy.yaml", "args": "--var=a=b c\n--braces\n"}
    env = os.environ | {"RUNNER_TEMP": str(folder), "GITHUB_PATH": str(folder / "path")}

    def run_step(step, status):
        given = {k: inputs[re.findall(r"inputs\.(\w+)", v)[0]] for k, v in step["env"].items()}
        bash = "bash", "-eo", "pipefail", "-c", step["run"]
        return run(folder, *bash, status=status, env=env | given)

    install, check = action["runs"]["steps"]
    run_step(install, 0)
    env["PATH"] = f"{(folder / 'path').read_text().strip()}:{env['PATH']}"
    run_step(check, 0)
    (folder / "migrations/V2__vectors.sql").write_text(DENIED)
    assert "::error file=migrations/V2__vectors.sql" in run_step(check, 1)
