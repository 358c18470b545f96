"""delta-policy-s3 on its own, with credentials that can only read."""

import contextlib

from tests.interop.s3 import engines, sdks
from tests.interop.s3.lake import DENIED, POLICY
from tests.interop.tally import failing_with
from tests.support.server import S3_GATE, running_server

TOKEN = "a-token-for-this-test-alone"


@contextlib.contextmanager
def running(lake, *flags, key="reader"):
    env = lake.trust | {"AWS_ACCESS_KEY_ID": key}
    store = f"--endpoint={lake.tls_url}"
    with running_server(POLICY, store, *flags, binary=S3_GATE, env=env) as gate:
        yield gate


def _through(lake, proxy):
    """The variables that the docs give."""
    return lake.trust | {
        "AWS_ENDPOINT_URL": None,
        "AWS_ENDPOINT": lake.tls_url.replace("https", "http"),
        "AWS_PROXY_URL": proxy,
        "HTTP_PROXY": proxy,
        "http_proxy": "",
    }


def _check_writes(lake, gate, job, table):
    job(f"T = '{table}'")
    job("write_deltalake(T, rows(1)); write_deltalake(T, rows(2), mode='append')")
    with lake.refusing(gate, table, *DENIED):
        job("DeltaTable(T).alter.set_table_properties(VECTORS)")
    assert job("ids(T)") == [1, 2]


def run(tally, lake):
    with (
        running(lake) as gate,
        lake.job("sidecar", gated=False, env=_through(lake, f"http://{gate.address}")) as job,
    ):
        with tally.check("a sidecar that can only read passes on the writer's commits"):
            _check_writes(lake, gate, job, "s3://lake/sidecar/bi/t")
        for name, value, error in (
            ("aws_access_key_id", "reader", "AccessDenied"),
            ("aws_secret_access_key", "wrong", "SignatureDoesNotMatch"),
        ):
            with tally.check(f"the store still answers {error} through it"), failing_with(error):
                job(f"write_deltalake(T + '2', rows(1), storage_options={{'{name}': '{value}'}})")


def over_tls(tally, lake):
    tls = f"--tls-cert={lake.folder}/tls.crt", f"--tls-key={lake.folder}/tls.key"
    (lake.folder / "tokens").write_text(TOKEN)
    with running(lake, *tls, f"--token-file={lake.folder}/tokens") as gate:
        env = _through(lake, f"https://job:{TOKEN}@{gate.address}")
        with lake.job("token", gated=False, env=env) as job:
            with tally.check("a service takes its token from the proxy's URL, over TLS"):
                _check_writes(lake, gate, job, "s3://lake/token/bi/t")
            with tally.check("and refuses another"), failing_with("DeltaPolicyTokenRequired"):
                options = {"proxy_url": f"https://job:wrong@{gate.address}"}
                job(f"write_deltalake(T + '2', rows(1), storage_options={options})")
    with running(lake, *tls) as gate:
        env = lake.trust | {"AWS_ENDPOINT_URL": f"https://{gate.address}"}
        with lake.job("endpoint", gated=False, python=engines.python(), env=env) as job:
            # Here the denials are in the gate's log.
            job.log_path = gate.log_path
            sdks.over_tls(tally, lake, job, "endpoint", f"https://{gate.address}")
