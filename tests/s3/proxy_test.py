"""What the gate passes on, to whom, and for whom."""

import base64
import os
import ssl
import subprocess

import pytest

from tests.s3.writer import APPEND, FIRST, key, put, send
from tests.support.bucket import credentials, running_bucket
from tests.support.operating import self_sign
from tests.support.server import S3_GATE, is_sanitized, running_server


def test_a_request_reaches_the_store_as_it_was_signed(bucket, gate):
    signed = {"Authorization": "AWS4-HMAC-SHA256 a", "x-amz-date": "b", "x-amz-meta-empty": ""}
    target = "/lake/a%20b/./c?x=%2f&y"
    assert send(gate, "PUT", bucket.url + target, "data", signed).status == 200
    ((method, got, headers),) = bucket.requests
    host = bucket.url.removeprefix("http://")
    expected = signed | {"Host": host, "Content-Length": "4", "Accept-Encoding": "identity"}
    assert (method, got, dict(headers)) == ("PUT", target, expected)
    head = send(gate, "HEAD", target)
    assert (head.status, head.headers["Content-Length"], head.body) == (200, "4", b"")


def test_it_is_no_open_proxy(bucket, gate):
    with running_bucket() as other:
        host = other.url.removeprefix("http://")
        assert send(gate, "GET", other.url + "/lake").status == 403
        assert send(gate, "CONNECT", host).status == 403
        assert send(gate, "GET", "/lake", headers={"Host": "other.example"}).status == 403
        assert other.requests == bucket.requests == []


@pytest.mark.skipif(is_sanitized(), reason="the sanitizer has memory of its own")
def test_data_streams_through_in_constant_memory(gate):
    data, idle = os.urandom(1 << 20) * 100, gate.peak_megabytes()
    assert send(gate, "PUT", "/lake/large", data).status == 200
    assert send(gate, "GET", "/lake/large").body == data
    assert gate.peak_megabytes() - idle < 20


def test_the_store_is_reached_over_tls_and_its_certificate_checked(tmp_path):
    self_sign(tmp_path, "store", "DNS:localhost")
    with running_bucket((tmp_path / "store.crt", tmp_path / "store.key")) as store:
        with running_server(binary=S3_GATE, env=credentials(store.url)) as gate:
            assert send(gate, "GET", "/lake").status == 503
        trusting = credentials(store.url) | {
            "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH": "",
            "SSL_CERT_FILE": f"{tmp_path}/store.crt",
        }
        with running_server(binary=S3_GATE, env=trusting) as gate:
            assert [put(gate, 0, FIRST).status, put(gate, 1, APPEND).status] == [200, 200]


def test_a_token_is_needed_and_goes_no_further(bucket, start_gate, tmp_path):
    token = "t" * 32
    (tmp_path / "tokens").write_text(f"etl {token}\n")
    self_sign(tmp_path, "gate", "IP:127.0.0.1")
    tls = ssl.create_default_context(cafile=tmp_path / "gate.crt")
    flags = [f"--tls-cert={tmp_path}/gate.crt", f"--tls-key={tmp_path}/gate.key"]
    basic = "Basic " + base64.b64encode(f"job:{token}".encode()).decode()
    with start_gate(f"--token-file={tmp_path}/tokens", *flags) as gate:
        for headers, status in [
            ({}, 407),
            ({"delta-policy-token": "wrong"}, 407),
            ({"Proxy-Authorization": basic}, 200),
            ({"delta-policy-token": token}, 412),
        ]:
            assert send(gate, "PUT", "/lake/" + key(1), APPEND, headers, tls).status == status
    sent = {name.lower() for *_, headers in bucket.requests for name in headers}
    assert not sent & {"delta-policy-token", "proxy-authorization"}


def test_beyond_loopback_it_does_not_start_without_tls_and_callers(bucket):
    command = [S3_GATE, f"--endpoint={bucket.url}", "--listen=0.0.0.0:0", "--allow-plaintext"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert result.returncode == 2 and "--token-file or --tls-client-ca" in result.stderr
