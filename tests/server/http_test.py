import gzip
import http.client
import json
import socket
import ssl

import pytest

from tests.support import over_http
from tests.support.cases import faults, read_cases
from tests.support.operating import eventually, metric, self_sign
from tests.support.over_http import HTTP_ON, JSON, SERVICE, connect, http_port, send
from tests.support.server import ROOT, api, running_server
from tests.support.stalled_call import StalledCall
from tests.support.tables import add, commit, request, table

GOOD = {"current": table(), "commitJson": commit(add())}
INVALID = (400, "invalid_argument", "INVALID_REQUEST")


@pytest.fixture(scope="module")
def server():
    with running_server(HTTP_ON) as running:
        yield running


@pytest.mark.parametrize(
    "path", sorted((ROOT / "tests/cases").glob("*.jsonl")), ids=lambda path: path.stem
)
def test_recorded_cases(server, path):
    link, cases = connect(server), read_cases(path)
    assert cases
    assert {c["id"]: found for c in cases if (found := faults(link, c, over_http.ask))} == {}


def test_every_unary_rpc_answers_as_over_grpc(server):
    link, stub = connect(server), server.stub()
    for method in api.DESCRIPTOR.services_by_name["PolicyService"].methods:
        reply = send(link, method.name, {})
        if method.client_streaming:
            assert reply.summary() == (501, "unimplemented", "UNSUPPORTED_CALL")
            continue
        pending = getattr(stub, method.name).future(request(method.name), timeout=60)
        assert reply.status == (400 if pending.exception() else 200)
        if reply.status == 200:
            assert over_http.ask(link, method.name, {})[1] == pending.result()
        assert all(reply.headers[name] == value for name, value in pending.initial_metadata())


def test_a_refusal_is_a_400_with_all_its_findings(server):
    unknown = {f"delta.feature.made{n:03}": "supported" for n in range(150)}
    reply = send(connect(server), "ComputeSupportedFeatures", {"properties": unknown})
    assert reply.summary() == (400, "invalid_argument", "DELTA_UNSUPPORTED_FEATURES_IN_CONFIG")
    assert [each["subject"] for each in reply.detail("Refusal")["debug"]["findings"]] == [*unknown]


@pytest.mark.parametrize(
    "body, says",
    [
        (b'{"tabelName": "t"}', "tabelName"),
        (b'{"current": {"protocl": {}}}', "protocl"),
        (b'{"tableName": "a", "table_name": "b"}', "already"),
        (b'{"tableName": "\xff"}', "UTF-8"),
        (b'{"tableName": "t"} {}', "JSON"),
        (b'{"tableName": ', "EOF"),
        (b'{"\x1b\xff": 1}', "request"),
        (b"[" * 100_000, "JSON"),
    ],
    ids=range(8),
)
def test_a_body_that_is_not_the_request_is_a_400_that_names_the_cause(server, body, says):
    reply = send(connect(server), "ValidateCommit", body)
    assert reply.summary() == INVALID
    assert says in reply.detail("Refusal")["debug"]["findings"][0]["message"]


def test_other_mistakes_have_their_status(server):
    link = connect(server)
    assert send(link, "Nope", {}).status == send(link, "/").status == 404
    assert send(link, "ListFeatures").status == 405
    assert send(link, "ListFeatures", {}, {"Content-Type": "text/plain"}).status == 415
    assert send(link, "ListFeatures", {}, JSON | {"Connect-Timeout-Ms": "1s"}).summary() == INVALID


def test_a_byte_order_mark_a_charset_and_binary_messages_are_taken(server):
    link = connect(server)
    marked = json.dumps(GOOD).encode("utf-8-sig")
    reply = send(
        link, "ValidateCommit", marked, {"Content-Type": "Application/JSON; charset=utf-8"}
    )
    assert reply.json()["verdict"] == "VERDICT_ALLOWED"
    wire = request("ValidateCommit", **GOOD).SerializeToString()
    reply = send(link, "ValidateCommit", wire, {"Content-Type": "application/proto"})
    assert api.ValidateCommitResponse.FromString(reply.body).table.version == 5


def test_limits_hold_and_are_shared_with_grpc():
    flags = "--max-request-bytes=1000", "--max-properties=1"
    with running_server(HTTP_ON, *flags) as server:
        too_long = send(connect(server), "ClassifyKeys", {"keys": ["k" * 1000]})
        assert too_long.summary() == (413, "resource_exhausted", "LIMIT_EXCEEDED")
        too_many = send(connect(server), "ClassifyKeys", {"keys": ["a", "b"]})
        assert too_many.summary() == (429, "resource_exhausted", "LIMIT_EXCEEDED")
    large = {"keys": ["k" * 900_000]}
    with (
        running_server(HTTP_ON, "--max-request-bytes=1000000", "--max-memory-mib=46") as server,
        StalledCall(server, "ClassifyKeys", api.ClassifyKeysRequest(**large).SerializeToString()),
    ):
        busy = send(connect(server), "ClassifyKeys", large)
        assert busy.summary() == (429, "resource_exhausted", "SERVER_BUSY")


def test_tls_tokens_metrics_and_the_log_hold(tmp_path):
    self_sign(tmp_path, "server", "IP:127.0.0.1")
    self_sign(tmp_path, "client", "DNS:coordinator")
    (tmp_path / "tokens").write_text("etl 0123456789abcdef\n")
    log = tmp_path / "decisions"
    flags = [
        HTTP_ON,
        "--metrics-listen=127.0.0.1:0",
        f"--decision-log={log}",
        f"--tls-cert={tmp_path}/server.crt",
        f"--tls-key={tmp_path}/server.key",
        f"--tls-client-ca={tmp_path}/client.crt",
    ]
    stranger, known = (ssl.create_default_context(cafile=tmp_path / "server.crt") for _ in range(2))
    known.load_cert_chain(tmp_path / "client.crt", tmp_path / "client.key")
    with running_server(*flags) as server:
        for tls in (None, stranger):
            with pytest.raises((OSError, http.client.HTTPException)):
                send(connect(server, tls), "ListFeatures", {})
        assert send(connect(server, known), "ValidateCommit", GOOD).status == 200
        eventually(log.read_text)
    with running_server(*flags, f"--token-file={tmp_path}/tokens") as server:
        link = connect(server, known)
        assert send(link, "/healthz").status == 200
        assert send(link, "ValidateCommit", GOOD).summary() == (
            401,
            "unauthenticated",
            "TOKEN_REQUIRED",
        )
        assert (
            send(
                link, "ValidateCommit", GOOD, JSON | {"Authorization": "Bearer 0123456789abcdef"}
            ).status
            == 200
        )
        assert metric(server, 'calls_total{rpc="ValidateCommit",status="UNAUTHENTICATED"}') == 1
        assert metric(server, 'verdicts_total{rpc="ValidateCommit",verdict="allowed"}') == 1
        eventually(lambda: log.read_text().count("\n") == 2)
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    assert [line["caller"] for line in lines] == ["coordinator", "etl"]
    assert lines[0]["peer"].startswith("ipv4:127.0.0.1:")


def test_health_goes_off_while_calls_are_still_answered():
    with running_server(HTTP_ON, "--drain-delay=600") as server:
        server.process.terminate()
        server.await_log("draining")
        link = connect(server)
        assert (send(link, "/healthz").status, send(link, "ListFeatures", {}).status) == (503, 200)


def test_a_request_that_has_begun_is_answered_in_the_drain():
    with (
        running_server(HTTP_ON, "--drain-timeout=600") as server,
        socket.create_connection(("127.0.0.1", http_port(server)), timeout=60) as link,
    ):
        head = f"POST {SERVICE}ListFeatures HTTP/1.1\r\nContent-Type: application/json\r\n"
        link.sendall(f"{head}Content-Length: 2\r\nExpect: 100-continue\r\n\r\n".encode())
        assert b"100 Continue" in link.recv(100)
        server.process.terminate()
        server.await_log("draining")
        link.sendall(b"{}")
        assert link.makefile("rb").read().startswith(b"HTTP/1.1 200")
        assert server.process.wait(60) == 0


@pytest.mark.parametrize(
    "rpc, body",
    [
        ("ValidateProperties", {"properties": {"team": None}}),
        ("DescribeTable", {"table": {"metaData": {"configuration": {"team": None}}}}),
        ("Batch", {"items": [{"merge_session_defaults": {"sessionConf": {"team": None}}}]}),
    ],
)
def test_a_null_in_a_map_is_refused_by_its_key(rpc, body):
    with running_server(HTTP_ON) as server:
        reply = send(connect(server), rpc, body)
        assert reply.summary() == (400, "invalid_argument", "INVALID_REQUEST")
        assert "'team' is null" in reply.json()["message"]
        absent = {"properties": {"team": "a: null"}, "sessionConf": None}
        assert send(connect(server), "ValidateProperties", absent).status == 200


def test_gzip_is_taken_with_the_limit_on_its_inflated_size():
    text = json.dumps({"keys": ["k" * 900]}).encode()
    packed, headers = gzip.compress(text), JSON | {"Content-Encoding": "gzip"}
    bomb = gzip.compress(text + b" " * 100_000)
    with running_server(HTTP_ON, "--max-request-bytes=1000") as server:
        link = connect(server)
        plain = send(link, "ClassifyKeys", text)
        assert (plain.status, send(link, "ClassifyKeys", packed, headers).body) == (200, plain.body)
        assert send(link, "ClassifyKeys", bomb, headers).summary()[2] == "LIMIT_EXCEEDED"
        for broken in (text, bomb[:-4] + packed[-4:], packed + packed, packed[:20] + packed[-8:]):
            assert send(link, "ClassifyKeys", broken, headers).status == 400
        other = send(link, "ClassifyKeys", text, JSON | {"Content-Encoding": "br"})
        assert (other.status, other.headers["Accept-Encoding"]) == (501, "gzip")
