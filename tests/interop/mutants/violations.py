"""Tells each kind of damage that forbidden.py lists, from the commit and the table before it."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from tests.interop.mutants.written import Written, features_of, fields_in, parsed, types_in

Test = Callable[[Written], bool]

INT, LONG = range(-(2**31), 2**31), range(-(2**63), 2**63)
TEXTS, TEXT_MAP = list[str], dict[str, str]
_FILE = {"path": str, "partitionValues": TEXT_MAP, "size": LONG, "dataChange": bool}
_DATA_FILE = _FILE | {"stats": str, "tags": TEXT_MAP, "deletionVector": dict}
_ROW_IDS = {"baseRowId": LONG, "defaultRowCommitVersion": LONG}
# PROTOCOL.md gives commitInfo no schema: it may hold any JSON.
FIELDS: dict[str, dict[str, Any]] = {
    "add": _DATA_FILE | _ROW_IDS | {"modificationTime": LONG},
    "remove": _DATA_FILE | _ROW_IDS | {"deletionTimestamp": LONG, "extendedFileMetadata": bool},
    "cdc": _FILE,
    "metaData": {"id": str, "name": str, "description": str, "format": dict, "schemaString": str}
    | {"partitionColumns": TEXTS, "createdTime": LONG, "configuration": TEXT_MAP},
    "txn": {"appId": str, "version": LONG, "lastUpdated": LONG},
    "protocol": {"minReaderVersion": INT, "minWriterVersion": INT}
    | {"readerFeatures": TEXTS, "writerFeatures": TEXTS},
    "domainMetadata": {"domain": str, "configuration": str, "removed": bool},
}
FORMAT_FIELDS = {"provider": str, "options": TEXT_MAP}
VECTOR_FIELDS = {"storageType": str, "pathOrInlineDv": str, "sizeInBytes": INT, "cardinality": LONG}
REQUIRED = {
    "add": ("path", "partitionValues", "size", "modificationTime", "dataChange"),
    "remove": ("path", "dataChange"),
    "metaData": ("id", "format", "schemaString", "partitionColumns", "configuration"),
    "txn": ("appId", "version"),
    "cdc": tuple(_FILE),
    "domainMetadata": tuple(FIELDS["domainMetadata"]),
}
URI = re.compile(r"([A-Za-z0-9;/?:@&=+$,_.!~*'()-]|%[0-9A-Fa-f]{2})+")
Z85_UUID = re.compile(r".*[0-9a-zA-Z.:+=^!/*?&<>()\[\]{}@%$#-]{20}")
PRIMITIVE = re.compile(
    r"string|long|integer|short|byte|float|double|boolean|binary|date|timestamp(_ntz)?|void"
    r"|variant|decimal\(([12]?\d|3[0-8]),([12]?\d|3[0-8])\)"
)
MAPPING_ID, PHYSICAL_NAME = "delta.columnMapping.id", "delta.columnMapping.physicalName"
IDENTITY_FIELDS = {f"delta.identity.{key}": LONG for key in ("start", "step", "highWaterMark")}
IDENTITY_FIELDS |= {"delta.identity.allowExplicitInsert": bool}


def _is(value: Any, kind: Any) -> bool:
    if isinstance(kind, range):
        return type(value) is int and value in kind
    if kind == TEXTS:
        return type(value) is list and all(type(each) is str for each in value)
    if kind == TEXT_MAP:
        return type(value) is dict and all(v is None or type(v) is str for v in value.values())
    return type(value) is kind


def _mistyped(bodies: Iterable[Any], fields: dict[str, Any]) -> bool:
    return any(
        type(body) is not dict
        or any(body.get(name) is not None and not _is(body[name], fields[name]) for name in fields)
        for body in bodies
    )


def no_json(commit: Written) -> bool:
    return None in commit.lines


def field_with_two_values(commit: Written) -> bool:
    def has_two(pairs: Any) -> bool:
        if isinstance(pairs, list):
            return any(map(has_two, pairs))
        return isinstance(pairs, tuple) and any(
            dict(pairs)[key] != value or has_two(inside(key, value)) for key, value in pairs
        )

    def inside(key: str, value: Any) -> Any:
        if key in ("schemaString", "stats", "configuration") and parsed(value):
            return as_pairs(value)
        # PROTOCOL.md gives commitInfo no schema.
        return None if key == "commitInfo" else value

    def as_pairs(text: str | bytes) -> Any:
        """4.0 stays apart from 4, as it does for a reader of longs."""
        return json.loads(text, object_pairs_hook=tuple, parse_float=str)

    return has_two([as_pairs(line) for line in commit.text.splitlines()])


def mistyped(*kinds: str) -> Test:
    return lambda commit: any(_mistyped(commit.all(kind), FIELDS[kind]) for kind in kinds)


def mistyped_format(commit: Written) -> bool:
    return _mistyped((each["format"] for each in commit.all("metaData")), FORMAT_FIELDS)


def incomplete(*kinds: str) -> Test:
    return lambda commit: any(
        body.get(name) is None for k in kinds for body in commit.all(k) for name in REQUIRED[k]
    )


def incomplete_format(commit: Written) -> bool:
    return any(commit.after("metaData")["format"].get(name) is None for name in FORMAT_FIELDS)


def empty_id(commit: Written) -> bool:
    return commit.after("metaData")["id"] == ""


def _keeps_files(commit: Written) -> bool:
    added = {each["path"] for each in commit.all("add")}
    return commit.files_before > sum(each["path"] not in added for each in commit.all("remove"))


def second_id(commit: Written) -> bool:
    return (
        _keeps_files(commit) and commit.after("metaData")["id"] != commit.before["metaData"]["id"]
    )


def _retyped_fields(commit: Written) -> list[dict[str, Any]]:
    old = fields_in(parsed(commit.before["metaData"]["schemaString"]))
    types = {
        each["name"]: each["type"]
        for each in old
        if _is(each["type"], str) and each["type"] != "void"
    }
    new = fields_in(commit.schema()) if _keeps_files(commit) else []
    return [each for each in new if types.get(each["name"], each["type"]) != each["type"]]


def retyped_column(commit: Written) -> bool:
    return bool(_retyped_fields(commit)) and not commit.supports("typeWidening")


def unrecorded_widening(commit: Written) -> bool:
    return any(
        each["type"]
        not in [change["toType"] for change in each["metadata"].get("delta.typeChanges", [])]
        for each in _retyped_fields(commit)
    )


def other_partition_keys(commit: Written) -> bool:
    columns = commit.after("metaData")["partitionColumns"]
    keys = {
        each["metadata"][PHYSICAL_NAME] if _is_mapped(commit) else each["name"]
        for each in commit.schema()["fields"]
        if each["name"] in columns
    }
    return any(set(add["partitionValues"]) != keys for add in commit.all("add"))


def new_partition_column(commit: Written) -> bool:
    old, new = (
        each["partitionColumns"] for each in (commit.before["metaData"], commit.after("metaData"))
    )
    return _keeps_files(commit) and len(new) > len(old)


def negative(name: str, *kinds: str) -> Test:
    return lambda commit: any((body.get(name) or 0) < 0 for body in commit.all(*kinds))


def no_uri(*kinds: str) -> Test:
    return lambda commit: any(not URI.fullmatch(body["path"]) for body in commit.all(*kinds))


def mistyped_vector(commit: Written) -> bool:
    return _mistyped(commit.vectors(), VECTOR_FIELDS | {"offset": INT})


def unsound_vector(commit: Written) -> bool:
    return any(
        any(vector.get(name) is None for name in VECTOR_FIELDS)
        or vector["storageType"] not in ("u", "i", "p")
        or min(vector["sizeInBytes"], vector["cardinality"], vector.get("offset") or 0) < 0
        or (vector["storageType"] == "u" and not Z85_UUID.fullmatch(vector["pathOrInlineDv"]))
        for vector in commit.vectors()
    )


def _statistics(commit: Written, *kinds: str) -> Iterator[tuple[Any, dict[str, Any]]]:
    return ((body, parsed(body.get("stats")) or {}) for body in commit.all(*kinds))


def vector_without_count(commit: Written) -> bool:
    return any(
        add.get("deletionVector") and not _is(stats.get("numRecords"), range(2**63))
        for add, stats in _statistics(commit, "add")
    )


def vector_beyond_count(commit: Written) -> bool:
    return any(
        add.get("deletionVector") and add["deletionVector"]["cardinality"] > stats["numRecords"]
        for add, stats in _statistics(commit, "add")
    )


def _contradicts(least: Any, most: Any, nulls: Any, rows: Any) -> bool:
    if isinstance(least, dict):
        return any(
            _contradicts(least[name], most.get(name), nulls.get(name), rows) for name in least
        )
    if None in (least, most):
        return False
    # A string's bounds are cut short, which keeps their order. Spark writes bounds only for a
    # column that has a value, so such a column cannot be all null.
    return least > most or (rows is not None and (nulls or 0) >= rows)


def impossible_statistics(commit: Written) -> bool:
    return any(
        (stats.get("numRecords") or 0) < 0
        or _contradicts(
            *(stats.get(name) or {} for name in ("minValues", "maxValues", "nullCount")),
            stats.get("numRecords"),
        )
        for _, stats in _statistics(commit, "add", "remove")
    )


def misplaced_list(commit: Written) -> bool:
    protocol = commit.after("protocol")
    due = (protocol["minReaderVersion"] == 3, protocol["minWriterVersion"] == 7)
    return due != tuple(
        protocol.get(key) is not None for key in ("readerFeatures", "writerFeatures")
    )


def one_sided_feature(commit: Written) -> bool:
    protocol = commit.after("protocol")
    readers, writers = (set(protocol.get(k) or ()) for k in ("readerFeatures", "writerFeatures"))
    for_both = {"deletionVectors", "typeWidening"}
    return bool(readers - writers or (writers & for_both) - readers)


def lost_feature(commit: Written) -> bool:
    return bool(features_of(commit.before["protocol"]) - features_of(commit.after("protocol")))


def _is_mapped(commit: Written) -> bool:
    return commit.setting("delta.columnMapping.mode") in ("name", "id")


def unsound_mapping(commit: Written) -> bool:
    marks = [field["metadata"] for field in fields_in(commit.schema())]
    ids = [each.get(MAPPING_ID) for each in marks]
    return _is_mapped(commit) and not (
        all(_is(each.get(MAPPING_ID), INT) and _is(each.get(PHYSICAL_NAME), str) for each in marks)
        and len(set(ids)) == len(ids)
    )


def remapped_column(commit: Written) -> bool:
    def keys(schema: Any) -> set[tuple[Any, Any]]:
        return {
            (f["metadata"][MAPPING_ID], f["metadata"][PHYSICAL_NAME]) for f in fields_in(schema)
        }

    old, new = keys(parsed(commit.before["metaData"]["schemaString"])), keys(commit.schema())
    return _keeps_files(commit) and any((a[0] == b[0]) != (a[1] == b[1]) for a in old for b in new)


def untracked_column_id(commit: Written) -> bool:
    highest = max(field["metadata"][MAPPING_ID] for field in fields_in(commit.schema()))
    recorded = commit.setting("delta.columnMapping.maxColumnId") or ""
    return _is_mapped(commit) and not (recorded.isdecimal() and int(recorded) >= highest)


def unsound_schema(commit: Written) -> bool:
    schema = commit.schema()
    return schema is None or not all(
        _is(field.get("name"), str)
        and _is(field.get("nullable"), bool)
        and _is(field.get("metadata"), dict)
        for field in fields_in(schema)
    )


def unknown_type(commit: Written) -> bool:
    return any(
        _is(kind, str) and not PRIMITIVE.fullmatch(kind) for kind in types_in(commit.schema())
    )


def unsupported_generation(commit: Written) -> bool:
    return not commit.supports("generatedColumns") and any(
        "delta.generationExpression" in field["metadata"] for field in fields_in(commit.schema())
    )


def unsupported(key: str, feature: str) -> Test:
    return lambda commit: commit.setting(key) == "true" and not commit.supports(feature)


def unsupported_constraint(commit: Written) -> bool:
    return not commit.supports("checkConstraints") and any(
        key.startswith("delta.constraints.") for key in commit.after("metaData")["configuration"]
    )


def unlisted_type_changes(commit: Written) -> bool:
    def is_list(changes: Any) -> bool:
        return _is(changes, list) and all(
            _is(each, dict) and _is(each.get("fromType"), str) and _is(each.get("toType"), str)
            for each in changes
        )

    marks = (field["metadata"] for field in fields_in(commit.schema()))
    return not all(is_list(each.get("delta.typeChanges", [])) for each in marks)


def unnamed_row_columns(commit: Written) -> bool:
    keys = (
        f"delta.rowTracking.materializedRow{each}ColumnName" for each in ("Id", "CommitVersion")
    )
    return commit.setting("delta.enableRowTracking") == "true" and not all(
        map(commit.setting, keys)
    )


def mistyped_identity(commit: Written) -> bool:
    return _mistyped((field["metadata"] for field in fields_in(commit.schema())), IDENTITY_FIELDS)


def lowered_identity_mark(commit: Written) -> bool:
    def marks(schema: Any) -> dict[str, int]:
        """In the direction of each column's step."""
        return {
            field["name"]: keys["delta.identity.highWaterMark"] * keys["delta.identity.step"]
            for field in fields_in(schema)
            if "delta.identity.highWaterMark" in (keys := field["metadata"])
        }

    old, new = marks(parsed(commit.before["metaData"]["schemaString"])), marks(commit.schema())
    return _keeps_files(commit) and any(name not in new or new[name] < old[name] for name in old)


def without_row_ids(commit: Written) -> bool:
    lacking = any(add.get(name) is None for add in commit.all("add") for name in _ROW_IDS)
    return lacking and commit.supports("rowTracking")


def negative_row_ids(commit: Written) -> bool:
    return any(negative(name, "add", "remove")(commit) for name in _ROW_IDS)


def future_row_version(commit: Written) -> bool:
    version = commit.before.get("version", -1) + 1
    return any(add["defaultRowCommitVersion"] > version for add in commit.all("add"))


def _marks(commit: Written) -> list[Any]:
    live = (each for each in commit.domain("delta.rowTracking") if not each.get("removed"))
    return [(parsed(each.get("configuration")) or {}).get("rowIdHighWaterMark") for each in live]


def unreadable_mark(commit: Written) -> bool:
    return any(not _is(mark, range(-1, 2**63)) for mark in _marks(commit))


def row_ids_above_mark(commit: Written) -> bool:
    # Only an earlier commit can have reserved ids.
    kept = commit.before and not commit.domain("delta.rowTracking")
    return not kept and any(
        add["baseRowId"] + stats["numRecords"] - 1 > max(_marks(commit), default=-1)
        for add, stats in _statistics(commit, "add")
    )


def unlisted_clustering(commit: Written) -> bool:
    def are_names(columns: Any) -> bool:
        return _is(columns, list) and all(_is(each, str) or _is(each, TEXTS) for each in columns)

    return commit.supports("clustering") and not all(
        are_names((parsed(each.get("configuration")) or {}).get("clusteringColumns"))
        for each in commit.domain("delta.clustering")
    )


def _timestamp(commit: Written) -> int | None:
    value = (commit.lines[0].get("commitInfo") or {}).get("inCommitTimestamp")
    return value if _is(value, LONG) else None


def without_timestamp(commit: Written) -> bool:
    return commit.setting("delta.enableInCommitTimestamps") == "true" and _timestamp(commit) is None


def early_timestamp(commit: Written) -> bool:
    return _timestamp(commit) <= commit.before["inCommitTimestamp"]


def removal_from_append_only(commit: Written) -> bool:
    was_on = commit.before["metaData"]["configuration"].get("delta.appendOnly") == "true"
    # To rearrange data takes both a remove and an add that leave dataChange false.
    rearranges = any(not each.get("dataChange") for each in commit.all("add"))
    return was_on and any(each.get("dataChange") or not rearranges for each in commit.all("remove"))
