import grpc
import pytest

from tests.support.failures import failure_of
from tests.support.operating import eventually
from tests.support.server import running_server
from tests.support.stalled_call import StalledCall
from tests.support.tables import (
    add,
    call,
    column,
    commit,
    errors,
    listing,
    metadata,
    request,
    schema,
    struct,
    table,
)

EXHAUSTED = grpc.StatusCode.RESOURCE_EXHAUSTED


@pytest.fixture(scope="module")
def stub():
    with running_server() as server:
        yield server.stub()


def keys(count):
    return {f"key{n}": "" for n in range(count)}


def nested(depth):
    kind = "integer"
    for _ in range(depth - 1):
        kind = struct(column("a", kind))
    return [column("a", kind)]


@pytest.mark.parametrize(
    "rpc, limit, fields",
    [
        ("ValidateProperties", 10_000, lambda n: {"properties": keys(n)}),
        ("MergeSessionDefaults", 10_000, lambda n: {"sessionConf": keys(n)}),
        ("ClassifyKeys", 10_000, lambda n: {"keys": list(keys(n))}),
        ("DiffProperties", 10_000, lambda n: {"table": table(), "desiredProperties": keys(n)}),
        (
            "ValidateCommit",
            10_000,
            lambda n: {"current": table(), "commitJson": commit({"metaData": metadata(keys(n))})},
        ),
        ("PlanTableChange", 100, lambda n: {"create": {"schemaString": schema(*nested(n))}}),
        (
            "ValidateCommit",
            100,
            lambda n: {"current": table(columns=nested(n)), "commitJson": commit()},
        ),
        (
            "ValidateCommit",
            4096,
            lambda n: {"tableName": "t" * n, "current": table(), "commitJson": commit()},
        ),
        ("CheckCompatibility", 64, lambda n: {"table": table(listing(*keys(n)))}),
        ("CheckCompatibility", 256, lambda n: {"table": table(listing("f" * n))}),
        ("Batch", 1000, lambda n: {"items": [{"classifyKeys": {}}] * n}),
    ],
)
def test_a_request_at_a_limit_is_answered_and_one_past_it_refused(stub, rpc, limit, fields):
    response = call(stub, rpc, **fields(limit))
    assert not getattr(response, "findings", [])
    failure = failure_of(lambda: call(stub, rpc, **fields(limit + 1)))
    assert (failure.code, failure.reason) == (EXHAUSTED, "LIMIT_EXCEEDED")
    assert str(limit) in failure.message


def test_a_request_may_have_16_mib(stub):
    def send(size):
        return call(
            stub, "ValidateCommit", current=table(), commitJson=commit(add(tags={"a": "x" * size}))
        )

    assert errors(send((16 << 20) - 1000)) == []
    assert failure_of(lambda: send(16 << 20)).code == EXHAUSTED


def test_findings_are_capped_and_errors_come_first():
    properties = {"appendOnly": "", "delta.a": "", "delta.b": "", "delta.c": ""}
    with running_server("--max-findings=2") as server:
        findings = call(server.stub(), "ValidateProperties", properties=properties).findings
    assert [each.subject for each in findings] == ["delta.a", "delta.b", ""]
    assert findings[-1].message == "2 more findings are not shown."


def test_a_server_at_its_memory_refuses_at_once_and_recovers():
    large = request("ClassifyKeys", keys=["k" * 900_000])
    with running_server("--max-request-bytes=1000000", "--max-memory-mib=46") as server:
        stub = server.stub()
        with StalledCall(server, "ClassifyKeys", large.SerializeToString()):
            failure = failure_of(lambda: stub.ClassifyKeys(large, timeout=60))
        assert (failure.code, failure.reason, failure.findings) == (EXHAUSTED, "SERVER_BUSY", [])
        assert "--max-memory-mib" in failure.message
        eventually(lambda: stub.ClassifyKeys.future(large, timeout=60).exception() is None)
