"""The `value` of the row with a given id, in each column type and each engine's terms."""

import dataclasses
import datetime
import struct
from collections.abc import Callable, Iterable
from typing import Any

import pyarrow as pa

GEOMETRY = "geometry(OGC:CRS84)"
_NO_KEYS = b"\x01\x00\x00"
_INT8 = b"\x0c"
_VARIANT = [pa.field("metadata", pa.binary(), nullable=False), pa.field("value", pa.binary())]


@dataclasses.dataclass(frozen=True)
class Kind:
    arrow_type: pa.DataType
    # From ten times the row's id to the value that Arrow stores.
    stored: Callable[[int], Any]
    # The same, as a template of Spark SQL.
    sql: str = "{}"


KINDS = {
    "long": Kind(pa.int64(), int),
    "integer": Kind(pa.int32(), int),
    "short": Kind(pa.int16(), int),
    "timestamp_ntz": Kind(
        pa.timestamp("us"),
        lambda n: datetime.datetime(2020, 1, 1, 0, 0, n),
        "TIMESTAMP_NTZ '2020-01-01 00:00:{}'",
    ),
    "variant": Kind(
        pa.struct([field.with_nullable(False) for field in _VARIANT]),
        lambda n: {"metadata": _NO_KEYS, "value": _INT8 + bytes([n])},
        "parse_json('{}')",
    ),
    "shredded variant": Kind(
        pa.struct([*_VARIANT, pa.field("typed_value", pa.int64())]),
        lambda n: {"metadata": _NO_KEYS, "typed_value": n},
    ),
    GEOMETRY: Kind(pa.binary(), lambda n: struct.pack("<BIdd", 1, 1, n, n)),
}


def arrow_column(kind: str, ids: Iterable[int]) -> pa.Array:
    return pa.array([KINDS[kind].stored(10 * each) for each in ids], KINDS[kind].arrow_type)


def sql_literal(kind: str, row_id: int) -> str:
    return KINDS[kind].sql.format(10 * row_id)


def as_text(value: Any) -> str:
    """One spelling for what any engine returns. Arrow gives a variant as its two buffers."""
    if isinstance(value, dict) and (value.get("value") or b"").startswith(_INT8):
        return str(value["value"][1])
    return str(value)


def expected_rows(kind: str, ids: Iterable[int]) -> list[tuple[str, str]]:
    return sorted((str(each), as_text(KINDS[kind].stored(10 * each))) for each in ids)
