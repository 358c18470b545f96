"""Writers that race, a policy server that goes down, and report mode."""

import asyncio
import contextlib

from tests.interop.s3.lake import DENIED, POLICY
from tests.interop.scan import stores
from tests.interop.tally import failing_with
from tests.support.operating import free_port
from tests.support.server import running_server

APPENDS = 6
RACE = """
from deltalake import CommitProperties
for id in range({first}, {first} + {count}):
    patience = CommitProperties(max_commit_retries=50)
    write_deltalake(T, rows(id), mode="append", commit_properties=patience)
"""


class _Tie(stores.Proxy):
    """Holds a PUT of version 1 until there are two, so that both gates have allowed it."""

    def __init__(self, port):
        self.tied, self._both = 0, asyncio.Event()
        super().__init__(port)

    async def _hold(self, line):
        if line.startswith(b"PUT") and b"/%020d.json" % 1 in line:
            self.tied += 1
            if self.tied == 2:
                self._both.set()
            await self._both.wait()


def race(tally, lake):
    tie = _Tie(lake.port)
    table, env = "s3://lake/race/bi/t", {"AWS_ENDPOINT_URL": tie.url}
    with (
        tally.check("two writers race, each with its own gate, and no commit is lost"),
        lake.job("one", POLICY, env=env) as one,
        lake.job("two", POLICY, env=env) as two,
    ):
        one(f"T = '{table}'; write_deltalake(T, rows(0))")
        two(f"T = '{table}'")
        one.send(RACE.format(first=1, count=APPENDS))
        two.send(RACE.format(first=1 + APPENDS, count=APPENDS))
        one.receive(), two.receive()
        assert one("ids(T)") == lake.versions(table) == list(range(1 + 2 * APPENDS))
        assert tie.tied == 2, tie.requests
        assert one.finish() == two.finish() == 0
        assert not lake.decisions("one", "denied") + lake.decisions("two", "denied")


def outage(tally, lake):
    address, table = f"127.0.0.1:{free_port()}", "s3://lake/outage/bi/t"
    with contextlib.ExitStack() as stack:

        def start():
            return stack.enter_context(running_server(f"--listen={address}", POLICY))

        server = start()
        job = stack.enter_context(lake.job("outage", f"--server={address}"))
        with tally.check("with --server, the server's policy holds"):
            job(f"T = '{table}'; write_deltalake(T, rows(1))")
            with lake.refusing(job, table, *DENIED):
                job("DeltaTable(T).alter.set_table_properties(VECTORS)")
        server.process.kill()
        server.process.wait()
        with tally.check("while it is down, nothing is committed, and reads go on"):
            with failing_with("Could not ask Delta Policy"):
                job(
                    "write_deltalake(T, rows(9), mode='append', "
                    "storage_options={'max_retries': '1'})"
                )
            assert lake.versions(table) == [0] and job("ids(T)") == [1]
        with tally.check("a writer's own retries outlast a restart, and it commits once"):
            failures = job.log().count("could not ask about")
            job.send("write_deltalake(T, rows(2), mode='append')")
            try:
                job.await_log("could not ask about", failures + 1)
                start()
            finally:
                job.receive()
            assert lake.versions(table) == [0, 1] and job("ids(T)") == [1, 2]
            lake.check_all_were_checked(job, "outage")


def report_mode(tally, lake):
    with (
        tally.check("report mode stops nothing, and says what it would have denied"),
        lake.job("report", POLICY, "--mode=report") as job,
    ):
        job("T = ROOT + '/bi/t'; write_deltalake(T, rows(1))")
        job("DeltaTable(T).alter.set_table_properties(VECTORS)")
        assert job.finish() == 0 and lake.versions("s3://lake/report/bi/t") == [0, 1]
        assert "bi-stays-readable" in job.log(), job.log()
        assert "2 commits: 1 allowed, 1 would have been denied" in job.log(), job.log()
