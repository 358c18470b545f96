"""What a job's own endpoints, secrets and proxy settings do to the route."""

from tests.interop.s3 import engines
from tests.interop.s3.lake import DENIED, POLICY
from tests.interop.s3.routes import routes
from tests.interop.scan import stores
from tests.interop.tally import failing_with

WRITERS = {
    "deltalake": "write_deltalake(T, rows(1), configuration=VECTORS, storage_options=OPTIONS)",
    "Polars": "pl.DataFrame(rows(1)).write_delta("
    "T, storage_options=OPTIONS, delta_write_options={'configuration': VECTORS})",
}
INSERT = """db.execute("INSERT INTO t VALUES (2, 'x')")"""


def _job(lake, name, *flags, **variables):
    store, env = routes(lake)["flag"]
    return lake.job(name, POLICY, *store, *flags, python=engines.python(), env=env | variables)


def storage_options(tally, lake):
    with _job(lake, "options") as job:
        job("import polars as pl")
        for engine, write in WRITERS.items():
            table, label = f"s3://lake/options/bi/{engine}", f"{engine}, with storage_options:"
            job(f"T = '{table}'")
            for name, url, error in (
                ("the store with https://", lake.tls_url, "tunnel error"),
                ("another store", lake.url, "DeltaPolicyWrongHost"),
            ):
                with tally.check(f"{label} {name} fails"):
                    job(f"OPTIONS = {{'AWS_ENDPOINT_URL': '{url}', 'max_retries': '0'}}")
                    with failing_with(error):
                        job(write)
                    assert not lake.files(table)
            with tally.check(f"{label} the store with http:// is checked"):
                job(f"OPTIONS = {{'endpoint': '{lake.tls_url.replace('https', 'http')}'}}")
                with lake.refusing(job, table, *DENIED):
                    job(write)
        with tally.check("run says why those failed"):
            job.await_log("cannot see commits in a tunnel")
            job.await_log("The gateway serves only the store")


def duckdb(tally, lake):
    store = lake.tls_url.removeprefix("https://")
    table = "s3://lake/secrets/bi/t"
    with _job(lake, "secrets") as job:
        job(f"{engines.DUCKDB}T = '{table}'; write_deltalake(T, rows(1))")
        with tally.check("DuckDB's secret: the store with TLS fails, and commits nothing"):
            with failing_with("HTTP PUT"):
                job(f"db = attach(T, '{store}', use_ssl=True); {INSERT}")
            assert lake.versions(table) == [0]
            job.await_log("cannot see commits in a tunnel")
        with tally.check("DuckDB's secret: another store fails"), failing_with("WrongHost"):
            job(f"attach(T, '127.0.0.1:{lake.port}').execute('FROM t')")
        with tally.check("DuckDB's download of an extension is refused"), failing_with("403"):
            place = {"extension_directory": f"{lake.folder}/extensions"}
            job(f"""duckdb.connect(config={place}).sql("INSTALL a FROM '{stores.CLOSED}'")""")
    with (
        tally.check("the store in no_proxy does not send DuckDB's files there in plaintext"),
        _job(lake, "exempt", no_proxy="localhost,127.0.0.1") as job,
    ):
        job(f"{engines.DUCKDB}T = ROOT + '/bi/t'; write_deltalake(T, rows(1))")
        job(f"db = attach(T, '{store}'); {INSERT}")
        lake.check_all_were_checked(job, "exempt")
        assert not lake.plaintext_requests()


def around_the_gate(tally, lake):
    """The docs name these routes as not checked."""
    table = "s3://lake/around/bi/t"
    with (
        tally.check("a job that turns its proxy off is not called checked"),
        _job(lake, "around", "--require-commit") as job,
    ):
        options = {"endpoint": lake.url, "proxy_excludes": "127.0.0.1"}
        job(f"{engines.DUCKDB}T = '{table}'")
        job(f"write_deltalake(T, rows(1), storage_options={options})")
        job(f"db = attach(T, '{lake.tls_url.removeprefix('https://')}', use_ssl=True)")
        job(f"""db.execute("SET http_proxy = ''"); {INSERT}""")
        assert lake.versions(table) == [0, 1]
        assert job.finish() == 1
        assert "checked 0 commits" in job.log() and "was not checked" in job.log(), job.log()
