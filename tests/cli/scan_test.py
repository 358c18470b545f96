import csv
import io
import json
import os
import re

import pytest

from tests.cli.harness import (
    POLICY,
    add_checkpoint,
    cli,
    file_action,
    lines,
    log_file,
    make_table,
    metadata,
    protocol,
    write,
)
from tests.support.server import running_server

PLAIN = {0: [protocol(), metadata()]}
VECTORS = {0: [protocol(3, 7, ["deletionVectors"]), metadata()]}
NAMED = "--name-pattern=/lake/([^/]+)/([^/]+)/([^/]+)$"
OLD = "delta-rs-python-pyarrow@1.6.3"


@pytest.fixture
def lake(tmp_path):
    make_table(tmp_path / "lake/prod/bi/plain", PLAIN)
    make_table(tmp_path / "lake/prod/bi/vectors", VECTORS)
    return tmp_path / "lake"


def scan(*args, **how):
    rows = cli("scan", "--json", *args, **how).json()["tables"]
    return {row["location"].rsplit("/", 1)[1]: row for row in rows}


def statuses(rows):
    return {name: row["status"].removeprefix("TABLE_STATUS_") for name, row in rows.items()}


def test_each_table_is_found_once_and_none_inside_another(lake):
    make_table(lake / "prod/bi/plain/day=1/inner", PLAIN)
    make_table(lake / "_hidden/t", PLAIN)
    (lake / "prod/loop").symlink_to(lake)
    listed = cli(
        "scan", "--list", lake, f"file://{lake}/prod", lake / "prod/bi/plain/_delta_log"
    ).out
    assert listed.split() == [
        f"{lake}/{t}" for t in ("_hidden/t", "prod/bi/plain", "prod/bi/vectors")
    ]


def test_a_named_engine_must_read_every_table(lake):
    assert cli("scan", lake).rows()[-1] == "2 tables: 2 healthy."
    rows = scan(lake, "--engine", OLD, code=1)
    assert statuses(rows) == {"plain": "HEALTHY", "vectors": "LOCKED_OUT"}
    assert rows["vectors"]["engines"][0]["readBlockers"] == ["deletionVectors"]
    statement = f"ALTER TABLE delta.`{lake}/prod/bi/vectors` DROP FEATURE 'deletionVectors';"
    assert statement in cli("scan", lake, "--engine", OLD, code=1).rows()
    assert set(statuses(scan(lake, "--engine", OLD, "--require=none")).values()) == {"HEALTHY"}


def test_rules_on_names_need_names_and_pass_once_a_table_is_mended(lake, tmp_path):
    policy = write(tmp_path / "policy.yaml", POLICY)
    assert statuses(scan(lake, "--policy", policy, code=1)) == {
        "plain": "HEALTHY",
        "vectors": "UNCHECKED",
    }
    rows = scan(lake, "--policy", policy, NAMED, code=1)
    assert (rows["vectors"]["name"], rows["vectors"]["complies"], rows["plain"]["complies"]) == (
        "prod.bi.vectors",
        False,
        True,
    )
    one = (
        "check-table",
        lake / "prod/bi/vectors",
        "--policy",
        policy,
        "--table-name=prod.bi.vectors",
    )
    assert (
        f"ALTER TABLE delta.`{lake}/prod/bi/vectors` DROP FEATURE 'deletionVectors';"
        in cli(*one, code=1).rows()
    )
    make_table(
        lake / "prod/bi/vectors", {1: [{"commitInfo": {"operation": "DROP FEATURE"}}, protocol()]}
    )
    assert cli(*one).rows()[-2] == "Allowed."
    assert statuses(scan(lake, "--policy", policy, NAMED))["vectors"] == "HEALTHY"


def test_a_server_gives_the_same_rows(lake, tmp_path):
    policy = write(tmp_path / "policy.yaml", POLICY)
    with running_server(f"--policy={policy}") as server:
        assert scan(lake, NAMED, "--server", server.address, code=1) == scan(
            lake, NAMED, "--policy", policy, code=1
        )
    cli("scan", lake, "--server", server.address, "--timeout=200ms", code=3)


def test_a_damaged_or_slow_table_is_a_row_with_its_cause(lake):
    write(log_file(lake / "cut", 0), lines(protocol(), metadata())[:-20])
    make_table(lake / "gap", {0: PLAIN[0], 2: [file_action()]})
    (lake / "bare/_delta_log").mkdir(parents=True)
    os.mkfifo(log_file(make_table(lake / "slow", PLAIN), 1))
    write(log_file(make_table(lake / "emptied", PLAIN), 1), "")
    write(log_file(make_table(lake / "checkpoint", PLAIN), 0, "checkpoint.parquet"), "PAR1")
    make_table(
        lake / "mismatch", {0: [protocol(), metadata({"delta.enableDeletionVectors": "true"})]}
    )
    rows = scan(lake, "--table-timeout=2s", "--jobs=1", code=1)
    assert statuses(rows) == (
        dict.fromkeys(["cut", "gap", "bare", "slow"], "UNREADABLE")
        | dict.fromkeys(["emptied", "checkpoint", "mismatch"], "FAULTY")
        | dict.fromkeys(["plain", "vectors"], "HEALTHY")
    )
    assert "commit 1 is missing" in rows["gap"]["cause"] and "within 2s" in rows["slow"]["cause"]


def test_a_catalog_managed_table_is_possibly_behind(lake):
    features = ["catalogManaged", "vacuumProtocolCheck"]
    managed = protocol(3, 7, features)
    managed["protocol"]["writerFeatures"] = [*features, "inCommitTimestamp"]
    info = {"commitInfo": {"inCommitTimestamp": 1, "txnId": "a"}}
    make_table(
        lake / "managed", {0: [info, managed, metadata({"delta.enableInCommitTimestamps": "true"})]}
    )
    assert [name for name, row in scan(lake).items() if row.get("possiblyBehind")] == ["managed"]


@pytest.mark.parametrize(
    "transaction, text, source",
    [("last", None, "checksum"), ("stale", None, "log"), ("last", "{", "log")],
)
def test_a_quick_scan_takes_a_checksum_only_if_it_is_of_the_last_commit(
    tmp_path, transaction, text, source
):
    commits = {version: [{"commitInfo": {"txnId": "last"}}] for version in range(1, 20)}
    table = make_table(tmp_path / "t", commits | {0: [protocol(), metadata({"from": "log"})]})
    checksum = {
        "txnId": transaction,
        **protocol(),
        "metadata": metadata({"from": "checksum"})["metaData"],
    }
    write(log_file(table, 19, "crc"), text or json.dumps(checksum))
    state = scan(table, "--quick")["t"]["table"]
    assert (state["version"], state["metaData"]["configuration"]) == ("19", {"from": source})


def test_a_checkpoint_stands_for_the_commits_before_it(tmp_path):
    table = make_table(tmp_path / "t", {8: [file_action()]})
    add_checkpoint(table, 7, *VECTORS[0])
    assert scan(table)["t"]["features"] == ["deletionVectors"]


def test_a_list_names_tables_and_is_not_searched(lake):
    listed = f"\ufeff# share 1\r\n{lake}/prod/bi/plain\tx.y\r\n\r\n{lake}/prod\r\nhdfs://a/b\r\n"
    rows = scan("--tables=-", stdin=listed, code=1)
    assert statuses(rows) == {"plain": "HEALTHY", "prod": "UNREADABLE", "b": "UNREADABLE"}
    assert rows["plain"]["name"] == "x.y"
    assert scan("--tables=-", stdin=cli("scan", "--list", lake, NAMED).out) == scan(lake, NAMED)


@pytest.mark.parametrize(
    "args, message",
    [
        ([], "name a ROOT"),
        (["{lake}", "{lake}/absent"], "absent"),
        (["{lake}/../nothing"], "no Delta table"),
        (["{lake}", "--engine=trino@1"], "trino@449"),
        (["{lake}", "--name-pattern=prod"], "needs a group"),
        (["{lake}", "--name-pattern=("], "not a valid regular expression"),
        (["{lake}", "--require=read"], "needs --engine"),
        (["{lake}", "--html={lake}/absent/page.html"], "cannot write"),
    ],
)
def test_bad_usage_exits_2(lake, args, message):
    (lake.parent / "nothing").mkdir()
    assert message in cli("scan", *(each.format(lake=lake) for each in args), code=2).err


def test_names_and_properties_stay_text(tmp_path):
    hostile = '=1+1,"<script>`'
    make_table(tmp_path / "lake" / hostile, {0: [VECTORS[0][0], metadata({"k": "</script><!--"})]})
    page = tmp_path / "page.html"
    run = cli(
        "scan",
        tmp_path / "lake",
        "--name-pattern=lake/(.*)",
        "--csv",
        "--html",
        page,
        "-e",
        OLD,
        code=1,
    )
    (row,) = csv.DictReader(io.StringIO(run.out))
    assert (row["name"], row[f"{OLD} read"]) == ("'" + hostile, "blocked")
    assert "<script>``` DROP" in row["sql"]
    data = re.findall(r'id="data">([^<]*)</script>', page.read_text())
    shown = json.loads(data[0])["rows"][0][1]
    assert (shown["name"], shown["table"]["metaData"]["configuration"]) == (
        hostile,
        {"k": "</script><!--"},
    )


def test_json_holds_every_row_of_a_large_lake(tmp_path):
    for number in range(150):
        make_table(tmp_path / f"t{number:03}", VECTORS)
    assert list(scan(tmp_path)) == [f"t{number:03}" for number in range(150)]


def test_table_commands_take_uris(lake):
    uri = f"file://{lake}/prod/bi/vectors"
    assert cli("describe", uri).out == cli("describe", lake / "prod/bi/vectors").out
    assert cli("audit", uri).rows()[-1].startswith("Allowed")
    assert cli("check-commit", f"{uri}/_delta_log/{0:020}.json").rows()[-1].startswith("Allowed")


def test_warnings_are_counted_and_the_worst_tables_come_first(tmp_path):
    make_table(tmp_path / "a", {0: [protocol(), metadata({"delta.apendOnly": "true"})]})
    for number in range(26):
        make_table(tmp_path / f"b{number}", {0: [protocol(), metadata({"delta.appendOnly": "1"})]})
    make_table(tmp_path / "c", {1: [protocol()]})
    rows = cli("scan", tmp_path, code=1).rows()
    assert rows[0].endswith("/c: unreadable")
    assert rows[-1].startswith("Healthy, but with warnings: 1.")
    assert "delta.apendOnly" in cli("scan", tmp_path / "a", "--csv").out
