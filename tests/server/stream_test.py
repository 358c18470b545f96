import concurrent.futures
import json
import subprocess
import threading

import grpc
import pytest

from tests.support.cases import read_cases
from tests.support.failures import failure_of
from tests.support.operating import eventually, metric
from tests.support.server import CLI, ROOT, api, is_sanitized, running_server
from tests.support.tables import add, column, commit, errors, request, table

Piece = api.ValidateCommitStreamRequest
COLUMNS = [f"column_number_{n}" for n in range(32)]
WIDE = table(columns=[column(name, "long") for name in COLUMNS])
HEADER = request("ValidateCommit", current=table())
SMALL = commit(add()).encode()


@pytest.fixture(scope="module")
def stub():
    with running_server() as server:
        yield server.stub()


def stream(stub, header, pieces):
    def messages():
        yield Piece(header=header)
        size = 0
        for piece in pieces:
            size += len(piece)
            yield Piece(piece=piece)
        yield Piece(total_bytes=size)

    return stub.ValidateCommitStream(messages(), timeout=600).result


def cut(text, size):
    return (text[at : at + size] for at in range(0, len(text), size))


def files(count, columns=()):
    """A commit that adds so many files, in pieces of about 200 kB."""
    bounds = dict.fromkeys(columns, 1)
    stats = {"numRecords": 3, "minValues": bounds, "maxValues": bounds}
    stats["nullCount"] = dict.fromkeys(columns, 0)
    line = json.dumps(add("part-%09d.parquet", stats=json.dumps(stats))).encode() + b"\n"
    yield commit().encode()
    for numbers in cut(range(count), 200_000 // len(line)):
        yield b"".join(line % number for number in numbers)


@pytest.mark.parametrize("size", [7, 1000])
def test_pieces_get_the_answer_of_the_whole(stub, size):
    verdicts = set()
    for case in read_cases(ROOT / "tests/cases/damage.jsonl"):
        whole = request("ValidateCommit", **case["request"])
        text = whole.commit_json.encode() or whole.commit_bytes
        if text:
            expected = stub.ValidateCommit(whole, timeout=60)
            whole.ClearField("commit")
            assert stream(stub, whole, cut(text, size)) == expected, case["id"]
            verdicts.add(expected.verdict)
    assert len(verdicts) == 2


def test_a_fault_between_distant_lines_is_found(stub):
    pieces = [*files(20_000), json.dumps(add("part-000000000.parquet")).encode()]
    response = stream(stub, HEADER, pieces)
    assert [code for code, _ in errors(response)] == ["DELTA_DUPLICATE_ACTIONS_FOUND"]
    whole = request("ValidateCommit", current=table(), commitJson=b"".join(pieces).decode())
    assert stub.ValidateCommit(whole, timeout=120) == response


@pytest.mark.parametrize(
    "messages, cause",
    [
        ([], "without total_bytes"),
        ([Piece(header=HEADER, piece=SMALL)], "without total_bytes"),
        ([Piece(header=HEADER, piece=SMALL, total_bytes=9999)], "of 9999"),
        ([Piece(piece=SMALL, total_bytes=len(SMALL))], "must have the header"),
        ([Piece(header=HEADER), Piece(header=HEADER)], "no other may"),
        ([Piece(header=HEADER, total_bytes=0), Piece(piece=SMALL)], "follows the last"),
        ([Piece(header=request("ValidateCommit", commitJson="{}"))], "a commit of its own"),
    ],
)
def test_a_stream_that_is_not_one_whole_commit_is_refused(stub, messages, cause):
    failure = failure_of(lambda: stub.ValidateCommitStream(iter(messages), timeout=60))
    assert failure.code == grpc.StatusCode.INVALID_ARGUMENT
    assert cause in failure.findings[0].message


def test_a_commit_past_the_limit_is_refused_before_its_end():
    with running_server(f"--max-commit-bytes={len(SMALL)}") as server:
        assert errors(stream(server.stub(), HEADER, [SMALL])) == []
        failure = failure_of(lambda: stream(server.stub(), HEADER, files(10**9)))
    assert (failure.reason, str(len(SMALL)) in failure.message) == ("LIMIT_EXCEEDED", True)


def test_a_commit_that_memory_cannot_hold_is_refused_for_good():
    with running_server("--max-request-bytes=300000", "--max-memory-mib=32") as server:
        failure = failure_of(lambda: stream(server.stub(), HEADER, files(10**7)))
        assert (failure.reason, "--max-memory-mib" in failure.findings[0].suggestion) == (
            "LIMIT_EXCEEDED",
            True,
        )
        assert errors(stream(server.stub(), HEADER, [SMALL])) == []


def test_a_caller_who_goes_quiet_loses_its_place():
    done = threading.Event()

    def quiet():
        yield Piece(header=HEADER)
        done.wait(120)

    with running_server("--stream-timeout=0.2", "--max-concurrent-calls=1") as server:
        stub = server.stub()
        failure = failure_of(lambda: stub.ValidateCommitStream(quiet(), timeout=60))
        done.set()
        assert failure.code == grpc.StatusCode.CANCELLED
        eventually(lambda: stub.ListEngines.future(request("ListEngines")).exception() is None)


@pytest.mark.skipif(is_sanitized(), reason="the sanitizer has memory of its own")
@pytest.mark.parametrize("count, columns, most", [(100_000, COLUMNS, 150), (1_000_000, [], 200)])
def test_a_large_commit_takes_little_memory(count, columns, most):
    assert sum(map(len, files(count, columns))) > (200e6 if columns else 100e6)
    with running_server() as server:
        header = request("ValidateCommit", current=WIDE)
        assert errors(stream(server.stub(), header, files(count, columns))) == []
        assert server.peak_megabytes() < most


@pytest.mark.skipif(is_sanitized(), reason="too slow without optimization")
def test_four_writers_of_12_mb_are_never_turned_away(stub):
    text = b"".join(files(4800, COLUMNS)).decode()
    assert len(text) > 12e6
    whole = request("ValidateCommit", current=WIDE, commitJson=text)
    with concurrent.futures.ThreadPoolExecutor(4) as writers:
        answers = writers.map(lambda _: stub.ValidateCommit(whole, timeout=120), range(20))
        assert [errors(answer) for answer in answers] == [[]] * 20


def check_commit(folder, server):
    (folder / "table.json").write_text(json.dumps(table()))
    flags = [f"--table={folder}/table.json", f"--server={server.address}", "--timeout=120"]
    command = [CLI, "check-commit", folder / "commit.json", *flags]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def test_the_cli_streams_what_no_request_can_hold(tmp_path):
    (tmp_path / "commit.json").write_bytes(b"".join(files(15_000)) + b"{")
    with running_server("--max-request-bytes=1100000") as server:
        cli = check_commit(tmp_path, server)
        assert "Line 15002" in cli.communicate(timeout=200)[0]
    assert cli.returncode == 1


def test_the_cli_waits_for_a_busy_server(tmp_path):
    (tmp_path / "commit.json").write_bytes(SMALL)
    script = "CREATE TABLE t (id INT) USING delta;" + "ALTER TABLE t ALTER id COMMENT 'c';" * 9000
    long_work = request("Batch", items=[{"checkSql": {"files": [{"text": script}]}}] * 50)
    with running_server("--max-concurrent-calls=1", "--metrics-listen=127.0.0.1:0") as server:
        idle = server.cpu_seconds()
        pending = server.stub().Batch.future(long_work, timeout=600)
        eventually(lambda: server.cpu_seconds() > idle + 0.2)
        cli = check_commit(tmp_path, server)
        busy = 'calls_total{rpc="ValidateCommit",status="RESOURCE_EXHAUSTED"}'
        eventually(lambda: metric(server, busy) >= 2)
        pending.cancel()
        assert "Allowed" in cli.communicate(timeout=200)[0]
