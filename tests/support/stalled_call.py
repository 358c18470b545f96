"""Calls that stay in flight, because their clients send nothing or read nothing."""

import collections
import socket
import struct
from typing import Self

from tests.support.server import Server

PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
DATA, HEADERS, SETTINGS, PING, WINDOW_UPDATE = 0, 1, 4, 6, 8
END_STREAM, ACK, END_HEADERS = 1, 1, 4
INITIAL_WINDOW_SIZE = 4
MAX_FRAME_BYTES, FIRST_WINDOW_BYTES = 16_384, 65_535


class _Connection:
    """Speaks just enough HTTP/2, since gRPC's clients always read their responses."""

    def __init__(self, server: Server) -> None:
        host, port = server.address.rsplit(":", 1)
        self._socket = socket.create_connection((host, int(port)), timeout=60)
        self._frames = self._socket.makefile("rb")
        # How much may be sent in all, by stream.
        self._windows = collections.defaultdict(lambda: FIRST_WINDOW_BYTES)
        self._socket.sendall(PREFACE)
        self._send(SETTINGS, 0, 0, struct.pack(">HI", INITIAL_WINDOW_SIZE, 0))
        self._read_until(SETTINGS)
        self._send(SETTINGS, ACK, 0, b"")

    def _open(self, stream: int, rpc: str) -> None:
        headers = {
            ":method": "POST",
            ":scheme": "http",
            ":path": f"/deltapolicy.v1.PolicyService/{rpc}",
            ":authority": "localhost",
            "content-type": "application/grpc",
            "te": "trailers",
        }
        block = b"".join(
            b"\0%c%s%c%s" % (len(key), key.encode(), len(value), value.encode())
            for key, value in headers.items()
        )
        self._send(HEADERS, END_HEADERS, stream, block)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._frames.close()
        self._socket.close()

    def _send(self, kind: int, flags: int, stream: int, payload: bytes) -> None:
        self._socket.sendall(
            len(payload).to_bytes(3) + struct.pack(">BBI", kind, flags, stream) + payload
        )

    def _read_until(self, wanted: int) -> bytes:
        """Reads up to a frame of this kind, and returns the data on the way."""
        data = b""
        while True:
            head = self._frames.read(9)
            assert len(head) == 9, "the server closed the connection"
            kind, flags, payload = head[3], head[4], self._frames.read(int.from_bytes(head[:3]))
            if kind == WINDOW_UPDATE:
                self._windows[int.from_bytes(head[5:])] += int.from_bytes(payload)
            if kind == SETTINGS:
                first = dict(struct.iter_unpack(">HI", payload)).get(INITIAL_WINDOW_SIZE)
                self._windows[1] += first - FIRST_WINDOW_BYTES if first else 0
            if kind == wanted:
                return data
            if kind == DATA:
                data += payload
            elif kind in (SETTINGS, PING) and not flags & ACK:
                self._send(kind, ACK, 0, payload if kind == PING else b"")


class StalledCall(_Connection):
    """It gives the server no room for the response."""

    def __init__(self, server: Server, rpc: str, request: bytes) -> None:
        super().__init__(server)
        self._open(1, rpc)
        body = struct.pack(">BI", 0, len(request)) + request
        for start in range(0, len(body), MAX_FRAME_BYTES):
            while min(start + MAX_FRAME_BYTES, len(body)) > min(self._windows[0], self._windows[1]):
                self._read_until(WINDOW_UPDATE)
            self._send(DATA, 0, 1, body[start : start + MAX_FRAME_BYTES])
        self._send(DATA, END_STREAM, 1, b"")
        self._read_until(HEADERS)

    def finish(self) -> bytes:
        """Lets the response through, and returns its message."""
        for stream in (0, 1):
            self._send(WINDOW_UPDATE, 0, stream, struct.pack(">I", 1 << 30))
        return self._read_until(HEADERS)[5:]


class SilentStreams(_Connection):
    def __init__(self, server: Server, count: int) -> None:
        super().__init__(server)
        for number in range(count):
            self._open(2 * number + 1, "ValidateCommitStream")
