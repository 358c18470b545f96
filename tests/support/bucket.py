"""Stands in for S3 on loopback, in memory. It checks no signature."""

import contextlib
import hashlib
import http.server
import re
import ssl
import threading
import urllib.parse
from xml.sax.saxutils import escape

PAGE = 1000


def credentials(endpoint):
    return {
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ENDPOINT_URL_S3": endpoint,
        "AWS_REGION": "us-east-1",
        "AWS_SECRET_ACCESS_KEY": "dummy",
    }


def etag(content):
    return f'"{hashlib.md5(content).hexdigest()}"'


def without_chunks(body):
    data = b""
    while size := int(re.match(rb"[0-9a-f]+", body)[0], 16):
        body = body.partition(b"\r\n")[2]
        data, body = data + body[:size], body[size + 2 :]
    return data


class Bucket:
    """The bucket `lake`, by path or as lake.localhost."""

    def __init__(self):
        self.url, self.objects, self.requests = "", {}, []
        self.lock = threading.Lock()
        # It gets each request's method and target, and may block.
        self.on_request = lambda method, target: None

    def answer(self, method, target, headers, body):
        self.requests.append((method, target, headers))
        self.on_request(method, target)
        path, _, query = target.partition("?")
        path = urllib.parse.unquote(path)
        if headers["Host"].startswith("lake."):
            path = "/lake" + path
        bucket, _, key = path[1:].partition("/")
        if bucket != "lake":
            return 404, {}, b"<Error><Code>NoSuchBucket</Code><Message>None</Message></Error>"
        with self.lock:
            if method == "GET" and not key:
                return 200, {}, self.listing(dict(urllib.parse.parse_qsl(query)))
            if method == "PUT":
                return self.put(key, headers, body)
            if method in ("DELETE", "POST"):
                self.objects.pop(key, None)
                return 204, {}, b""
            if key not in self.objects:
                return 404, {}, b"<Error><Code>NoSuchKey</Code></Error>"
            content = self.objects[key]
        if wanted := re.fullmatch(r"bytes=(\d+)-(\d+)", headers.get("Range", "")):
            return 206, {}, content[int(wanted[1]) : int(wanted[2]) + 1]
        return 200, {}, content

    def put(self, key, headers, body):
        if headers["If-None-Match"] and key in self.objects:
            return 412, {}, b"<Error><Code>PreconditionFailed</Code></Error>"
        chunked = headers.get("x-amz-content-sha256", "").startswith("STREAMING-")
        self.objects[key] = without_chunks(body) if chunked else body
        return 200, {"ETag": etag(self.objects[key])}, b""

    def listing(self, query):
        prefix = query.get("prefix", "")
        after = query.get("continuation-token") or query.get("start-after", "")
        keys = sorted(k for k in self.objects if k.startswith(prefix) and k > after)
        keys = [key for key in keys if "/" not in key[len(prefix) :]]
        entries = "".join(
            f"<Contents><Key>{escape(key)}</Key><Size>{len(self.objects[key])}</Size>"
            f"<ETag>{etag(self.objects[key])}</ETag></Contents>"
            for key in keys[:PAGE]
        )
        token = keys[PAGE - 1] if len(keys) > PAGE else ""
        return (
            f"<ListBucketResult><Name>lake</Name>{entries}"
            f"<IsTruncated>{str(bool(token)).lower()}</IsTruncated>"
            f"<NextContinuationToken>{token}</NextContinuationToken></ListBucketResult>"
        ).encode()


@contextlib.contextmanager
def running_bucket(tls=None):
    """`tls` has the paths of a certificate and its key."""
    bucket = Bucket()

    class Handler(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def serve(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, headers, reply = bucket.answer(self.command, self.path, self.headers, body)
            self.send_response(status)
            for name, value in (headers | {"Content-Length": len(reply)}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(b"" if self.command == "HEAD" else reply)

        do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = serve

        def handle(self):
            with contextlib.suppress(ConnectionError, ssl.SSLError):
                super().handle()

        def log_message(self, *_):
            pass

    class Listener(http.server.ThreadingHTTPServer):
        request_queue_size = 128

    with Listener(("127.0.0.1", 0), Handler) as server:
        if tls:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*tls)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        bucket.url = f"{'https' if tls else 'http'}://localhost:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield bucket
        finally:
            server.shutdown()
