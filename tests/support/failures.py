"""Reads the details of a failed call."""

from collections.abc import Callable
from dataclasses import dataclass

import grpc
from google.rpc import error_details_pb2, status_pb2

from tests.support.server import finding_api


@dataclass
class Failure:
    code: grpc.StatusCode
    message: str
    reason: str
    findings: list
    omitted: int


def failure_of(attempt: Callable[[], object]) -> Failure:
    try:
        attempt()
    except grpc.RpcError as error:
        trailers = dict(error.trailing_metadata() or ())
        status = status_pb2.Status.FromString(trailers.get("grpc-status-details-bin", b""))
        info, refusal = error_details_pb2.ErrorInfo(), finding_api.Refusal()
        for detail in status.details:
            detail.Unpack(info)
            detail.Unpack(refusal)
        return Failure(
            error.code(), error.details(), info.reason, list(refusal.findings), refusal.omitted
        )
    raise AssertionError("the call succeeded")
