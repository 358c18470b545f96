"""Probes Delta Spark with default settings: drive_spark MAVEN_COORDINATE FOLDER."""

import pathlib
import sys
from collections.abc import Iterable
from typing import Any

from pyspark.sql import SparkSession

from tests.interop.engines import values
from tests.interop.engines.probe import probe
from tests.interop.spark import start_spark

# On three rows, compiling a query takes longer than interpreting it.
INTERPRETED = {"spark.sql.codegen.wholeStage": "false"}


class DeltaSpark:
    def __init__(self, spark: SparkSession) -> None:
        self._spark = spark

    def read(self, path: pathlib.Path) -> Iterable[tuple[Any, Any]]:
        return [(row.id, row.value) for row in self._sql("SELECT * FROM {}", path).collect()]

    def append(self, path: pathlib.Path, kind: str, row_id: int) -> None:
        self._sql(f"INSERT INTO {{}} VALUES ({row_id}, {values.sql_literal(kind, row_id)})", path)

    def append_null(self, path: pathlib.Path, row_id: int) -> None:
        self._sql(f"INSERT INTO {{}} VALUES ({row_id}, CAST(NULL AS BIGINT))", path)

    def _sql(self, template: str, path: pathlib.Path) -> Any:
        return self._spark.sql(template.format(f"delta.`{path}`"))


if __name__ == "__main__":
    folder = pathlib.Path(sys.argv[2])
    session = start_spark(folder / "warehouse", delta=sys.argv[1], settings=INTERPRETED)
    try:
        probe(DeltaSpark(session), folder)
    finally:
        session.stop()
