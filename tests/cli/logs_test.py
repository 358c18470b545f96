"""`scan`, `check-table` and `audit` on the files that readers start from."""

import json
import os
import re
import struct
import threading
import time
import zlib

import pytest

from tests.cli.harness import (
    add_checkpoint,
    cli,
    lines,
    log_file,
    make_table,
    metadata,
    protocol,
    schema,
    write,
)
from tests.support.commits import VECTOR
from tests.support.tables import add, listing, remove

TXN = {"txn": {"appId": "job", "version": 3}}
DOMAIN = {"domainMetadata": {"domain": "d", "configuration": "{}", "removed": False}}
START = [protocol(3, 7, ["v2Checkpoint", "deletionVectors"]), metadata()]
START[0]["protocol"]["writerFeatures"] = ["v2Checkpoint", "deletionVectors", "domainMetadata"]
COMMITS = {
    0: [*START, add("a"), add("x")],
    1: [add("b"), remove("x"), TXN, DOMAIN],
    2: [add("c")],
    3: [add("d")],
}
AT_1 = [*START, add("a"), add("b"), remove("x"), TXN, DOMAIN]
OTHER_SCHEMA = {"metaData": metadata()["metaData"] | {"schemaString": schema(id="string")}}
CHECKSUM = {"numFiles": 4, "tableSizeBytes": 4, **START[0], "metadata": metadata()["metaData"]}


@pytest.fixture
def table(tmp_path):
    return make_table(tmp_path / "t", COMMITS)


def findings(table, *flags):
    """The errors and warnings, on which both commands must agree."""
    scan, check = (
        cli(command, table, "--json", *flags, code=None) for command in ("scan", "check-table")
    )
    (row,) = scan.json()["tables"]
    found, same = (
        [f for f in each.get("findings", []) if f["severity"] != "SEVERITY_NOTE"]
        for each in (row, check.json())
    )
    assert (found, scan.code) == (same, check.code)
    assert scan.code == any(each["severity"] == "SEVERITY_ERROR" for each in found)
    return found


def codes(table, *flags):
    return [(each["severity"][9], each["code"]) for each in findings(table, *flags)]


def audit_errors(table):
    found = cli("audit", table, "--json", code=None).json().get("findings", [])
    return [f["finding"]["code"] for f in found if f["finding"]["severity"] == "SEVERITY_ERROR"]


def without(action):
    return [each for each in AT_1 if each != action]


def test_a_sound_table_has_no_finding(table):
    add_checkpoint(table, 1, *reversed(without(add("a"))), add("a", stats=None, modificationTime=9))
    write(table / "_delta_log/_last_checkpoint", '{"version":1,"size":8,"numOfAddFiles":2}')
    write(log_file(table, 3, "crc"), json.dumps(CHECKSUM | {"setTransactions": [TXN["txn"]]}))
    write(log_file(table, 2, f"{3:020}.compacted.json"), lines(add("c"), add("d")))
    assert findings(table) == audit_errors(table) == []


@pytest.mark.parametrize(
    "actions, words",
    [
        (without(add("a")), "lacks the file 'a'"),
        ([*without(remove("x")), add("x")], "has the file 'x' too"),
        ([*AT_1, add("a")], "the file 'a' twice"),
        ([*without(add("a")), add("a", size=2)], "2 bytes, and not 1"),
        ([*without(add("a")), add("a", deletionVector=VECTOR)], "the file 'a'"),
        ([*without(add("a")), add("a", partitionValues={"p": "1"})], "other partition values"),
        ([*without(add("a")), add("a", stats='{"numRecords":4}')], "4 rows, and not 3"),
        (without(TXN), "transaction of 'job'"),
        (without(DOMAIN), "domain 'd'"),
        ([*without(metadata()), OTHER_SCHEMA], "another schema"),
        ([*without(metadata()), metadata({"a": "b"})], "property 'a'"),
        ([protocol(3, 7, ["v2Checkpoint", "deletionVectors"]), *AT_1[1:]], "another protocol"),
    ],
)
def test_a_checkpoint_must_hold_what_the_commits_give(table, actions, words):
    name = add_checkpoint(table, 1, *actions).name
    (found,) = (each for each in findings(table) if each["code"] == "CHECKPOINT_DIFFERS_FROM_LOG")
    assert (
        name in found["message"] and words in found["message"] and "Move it" in found["suggestion"]
    )
    assert audit_errors(table) == ["CHECKPOINT_DIFFERS_FROM_LOG"]


def test_it_is_compared_with_the_checkpoint_before_it(table):
    add_checkpoint(table, 1, *AT_1)
    log_file(table, 0).unlink()
    add_checkpoint(table, 2, *AT_1, add("c"))
    assert codes(table) == []
    add_checkpoint(table, 2, *without(add("a")), add("c"))
    assert codes(table) == [("E", "CHECKPOINT_DIFFERS_FROM_LOG")]
    assert codes(table, "--quick") == []


def test_an_older_checkpoint_that_is_wrong_is_only_the_audits_to_find(table):
    add_checkpoint(table, 1, *without(add("a")))
    add_checkpoint(table, 2, *AT_1, add("c"))
    assert (codes(table), audit_errors(table)) == ([], ["CHECKPOINT_DIFFERS_FROM_LOG"])


def test_a_checkpoint_that_nothing_replaces_is_not_to_be_deleted(table):
    add_checkpoint(
        table,
        1,
        *AT_1,
        {"sidecar": {"path": "gone.parquet", "sizeInBytes": 1, "modificationTime": 1}},
    )
    (found,) = findings(table)
    assert "gone.parquet" in found["message"] and "commits can replace it" in found["suggestion"]
    log_file(table, 0).unlink()
    assert "do not delete it" in findings(table)[0]["suggestion"]


@pytest.mark.parametrize(
    "name, text, expected",
    [
        ("_last_checkpoint", "", ("W", "LAST_CHECKPOINT_INVALID")),
        ("_last_checkpoint", '{"version":0}', ("W", "LAST_CHECKPOINT_INVALID")),
        ("_last_checkpoint", '{"version":2}', ("E", "LAST_CHECKPOINT_INVALID")),
        ("_last_checkpoint", '{"version":1,"parts":2}', ("E", "LAST_CHECKPOINT_INVALID")),
        (f"{3:020}.crc", "{", ("W", "CHECKSUM_DIFFERS_FROM_LOG")),
        (
            f"{3:020}.crc",
            json.dumps(CHECKSUM | {"numFiles": 3}),
            ("E", "CHECKSUM_DIFFERS_FROM_LOG"),
        ),
        (f"{2:020}.crc", json.dumps(CHECKSUM), ("E", "CHECKSUM_DIFFERS_FROM_LOG")),
        (
            f"{3:020}.crc",
            json.dumps(CHECKSUM | {"allFiles": [add("a")["add"]]}),
            ("E", "CHECKSUM_DIFFERS_FROM_LOG"),
        ),
        (
            f"{3:020}.crc",
            json.dumps(CHECKSUM | {"metadata": OTHER_SCHEMA["metaData"]}),
            ("E", "CHECKSUM_DIFFERS_FROM_LOG"),
        ),
        (
            f"{2:020}.{3:020}.compacted.json",
            lines(add("c")),
            ("E", "COMPACTED_LOG_DIFFERS_FROM_LOG"),
        ),
        (f"{2:020}.checkpoint.{1:010}.{2:010}.parquet", "", ("W", "AUDIT_CHECKPOINT_UNUSABLE")),
        (f"{4:020}.json", lines(add("a b")), ("E", "INVALID_FILE_PATH")),
        (f"{4:020}.json", lines(add("y"), remove("x")), ("E", "AUDIT_FILE_REWRITTEN_TWICE")),
        (f"{4:020}.json", lines(add("a", deletionVector=VECTOR)), ("E", "AUDIT_FILE_LIVE_TWICE")),
        (f"{4:020}.json", lines(OTHER_SCHEMA), ("E", "EXISTING_FILES_RUINED")),
        (f"{5:020}.json", lines(add("e")), ("E", "AUDIT_LOG_GAP")),
    ],
)
def test_each_other_file_is_checked_against_the_log(table, name, text, expected):
    add_checkpoint(table, 1, *AT_1)
    write(table / "_delta_log" / name, text)
    found = findings(table)
    assert {(f["severity"][9], f["code"]) for f in found if f["severity"][9] == expected[0]} == {
        expected
    }
    assert name in found[0]["message"] or expected[1] == "AUDIT_LOG_GAP"
    assert expected[1] in cli("scan", table, code=None).out


def test_a_checksum_file_must_have_the_tables_time_of_creation(table):
    other = CHECKSUM["metadata"] | {"createdTime": 7}
    write(log_file(table, 3, "crc"), json.dumps(CHECKSUM | {"metadata": other}))
    (found,) = findings(table)
    assert (found["severity"], "time of creation" in found["message"]) == ("SEVERITY_ERROR", True)


def test_a_commit_is_read_though_a_checksum_stands_for_it(tmp_path):
    commits = {version: [{"commitInfo": {"txnId": "last"}}] for version in range(1, 20)}
    table = make_table(tmp_path / "t", commits | {0: START, 5: [add("a b")]})
    write(
        log_file(table, 19, "crc"),
        json.dumps(CHECKSUM | {"txnId": "last", "numFiles": 1, "tableSizeBytes": 1}),
    )
    assert codes(table) == [("E", "INVALID_FILE_PATH")]
    assert "not verified" in cli("scan", table, "--quick").out
    assert "not verified" in cli("check-table", table, "--quick").out
    assert "log not verified" in cli("scan", table, "--quick", "--csv").out


def test_removing_a_file_again_without_a_rewrite_harms_nobody(table):
    make_table(table, {4: [remove("x")], 5: [add("x")], 6: [remove("x"), add("y")]})
    assert codes(table) == audit_errors(table) == []
    make_table(table, {7: [remove("x"), add("z")]})
    assert audit_errors(table) == ["AUDIT_FILE_REWRITTEN_TWICE"]


def test_hadoops_hidden_checksum_must_match(table):
    commit = log_file(table, 0)
    data = commit.read_bytes()
    sums = b"".join(
        struct.pack(">I", zlib.crc32(data[at : at + 512])) for at in range(0, len(data), 512)
    )
    commit.with_name(f".{commit.name}.crc").write_bytes(b"crc\0" + struct.pack(">I", 512) + sums)
    assert len(data) > 512 and codes(table) == []
    commit.write_bytes(data + lines(TXN).encode())
    assert codes(table) == [("E", "HADOOP_CHECKSUM_MISMATCH")]


def test_a_missing_schema_is_a_fault(tmp_path):
    action = metadata()
    del action["metaData"]["schemaString"]
    table = make_table(tmp_path / "t", {0: [protocol(), action]})
    assert codes(table) == codes(table, "--quick") == [("E", "SCHEMA_MISSING")]


def test_a_log_that_cannot_be_opened_gets_a_row(tmp_path):
    write(tmp_path / "file/_delta_log", "text")
    (tmp_path / "link").mkdir()
    (tmp_path / "link/_delta_log").symlink_to("nowhere")
    rows = cli("scan", tmp_path, "--json", code=1).json()["tables"]
    assert [row["status"] for row in rows] == ["TABLE_STATUS_UNREADABLE"] * 2


def test_files_are_looked_for_on_request(tmp_path):
    # The example in PROTOCOL.md.
    vector = VECTOR | {
        "storageType": "u",
        "pathOrInlineDv": "ab^-aqEH.-t@S}K{vb[*k^",
        "offset": 4,
        "sizeInBytes": 40,
    }
    files = [add("p=a%20b/f"), add((tmp_path / "outside").as_uri()), add("g"), add("gone")]
    table = make_table(
        tmp_path / "t", {0: [START[0], metadata({"delta.enableDeletionVectors": "true"}), *files]}
    )
    make_table(table, {1: [remove("gone"), remove("g"), add("g", deletionVector=vector)]})
    assert codes(table) == [] and "data files were not checked" in cli("scan", table).out
    assert [code for _, code in codes(table, "--files")] == ["DATA_FILE_MISSING"] * 4
    for path in (table / "p=a b/f", tmp_path / "outside", table / "g"):
        write(path, "x")
    vectors = write(table / "ab/deletion_vector_d2c639aa-8816-431a-aaf6-d3fe2512ff61.bin", "x" * 52)
    assert (
        codes(table, "--files") == []
        and "data files were not checked" not in cli("scan", table, "--files").out
    )
    write(vectors, "x" * 51)
    write(table / "g", "xx")
    assert [code for _, code in codes(table, "--files")] == ["DATA_FILE_SIZE_DIFFERS"] * 2


def test_since_catches_a_writer_that_nothing_gates(tmp_path):
    rule = "{name: kept, deny_changes: [drop_column]}"
    policy = f"--policy={write(tmp_path / 'p.yaml', f'{{version: 1, rules: [{rule}]}}')}"
    fewer = {"metaData": metadata()["metaData"] | {"schemaString": schema(id="long")}}
    table = make_table(
        tmp_path / "t",
        {0: [protocol(), metadata(), add("a")], 1: [fewer, remove("a"), add("b")], 2: [add("c")]},
    )
    for version, days in ((0, 9), (1, 3)):
        os.utime(log_file(table, version), (0, time.time() - days * 86400))
    cli("scan", table, policy)
    cli("scan", table, policy, "--since=24h")
    cli("scan", table, "--since=7d")
    for since in ("7d", "2020-01-01", "2020-01-01 08:00", "2020-01-01T08:00:00+02:00"):
        (row,) = cli("scan", table, policy, f"--since={since}", "--json", code=1).json()["tables"]
        (found,) = row["findings"]
        assert row["status"] == "TABLE_STATUS_NONCOMPLIANT"
        assert found["message"].startswith(f"{1:020}.json: Rule 'kept'")
    for bad in ("yesterday", "-3d", "infinite-future", "2020-13-01", "0s"):
        assert "--since" in cli("scan", table, f"--since={bad}", code=2).err


def test_sql_and_html(tmp_path):
    policy = write(
        tmp_path / "p.yaml", "{version: 1, rules: [{name: r, require_properties: {a: b}}]}"
    )
    table, page = make_table(tmp_path / "<t>", {0: [protocol(), metadata()]}), tmp_path / "p.html"
    run = cli("scan", table, "--policy", policy, "--sql", "--html", page, code=1)
    assert run.out == f"ALTER TABLE delta.`{table}` SET TBLPROPERTIES ('a' = 'b');\n"
    about = json.loads(re.findall(r'id="data">([^<]*)</script>', page.read_text())[0])["about"]
    assert re.match(
        rf"Scanned {re.escape(str(table))} at 20\d\d-.* UTC.\nPolicy: {re.escape(str(policy))}",
        about,
    )


def test_a_table_that_is_written_and_cleaned_up_meanwhile_is_not_faulty(tmp_path):
    table, stop = make_table(tmp_path / "t", {0: [*START, add("0")]}), threading.Event()
    pointer = table / "_delta_log/_last_checkpoint"

    def work():
        for version in range(1, 200_000):
            if stop.is_set():
                return
            write(tmp_path / "next", lines(add(str(version)), remove(str(version - 1)))).rename(
                log_file(table, version)
            )
            if version % 3:
                continue
            made = add_checkpoint(tmp_path / "aside", version, *START, add(str(version)))
            made.rename(pointer.with_name(made.name))
            write(tmp_path / "next", json.dumps({"version": version})).rename(pointer)
            for old in sorted(pointer.parent.glob("0*")):
                if int(old.name[:20]) < version - 3:
                    old.unlink()
            time.sleep(0.002)

    writer = threading.Thread(target=work)
    writer.start()
    try:
        rows = [cli("scan", table, "--json", code=None).json()["tables"][0] for _ in range(25)]
    finally:
        stop.set()
        writer.join()
    assert len({row["table"]["version"] for row in rows if "table" in row}) > 1
    assert {row["status"] for row in rows} <= {"TABLE_STATUS_HEALTHY", "TABLE_STATUS_UNCHECKED"}, (
        rows
    )


def test_a_fault_that_spares_readers_is_a_warning(tmp_path):
    tracked = {"protocol": listing("domainMetadata", "rowTracking")}
    file = add("a", baseRowId=0, defaultRowCommitVersion=0)
    assert codes(make_table(tmp_path / "t", {0: [tracked, metadata(), file]})) == [
        ("W", "ROW_IDS_CONFLICT")
    ]


def test_a_checksum_file_is_used_though_a_byte_is_not_utf_8(table):
    text = json.dumps(CHECKSUM).encode()
    log_file(table, 3, "crc").write_bytes(text.replace(b'"id": "t"', b'"id": "\xef"'))
    assert codes(table) == [("E", "CHECKSUM_DIFFERS_FROM_LOG")]
