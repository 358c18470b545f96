"""Work, memory and connections stay bounded, whatever callers and files do."""

import contextlib
import functools
import json
import signal
import socket
import subprocess

import grpc
import pytest

from tests.support.failures import failure_of
from tests.support.operating import eventually, metric
from tests.support.over_http import HTTP_ON, JSON, SERVICE, connect, http_port, send
from tests.support.server import SERVER, is_sanitized, running_server
from tests.support.tables import call, column, errors, request, schema, struct, table

METRICS = "--metrics-listen=127.0.0.1:0"
ALTERS = "ALTER TABLE t ALTER COLUMN id COMMENT 'c';" * 5000
# Far longer than it takes to see that its caller has gone.
LONG_WORK = {
    "items": [{"checkSql": {"files": [{"text": "CREATE TABLE t (id INT) USING delta;" + ALTERS}]}}]
    * 70
}


def ended(server, status):
    return metric(server, f'calls_total{{rpc="Batch",status="{status}"}}')


def await_work(server):
    idle = server.cpu_seconds()
    eventually(lambda: server.cpu_seconds() > idle + 0.5)


def test_a_struct_that_is_listed_again_and_again_is_walked_once():
    hollow = struct(*(column(f"f{n}", struct()) for n in range(20_000)))
    create = {
        "schemaString": schema(column("s", hollow), column("id")),
        "properties": {"delta.dataSkippingStatsColumns": ",".join(["s"] * 200_000 + ["id"] * 2)},
    }
    with running_server() as server:
        found = errors(call(server.stub(), "PlanTableChange", create=create))
    assert [name for code, name in found if code == "DELTA_DUPLICATE_DATA_SKIPPING_COLUMNS"] == [
        "id"
    ]


def test_small_requests_that_would_multiply_their_work_are_refused():
    listed = {"delta.dataSkippingStatsColumns": ",".join(["id"] * 100_000)}
    rename = {
        "current": table(config=listed),
        "renameColumn": {"column": "id", "newName": "n" * 100_000},
    }
    settings = {f"spark.databricks.k{n}": "1" for n in range(10_000)}
    script = "CREATE TABLE t (a INT) USING delta; DROP TABLE t;" * 40_000
    with running_server() as server:
        for rpc, fields in [
            ("PlanTableChange", rename),
            ("CheckSql", {"files": [{"text": script}], "sessionConf": settings}),
        ]:
            assert (
                failure_of(functools.partial(call, server.stub(), rpc, **fields)).reason
                == "LIMIT_EXCEEDED"
            )


def test_work_stops_when_its_grpc_caller_cancels():
    with running_server(METRICS) as server:
        pending = server.stub().Batch.future(request("Batch", **LONG_WORK), timeout=600)
        await_work(server)
        pending.cancel()
        eventually(lambda: ended(server, "CANCELLED") + ended(server, "OK"))
        assert ended(server, "CANCELLED") == 1


def test_a_server_at_its_count_of_calls_refuses_long_work_first_and_recovers():
    with running_server("--max-concurrent-calls=2") as server:
        stub = server.stub()
        pending = stub.Batch.future(request("Batch", **LONG_WORK), timeout=600)
        await_work(server)
        failure = failure_of(lambda: call(stub, "Batch"))
        assert (failure.code, failure.reason) == (grpc.StatusCode.RESOURCE_EXHAUSTED, "SERVER_BUSY")
        assert "--max-concurrent-calls" in failure.message
        assert call(stub, "ListFeatures").features
        pending.cancel()
        eventually(lambda: stub.Batch.future(request("Batch"), timeout=60).exception() is None)


def test_work_stops_at_an_http_deadline_and_when_the_caller_hangs_up():
    with running_server(METRICS, HTTP_ON) as server:
        link = connect(server)
        late = send(link, "Batch", LONG_WORK, JSON | {"Connect-Timeout-Ms": "50"})
        assert late.summary() == (504, "deadline_exceeded", "CALL_ENDED")
        link.request("POST", SERVICE + "Batch", json.dumps(LONG_WORK), JSON)
        link.close()
        eventually(lambda: ended(server, "CANCELLED") + ended(server, "OK"))
        assert ended(server, "CANCELLED") == 1


def test_the_drain_timeout_ends_work_that_is_under_way():
    with running_server("--drain-timeout=0") as server:
        pending = server.stub().Batch.future(request("Batch", **LONG_WORK), timeout=600)
        await_work(server)
        server.process.terminate()
        assert server.process.wait(60) == 0
        assert pending.exception().code() == grpc.StatusCode.UNAVAILABLE


def test_idle_connections_block_neither_metrics_nor_the_drain():
    with (
        running_server(METRICS, HTTP_ON, "--drain-timeout=600") as server,
        contextlib.ExitStack() as stack,
    ):
        ports = server.address.split(":")[1], http_port(server), server.await_log(r":(\d+)/metrics")
        for port in ports:
            for _ in range(80):
                stack.enter_context(socket.create_connection(("127.0.0.1", int(port))))
        call(server.stub(), "Batch")
        assert ended(server, "OK") == 1
        server.process.terminate()
        assert server.process.wait(60) == 0


def test_a_batch_is_refused_once_its_answers_outgrow_the_memory():
    batch = request("Batch", items=[{"classifyKeys": {"keys": [""] * 10_000}}])
    small = type(batch)(items=[batch.items[0]] * 5)
    large = type(batch)(items=[batch.items[0]] * 99)
    with running_server("--max-request-bytes=2000000", "--max-memory-mib=100") as server:
        idle = server.peak_megabytes()
        assert len(server.stub().Batch(small, timeout=120).results) == 5
        failure = failure_of(lambda: server.stub().Batch(large, timeout=120))
        assert (failure.reason, failure.findings[0].subject) == ("LIMIT_EXCEEDED", "items")
        assert is_sanitized() or server.peak_megabytes() - idle < 100


def refusal_of(path, text):
    path.write_text(text)
    command = [SERVER, "--listen=127.0.0.1:0", f"--policy={path}"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=240)
    assert result.returncode == 1
    return result.stderr


def test_aliases_cannot_blow_a_policy_up(tmp_path):
    text = f"version: 1\nrules:\n- name: a\n  tables: [&big {'x' * 100_000}{', *big' * 5000}]\n"
    assert "with its aliases expanded, is too large" in refusal_of(tmp_path / "policy", text)


def many_rules(count, first=0):
    rule = "- {{name: r{0}, tables: ['prod.team{0}.*'], require_properties: {{owner: team{0}}}}}\n"
    return "version: 1\nrules:\n" + "".join(map(rule.format, range(first, count)))


@pytest.mark.parametrize(
    "glob", ["prod.team1234.t", "prod.team1234.*", "*.team1234.t", "prod.team?234.t"]
)
def test_one_contradiction_is_found_among_many_rules(tmp_path, glob):
    late = f"- {{name: late, tables: ['{glob}'], require_properties: {{owner: other}}}}\n"
    faults = refusal_of(tmp_path / "policy", many_rules(1300, first=1000) + late)
    assert "the rule 'late' contradicts 'r1234'" in faults
    assert glob[0] == "*" or faults.count("contradicts") == 1


def test_sigterm_does_not_wait_for_a_reload(tmp_path):
    path = tmp_path / "policy"
    path.write_text(many_rules(1))
    with running_server(f"--policy={path}", "--reload-interval=0") as server:
        path.write_text(many_rules(150_000))
        server.process.send_signal(signal.SIGHUP)
        await_work(server)
        server.process.terminate()
        assert server.process.wait(60) == 0
        assert "stopped" in server.log() and "the policy" not in server.log()
