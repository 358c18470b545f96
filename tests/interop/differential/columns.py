"""Random columns in Delta's JSON schema form, and their spelling in SQL."""

import json
import re
from collections.abc import Iterator
from random import Random
from typing import Any

Field = dict[str, Any]
DataType = str | dict[str, Any]

PLAIN_TYPES = ["integer", "long", "string", "double", "date", "timestamp", "decimal(12,2)"]
NOTABLE_TYPES = ["timestamp_ntz", "variant"] * 3 + [
    *("binary", "boolean", "byte", "short", "float", "char(3)", "varchar(10)", "void"),
]
RARE_TYPES = [
    *("interval day to second", "interval year to month", "interval day", "interval"),
    *("geometry(OGC:CRS84)", "geography(OGC:CRS84, SPHERICAL)", "time(6)"),
]
SQL_TYPES = {
    "geometry(OGC:CRS84)": "GEOMETRY(4326)",
    "geography(OGC:CRS84, SPHERICAL)": "GEOGRAPHY(4326)",
}
NAMES = ["a", "b", "c", "d", "e", "f", "g", "amount", "Name", "seen", "tags", "x1", "y_2"]
ODD_NAMES = [
    *("unit price", "a,b", "k=v", "f(x)", "tab\there", "dot.ted", "back`tick", "hy-phen", "größe"),
    *("1st", "select", "ID", "element", "key", "value", "_metadata", "_row_id", "__is_cdc"),
    *("_change_type", "_commit_version", "_commit_timestamp", "_CHANGE_TYPE"),
    *("\u0130d", "\u0131d", "tag\u017f", "s\u0131ra", "\u03bf\u03b4\u03bf\u03c2"),
]
GENERATED = "delta.generationExpression"
IDENTITY = "delta.identity."
INVARIANT = {"delta.invariants": json.dumps({"expression": {"expression": "1 < 2"}})}


def field(name: str, kind: DataType, nullable: bool = True, **metadata: Any) -> Field:
    return {"name": name, "type": kind, "nullable": nullable, "metadata": metadata}


def struct(fields: list[Field]) -> dict[str, Any]:
    return {"type": "struct", "fields": fields}


def _random_type(rng: Random, depth: int, beyond_sql: bool) -> DataType:
    if depth >= 3 or rng.random() > 0.25 + 0.1 * depth:
        return rng.choice(rng.choices([PLAIN_TYPES, NOTABLE_TYPES, RARE_TYPES], [70, 27, 3])[0])
    shape = rng.choice(["struct", "struct", "array", "map"])
    if shape == "struct":
        count = 0 if rng.random() < 0.03 else rng.randint(1, 3)
        return struct(random_fields(rng, count, beyond_sql, depth + 1))
    inner = _random_type(rng, depth + 1, beyond_sql)
    nullable = not (beyond_sql and rng.random() < 0.4)
    if shape == "array":
        return {"type": "array", "elementType": inner, "containsNull": nullable}
    key = _random_type(rng, depth + 1, beyond_sql) if rng.random() < 0.25 else "string"
    return {"type": "map", "keyType": key, "valueType": inner, "valueContainsNull": nullable}


def random_fields(rng: Random, count: int, beyond_sql: bool = False, depth: int = 0) -> list[Field]:
    """With `beyond_sql`, they may have what only DeltaTableBuilder can declare."""
    fields = []
    for name in rng.sample(NAMES, count):
        made = field(
            rng.choice(ODD_NAMES) if rng.random() < 0.07 else name,
            _random_type(rng, depth, beyond_sql),
            nullable=rng.random() > 0.08,
        )
        if beyond_sql and rng.random() < 0.2:
            made["metadata"] |= INVARIANT
        elif rng.random() < 0.05:
            made["metadata"]["comment"] = "a remark"
        fields.append(made)
    return fields


def computed_field(rng: Random) -> Field:
    """A generated, identity or default column, for a table that has the integer column `id`."""
    identity = {
        IDENTITY + "start": rng.choice([1, -5]),
        IDENTITY + "step": rng.choice([1, 1, 1, 1, 10, -1, 0]),
        IDENTITY + "allowExplicitInsert": rng.random() < 0.5,
    }
    return rng.choice(
        [
            field("twice", "integer") | {"metadata": {GENERATED: "id * 2"}},
            field("serial", rng.choice(["long"] * 9 + ["integer"])) | {"metadata": identity},
            field("state", "string", CURRENT_DEFAULT="'new'"),
        ]
    )


def quoted(name: str) -> str:
    return name if re.fullmatch("[A-Za-z_][A-Za-z0-9_]*", name) else f"`{name.replace('`', '``')}`"


def paths(fields: list[Field]) -> Iterator[str]:
    """The path of each column, and of each field that structs alone lead to."""
    for each in fields:
        yield quoted(each["name"])
        if isinstance(each["type"], dict) and each["type"]["type"] == "struct":
            yield from (f"{quoted(each['name'])}.{rest}" for rest in paths(each["type"]["fields"]))


def _type_sql(kind: DataType) -> str:
    if isinstance(kind, str):
        return SQL_TYPES.get(kind, kind)
    if kind["type"] == "array":
        return f"ARRAY<{_type_sql(kind['elementType'])} >"
    if kind["type"] == "map":
        return f"MAP<{_type_sql(kind['keyType'])}, {_type_sql(kind['valueType'])} >"
    return f"STRUCT<{fields_sql(kind['fields'])} >"


def _field_sql(column: Field) -> str:
    metadata = column["metadata"]
    words = [quoted(column["name"]), _type_sql(column["type"])]
    if not column["nullable"]:
        words.append("NOT NULL")
    if GENERATED in metadata:
        words.append(f"GENERATED ALWAYS AS ({metadata[GENERATED]})")
    if IDENTITY + "start" in metadata:
        when = "BY DEFAULT" if metadata[IDENTITY + "allowExplicitInsert"] else "ALWAYS"
        start, step = metadata[IDENTITY + "start"], metadata[IDENTITY + "step"]
        words.append(f"GENERATED {when} AS IDENTITY (START WITH {start} INCREMENT BY {step})")
    if "CURRENT_DEFAULT" in metadata:
        words.append(f"DEFAULT {metadata['CURRENT_DEFAULT']}")
    if "comment" in metadata:
        words.append(f"COMMENT '{metadata['comment']}'")
    return " ".join(words)


def fields_sql(fields: list[Field]) -> str:
    return ", ".join(map(_field_sql, fields))
