"""The docs say what the product does."""

import json
import os
import re
import shlex
import shutil
import subprocess
import textwrap

import pytest

from tests.docs import sample_lake, tutorial
from tests.docs.pages import Command, blocks, commands_of
from tests.support.bucket import credentials, running_bucket
from tests.support.operating import self_sign
from tests.support.over_http import HTTP_ON, http_port
from tests.support.server import CLI, GATEWAY, ROOT, S3_GATE, SERVER, running_server
from tests.support.tables import add

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("**/*.md"))]


@pytest.fixture
def folder(tmp_path):
    """Has the files and tables that the examples name."""
    for name, protocol in sample_lake.TABLES.items():
        sample_lake.write_table(tmp_path / "lake" / name, protocol)
    shutil.copytree(ROOT / "tests/samples/lost-vector", tmp_path / "damaged")
    (tmp_path / "policy.yaml").write_text(blocks("docs/policy.md", "yaml")[0])
    (tmp_path / "migrations").mkdir()
    (tmp_path / "migrations/V1__create.sql").write_text("CREATE TABLE t (id INT) USING delta")
    return tmp_path


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if commands_of(page) and page.name != "tutorial.md"],
    ids=lambda page: page.name,
)
def test_examples_print_what_their_page_shows(page, folder):
    with running_server(HTTP_ON) as server:
        for command in commands_of(page):
            if command.line.startswith("curl") and not shutil.which("curl"):
                continue
            command.line = command.line.replace("127.0.0.1:50051", server.address)
            command.line = command.line.replace("127.0.0.1:8080", f"127.0.0.1:{http_port(server)}")
            command.check(folder)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_prompt_of_a_page_is_taken_for_an_example(page):
    prompts = re.findall(r"^\$ ", page.read_text(), re.MULTILINE)
    assert len(commands_of(page)) == len(prompts)
    assert prompts or page.name not in ("README.md", "api.md", "tutorial.md")


# Polars cannot read bi/visits, and bi/orders lacks the change feed that the policy requires.
@pytest.mark.parametrize(
    "page, codes",
    [("policy", [0, 0]), ("scan", [1, 0, 0, 1, 0]), ("sql", [0, 0]), ("storage", [0, 0])],
)
def test_commands_that_show_no_output_run_on_a_local_lake(page, codes, folder):
    lines = "".join(blocks(f"docs/{page}.md", "sh")).replace("s3://lake", "lake").splitlines()
    for line, code in zip(lines, codes, strict=True):
        Command(f"{{ {line}; }} > output 2>&1; echo $?", f"{code}\n").check(folder)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_shell_and_json_examples_parse(page):
    subprocess.run(["bash", "-n"], input="".join(blocks(page, "sh")), text=True, check=True)
    assert all(isinstance(json.loads(block), dict) for block in blocks(page, "json"))


@pytest.mark.parametrize(
    "page, program", [("operations", SERVER), ("unity", GATEWAY), ("s3", S3_GATE)]
)
def test_each_server_starts_as_its_page_shows(page, program, folder, monkeypatch):
    monkeypatch.chdir(folder)
    self_sign(folder, "server", "IP:127.0.0.1")
    (folder / "server.crt").rename("server.pem")
    (folder / "tokens").write_text("t" * 32)
    text = "".join(blocks(f"docs/{page}.md", "sh")).replace("\\\n", "")
    (line,) = re.findall(rf"^{program.name} (.*)", text, re.MULTILINE)
    with running_bucket() as store:
        line = re.sub(r"listen=\S+", "listen=127.0.0.1:0", line)
        flags = shlex.split(re.sub(r"https?://\S+", store.url, line), comments=True)
        with running_server(*flags, binary=program, env=credentials(store.url)) as server:
            assert server.await_log(r"with (\d+) rules") == "1"


def test_the_policy_tests_of_the_example_pass(folder):
    (folder / "tests.yaml").write_text(*blocks("docs/cli.md", "yaml"))
    (folder / "append.json").write_text(json.dumps(add("a.parquet")))
    Command("delta-policy policy test tests.yaml --policy policy.yaml", "...2 passed...").check(
        folder
    )


def test_the_review_comment_lets_its_statement_pass(folder):
    (example,) = blocks("docs/sql.md", "sql")
    for text, verdict in ((example, "Allowed"), (example.partition("\n")[2], "Denied")):
        (folder / "V1.sql").write_text(text)
        command = "delta-policy check-sql V1.sql --table bi.orders=lake/bi/orders"
        Command(command, f"...{verdict}...").check(folder)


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


@pytest.mark.parametrize("page", ["policy", "engines"])
def test_the_policy_examples_load(page, tmp_path):
    example = "".join(blocks(f"docs/{page}.md", "yaml"))
    (tmp_path / "policy.yaml").write_text(example)
    with running_server(f"--policy={tmp_path}/policy.yaml") as server:
        assert server.await_log(r"with (\d+) rules") == "1"


@pytest.mark.parametrize(
    "change, code", [("ADD COLUMNS (a INT)", 0), ("RENAME TO raw.t; DROP TABLE raw.t", 123)]
)
def test_the_ci_job_checks_edited_files_under_the_policy_of_the_base(tmp_path, change, code):
    (job,) = blocks("docs/sql.md", "yaml")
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
