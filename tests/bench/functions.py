"""The benchmarks that run in process: beside Delta's own code, beside simdjson, and at scale."""

import collections
import json
import pathlib
import subprocess
from collections.abc import Callable, Iterable
from functools import partial
from random import Random
from subprocess import PIPE
from typing import Any

import pyspark
from google.protobuf import json_format

from tests.bench import inputs, report
from tests.bench.inputs import Json
from tests.bench.report import Row, Run, require
from tests.interop import packages
from tests.support.server import BINARIES, api

SPARK = "Delta Spark"
PROPERTY_WORKLOADS = {
    "features": "Supported features of 10 keys",
    "merge": "Merging session defaults",
    "classify": "Classifying 10 keys",
    "validate": "Validating 10 keys",
}
ADDS_IN_TEN_MEGABYTES = 30_000


def write_workload(run: Run, name: str, field: str, requests: list[Json]) -> None:
    batch = {"items": [{field: request} for request in requests]}
    message = json_format.ParseDict(batch, api.BatchRequest())
    (run.scratch / f"{name}.pb").write_bytes(message.SerializeToString())
    (run.scratch / f"{name}.json").write_text(json.dumps(requests))


def time_ours(run: Run, names: Iterable[str], rounds: int) -> dict[str, list[float]]:
    """Each round's CPU seconds a call, by "workload.way". The ways take turns."""
    command = [
        BINARIES / "tests/bench/in_process",
        "--benchmark_format=json",
        "--benchmark_enable_random_interleaving",
        "--benchmark_min_time=0.02s",
        f"--benchmark_repetitions={rounds}",
        *(run.scratch / f"{name}.pb" for name in names),
    ]
    seconds = collections.defaultdict(list)
    for each in json.loads(subprocess.check_output(command))["benchmarks"]:
        if each["run_type"] == "iteration":
            seconds[each["run_name"]].append(each["cpu_time"] * 1e-9)
    return seconds


def time_both(run: Run, names: list[str]) -> dict[str, list[float]]:
    """As time_ours(), with a round of the JVM's before each."""
    # Spark's own jars come first, since Delta's dependencies include an older Jackson.
    jars = [pathlib.Path(pyspark.__file__).parent / "jars/*", *packages.jars(packages.DELTA_SPARK)]
    command = [
        "java",
        # Compiling in the foreground makes the warm-up independent of the machine's load.
        "-XX:-BackgroundCompilation",
        "-XX:+UseSerialGC",
        "-Xms2g",
        f"--class-path={':'.join(map(str, jars))}",
        str(pathlib.Path(__file__).with_name("JvmPeers.java").absolute()),
        str(run.scaled(30_000)),
    ]
    log, seconds = run.scratch / "jvm.log", collections.defaultdict(list)
    with (
        log.open("w") as errors,
        subprocess.Popen(
            command, cwd=run.scratch, stdin=PIPE, stdout=PIPE, stderr=errors, text=True
        ) as jvm,
    ):
        for _ in range(run.scaled(40)):
            print(file=jvm.stdin, flush=True)
            line = jvm.stdout.readline()
            require(line.startswith("{"), f"the JVM failed:\n{line}{log.read_text()[-4000:]}")
            theirs = {name: [each] for name, each in json.loads(line).items()}
            for name, (each,) in (theirs | time_ours(run, names, 1)).items():
                seconds[name].append(each)
    return seconds


def answers(run: Run, benchmark: str) -> list[list[str]]:
    lines = (run.scratch / f"{benchmark}.txt").read_text().splitlines()
    require(bool(lines) and all(lines), f"{benchmark} left an input unanswered")
    return [sorted(line.split("\t")) for line in lines]


def require_answers(run: Run, benchmark: str, expected: list[list[str]]) -> None:
    for at, (given, right) in enumerate(zip(answers(run, benchmark), expected, strict=True)):
        require(given == right, f"{benchmark} answers input {at} with {given}, not {right}")


def beside_the_jvm(run: Run) -> list[Row]:
    maps = inputs.many(lambda rng: {"properties": inputs.properties(rng)})
    sessions = inputs.many(lambda rng: {"sessionConf": inputs.session(rng)})
    merges = [one | other for one, other in zip(maps, sessions, strict=True)]
    write_workload(run, "features", "computeSupportedFeatures", maps)
    write_workload(run, "merge", "mergeSessionDefaults", merges)
    write_workload(run, "classify", "classifyKeys", [{"keys": [*m["properties"]]} for m in maps])
    write_workload(run, "validate", "validateProperties", maps)
    write_workload(run, "plan", "planTableChange", inputs.many(inputs.create))
    seconds = time_both(run, [*PROPERTY_WORKLOADS, "plan"])

    def row(work: str, ours: str, beside: str, theirs: str) -> Row:
        require_answers(run, ours, answers(run, theirs))
        return report.speedup(work, seconds[ours], beside, seconds[theirs])

    plan = partial(row, "Planning a 20-column CREATE", "plan.evaluator")
    return [
        *(
            row(title, f"{name}.evaluator", SPARK, f"{name}.spark")
            for name, title in PROPERTY_WORKLOADS.items()
        ),
        plan(SPARK, "plan.spark"),
        plan("Delta Kernel Java", "plan.kernel"),
    ]


def count_scalars(value: Any) -> int:
    if isinstance(value, dict):
        value = [json.loads(each) if key == "stats" else each for key, each in value.items()]
    return sum(map(count_scalars, value)) if isinstance(value, list) else 1


def large_commit(run: Run) -> list[Row]:
    requests = inputs.many(partial(inputs.append, files=ADDS_IN_TEN_MEGABYTES), 3)
    commits = [request["commitJson"] for request in requests]
    write_workload(run, "large", "validateCommit", requests)
    seconds = time_ours(run, ["large"], run.scaled(40))
    counts = [count_scalars([json.loads(line) for line in each.splitlines()]) for each in commits]
    require_answers(run, "large.simdjson", [[str(count)] for count in counts])
    require_answers(run, "large.evaluator", [["VERDICT_ALLOWED"]] * len(commits))
    work = f"A {len(commits[0]) / 1e6:.0f} MB commit"
    ours, theirs = seconds["large.evaluator"], seconds["large.simdjson"]
    return [report.speedup(work, ours, "simdjson", theirs)]


def _growth(run: Run, what: str, field: str, make: Callable[[Random, int], Json]) -> Row:
    names = {size: f"{what.replace(' ', '-')}-{size}" for size in (100, 1000)}
    for size, name in names.items():
        # Both sizes go through the same amount of input, so that neither is favoured by caches.
        requests = inputs.many(lambda rng: make(rng, size), 16_000 // size)  # noqa: B023
        write_workload(run, name, field, requests)
        if what == "policy rules":
            (run.scratch / f"{name}.yaml").write_text(inputs.policy(idle_rules=size - 1))
    seconds = time_ours(run, names.values(), run.scaled(20))
    for name in names.values():
        # A denial would have skipped part of the work. A denied plan shows as protocol 0,0.
        for words in answers(run, f"{name}.evaluator"):
            require(not {"VERDICT_DENIED", "0,0"} & set(words), f"{name} has a denied input")
    small, large = (seconds[f"{name}.evaluator"] for name in names.values())
    return report.cost(f"1,000 {what}", large, f"100 {what}", small)


def scaling(run: Run) -> list[Row]:
    def keys(rng: Random, count: int) -> Json:
        return {"properties": inputs.many_properties(rng, count)}

    def under_rules(rng: Random, _: int) -> Json:
        return inputs.append(rng, choices=inputs.PERMITTED_FEATURES)

    return [
        _growth(run, "keys", "validateProperties", keys),
        _growth(run, "columns", "planTableChange", inputs.create),
        _growth(run, "file actions", "validateCommit", inputs.append),
        _growth(run, "policy rules", "validateCommit", under_rules),
    ]
