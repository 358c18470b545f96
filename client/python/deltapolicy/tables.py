"""Reads the state of a table, however the caller names it."""

import os
import subprocess
import typing
from typing import Any

from google.protobuf import json_format

from deltapolicy import bundle
from deltapolicy.v1.scan_pb2 import ScanReport
from deltapolicy.v1.table_pb2 import Metadata, Protocol, Table


@typing.runtime_checkable
class DeltaTable(typing.Protocol):
    """What is read of a deltalake.DeltaTable. deltalake need not be installed."""

    def protocol(self) -> Any: ...
    def metadata(self) -> Any: ...
    def schema(self) -> Any: ...
    def version(self) -> int: ...
    @property
    def table_uri(self) -> str: ...


AnyTable: typing.TypeAlias = Table | DeltaTable | str | os.PathLike[str]


def absolute(location: str | os.PathLike[str]) -> str:
    text = os.fspath(location)
    return os.path.abspath(text) if text and ":/" not in text else text


def _from_storage(location: str) -> Table:
    if not location or any(each in location for each in "\t\r\n"):
        raise ValueError(f"{location!r} is not a table's location")
    cli = bundle.program("delta-policy", otherwise="pass a deltalake.DeltaTable")
    command = [cli, "scan", "--quick", "--json", "--tables", "-"]
    scan = subprocess.run(command, input=location, capture_output=True, encoding="utf-8")
    report = json_format.Parse(scan.stdout or "{}", ScanReport(), ignore_unknown_fields=True)
    if len(report.tables) != 1:
        raise OSError(f"cannot read {location}: {scan.stderr.strip()}")
    if not report.tables[0].HasField("table"):
        raise OSError(report.tables[0].cause)
    return report.tables[0].table


def _from_deltalake(table: DeltaTable) -> Table:
    protocol, metadata = table.protocol(), table.metadata()
    state = Table(
        version=table.version(),
        protocol=Protocol(
            min_reader_version=protocol.min_reader_version,
            min_writer_version=protocol.min_writer_version,
            reader_features=protocol.reader_features,
            writer_features=protocol.writer_features,
        ),
        metadata=Metadata(
            id=metadata.id,
            name=metadata.name,
            description=metadata.description,
            format=Metadata.Format(provider="parquet"),
            schema_string=table.schema().to_json(),
            partition_columns=metadata.partition_columns,
            configuration=metadata.configuration,
            created_time=metadata.created_time,
        ),
    )
    if "clustering" not in state.protocol.writer_features:
        return state
    # deltalake does not give the clustering columns, and some rules depend on them.
    try:
        latest = _from_storage(table.table_uri)
    except FileNotFoundError:
        raise FileNotFoundError("reading a clustered table needs the wheel's CLI") from None
    if latest.version != state.version:
        raise ValueError("a clustered table can be read only at its latest version")
    return latest


def read_table(table: AnyTable) -> tuple[Table, str]:
    """Its state, and its location if that is known."""
    if isinstance(table, Table):
        return table, ""
    if isinstance(table, str | os.PathLike):
        return _from_storage(absolute(table)), absolute(table)
    if isinstance(table, DeltaTable):
        return _from_deltalake(table), table.table_uri
    kind = type(table).__name__
    raise TypeError(f"a table is a deltalake.DeltaTable, a path, a URI or a Table, and not {kind}")
