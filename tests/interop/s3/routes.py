"""The engines, with each way to name the store."""

from tests.interop.s3 import engines, sdks
from tests.interop.s3.lake import POLICY


def routes(lake):
    """The flags and the variables of each."""
    return {
        "http": ([], {}),
        "https": ([], lake.trust | {"AWS_ENDPOINT_URL": lake.tls_url}),
        # As AWS is reached: the job signs the store's own name, and has the gate as its proxy.
        "flag": ([f"--endpoint={lake.tls_url}"], lake.trust | {"AWS_ENDPOINT_URL": None}),
    }


def run_short(tally, lake):
    flags, env = routes(lake)["flag"]
    with lake.job("flag", POLICY, *flags, env=env | {"AWS_ALLOW_HTTP": None}) as job:
        engines.deltalake(tally, lake, job, "flag")
        _check_end(tally, lake, job, "flag")


def run(tally, lake):
    for name, (flags, env) in routes(lake).items():
        root, env = f"--storage-root=s3://lake/{name}", env | {"AWS_ALLOW_HTTP": None}
        with lake.job(name, POLICY, root, *flags, python=engines.python(), env=env) as job:
            for engine in (engines.deltalake, engines.polars, engines.duckdb):
                engine(tally, lake, job, name)
            if name == "https":
                sdks.as_the_jobs_endpoint(tally, lake, job, name)
            _check_end(tally, lake, job, name)


def _check_end(tally, lake, job, name):
    with tally.check(f"{name}: every commit was checked, and no plaintext went to the TLS port"):
        lake.check_all_were_checked(job, name)
        assert not lake.plaintext_requests(), lake.plaintext_requests()[:5]
