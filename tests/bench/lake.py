"""`delta-policy scan` beside a deltalake loop over the same tables, with files and without."""

import json
import os
import shutil
import statistics
import subprocess
import time
import uuid

import deltalake
import pyarrow

from tests.bench.report import Row, Run, cost, memory, require, speedup
from tests.interop.scan import stores
from tests.support.server import CLI
from tests.support.tables import add

MEASURE = """"$0" scan "$1" &
while now=$(awk '/VmHWM/ {print $2}' /proc/$!/status 2>/dev/null) && [[ $now ]]
do peak=$now; sleep 0.01; done
wait; echo $peak"""


def make_lake(run: Run, name: str, count: int):
    """Tables of 15 commits, with a checkpoint at the eleventh."""
    model = run.scratch / "model"
    if not model.exists():
        for version in range(15):
            rows = pyarrow.table({f"c{at}": [version] for at in range(10)})
            deltalake.write_deltalake(model, rows, mode="append")
            if version == 10:
                deltalake.DeltaTable(model).create_checkpoint()
    paths = [f"db{number % 20}/t{number}" for number in range(count)]
    for path in paths:
        shutil.copytree(
            model / "_delta_log", run.scratch / name / path / "_delta_log", copy_function=os.link
        )
    return run.scratch / name, paths


def scan(root, count, *flags):
    """Seconds and peak bytes of the whole process, finding the tables included."""
    start = time.perf_counter()
    command = [CLI, "scan", root, "--csv", *flags]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    healthy, peak = 0, 0
    for line in process.stdout:
        healthy += b",healthy,14," in line
        # The output is larger than a pipe holds, so the process is still there.
        if not peak:
            with open(f"/proc/{process.pid}/status") as status:
                peak = next((int(each.split()[1]) * 1024 for each in status if "VmHWM" in each), 0)
    require(process.wait() == 0 and healthy == count, f"the scan found {healthy} of {count} tables")
    return time.perf_counter() - start, peak


def loop(root, paths, without_files=False):
    start = time.perf_counter()
    for path in paths:
        table = deltalake.DeltaTable(f"{root}/{path}", without_files=without_files)
        require(
            table.version() == 14 and table.protocol() and table.metadata().id, "deltalake misread"
        )
    return time.perf_counter() - start


def verify_many_files(run: Run) -> Row:
    """Two checkpoints, so that the newest is compared with the one before it."""
    count, table = run.scaled(1_000_000), run.scratch / "many"
    deltalake.write_deltalake(table, pyarrow.table({"id": [0]}))
    stats = json.dumps({"numRecords": 9, "minValues": {"id": 1}, "maxValues": {"id": 9}})
    for version, files in ((1, range(count)), (2, [count])):
        with open(table / f"_delta_log/{version:020}.json", "w") as commit:
            for number in files:
                commit.write(
                    json.dumps(add(f"part-{uuid.UUID(int=number * 3**60)}.parquet", stats=stats))
                    + "\n"
                )
        deltalake.DeltaTable(table).create_checkpoint()
    # A process that Python starts would inherit this one's peak.
    timed = subprocess.run(["bash", "-c", MEASURE, CLI, table], capture_output=True, text=True)
    require("1 healthy" in timed.stdout, f"the table is not healthy: {timed}")
    return memory(f"Verifying a checkpoint of {count} files", int(timed.stdout.split()[-1]) * 1024)


def on_s3(run: Run) -> list[Row]:
    lake, paths = make_lake(run, "cloud", run.scaled(200))
    with stores.seaweedfs(run.scratch / "seaweedfs") as (port, store):
        stores.upload(lake, store, "lake")
        proxy = stores.Proxy(port, delay=0.02)
        os.environ["AWS_ENDPOINT_URL"] = proxy.url
        ours = statistics.median(scan("s3://lake", len(paths))[0] for _ in range(3))
        our_requests = len(proxy.requests) / 3
        proxy.requests.clear()
        theirs = loop("s3://lake", paths)
    counts = (f"{requests / len(paths):.1f}" for requests in (our_requests, len(proxy.requests)))
    return [
        speedup(f"{len(paths)} tables on S3, 20 ms a request", ours, "deltalake", theirs),
        Row("Requests a table", next(counts), "deltalake", next(counts)),
    ]


def beside_deltalake(run: Run) -> list[Row]:
    lake, paths = make_lake(run, "local", run.scaled(500))
    rounds = [(scan(lake, len(paths))[0], loop(lake, paths)) for _ in range(3)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    rounds = [(scan(lake, len(paths), "--quick")[0], loop(lake, paths, True)) for _ in range(3)]
    quick, theirs_quick = map(statistics.median, zip(*rounds, strict=True))
    sizes = run.scaled(1000), run.scaled(10_000)
    lakes = [(make_lake(run, f"of{size}", size)[0], size) for size in sizes]
    small, large = zip(*([scan(*each) for each in lakes] for _ in range(3)), strict=True)
    few, many = (statistics.median(seconds for seconds, _ in each) for each in (small, large))
    return [
        speedup(f"{len(paths)} local tables", ours, "deltalake", theirs),
        speedup("The same, with --quick", quick, "deltalake without files", theirs_quick),
        verify_many_files(run),
        cost(f"{sizes[1]} local tables", many, f"{sizes[0]} tables", few),
        memory("Their peak memory", max(peak for _, peak in large)),
        *on_s3(run),
    ]
