"""No way of writing to a commit's key goes unchecked, and other requests go on."""

import pytest

from tests.s3.writer import APPEND, FORBIDDEN, in_chunks, key, send

PATH = "/lake/" + key(1)
NAME = f"{1:020}.json"


def writes(bucket):
    return [target for method, target, _ in bucket.requests if method not in ("GET", "HEAD")]


@pytest.mark.parametrize(
    "target",
    [
        "{store}" + PATH,
        "{virtual}/" + key(1),
        "/lake/bi%2Ft%2F%5Fdelta_log%2f%30" + NAME[1:].replace(".", "%2E"),
        PATH + "?X-Amz-Algorithm=AWS4-HMAC-SHA256&X-Amz-Signature=ab&x-id=PutObject",
    ],
)
def test_each_spelling_of_a_put_is_checked(bucket, gate, target):
    target = target.format(store=bucket.url, virtual=bucket.url.replace("//", "//lake."))
    assert b"POLICY_FEATURE_DENIED" in send(gate, "PUT", target, FORBIDDEN).body
    assert send(gate, "PUT", target, APPEND).status == 200
    assert bucket.objects[key(1)] == APPEND.encode()


def test_an_aws_chunked_body_is_checked_as_it_will_be_stored(bucket, gate):
    assert b"POLICY_FEATURE_DENIED" in send(gate, "PUT", PATH, *in_chunks(FORBIDDEN)).body
    body, headers = in_chunks(APPEND)
    for broken in (body[:-30], body + b"2\r\n{}\r\n0\r\n\r\n", b"x" + body):
        assert b"aws-chunked" in send(gate, "PUT", PATH, broken, headers).body
    assert send(gate, "PUT", PATH, body, headers).status == 200
    assert bucket.objects[key(1)] == APPEND.encode()


def test_what_cannot_be_checked_is_refused(bucket, gate):
    virtual = bucket.url.replace("//", "//other.")
    for method, target, headers in [
        ("POST", PATH + "?uploads", {}),
        ("PUT", PATH + "?partNumber=1&uploadId=a", {}),
        ("POST", PATH + "?%75ploadId=a", {}),
        ("PUT", PATH + "?x-amz-copy-source=lake/a", {}),
        ("PUT", PATH + "?renameObject", {}),
        ("PUT", PATH, {"X-Amz-Copy-Source": "lake/a"}),
        ("PUT", PATH, {"x-amz-write-offset-bytes": "0"}),
        ("PUT", PATH, {"If-Match": "abc"}),
        ("PUT", PATH, {"If-None-Match": "abc"}),
        ("PUT", PATH, {"Content-Encoding": "gzip"}),
        ("PATCH", PATH, {}),
        ("GET", PATH, {"X-HTTP-Method-Override": "PUT"}),
        ("POST", "/lake", {"Content-Type": "multipart/form-data; boundary=a"}),
        ("PUT", "/lake/a.tar", {"X-Amz-Meta-Snowball-Auto-Extract": "true"}),
        ("PUT", PATH + "/", {}),
        ("PUT", PATH + "#a", {}),
        ("PUT", PATH + "%00", {}),
        ("PUT", "/lake/bi/t/_delta_log/1.json", {}),
        ("PUT", f"/lake/bi/t/_delta_log//{NAME}", {}),
        ("PUT", f"/lake/bi/t/_delta_log/a/../{NAME}", {}),
        ("PUT", f"/lake/bi/t/_delta_log%5C{NAME}", {}),
        ("PUT", f"/lake/bi/t/%255Fdelta_log/{NAME}", {}),
        ("PUT", f"/lake/dev/../bi/t/_delta_log/{NAME}", {}),
        ("PUT", virtual + PATH, {}),
    ]:
        reply = send(gate, method, target, APPEND, headers)
        assert (reply.status, b"DeltaPolicyDenied" in reply.body) == (400, True), (target, headers)
    assert writes(bucket) == []


def test_checkpoints_cleanup_and_data_go_on(bucket, gate):
    log = "/lake/bi/t/_delta_log/"
    requests = [
        ("PUT", log),
        ("PUT", log + "_last_checkpoint"),
        ("PUT", f"{log}{1:020}.crc"),
        ("PUT", f"{log}{1:020}.checkpoint.parquet"),
        ("POST", f"{log}{1:020}.checkpoint.parquet?uploads"),
        ("PUT", f"{log}{1:020}.checkpoint.80a083e8-7026-4e79-81be-64bd76c43a11.json"),
        ("PUT", f"{log}{1:020}.{2:020}.compacted.json"),
        ("PUT", "/lake/bi/t/day=a%252Fb+c//part-0.parquet"),
        ("PUT", "/lake/orders_delta_log/url=a//b/1.json"),
        ("DELETE", "/lake/" + key(0)),
        ("POST", "/lake?delete"),
    ]
    assert {send(gate, *each, "bytes").status for each in requests} == {200, 204}
    assert writes(bucket) == [target for _, target in requests]


def test_a_bucket_in_the_host_is_refused_where_the_key_could_name_another(bucket, start_gate):
    with start_gate("--storage-root=s3://lake") as gate:
        target = bucket.url.replace("//", "//lake.") + "/" + key(1)
        assert b"path-style" in send(gate, "PUT", target, APPEND).body
        assert send(gate, "PUT", PATH, APPEND).status == 200
