"""Turns ordinary Python values into those of the contract."""

import json
import os
import pathlib
import re
from collections.abc import Iterable, Mapping
from typing import Any

from deltapolicy.v1 import policy_service_pb2 as api

Value = str | bool | int | float
Properties = Mapping[str, Value]
Script = str | os.PathLike[str]

_KINDS = {".py": api.FILE_KIND_PYTHON, ".ipynb": api.FILE_KIND_JUPYTER}


def mapping(name: str, given: Mapping[str, Any] | None) -> Mapping[str, Any]:
    if given is not None and not isinstance(given, Mapping):
        raise TypeError(f"{name} must be a dict, and not {type(given).__name__}")
    return given or {}


def texts(values: Properties | None) -> dict[str, str]:
    """Each value as Spark writes it."""
    written = {}
    for key, value in mapping("properties and settings", values).items():
        if not isinstance(value, Value):
            kind = type(value).__name__
            raise TypeError(f"{key!r} must be a string, a boolean or a number, and not {kind}")
        written[key] = str(value).lower() if isinstance(value, bool) else str(value)
    return written


def as_list(names: Iterable[str]) -> list[str]:
    """One string is one name, and not its letters."""
    return [names] if isinstance(names, str) else list(names)


def schema_string(schema: Any) -> str:
    if schema is None or schema == "":
        return ""
    if isinstance(schema, str) and schema.lstrip().startswith("{"):
        return schema
    if isinstance(schema, dict):
        return json.dumps(schema)
    if hasattr(schema, "to_json"):
        return schema.to_json()
    if hasattr(schema, "jsonValue"):
        return json.dumps(schema.jsonValue())
    raise TypeError("a schema is a deltalake.Schema, a PySpark StructType, or Delta's JSON for one")


def _sql_file(script: Script, number: int) -> api.SqlFile:
    if isinstance(script, str):
        if re.fullmatch(r"\S+\.(sql|py|ipynb)", script):
            raise ValueError("a string is the script's text; give a file as a pathlib.Path")
        return api.SqlFile(name=f"<script {number}>", text=script)
    path = pathlib.Path(script)
    kind = _KINDS.get(path.suffix.lower(), api.FILE_KIND_UNSPECIFIED)
    return api.SqlFile(name=str(path), text=path.read_text(encoding="utf-8-sig"), kind=kind)


def sql_files(scripts: Script | Iterable[Script]) -> list[api.SqlFile]:
    listed = [scripts] if isinstance(scripts, str | os.PathLike) else list(scripts)
    if not listed:
        raise ValueError("there is no script to check")
    return [_sql_file(script, number) for number, script in enumerate(listed, 1)]
