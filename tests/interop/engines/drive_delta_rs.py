"""Probes the installed deltalake package: drive_delta_rs datafusion|pyarrow FOLDER."""

import pathlib
import sys
from collections.abc import Callable, Iterable
from typing import Any

import pyarrow as pa
from deltalake import DeltaTable, QueryBuilder, write_deltalake

from tests.interop.engines import values
from tests.interop.engines.probe import probe


def _query(table: DeltaTable) -> pa.Table:
    return pa.table(QueryBuilder().register("t", table).execute("SELECT * FROM t").read_all())


SCANS = {"datafusion": _query, "pyarrow": DeltaTable.to_pyarrow_table}


class DeltaRs:
    def __init__(self, scan: Callable[[DeltaTable], pa.Table]) -> None:
        self._scan = scan

    def read(self, path: pathlib.Path) -> Iterable[tuple[Any, Any]]:
        return [(row["id"], row["value"]) for row in self._scan(DeltaTable(path)).to_pylist()]

    def append(self, path: pathlib.Path, kind: str, row_id: int) -> None:
        self._append(path, row_id, values.arrow_column(kind, [row_id]))

    def append_null(self, path: pathlib.Path, row_id: int) -> None:
        self._append(path, row_id, pa.nulls(1, pa.int64()))

    def _append(self, path: pathlib.Path, row_id: int, value: pa.Array) -> None:
        write_deltalake(path, pa.table({"id": [row_id], "value": value}), mode="append")


if __name__ == "__main__":
    probe(DeltaRs(SCANS[sys.argv[1]]), pathlib.Path(sys.argv[2]))
