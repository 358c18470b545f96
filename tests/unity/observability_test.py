"""What an operator sees of a gateway."""

import json

from tests.support.operating import metric
from tests.support.server import running_server
from tests.unity.writer import DENIED_FEATURE, Writer


def decisions(gateway, log):
    gateway.process.terminate()
    assert gateway.process.wait(60) == 0
    return [json.loads(line) for line in log.read_text().splitlines()]


def test_each_verdict_is_counted_and_logged(start_gateway, policy, tmp_path):
    log = tmp_path / "decisions"
    with start_gateway(policy, "--metrics-listen=127.0.0.1:0", f"--decision-log={log}") as gateway:
        writer = Writer(gateway.address).made()
        writer.commit(1, DENIED_FEATURE).assert_denied()
        assert writer.commit(1).status == 200
        # A commit that lost its race is not checked, so it has no verdict.
        assert writer.commit(1, DENIED_FEATURE).status == 409
        expected = {
            'calls_total{rpc="Update",status="OK"}': 3,
            'calls_total{rpc="Other",status="OK"}': 1,
            'verdicts_total{rpc="Create",verdict="allowed"}': 1,
            'verdicts_total{rpc="Update",verdict="allowed"}': 1,
            'verdicts_total{rpc="Update",verdict="denied"}': 1,
            'findings_total{code="POLICY_FEATURE_DENIED",severity="error"}': 1,
            'last_reload_succeeded{files="policy"}': 1,
        }
        assert {series: metric(gateway, series) for series in expected} == expected
        lines = decisions(gateway, log)
    assert [(line["rpc"], line["verdict"], line["rules"]) for line in lines] == [
        ("Create", "allowed", []),
        ("Update", "denied", ["bi-stays-readable"]),
        ("Update", "allowed", []),
    ]
    assert {line["table_name"] for line in lines} == {"unity.s.bi_orders"}
    assert all(line["policy_digest"].startswith("sha256:") for line in lines)


def test_an_outage_of_the_server_is_no_denial(start_gateway, policy, tmp_path):
    log = tmp_path / "decisions"
    with (
        running_server(policy) as server,
        start_gateway(f"--server={server.address}", f"--decision-log={log}") as gateway,
    ):
        writer = Writer(gateway.address).made()
        writer.rename("orders").assert_denied("out of the rule")
        server.process.kill()
        server.process.wait()
        for reply in writer.commit(1), writer.rename("bi_sales"):
            assert reply.headers["delta-policy-outcome"] == "could-not-ask"
        verdicts = [line["verdict"] for line in decisions(gateway, log)]
    assert verdicts == ["allowed", "denied", "could-not-ask", "could-not-ask"]
