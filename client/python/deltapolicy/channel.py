"""Opens a channel that spreads calls over replicas, and rides out a restart."""

import ipaddress
import json

import grpc

_RETRY = {
    "maxAttempts": 5,
    "initialBackoff": "0.02s",
    "maxBackoff": "0.5s",
    "backoffMultiplier": 2,
    "retryableStatusCodes": ["UNAVAILABLE"],
}
_SERVICE_CONFIG = {
    "loadBalancingConfig": [{"round_robin": {}}],
    "methodConfig": [
        {"name": [{"service": "deltapolicy.v1.PolicyService"}], "retryPolicy": _RETRY}
    ],
}


def is_loopback(target: str) -> bool:
    host = target.removeprefix("dns:///").rpartition(":")[0].strip("[]")
    try:
        return (
            target.startswith("unix:")
            or host == "localhost"
            or ipaddress.ip_address(host).is_loopback
        )
    except ValueError:
        return False


def open_channel(
    target: str, credentials: grpc.ChannelCredentials | None, server_name: str | None
) -> grpc.Channel:
    options: list[tuple[str, str | int]] = [
        ("grpc.service_config", json.dumps(_SERVICE_CONFIG)),
        ("grpc.max_receive_message_length", 256 << 20),
        # gRPC would wait up to two minutes before it tried a restarted server again.
        ("grpc.max_reconnect_backoff_ms", 2000),
        # A load balancer drops an idle connection without a word, commonly after a minute.
        ("grpc.client_idle_timeout_ms", 10_000),
    ]
    if is_loopback(target):
        options.append(("grpc.enable_http_proxy", 0))
    if server_name:
        options.append(("grpc.ssl_target_name_override", server_name))
    if credentials is None:
        return grpc.insecure_channel(target, options)
    return grpc.secure_channel(target, credentials, options)
