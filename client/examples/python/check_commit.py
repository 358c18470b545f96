"""Asks a server about a table's commit files, in order from the first.

usage: check_commit.py HOST:PORT COMMIT_FILE...
Exits with 0 when all are allowed, 1 when one is denied, 2 on bad usage, 3 when it could not ask.
"""

import pathlib
import sys
from collections.abc import Iterable

import grpc
from deltapolicy.v1 import finding_pb2, policy_service_pb2, policy_service_pb2_grpc
from grpc_status import rpc_status

ALLOWED, DENIED, BAD_USAGE, COULD_NOT_ASK = range(4)
DEADLINE_SECONDS = 5


def refusal_of(error: grpc.RpcError) -> finding_pb2.Refusal | None:
    """The server's reasons, when the status is its final answer and not an outage."""
    status = rpc_status.from_call(error)
    refusal = finding_pb2.Refusal()
    return refusal if status and any(each.Unpack(refusal) for each in status.details) else None


def deny(findings: Iterable[finding_pb2.Finding]) -> int:
    print("denied")
    for finding in findings:
        print(f"{finding.code}: {finding.message}")
    return DENIED


def check(stub: policy_service_pb2_grpc.PolicyServiceStub, commits: list[bytes]) -> int:
    current = None
    for commit in commits:
        request = policy_service_pb2.ValidateCommitRequest(
            table_name="demo.orders", current=current, commit_bytes=commit
        )
        try:
            response = stub.ValidateCommit(request, timeout=DEADLINE_SECONDS)
        except grpc.RpcError as error:
            if refusal := refusal_of(error):
                return deny(refusal.findings)
            print(f"could not ask: {error.code().name}: {error.details()}", file=sys.stderr)
            return COULD_NOT_ASK
        # `if response.verdict` would be true for VERDICT_DENIED too.
        if response.verdict != finding_pb2.VERDICT_ALLOWED:
            return deny(response.findings)
        current = response.table
    print("allowed")
    return ALLOWED


def main(arguments: list[str]) -> int:
    if len(arguments) < 2:
        print(__doc__, file=sys.stderr)
        return BAD_USAGE
    try:
        commits = [pathlib.Path(name).read_bytes() for name in arguments[1:]]
    except OSError as error:
        print(error, file=sys.stderr)
        return BAD_USAGE
    with grpc.insecure_channel(arguments[0]) as channel:
        return check(policy_service_pb2_grpc.PolicyServiceStub(channel), commits)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
