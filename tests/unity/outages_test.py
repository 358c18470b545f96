"""Only a denial is final. Whatever else stops a change must be tried again."""

import json
import socket
import subprocess
import threading

from tests.support.operating import free_port
from tests.support.server import GATEWAY
from tests.unity.stand_in import API
from tests.unity.writer import Writer


def outcome(reply):
    return reply.status, reply.headers["delta-policy-outcome"]


def test_a_catalog_that_restarts_in_mid_commit_ends_in_one_success(catalog, writer):
    staged = writer.made().stage(1)

    def dies_on_the_commit(_, text):
        catalog.is_down = lambda: staged["file-name"].encode() in text
        return catalog.is_down()

    catalog.loses_reply = dies_on_the_commit
    assert outcome(writer.update(staged)) == (502, "catalog-unreachable")
    assert outcome(writer.update(staged)) == (503, "catalog-unreachable")
    catalog.loses_reply, catalog.is_down = lambda *_: False, lambda: False
    assert writer.update(staged).status == 200
    assert writer.commit(1).status == 409
    assert [each["version"] for each in catalog.tables["unity", "s", writer.name].commits] == [1]


def test_a_store_that_does_not_answer_denies_nothing(start_gateway, policy):
    store = {
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_ENDPOINT_URL_S3": f"http://127.0.0.1:{free_port()}",
        "AWS_REGION": "us-east-1",
        "AWS_SECRET_ACCESS_KEY": "dummy",
    }
    with start_gateway(policy, "--storage-root=s3://lake", env=store) as gateway:
        writer = Writer(gateway.address).stage_table()
        assert outcome(writer.create("EXTERNAL", location="s3a://lake/t")) == (503, "could-not-ask")
        writer.create("EXTERNAL", location="s3://lakeside/t").assert_denied("--storage-root")


def test_a_commit_is_not_passed_on_once_its_writer_has_hung_up(catalog, gateway):
    writer = Writer(gateway.address).made()
    body = json.dumps(writer.update_body(writer.stage(1)))
    asked, gone = threading.Event(), threading.Event()
    catalog.on_request = lambda: (asked.set(), gone.wait(60))
    host, port = gateway.address.split(":")
    with socket.create_connection((host, int(port))) as link:
        head = f"POST {API}{writer.update_path()} HTTP/1.1\r\nContent-Length: {len(body)}\r\n\r\n"
        link.sendall((head + body).encode())
        assert asked.wait(60)
    gone.set()
    gateway.await_log("the writer hung up")
    assert catalog.tables["unity", "s", writer.name].latest == 0


def test_the_gateway_needs_a_storage_root(catalog):
    command = [GATEWAY, f"--catalog={catalog.url}", "--listen=127.0.0.1:0"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert result.returncode == 2 and "--storage-root" in result.stderr
