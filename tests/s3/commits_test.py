import json
from xml.etree import ElementTree

from tests.s3.writer import APPEND, FIRST, FORBIDDEN, key, put, send
from tests.support.operating import free_port
from tests.support.tables import add, column, commit, metadata, remove


def test_a_denial_names_the_rule_and_the_table_goes_on(bucket, gate):
    denied = put(gate, 1, FORBIDDEN)
    error = ElementTree.fromstring(denied.body)
    assert (denied.status, error.findtext("Code")) == (400, "DeltaPolicyDenied")
    assert "POLICY_FEATURE_DENIED [bi-stays-readable]" in error.findtext("Message")
    assert key(1) not in bucket.objects
    assert put(gate, 1, APPEND).status == 200
    assert bucket.objects[key(1)] == APPEND.encode()


def test_a_table_outside_the_rule_is_held_only_to_deltas_own(gate):
    assert [put(gate, n, text, "dev/t").status for n, text in enumerate([FIRST, FORBIDDEN])] == [
        200
    ] * 2
    assert put(gate, 2, commit(add("<a> b")), "dev/t").status == 400
    assert put(gate, 0, APPEND, "dev/new").status == 400


def test_a_version_that_is_taken_is_a_conflict_whatever_the_commit(bucket, gate):
    assert put(gate, 1, APPEND).status == 200
    assert [put(gate, n, FORBIDDEN).status for n in (0, 1)] == [412, 412]
    assert send(gate, "PUT", "/lake/" + key(1), commit(add("b"))).status == 412
    assert bucket.objects[key(1)] == APPEND.encode()


def test_a_writer_that_sends_no_condition_cannot_overwrite_the_winner_of_a_race(bucket, gate):
    def wins_first(method, _):
        if method == "PUT":
            bucket.objects[key(1)] = b"the winner's"

    bucket.on_request = wins_first
    assert send(gate, "PUT", "/lake/" + key(1), APPEND).status == 412
    assert bucket.objects[key(1)] == b"the winner's"


def test_a_commit_can_neither_skip_a_version_nor_fill_a_gap(bucket, gate):
    assert b"skips a version" in put(gate, 2, APPEND).body
    bucket.objects[key(2)] = APPEND.encode()
    assert put(gate, 1, APPEND).status == 412


def test_a_warm_append_takes_one_more_request(bucket, gate):
    assert put(gate, 1, APPEND).status == 200
    bucket.requests.clear()
    assert put(gate, 2, commit(add("b"))).status == 200
    assert [method for method, *_ in bucket.requests] == ["GET", "PUT"]


def test_commits_that_went_around_the_gate_count(bucket, gate):
    assert put(gate, 1, APPEND).status == 200
    bucket.objects[key(2)] = commit({"metaData": metadata({"delta.appendOnly": "true"})}).encode()
    assert b"APPEND_ONLY" in put(gate, 3, commit(remove())).body


def test_a_table_that_took_anothers_place_is_read_anew(bucket, gate):
    assert put(gate, 1, APPEND).status == 200
    bucket.objects[key(1)] = commit({"metaData": metadata({"delta.appendOnly": "true"})}).encode()
    assert b"APPEND_ONLY" in put(gate, 2, commit(remove())).body


def test_live_files_decide_a_change_that_could_ruin_them(gate):
    retyped = commit({"metaData": metadata(columns=[column("id", "string")])})
    assert put(gate, 1, APPEND).status == 200
    assert b"EXISTING_FILES_RUINED" in put(gate, 2, retyped).body
    assert [put(gate, 2, commit(remove())).status, put(gate, 3, retyped).status] == [200, 200]


def test_a_large_commit_is_checked_to_its_end_and_stored_whole(bucket, gate):
    large = commit(*(add(f"part-{n}") for n in range(20_000)))
    assert len(large) > 2e6
    assert b"DUPLICATE" in put(gate, 1, large + json.dumps(add("part-0"))).body
    assert put(gate, 1, large).status == 200
    assert bucket.objects[key(1)] == large.encode()


def test_an_outage_is_retryable_and_lets_nothing_through(bucket, start_gate):
    with start_gate(f"--server=127.0.0.1:{free_port()}") as gate:
        reply = put(gate, 1, APPEND)
        assert (reply.status, reply.headers["delta-policy-outcome"]) == (503, "could-not-ask")
        assert send(gate, "PUT", "/lake/bi/t/part-0", "data").status == 200
    with start_gate(f"--endpoint=http://127.0.0.1:{free_port()}") as gate:
        assert [put(gate, 1, APPEND).status, send(gate, "GET", "/lake/a").status] == [503, 503]
    assert key(1) not in bucket.objects


def test_report_mode_stops_nothing_and_says_so(bucket, start_gate, policy, tmp_path):
    with start_gate(policy, "--mode=report", f"--decision-log={tmp_path}/log") as gate:
        assert put(gate, 1, FORBIDDEN).status == 200
        gate.await_log("would have denied version 1 of s3://lake/bi/t")
        gate.process.terminate()
        gate.process.wait(60)
    line = json.loads((tmp_path / "log").read_text())
    assert (line["verdict"], line["report_only"], line["version"]) == ("denied", True, 1)
