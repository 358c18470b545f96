"""One caller cannot hurt the others."""

import contextlib
import http.client
import select
import socket
import threading

import pytest

from tests.support import loads
from tests.support.failures import failure_of
from tests.support.operating import eventually, metric, under_load
from tests.support.over_http import HTTP_ON, SERVICE, connect, http_port, send
from tests.support.server import is_sanitized, running_server
from tests.support.stalled_call import SilentStreams, StalledCall
from tests.support.tables import add, call, commit, errors, request, table

SMALL = {"current": table(), "commitJson": commit(add())}
TIGHT = "--max-memory-mib=128", "--max-request-bytes=1048576"
METRICS = "--metrics-listen=127.0.0.1:0"


def small_commits(server):
    stub = server.stub()

    def ask(_):
        assert errors(call(stub, "ValidateCommit", **SMALL)) == []

    return under_load(ask, threads=1)


@pytest.mark.skipif(is_sanitized(), reason="too slow without optimization")
def test_large_streams_are_turned_away_as_busy_and_small_commits_are_not():
    messages = loads.streamed_commit(150_000)
    with running_server(HTTP_ON, *TIGHT) as server, small_commits(server):
        channel = server.channel()
        streams = [loads.send_stream(channel, messages) for _ in range(8)]
        failed = [failure_of(each.result).reason for each in streams if each.exception()]
    assert set(failed) == {"SERVER_BUSY"} and len(failed) < 8


def test_a_script_that_would_outgrow_the_memory_is_refused_within_it():
    with running_server(HTTP_ON, *TIGHT) as server:
        idle, link = server.peak_megabytes(), connect(server)
        for doublings in (15, 12):
            reply = send(link, "CheckSql", loads.doubling_script(doublings))
            assert reply.summary() == (429, "resource_exhausted", "LIMIT_EXCEEDED")
        assert (
            send(link, "CheckSql", loads.doubling_script(8)).json()["verdict"] == "VERDICT_ALLOWED"
        )
        assert is_sanitized() or server.peak_megabytes() - idle < 128


def test_silent_clients_shut_nobody_out():
    with running_server(HTTP_ON) as server, loads.silent_clients(server):
        assert send(connect(server), "/healthz").status == 200
        assert send(connect(server), "ValidateCommit", SMALL).status == 200
        assert errors(call(server.stub(), "ValidateCommit", **SMALL)) == []
        streamed = loads.send_stream(server.channel(), loads.streamed_commit(10))
        assert errors(streamed.result().result) == []


def test_a_caller_who_sends_nothing_or_reads_nothing_is_given_up():
    large = request("ClassifyKeys", keys=["k" * 900_000])
    flags = "--silence-timeout=0.2", "--max-request-bytes=1000000", "--max-memory-mib=46"
    with running_server(METRICS, *flags) as server, SilentStreams(server, 3):
        given_up = 'calls_total{rpc="ValidateCommitStream",status="CANCELLED"}'
        eventually(lambda: metric(server, given_up) == 3)
        with StalledCall(server, "ClassifyKeys", large.SerializeToString()):
            stub = server.stub()
            eventually(lambda: stub.ClassifyKeys.future(large, timeout=60).exception() is None)


def test_a_caller_who_does_not_read_its_answer_holds_no_place():
    with (
        running_server("--max-concurrent-calls=1") as server,
        StalledCall(server, "ListFeatures", b""),
    ):
        assert errors(call(server.stub(), "ValidateCommit", **SMALL)) == []


def test_unfinished_uploads_make_way_for_smaller_ones():
    head = f"POST {SERVICE}Batch HTTP/1.1\r\nContent-Length: 1000000\r\n\r\n".encode()
    with running_server(HTTP_ON, *TIGHT) as server, contextlib.ExitStack() as stack:
        address = "127.0.0.1", http_port(server)
        links = [stack.enter_context(socket.create_connection(address)) for _ in range(40)]
        for link in links:
            with contextlib.suppress(ConnectionError):
                link.sendall(head + b" " * 999_000)
        assert b"SERVER_BUSY" in select.select(links, [], [], 60)[0][0].recv(9999)
        assert send(connect(server), "ClassifyKeys", {"keys": ["k" * 200_000]}).status == 200


def test_the_drain_answers_each_request_of_a_busy_keep_alive_caller():
    outcomes, started = [], threading.Barrier(25)

    def work(link):
        send(link, "ValidateCommit", SMALL)
        started.wait(60)
        try:
            while send(link, "ValidateCommit", SMALL).headers["Connection"] != "close":
                pass
            outcomes.append("told to close")
        except (OSError, http.client.HTTPException) as failure:
            outcomes.append(repr(failure))

    with running_server(HTTP_ON) as server:
        callers = [threading.Thread(target=work, args=[connect(server)]) for _ in range(24)]
        for each in callers:
            each.start()
        started.wait(60)
        server.process.terminate()
        assert server.process.wait(60) == 0
        for each in callers:
            each.join()
    assert outcomes == ["told to close"] * 24
