"""A call that stays in flight, because its client gives the server no room for the response."""

import socket
import struct

from tests.support.server import Server

PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
DATA, HEADERS, SETTINGS, PING, WINDOW_UPDATE = 0, 1, 4, 6, 8
END_STREAM, ACK, END_HEADERS = 1, 1, 4
INITIAL_WINDOW_SIZE = 4
MAX_FRAME_BYTES = 16_384


class StalledCall:
    """Speaks just enough HTTP/2, since gRPC's clients always read their responses."""

    def __init__(self, server: Server, rpc: str, request: bytes) -> None:
        host, port = server.address.rsplit(":", 1)
        self._socket = socket.create_connection((host, int(port)), timeout=60)
        self._frames = self._socket.makefile("rb")
        self._socket.sendall(PREFACE)
        self._send(SETTINGS, 0, 0, struct.pack(">HI", INITIAL_WINDOW_SIZE, 0))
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
        # The server's first frames open its windows wide.
        self._read_until(WINDOW_UPDATE)
        self._send(HEADERS, END_HEADERS, 1, block)
        body = struct.pack(">BI", 0, len(request)) + request
        for start in range(0, len(body), MAX_FRAME_BYTES):
            self._send(DATA, 0, 1, body[start : start + MAX_FRAME_BYTES])
        self._send(DATA, END_STREAM, 1, b"")
        self._read_until(HEADERS)

    def finish(self) -> bytes:
        """Lets the response through, and returns its message."""
        for stream in (0, 1):
            self._send(WINDOW_UPDATE, 0, stream, struct.pack(">I", 1 << 30))
        return self._read_until(HEADERS)[5:]

    def __enter__(self) -> "StalledCall":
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
            if kind == wanted:
                return data
            if kind == DATA:
                data += payload
            elif kind in (SETTINGS, PING) and not flags & ACK:
                self._send(kind, ACK, 0, payload if kind == PING else b"")
