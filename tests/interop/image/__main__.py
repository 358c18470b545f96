"""Builds the image, and runs its unpacked root file system as the Kubernetes manifest would.

It needs root, to change the root folder and the user.
"""

import contextlib
import json
import os
import pathlib
import re
import ssl
import stat
import subprocess
import sys
import tarfile
import tempfile
import textwrap

import grpc

from tests.interop.tally import Tally
from tests.support.operating import metric, self_sign
from tests.support.over_http import JSON, connect, send
from tests.support.server import CHANNEL_OPTIONS, ROOT, Server, services
from tests.support.tables import errors, request, schema

TOKEN = "a-token-for-this-test-alone"
MANIFEST = (ROOT / "docs/deploy/kubernetes.yaml").read_text()
VECTORS = {"schemaString": schema(), "properties": {"delta.enableDeletionVectors": "true"}}


def output_of(*command):
    return subprocess.check_output(command, cwd=ROOT, text=True).strip()


def unpack(archive, folder):
    """Gives the image's configuration. skopeo checks each digest as it copies."""
    install = (
        "source bazel/environment.sh; ensure_environment image tests/interop/image/environment.yml"
    )
    skopeo = output_of("bash", "-c", install) + "/bin/skopeo"
    output_of(skopeo, "--insecure-policy", "copy", f"oci-archive:{archive}", f"dir:{folder}/image")

    def blob(entry):
        return folder / "image" / entry["digest"].partition(":")[2]

    manifest = json.loads((folder / "image/manifest.json").read_text())
    for layer in manifest["layers"]:
        with tarfile.open(blob(layer)) as files:
            files.extractall(folder / "root", filter="tar")
    return json.loads(blob(manifest["config"]).read_text())["config"]


@contextlib.contextmanager
def running(enter, config, log):
    flags = [
        re.sub(r"0\.0\.0\.0:\d+", "127.0.0.1:0", flag)
        for flag in re.findall(r"- (--\S+)", MANIFEST)
    ]
    command = [*enter, *config["Entrypoint"], *flags]
    with (
        log.open("w") as file,
        subprocess.Popen(command, stdout=file, stderr=file) as process,
    ):
        try:
            server = Server(process, log)
            server.address = server.await_log(r"listening on (\S+)")
            yield server
        finally:
            process.kill()


def mount_secrets(etc):
    """Gives the certificate's file."""
    for name in ("tls", "tokens"):
        (etc / f"delta-policy-{name}").mkdir()
    self_sign(etc / "delta-policy-tls", "tls", "IP:127.0.0.1")
    (etc / "delta-policy-tls/tls.key").chmod(0o644)
    (etc / "delta-policy-tokens/tokens").write_text(TOKEN)
    return etc / "delta-policy-tls/tls.crt"


def main():
    tally = Tally()
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        config = unpack(output_of("./bazelw", "run", "//bazel:image"), folder)
        # A container runtime provides this device.
        (folder / "root/dev").mkdir()
        os.mknod(folder / "root/dev/urandom", stat.S_IFCHR | 0o444, os.makedev(1, 9))
        policy = folder / "root/etc/delta-policy/policy.yaml"
        policy.parent.mkdir()
        policy.write_text(
            textwrap.dedent(re.findall(r"(?s)policy.yaml: \|\n(.*?)---", MANIFEST)[0])
        )
        tls = mount_secrets(folder / "root/etc")
        enter = [
            "env",
            "-i",
            *config["Env"],
            "/usr/sbin/chroot",
            f"--userspec={config['User']}",
            folder / "root",
        ]
        for program in ("delta-policy", "delta-policy-s3", "delta-policy-unity"):
            with tally.check(f"{program} starts"):
                assert program in output_of(*enter, f"/opt/delta-policy/bin/{program}", "--help")
        with running(enter, config, folder / "log") as server:
            with tally.check("the user is not root"):
                status = pathlib.Path(f"/proc/{server.process.pid}/status").read_text()
                assert "Uid:\t65532\t65532" in status
            trust = ssl.create_default_context(cafile=tls)
            bearer = f"Bearer {TOKEN}"
            with tally.check("the ConfigMap's policy holds over gRPC"):
                roots = grpc.ssl_channel_credentials(tls.read_bytes())
                stub = services.PolicyServiceStub(
                    grpc.secure_channel(server.address, roots, CHANNEL_OPTIONS)
                )
                for table, denied in (("prod.bi.orders", True), ("dev.orders", False)):
                    asked = request("PlanTableChange", tableName=table, create=VECTORS)
                    plan = stub.PlanTableChange(
                        asked, metadata=[("authorization", bearer)], timeout=60
                    )
                    assert bool(errors(plan)) == denied
            with tally.check("HTTP needs the token, and metrics answer"):
                assert send(connect(server, trust), "ListFeatures", {}).status == 401
                headers = JSON | {"Authorization": bearer}
                assert send(connect(server, trust), "ListFeatures", {}, headers).json()["features"]
                assert metric(server, 'calls_total{rpc="ListFeatures",status="OK"}') == 1
            with tally.check("SIGTERM turns health off, and ends it with 0"):
                server.process.terminate()
                server.await_log("draining")
                assert send(connect(server, trust), "/healthz").status == 503
                assert server.process.wait(30) == 0
    return tally.finish()


sys.exit(main())
