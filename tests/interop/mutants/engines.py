"""Asks real Delta Spark and delta-rs what a table holds, and whether it takes an INSERT."""

import logging
import os
import pathlib
import shutil
from collections.abc import Callable
from typing import Any

import deltalake
import pyarrow
from pyspark.sql import Row, SparkSession

from tests.interop.writers.spark_steps import Place

# `columns` and `count` once the table was read, and `error` if a step failed.
Observation = dict[str, Any]
THROWING = ["postCommitHook.throwOnError", "checkpoint.exceptionThrowing.enabled"]
# Each succeeds on a valid table, unless a feature such as appendOnly forbids it.
OTHER_STATEMENTS = [
    # The reader that Spark takes for wide tables.
    "SET spark.sql.parquet.enableVectorizedReader = false",
    "SELECT * FROM $t",
    "RESET spark.sql.parquet.enableVectorizedReader",
    "ALTER TABLE $t SET TBLPROPERTIES (delta.randomizeFilePrefixes = true)",
    "INSERT INTO $t (id) VALUES (123456789)",
    "OPTIMIZE $t",
    "DELETE FROM $t WHERE id = 123456789",
    "ALTER TABLE $t ADD COLUMN extra INT",
    # A checkpoint, and the log cleanup after it. Spark would only log their failure.
    *(f"SET spark.databricks.delta.{each} = true" for each in THROWING),
    "ALTER TABLE $t SET TBLPROPERTIES (delta.checkpointInterval = 1)",
    *(f"RESET spark.databricks.delta.{each}" for each in THROWING),
]


def lay_out(source: pathlib.Path, version: int, commit: bytes, place: pathlib.Path) -> None:
    """Makes `place` the table at `source`, with `commit` as its last one."""
    shutil.copytree(source, place, ignore=lambda *_: ["_delta_log"], copy_function=os.link)
    (place / "_delta_log").mkdir()
    for earlier in range(version):
        name = f"_delta_log/{earlier:020}.json"
        os.link(source / name, place / name)
    (place / f"_delta_log/{version:020}.json").write_bytes(commit)


def _values(value: Any, struct: type) -> Any:
    """Leaves out the names of a struct's fields, which column mapping lets a commit change."""
    if not isinstance(value, struct):
        return value
    return [_values(each, struct) for each in (value.values() if struct is dict else value)]


def _columns(rows: list[Any], names: list[str], struct: type) -> dict[str, list[str]]:
    return {name: sorted(repr(_values(row[name], struct)) for row in rows) for name in names}


def _observe(steps: Callable[[Observation], None]) -> Observation:
    seen: Observation = {}
    try:
        steps(seen)
    except KeyboardInterrupt:
        raise
    # A panic in delta-rs is no Exception.
    except BaseException as failure:
        step = "insert" if "count" in seen else "read"
        seen["error"] = f"{step}: {' '.join(str(failure).split())[:300]}"
    return seen


def _tracks_rows(spark: SparkSession, table: pathlib.Path) -> bool:
    # Most tables never do, and reading the file is quicker than asking.
    if "delta.enableRowTracking" not in (table / f"_delta_log/{0:020}.json").read_text("latin-1"):
        return False
    properties = spark.sql(f"DESCRIBE DETAIL delta.`{table}`").first()["properties"]
    return str(properties.get("delta.enableRowTracking")).lower() == "true"


def ask_spark(spark: SparkSession, table: pathlib.Path) -> Observation:
    def steps(seen: Observation) -> None:
        # SQL asks more of a schema than a DataFrame's load() does.
        frame = spark.table(f"delta.`{table}`")
        # The filter keeps every row, and makes Spark use the statistics.
        rows = (frame.where("id >= 1 OR id IS NULL") if "id" in frame.columns else frame).collect()
        seen["columns"] = _columns(rows, frame.columns, Row)
        seen["count"] = frame.count()
        frame.limit(1).write.format("delta").mode("append").save(str(table))
        if _tracks_rows(spark, table):
            frame = spark.read.format("delta").load(str(table))
            ids = frame.select("_metadata.row_id").collect()
            assert len(set(ids)) == len(ids), "a row id is repeated"

    logging.disable(logging.ERROR)
    return _observe(steps)


def _read_case_sensitively(place: Place) -> None:
    """As delta-rs does, which cannot open every table."""
    rows = sorted(map(repr, place.sql("SELECT * FROM $t")))
    place.sql("SET spark.sql.caseSensitive = true")
    try:
        assert sorted(map(repr, place.sql("SELECT * FROM $t"))) == rows, "other rows came back"
    finally:
        place.sql("RESET spark.sql.caseSensitive")


def failures_of_other_statements(spark: SparkSession, table: pathlib.Path) -> dict[str, str]:
    failures, place = {}, Place(spark, table)
    for step in (_read_case_sensitively, *OTHER_STATEMENTS):
        try:
            place.sql(step) if isinstance(step, str) else step(place)
        except Exception as failure:
            failures[getattr(step, "__name__", step)] = " ".join(str(failure).split())[:300]
    return failures


def ask_delta_rs(table: pathlib.Path) -> Observation:
    def steps(seen: Observation) -> None:
        query = deltalake.QueryBuilder().register("t", deltalake.DeltaTable(table))
        rows = pyarrow.table(query.execute("SELECT * FROM t").read_all())
        seen["columns"] = _columns(rows.to_pylist(), rows.column_names, dict)
        seen["count"] = rows.num_rows
        deltalake.write_deltalake(table, rows.slice(0, 1), mode="append")

    return _observe(steps)


def harm(sound: Observation, damaged: Observation) -> str | None:
    """What the engine could do before the damage, and cannot after it."""
    if "count" not in sound:
        return None
    if "count" not in damaged:
        return damaged["error"]
    if sound["count"] != damaged["count"]:
        return f"rows: it counts {damaged['count']}, not {sound['count']}"
    # A column may have another name now, so look for its values under any.
    for name, values in sound["columns"].items():
        if damaged["columns"].get(name, values) != values:
            return f"rows: column {name} has {damaged['columns'][name]}, not {values}"
        if values not in damaged["columns"].values() and set(values) - {"None"}:
            return f"rows: the values of column {name} are gone"
    return None if "error" in sound else damaged.get("error")
