"""Writes commits through a gate, as a client of S3 would."""

import http.client

from tests.support.over_http import Reply
from tests.support.tables import add, commit, metadata

POLICY = """
version: 1
names: [{location: "s3://lake/{schema}/{table}", name: "{schema}.{table}"}]
rules: [{name: bi-stays-readable, tables: ["bi.*"], deny_features: [changeDataFeed]}]
"""
FIRST = commit(
    {"protocol": {"minReaderVersion": 1, "minWriterVersion": 2}}, {"metaData": metadata()}
)
APPEND = commit(add())
FORBIDDEN = commit(
    {"protocol": {"minReaderVersion": 1, "minWriterVersion": 4}},
    {"metaData": metadata({"delta.enableChangeDataFeed": "true"})},
)
ONCE = {"If-None-Match": "*"}


def key(version, table="bi/t"):
    return f"{table}/_delta_log/{version:020}.json"


def send(gate, method, target, body=None, headers=None, tls=None):
    link = (
        http.client.HTTPSConnection(gate.address, timeout=120, context=tls)
        if tls
        else http.client.HTTPConnection(gate.address, timeout=120)
    )
    link.request(method, target, body, headers or {})
    response = link.getresponse()
    return Reply(response.status, response.headers, response.read())


def put(gate, version, text, table="bi/t"):
    return send(gate, "PUT", "/lake/" + key(version, table), text, ONCE)


def in_chunks(text, size=50):
    data = text.encode()
    pieces = [data[at : at + size] for at in range(0, len(data), size)]
    body = b"".join(b"%x;chunk-signature=ab\r\n%s\r\n" % (len(p), p) for p in [*pieces, b""])
    return body, {
        "Content-Encoding": "aws-chunked",
        "x-amz-content-sha256": "STREAMING-AWS4-HMAC-SHA256-PAYLOAD",
        "x-amz-decoded-content-length": len(data),
    }
