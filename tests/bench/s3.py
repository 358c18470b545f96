"""The gate for S3, beside nginx as a plain proxy."""

import contextlib
import http.client
import http.server
import os
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from tests.bench import load, report
from tests.bench.report import Row, Run, require
from tests.interop.s3 import nginx
from tests.interop.s3.lake import POLICY, running_lake
from tests.interop.scan import stores
from tests.support.operating import free_port
from tests.support.server import S3_GATE, running_server

PART_BYTES = 10_000_000
PARTS = 100
UPLOADERS = 4
DELAY = 0.02
PEER = "nginx as a plain proxy"
APPEND = """
import time
def append():
    start = time.perf_counter()
    write_deltalake(table, rows(1), mode="append")
    return time.perf_counter() - start
write_deltalake(ROOT + "/bi/t", rows(0))
table = DeltaTable(ROOT + "/bi/t")
"""


class _Sink(http.server.BaseHTTPRequestHandler):
    """A store so cheap that the proxies show. Unlike nginx, it answers only after the last byte."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_PUT(self) -> None:
        buffer, size, got = memoryview(bytearray(1 << 20)), int(self.headers["Content-Length"]), 0
        while got < size and (count := self.rfile.readinto(buffer[: size - got])):
            got += count
        reply = b"%d" % got
        self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(reply), reply))


@contextlib.contextmanager
def _sink() -> Iterator[int]:
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), _Sink) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


def _seconds_to_upload(port: int, part: str) -> float:
    def upload(first: int) -> None:
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        with contextlib.closing(connection), open(part, "rb") as body:
            for number in range(first, PARTS, UPLOADERS):
                connection.putrequest("PUT", f"/lake/t/part-{number}.parquet")
                connection.putheader("Content-Length", str(PART_BYTES))
                connection.endheaders()
                connection.sock.sendfile(body, 0)
                reply = connection.getresponse()
                require(reply.read() == b"%d" % PART_BYTES, f"an upload got {reply.status}")

    start = time.perf_counter()
    with ThreadPoolExecutor(UPLOADERS) as pool:
        list(pool.map(upload, range(UPLOADERS)))
    return time.perf_counter() - start


def _uploads(run: Run) -> list[Row]:
    part = run.scratch / "part"
    part.write_bytes(os.urandom(PART_BYTES))
    port = free_port()
    with _sink() as store:
        proxy = f"""
            upstream store {{ server 127.0.0.1:{store}; keepalive 8; }}
            server {{
                listen 127.0.0.1:{port}; client_body_buffer_size 256k;
                location / {{
                    proxy_pass http://store; proxy_http_version 1.1; proxy_set_header Connection "";
                    proxy_request_buffering off;
                }}
            }}"""
        with (
            nginx.running(run.scratch / "proxy", port, proxy),
            running_server(f"--endpoint=http://127.0.0.1:{store}", binary=S3_GATE) as gate,
        ):
            ports = int(gate.address.split(":")[1]), port, store
            rounds = [
                [_seconds_to_upload(each, str(part)) for each in ports]
                for _ in range(1 + run.scaled(5))
            ]
            peak = load.memory_bytes(gate.process.pid, "VmHWM")
    ours, theirs, direct = zip(*rounds[1:], strict=True)
    return [
        report.speedup("1 GB of uploads", ours, PEER, theirs),
        report.speedup("The same", ours, "no proxy", direct),
        report.memory("The gate's peak memory in them", peak),
    ]


def _appends(run: Run) -> list[Row]:
    with running_lake(run.scratch) as lake:
        slow = stores.Proxy(lake.port, DELAY)
        env = {"AWS_ENDPOINT_URL": slow.url}
        with (
            lake.job("gated", POLICY, env=env) as gated,
            lake.job("bare", gated=False, env=env) as bare,
        ):

            def append(job) -> tuple[float, int]:
                before = len(slow.requests)
                return job("append()"), len(slow.requests) - before

            gated(APPEND), bare(APPEND)
            rounds = [(*append(gated), *append(bare)) for _ in range(1 + run.scaled(20))]
            lake.check_all_were_checked(gated, "gated")
    ours, our_requests, theirs, their_requests = zip(*rounds[1:], strict=True)
    more = max(a - b for a, b in zip(our_requests, their_requests, strict=True))
    return [
        report.cost("A warm append, with 20 ms added to each request", ours, "no gate", theirs),
        Row(
            "Its requests to the store",
            str(max(our_requests)),
            "no gate",
            str(max(their_requests)),
            f"{more} more",
        ),
    ]


def beside_nginx(run: Run) -> list[Row]:
    return _uploads(run) + _appends(run)
