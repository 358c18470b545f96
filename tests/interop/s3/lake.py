"""A real store that checks signatures, and jobs that write to it under `delta-policy run`."""

import contextlib
import json
import os
import pathlib
import re
import subprocess
import sys

from pyarrow import fs

from tests.interop.s3 import nginx
from tests.interop.scan import stores
from tests.interop.tally import failing_with
from tests.support.operating import free_port
from tests.support.server import CLI, Server

POLICY = f"--policy={pathlib.Path(__file__).with_name('policy.yaml')}"
DENIED = "Delta Policy denied", "bi-stays-readable"
PRELUDE = """
import os
import pyarrow as pa
from deltalake import DeltaTable, QueryBuilder, write_deltalake
def rows(*ids): return pa.table({"id": list(ids), "v": ["x"] * len(ids)})
def ids(uri):
    found = QueryBuilder().register("t", DeltaTable(uri)).execute("SELECT id FROM t").read_all()
    return sorted(pa.table(found)["id"].to_pylist())
VECTORS = {"delta.enableDeletionVectors": "true"}
"""


class Job(Server):
    """Called with Python, it gives the value or raises. Its log is the gate's too."""

    def __call__(self, source):
        self.send(source)
        return self.receive()

    def send(self, source):
        print(json.dumps(source), file=self.process.stdin, flush=True)

    def receive(self):
        line = self.process.stdout.readline()
        assert line, f"the job ended:\n{self.log()[-1500:]}"
        if "error" in (reply := json.loads(line)):
            raise RuntimeError(reply["error"])
        return reply["value"]

    def finish(self):
        self.process.stdin.close()
        return self.process.wait(60)


class Lake:
    def __init__(self, folder, port, store, tls_port):
        self.folder, self.port, self.store = folder, port, store
        self.url, self.tls_url = f"http://127.0.0.1:{port}", f"https://127.0.0.1:{tls_port}"
        # The gate reads the second first, where a machine has it set.
        roots = "SSL_CERT_FILE", "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH"
        self.trust = dict.fromkeys(roots, f"{folder}/tls.crt")

    def files(self, uri):
        below = fs.FileSelector(uri.partition("://")[2], allow_not_found=True, recursive=True)
        return sorted(f"s3://{each.path}" for each in self.store.get_file_info(below) if each.size)

    def commits(self, uri):
        """The table and the version of each commit at or below this location."""
        found = (re.fullmatch(r"(.*)/_delta_log/(\d{20})\.json", each) for each in self.files(uri))
        return [(each[1], int(each[2])) for each in found if each]

    def versions(self, table):
        return [version for _, version in self.commits(table)]

    def read(self, uri):
        with self.store.open_input_stream(uri.partition("://")[2]) as stream:
            return stream.read()

    def copy(self, table, other):
        for file in self.files(table):
            with self.store.open_output_stream(other[5:] + file.removeprefix(table)) as stream:
                stream.write(self.read(file))

    def plaintext_requests(self):
        """Those that were sent to the store's TLS port without TLS."""
        return re.findall(r"(?m)^plain (.*)", (self.folder / "front/requests").read_text())

    def decisions(self, name, verdict):
        lines = map(json.loads, (self.folder / f"{name}.decisions").read_text().splitlines())
        return [(e["table_location"], e.get("version")) for e in lines if e["verdict"] == verdict]

    def decision_log(self, name):
        return f"--decision-log={self.folder}/{name}.decisions"

    @contextlib.contextmanager
    def job(self, name, *flags, python=sys.executable, env=None, gated=True, prelude=PRELUDE):
        """Its tables belong below ROOT, s3://lake/NAME. None in `env` unsets a variable."""
        variables = os.environ | {"AWS_ENDPOINT_URL": self.url} | (env or {})
        gate = [CLI, "run", *flags, self.decision_log(name), "--"] if gated else []
        command = [*gate, python, "-m", "tests.interop.s3.interpreter"]
        log = self.folder / f"{name}.log"
        with log.open("w") as errors:
            process = subprocess.Popen(
                command,
                env={key: value for key, value in variables.items() if value is not None},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            )
        try:
            job = Job(process, log)
            job(f"{prelude}ROOT = 's3://lake/{name}'")
            yield job
        finally:
            process.terminate()
            process.wait()

    @contextlib.contextmanager
    def denying_once(self, gate, table, *texts):
        """The block must fail with these texts, and its writer must not try again."""
        logged = len(gate.log())
        with failing_with(*texts):
            yield
        denials = re.findall(rf"denied version \d+ of {re.escape(table)}: ", gate.log()[logged:])
        assert len(denials) == 1, f"{len(denials)} denials: {gate.log()[logged:]}"

    @contextlib.contextmanager
    def refusing(self, gate, table, *texts):
        """The same, and the table's log must stay as it was."""
        before = self.versions(table)
        with self.denying_once(gate, table, *texts):
            yield
        assert self.versions(table) == before, "the log changed"

    def check_all_were_checked(self, job, name):
        """Ends the job. The store has no commit that the gate did not allow, and `run` says so."""
        assert job.finish() == 0, job.log()[-1500:]
        allowed, denied = self.decisions(name, "allowed"), self.decisions(name, "denied")
        stored = set(self.commits(f"s3://lake/{name}"))
        assert stored and stored <= set(allowed), f"not checked: {stored - set(allowed)}"
        summary = f": {len(allowed)} allowed, {len(denied)} denied"
        assert summary in job.log().splitlines()[-1], job.log()[-500:]


@contextlib.contextmanager
def running_lake(folder):
    nginx.certificate(folder)
    tls_port = free_port()
    with stores.seaweedfs(folder / "store") as (port, store):
        front = f"""
            map $ssl_protocol $kind {{ "" plain; default tls; }}
            log_format kind '$kind $request';
            server {{
                listen 127.0.0.1:{tls_port} ssl; access_log requests kind;
                ssl_certificate {folder}/tls.crt; ssl_certificate_key {folder}/tls.key;
                {nginx.passing_to(port)}
            }}"""
        with nginx.running(folder / "front", tls_port, front):
            yield Lake(folder, port, store, tls_port)
