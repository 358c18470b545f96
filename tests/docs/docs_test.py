"""The docs say what the product does."""

import os
import re
import shutil
import subprocess
import textwrap

import pytest

from tests.docs import tutorial
from tests.support.over_http import HTTP_ON, http_port
from tests.support.server import CLI, GATEWAY, ROOT, SERVER, running_server

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("**/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def examples_of(page):
    for block in blocks(ROOT / page, "console"):
        # A command goes on after a backslash, and on indented lines inside single quotes.
        command = r"((?:[^'\n\\]|\\\n?|'[^']*')*)"
        yield from re.findall(rf"^\$ {command}\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE)


@pytest.mark.parametrize(
    "page", ["README.md", *(f"docs/{name}.md" for name in ("concepts", "releases", "api"))]
)
def test_examples_print_what_their_page_shows(page, tmp_path):
    examples = list(examples_of(page))
    assert len(examples) > 1
    (tmp_path / "delta-policy").symlink_to(CLI)
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    environment = {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    with running_server(HTTP_ON) as server:
        for command, shown in examples:
            if command.startswith("curl") and not shutil.which("curl"):
                continue
            command = command.replace("127.0.0.1:50051", server.address)
            command = command.replace("127.0.0.1:8080", f"127.0.0.1:{http_port(server)}")
            result = subprocess.run(
                ["bash", "-c", command],
                cwd=tmp_path,
                env=environment,
                capture_output=True,
                text=True,
                timeout=120,
            )
            assert (result.stdout, result.stderr) == (shown, ""), command


def test_the_steps_of_the_tutorial_that_need_no_engine(tmp_path):
    # tests/interop/run tutorial takes the others too.
    ran = 0
    for step in tutorial.steps():
        if isinstance(step, tutorial.File):
            step.write(tmp_path)
        elif not re.search(r"spark-submit|gate\.log", step.line):
            step.check(tmp_path)
            ran += 1
    assert ran > 4


def test_the_generated_files_are_current(tmp_path):
    subprocess.run([ROOT / "docs/generate", tmp_path], check=True)
    fresh = {f.relative_to(tmp_path): f.read_text() for f in tmp_path.rglob("*") if f.is_file()}
    pages = {page.relative_to(ROOT) for page in (ROOT / "docs/reference").iterdir()}
    kept = {name: (ROOT / name).read_text() for name in pages | set(fresh)}
    assert kept == fresh, "run ./bazelw run //docs:generate"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!http)([^)#]+\.(?:md|yaml|proto))#?([^)]*)\)", page.read_text()
    ):
        headings = re.findall(r"^#+ (.*)", (page.parent / target).read_text(), re.MULTILINE)
        assert not anchor or anchor in [each.lower().replace(" ", "-") for each in headings]


def test_every_code_in_the_commit_rules_exists():
    named = set(re.findall(r"`([A-Z]+(?:_[A-Z]+)+)`", (ROOT / "docs/commits.md").read_text()))
    known = set(
        re.findall(r"^\| `(\w+)`", (ROOT / "docs/reference/findings.md").read_text(), re.MULTILINE)
    )
    assert named and named - known == set()


@pytest.mark.parametrize("program, page", [(SERVER, "operations.md"), (GATEWAY, "unity.md")])
def test_every_flag_is_documented(program, page):
    flags = set(
        re.findall(
            r"^ +(--[a-z-]+)", subprocess.check_output([program, "--help"], text=True), re.MULTILINE
        )
    )
    documented = set(re.findall(r"`(--[a-z-]+)", (ROOT / "docs" / page).read_text()))
    assert flags - {"--version"} == documented


def test_the_policy_example_loads(tmp_path):
    example = "".join(blocks(ROOT / "docs/policy.md", "yaml"))
    (tmp_path / "policy.yaml").write_text(example)
    with running_server(f"--policy={tmp_path}/policy.yaml") as server:
        assert server.await_log(r"with (\d+) rules") == "1"


@pytest.mark.parametrize(
    "change, code", [("ADD COLUMNS (a INT)", 0), ("RENAME TO raw.t; DROP TABLE raw.t", 123)]
)
def test_the_ci_job_checks_edited_files_under_the_policy_of_the_base(tmp_path, change, code):
    (job,) = blocks(ROOT / "docs/sql.md", "yaml")
    steps = textwrap.dedent(job.partition("run: |\n")[2]).replace("s3://lake", "lake")
    rules = "[{name: bi, tables: [bi.*], deny_changes: [drop_table]}]"
    set_up = f"""set -e; git init -q; mkdir -p migrations temp lake/bi
        cp -rL {ROOT}/tests/samples/lost-vector lake/bi/t
        echo 'version: 1\nnames: [{{location: "*/lake/{{s}}/{{t}}", name: "{{s}}.{{t}}"}}]' > head
        (cat head; echo 'rules: {rules}') > policy.yaml; echo 'SELECT 1' > migrations/V1.sql
        save() {{ git add .; git -c user.name=a -c user.email=a@example.com commit -qm a; }}
        save; git update-ref refs/remotes/origin/main HEAD
        (cat head; echo 'rules: []') > policy.yaml
        echo 'ALTER TABLE bi.t {change}' > migrations/V1.sql; save
        """
    places = {"PATH": f"{os.path.dirname(CLI)}:{os.environ['PATH']}", "RUNNER_TEMP": "temp"}
    environment = os.environ | places | {"GITHUB_BASE_REF": "main"}
    run = subprocess.run(
        ["bash", "-c", set_up + steps],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert (run.returncode, " checked, 0 skipped" in run.stdout) == (code, True), run
