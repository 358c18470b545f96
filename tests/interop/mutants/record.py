"""Writes the sound tables, damages their commits and keeps what the engines made of each."""

import base64
import json
import pathlib
import random
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pyspark.sql import SparkSession

from tests.interop.mutants import engines, forbidden
from tests.interop.mutants.damage import damage, parse
from tests.interop.mutants.gate import Mutant, ask_gate
from tests.interop.mutants.judge import OTHER
from tests.interop.mutants.tables import SETTINGS, TABLES
from tests.interop.spark import start_quick_spark
from tests.interop.writers import spark_steps


@dataclass
class Original:
    table: pathlib.Path
    version: int
    commit: bytes
    metadata_before: dict[str, Any] | None
    seen: dict[str, engines.Observation]


def _ask(
    spark: SparkSession, table: pathlib.Path, version: int, commit: bytes
) -> dict[str, engines.Observation]:
    with tempfile.TemporaryDirectory(dir=table.parent) as scratch:
        for_spark, for_delta_rs = pathlib.Path(scratch, "spark"), pathlib.Path(scratch, "delta-rs")
        for place in (for_spark, for_delta_rs):
            engines.lay_out(table, version, commit, place)
        return {
            "spark": engines.ask_spark(spark, for_spark),
            "delta-rs": engines.ask_delta_rs(for_delta_rs),
        }


def _harm_to_other_statements(spark: SparkSession, original: Original, commit: bytes) -> str | None:
    def failures(commit: bytes) -> dict[str, str]:
        with tempfile.TemporaryDirectory(dir=original.table.parent) as scratch:
            engines.lay_out(original.table, original.version, commit, pathlib.Path(scratch, "t"))
            return engines.failures_of_other_statements(spark, pathlib.Path(scratch, "t"))

    damaged = failures(commit)
    sound = failures(original.commit) if damaged else {}
    return next((f"{each}: {why}" for each, why in damaged.items() if each not in sound), None)


def _originals(spark: SparkSession, root: pathlib.Path) -> Iterator[Original]:
    for key, value in SETTINGS.items():
        spark.conf.set(key, value)
    for name, steps in TABLES.items():
        table, metadata = root / name, None
        spark_steps.run(spark_steps.Place(spark, table), steps)
        for file in sorted(table.glob("_delta_log/*.json")):
            version, commit = int(file.stem), file.read_bytes()
            seen = _ask(spark, table, version, commit)
            assert "error" not in seen["spark"], (file, seen)
            if seen["spark"]["count"]:
                yield Original(table, version, commit, metadata, seen)
            metadata = next((a["metaData"] for a in parse(commit) if "metaData" in a), metadata)


def record(folder: pathlib.Path, seed: int, count: int, stub: Any, skip_denied: bool) -> None:
    """Leaves the sound tables in `folder`, beside mutants.jsonl."""
    folder.mkdir(parents=True)
    rng = random.Random(seed)
    spark = start_quick_spark(folder / "spark")
    originals = list(_originals(spark, folder))
    with open(folder / "mutants.jsonl", "w") as out:
        for number in range(count):
            original = rng.choice(originals)
            while True:
                damaged = damage(rng, original.commit, original.metadata_before)
                if damaged.commit != original.commit:
                    break
            harm = None
            made = Mutant.of(original.table, original.version, damaged.commit)
            verdict, codes = ask_gate(stub, made)
            # Such a denial is right whatever the engines would make of the mutant.
            is_listed = forbidden.rule_for(made, codes) is not None
            if not (skip_denied and is_listed):
                seen = _ask(spark, original.table, original.version, damaged.commit)
                harm = {name: engines.harm(original.seen[name], seen[name]) for name in seen}
                # These statements are slow, so they run only where a denial has no other support.
                if verdict == "denied" and not (is_listed or any(harm.values())):
                    harm[OTHER] = _harm_to_other_statements(spark, original, damaged.commit)
            mutant = {
                "id": f"{seed}-{number}",
                "table": original.table.name,
                "version": original.version,
                "how": damaged.how,
                "commit": base64.b64encode(damaged.commit).decode(),
                "harm": harm,
            }
            print(json.dumps(mutant), file=out, flush=True)
    spark.stop()
    shutil.rmtree(folder / "spark")
