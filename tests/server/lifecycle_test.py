import contextlib
import json

import grpc

from tests.support.operating import grpcurl, under_load
from tests.support.server import CHANNEL_OPTIONS, api, running_server, services
from tests.support.stalled_call import StalledCall
from tests.support.tables import add, commit, errors, remove, request, table

RETRIES = {
    "maxAttempts": 5,
    "initialBackoff": "0.02s",
    "maxBackoff": "0.5s",
    "backoffMultiplier": 2,
    "retryableStatusCodes": ["UNAVAILABLE"],
}
ROUND_ROBIN = {
    "loadBalancingConfig": [{"round_robin": {}}],
    "methodConfig": [{"name": [{}], "retryPolicy": RETRIES}],
}


def test_sigterm_turns_health_off_while_calls_are_still_answered():
    with running_server("--drain-delay=600") as server:
        server.process.terminate()
        server.await_log("draining")
        assert (
            "NOT_SERVING"
            in grpcurl("-plaintext", server.address, "grpc.health.v1.Health/Check").stdout
        )
        assert server.stub().ListFeatures(api.ListFeaturesRequest(), timeout=60).features


def test_a_call_in_flight_finishes_before_the_exit():
    with running_server("--drain-timeout=600") as server:
        with StalledCall(server, "ListFeatures", b"") as stalled:
            server.process.terminate()
            server.await_log("draining")
            assert len(api.ListFeaturesResponse.FromString(stalled.finish()).features) == 32
        assert server.process.wait(60) == 0


def test_a_call_that_never_finishes_does_not_hold_the_exit():
    with running_server("--drain-timeout=0.1") as server, StalledCall(server, "ListFeatures", b""):
        server.process.terminate()
        assert server.process.wait(60) == 0


def drain_under_load(drained, left):
    target = f"ipv4:{drained.address},{left.address}"
    options = [*CHANNEL_OPTIONS, ("grpc.lb_policy_name", "round_robin")]
    with grpc.insecure_channel(target, options) as channel:
        stub = services.PolicyServiceStub(channel)
        asked = api.ClassifyKeysRequest(keys=["a"])
        with under_load(lambda _: stub.ClassifyKeys(asked, timeout=60), 8) as load:
            load.await_calls(100)
            drained.process.terminate()
            assert drained.process.wait(60) == 0
            load.await_calls(50)


def test_a_drain_needs_no_retry_policy_to_lose_no_call():
    # A call must cross the GOAWAY to be at risk, so this takes several drains.
    with running_server() as left:
        for _ in range(8):
            with running_server() as drained:
                drain_under_load(drained, left)


def test_no_call_is_lost_when_one_of_three_replicas_is_killed_and_one_drained():
    with contextlib.ExitStack() as stack:
        killed, drained, left = (stack.enter_context(running_server()) for _ in range(3))
        target = "ipv4:" + ",".join(each.address for each in (killed, drained, left))
        options = [*CHANNEL_OPTIONS, ("grpc.service_config", json.dumps(ROUND_ROBIN))]
        stub = services.PolicyServiceStub(
            stack.enter_context(grpc.insecure_channel(target, options))
        )

        def ask(number):
            bad = number % 2 == 1
            current = table(config={"delta.appendOnly": "true"}, version=number)
            asked = request(
                "ValidateCommit", current=current, commitJson=commit(remove() if bad else add())
            )
            response = stub.ValidateCommit(asked, timeout=60)
            assert (bool(errors(response)), response.table.version) == (
                bad,
                0 if bad else number + 1,
            )

        with under_load(ask) as load:
            load.await_calls(500)
            killed.process.kill()
            load.await_calls(500)
            drained.process.terminate()
            assert drained.process.wait(60) == 0
            load.await_calls(500)
