"""classify, features, merge, validate and list, and what all commands share."""

import re
import shlex
import subprocess

import pytest

from tests.cli.harness import DEFAULTS, cli, write
from tests.support.server import CLI

PROPERTIES = {"delta.appendOnly": "true", "delta.logRetentionDuration": "interval 30 days"}
FILES = {
    "json": '{"delta.appendOnly": true, "delta.logRetentionDuration": "interval 30 days"}',
    "properties": "delta.appendOnly=true\ndelta.logRetentionDuration: interval 30 days\n",
    "conf": "delta.appendOnly  true\ndelta.logRetentionDuration  interval 30 days \n",
    "csv": "key,value\ndelta.appendOnly,true\ndelta.logRetentionDuration,interval 30 days\n",
    "tsv": "delta.appendOnly\ttrue\ndelta.logRetentionDuration\tinterval 30 days\n",
    "boxed": """\
+--------------------------+----------------+
|key                       |value           |
+--------------------------+----------------+
|delta.appendOnly          |true            |
|delta.logRetentionDuration|interval 30 days|
+--------------------------+----------------+
""",
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_reads_alike_from_a_file_or_a_pipe(name, tmp_path):
    path = write(tmp_path / "file", FILES[name])
    windows = FILES[name].replace("\n", "\r\n").encode("utf-16")
    for run in [
        cli("validate", path, "--json"),
        cli("validate", path, "--json", "--format", name),
        cli("--json", "validate", "-", stdin=windows),
        cli("validate", "--json", stdin=FILES[name]),
    ]:
        assert run.json() == {"verdict": "VERDICT_ALLOWED", "properties": PROPERTIES}
        assert run.err == ""


def test_validate_reports_every_fault():
    run = cli("validate", stdin="delta.apendOnly=true\ndelta.checkpointInterval=x\n", code=1)
    assert "error: DELTA_UNKNOWN_CONFIGURATION (delta.apendOnly)" in run.rows()
    assert re.search(r"Suggestion: .*delta\.appendOnly", run.out)
    assert "(delta.checkpointInterval)" in run.out
    assert run.rows()[-1] == "Denied: 2 errors."


def test_validate_takes_session_settings():
    allow = "spark.databricks.delta.allowArbitraryProperties.enabled=true"
    cli("validate", "-p", "delta.mine=1", code=1)
    cli("validate", "-p", "delta.mine=1", "--conf", allow)


def test_classify_keeps_the_order_of_its_keys():
    run = cli("classify", "owner", "delta.feature.rowTracking", "delta.APPENDONLY")
    assert run.rows()[1:] == [
        "owner user no owner",
        "delta.feature.rowTracking feature yes delta.feature.rowtracking rowTracking",
        "delta.APPENDONLY delta property no delta.appendOnly",
    ]
    (key,) = cli("classify", "--properties=-", "--json", stdin="a=1").json()["classifications"]
    assert (key["key"], key["isTableProtocolProperty"]) == ("a", False)


def test_features_shows_dependencies():
    run = cli("features", stdin="delta.feature.rowTracking=supported")
    assert run.rows()[1:3] == ["domainMetadata dependency", "rowTracking named"]
    assert "Lowest protocol: reader 1, writer 7" in run.rows()


def test_a_refusal_exits_1_with_its_findings():
    unknown = "delta.feature.rowTraking=supported"
    assert "rowTracking" in cli("features", stdin=unknown, code=1).out
    run = cli("features", "--json", stdin=unknown, code=1)
    assert run.codes() == ["DELTA_UNSUPPORTED_FEATURES_IN_CONFIG"]


def test_merge_names_each_source(tmp_path):
    conf = f"spark.master local\n{DEFAULTS}appendOnly true\n{DEFAULTS}checkpointInterval 5\n"
    session = write(tmp_path / "spark-defaults.conf", conf)
    override = f"{DEFAULTS}checkpointInterval=7"
    run = cli("merge", "--conf", override, "-", "--session", session, stdin="owner=bi")
    assert run.rows()[1:] == [
        f"delta.appendOnly true {DEFAULTS}appendOnly",
        f"delta.checkpointInterval 7 {DEFAULTS}checkpointInterval",
        "owner bi table",
    ]


@pytest.mark.parametrize(
    ("flags", "kept"),
    [
        (["-p", "a=b"], True),
        (["-p", "a=b", "--ignore-protocol-defaults"], False),
        (["-p", "delta.ignoreProtocolDefaults=true"], False),
        (["-p", "delta.ignoreProtocolDefaults=true", "--no-ignore-protocol-defaults"], True),
    ],
)
def test_merge_can_ignore_protocol_defaults(flags, kept):
    run = cli("merge", "--json", "--session=-", *flags, stdin=f"{DEFAULTS}minWriterVersion 5")
    assert ("delta.minWriterVersion" in run.json()["properties"]) == kept


@pytest.mark.parametrize(
    ("kind", "field", "row"),
    [
        ("features", "name", "rowTracking writer - 7 no yes domainMetadata"),
        ("properties", "key", "delta.appendOnly false appendOnly"),
        ("engines", "id", "delta-spark@3.3.2"),
    ],
)
def test_list_has_a_row_for_each_item(kind, field, row):
    rows = cli("list", kind).rows()[1:]
    items = cli("list", kind, "--json").json()[kind]
    assert [row.split()[0] for row in rows] == [item[field] for item in items]
    assert any(line.startswith(row) for line in rows)


def test_list_alone_lists_features():
    assert cli("list").out == cli("list", "features").out


def test_json_lists_a_map_in_order():
    keys = [f"k{n:02}" for n in range(30)]
    run = cli("validate", "--json", stdin="".join(f"{key}=\n" for key in reversed(keys)))
    assert list(run.json()["properties"].items()) == [(key, "") for key in keys]


def test_a_callers_text_cannot_drive_the_terminal():
    text = "a\x1b[2J\x9b\u202e\u2067\u061c"
    for run in [
        cli("classify", text),
        cli("classify", text, "--json"),
        cli("validate", "-p", f"delta.{text}={text}", code=1),
        cli("validate", text, code=2),
        cli("list", f"--{text}", code=2),
    ]:
        assert "[2J" in run.out + run.err
        assert (run.out + run.err).isascii() and "\x1b" not in run.out + run.err
    assert cli("classify", text, "--json").json()["classifications"][0]["key"] == text


@pytest.mark.parametrize(
    ("args", "stdin", "message"),
    [
        (["validate"], b"a=1\nb=caf\xe9", "standard input: line 2: the text is not valid UTF-8"),
        (["classify", b"caf\xe9"], "", "not valid UTF-8"),
        (["merge", "--table-name", b"\xff"], "", "not valid UTF-8"),
        (["validate"], "+-+-+\n|delta.enableDelet...|true|\n+-+-+", "line 2: the key"),
        (["validate", "/no/such/file"], "", "cannot read /no/such/file: No such file"),
        (["describe", "hdfs://bucket/table"], "", "cannot read hdfs: locations"),
        (["describe", "s3://bucket/table"], "", "no answer from S3"),
        (["scan", "s3://key:secret@bucket/table"], "", "any credentials in the environment"),
        (["validate", "/"], "", "expected a file of properties"),
        (["validate", "--format=xml"], "", "expected auto, json"),
        (["validate", "-p", "novalue"], "", "expected KEY=VALUE"),
        (["validate", "-p", "a=1", "-p", "a=2"], "", "two different values"),
        (["validate", "-", "--session=-"], "a=1", "only one input"),
        (["validate", "--policy", ""], "", "the value is empty"),
        (["classify"], "", "give a KEY"),
        (["list", "tables"], "", "tables"),
        (["valdate"], "", "valdate"),
        (["plan"], "", "add-columns"),
        ([], "", "check-commit"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(args, stdin, message):
    run = cli(*args, stdin=stdin, code=2)
    assert message in run.err
    assert run.out == ""


def test_a_failed_write_is_not_a_success():
    with open("/dev/full", "w") as full:
        assert subprocess.run([CLI, "list"], stdout=full, check=False).returncode == 2


def test_version():
    assert re.fullmatch(r"delta-policy \d+\.\d+\.\d+ \(Delta 4\.4\.0\)\n", cli("--version").out)


def help_pages(*command):
    page = cli(*command, "--help").out
    yield page
    listing = re.search(r"SUBCOMMANDS:\n(.*?)\n\n", page, re.DOTALL)
    for name in re.findall(r"^  (\S+)", listing[1], re.MULTILINE) if listing else []:
        yield from help_pages(*command, name)


def test_every_example_in_the_help_is_valid_usage(tmp_path, monkeypatch):
    # Some write a file.
    monkeypatch.chdir(tmp_path)
    pages = list(help_pages())
    assert len(pages) > 20
    for page in pages:
        joined = page.replace("\\\n", "").replace("[\n", "[")
        examples = re.findall(r"(?:^ +|\| )delta-policy ([^|\n]*)", joined, re.MULTILINE)
        assert examples, page
        for example in examples:
            command = [CLI, *shlex.split(example)]
            done = subprocess.run(command, input="", capture_output=True, text=True, check=False)
            # The files that examples name do not exist here.
            assert "--help" not in done.stderr, example
