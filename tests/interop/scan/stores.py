"""Real object stores on loopback, and a proxy that delays, counts and stalls requests."""

import asyncio
import base64
import contextlib
import json
import os
import pathlib
import subprocess
import threading
import time
import urllib.parse
import urllib.request

from pyarrow import fs

from tests.interop import packages
from tests.support.operating import free_port

FAKE_GCS = "github.com/fsouza/fake-gcs-server@v1.56.1"
CLOSED = "http://127.0.0.1:9"
# No SDK may look for real credentials.
ENVIRONMENT = {
    "AWS_ACCESS_KEY_ID": "dummy",
    "AWS_SECRET_ACCESS_KEY": "dummy",
    "AWS_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ALLOW_HTTP": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_ENDPOINT_URL": CLOSED,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "AZURE_TOKEN_CREDENTIALS": "EnvironmentCredential",
    "GOOGLE_APPLICATION_CREDENTIALS": os.devnull,
    "STORAGE_EMULATOR_HOST": CLOSED,
}
for name in [name for name in os.environ if name.startswith(("AWS_", "AZURE_"))]:
    del os.environ[name]
os.environ |= ENVIRONMENT
IDENTITIES = {
    "dummy": ["Admin", "Read", "Write", "List"],
    "lister": ["List"],
    "reader": ["Read", "List"],
}


@contextlib.contextmanager
def serving(command, first_request, **how):
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **how)
    try:
        deadline = time.monotonic() + 90
        while True:
            try:
                first_request()
                break
            except OSError:
                if time.monotonic() > deadline or process.poll() is not None:
                    raise
                time.sleep(0.5)
        yield
    finally:
        process.kill()
        process.wait()


def install_seaweedfs():
    listed = pathlib.Path(__file__).with_name("environment.yml")
    install = f'source bazel/environment.sh; ensure_environment stores "{listed}"'
    return subprocess.check_output(["bash", "-c", install], text=True).strip() + "/bin/weed"


@contextlib.contextmanager
def seaweedfs(folder):
    """Gives the port and a file system of an S3 server with the bucket `lake`."""
    program = install_seaweedfs()
    folder.mkdir()
    identities = [
        {"name": key, "credentials": [{"accessKey": key, "secretKey": "dummy"}], "actions": actions}
        for key, actions in IDENTITIES.items()
    ]
    (folder / "s3.json").write_text(json.dumps({"identities": identities}))
    parts = ("master", "volume", "filer", "s3")
    ports = {f"{part}.port{kind}": free_port() for part in parts for kind in ("", ".grpc")}
    command = [
        *(program, "server", "-s3", f"-dir={folder}", f"-s3.config={folder}/s3.json"),
        *("-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-s3.port.iceberg=0"),
        *("-master.volumeSizeLimitMB=256", *(f"-{flag}={port}" for flag, port in ports.items())),
    ]
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    store = fs.S3FileSystem(endpoint_override=endpoint, allow_bucket_creation=True)

    def first_request():
        store.create_dir("lake")
        store.open_output_stream("lake/ready").close()

    with serving(command, first_request, cwd=folder):
        yield ports["s3.port"], store


@contextlib.contextmanager
def azurite(program, folder):
    """Gives the variables and a file system of Azure's emulator, with the container `lake`."""
    port, key = free_port(), base64.b64encode(b"dummy").decode()
    command = [
        program,
        "--blobHost=127.0.0.1",
        f"--blobPort={port}",
        f"--location={folder}",
        "--disableTelemetry",
        "--skipApiVersionCheck",
    ]
    places = {
        f"{kind}_storage_{part}": value
        for kind in ("blob", "dfs")
        for part, value in (("authority", f"127.0.0.1:{port}"), ("scheme", "http"))
    }
    store = fs.AzureFileSystem("account", account_key=key, **places)
    with serving(
        command,
        lambda: store.create_dir("lake"),
        env=os.environ | {"AZURITE_ACCOUNTS": f"account:{key}"},
    ):
        yield (
            {
                "AZURE_STORAGE_ENDPOINT": f"http://127.0.0.1:{port}/account",
                "AZURE_STORAGE_ACCOUNT_NAME": "account",
                "AZURE_STORAGE_ACCOUNT_KEY": key,
            },
            store,
        )


@contextlib.contextmanager
def fake_gcs(lake):
    """Gives the URL of a GCS emulator whose bucket `lake` has these files, and no markers."""
    program = packages.go_program(FAKE_GCS)
    port = free_port()
    api = f"http://127.0.0.1:{port}"

    def post(target, body, kind):
        urllib.request.urlopen(
            urllib.request.Request(api + target, body, {"Content-Type": kind})
        ).close()

    command = [program, "-scheme=http", "-host=127.0.0.1", f"-port={port}", "-backend=memory"]
    with serving(command, lambda: post("/storage/v1/b", b'{"name": "lake"}', "application/json")):
        for file in filter(pathlib.Path.is_file, lake.rglob("*")):
            query = urllib.parse.urlencode({"uploadType": "media", "name": file.relative_to(lake)})
            post(f"/upload/storage/v1/b/lake/o?{query}", file.read_bytes(), "text/plain")
        yield api


def upload(folder, store, path):
    for file in folder.rglob("*"):
        if file.is_file():
            with store.open_output_stream(f"{path}/{file.relative_to(folder)}") as stream:
                stream.write(file.read_bytes())


class Proxy:
    """Passes requests on after a delay, and never those that have "stalled" in their first line."""

    def __init__(self, port, delay=0.0):
        self.requests = []
        self._port, self._delay = port, delay
        loop = asyncio.new_event_loop()
        self._server = loop.run_until_complete(
            asyncio.start_server(self._serve, "127.0.0.1", 0, backlog=512)
        )
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        threading.Thread(target=loop.run_forever, daemon=True).start()

    async def _serve(self, reader, writer):
        answers, onward = await asyncio.open_connection("127.0.0.1", self._port)
        await asyncio.gather(self._copy(reader, onward, True), self._copy(answers, writer, False))

    async def _copy(self, reader, writer, asking):
        with contextlib.suppress(ConnectionError), contextlib.closing(writer):
            while data := await reader.read(1 << 16):
                if asking and (line := data.split(b"\r\n")[0]).endswith(b" HTTP/1.1"):
                    self.requests.append(line.decode())
                    if b"stalled" in line:
                        continue
                    await self._hold(line)
                writer.write(data)

    async def _hold(self, line):
        await asyncio.sleep(self._delay)
