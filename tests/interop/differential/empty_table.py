"""Tells from a commit alone what it would ruin, if its table had files."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

MODE = "delta.columnMapping.mode"
# Without the table's file count, the gate only warns of what these do.
REWRITES = ("REPLACE TABLE", "REMOVE COLUMN MAPPING")
COLLECTION_PARTS = {"elementType": "element", "keyType": "key", "valueType": "value"}


def _mode(metadata: dict[str, Any]) -> str:
    return metadata["configuration"].get(MODE, "none").lower()


def _shape(kind: Any) -> str:
    return kind if isinstance(kind, str) else kind["type"]


def _by_stored_name(struct: dict[str, Any], mapped: bool) -> dict[str, dict[str, Any]]:
    # Spark can commit a mapped table whose columns have no physical names.
    return {
        (mapped and each["metadata"].get("delta.columnMapping.physicalName")) or each["name"]: each
        for each in struct["fields"]
    }


@dataclass
class _Columns:
    were_mapped: bool
    are_mapped: bool
    may_widen: bool

    def ruined(self, old: Any, new: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
        if _shape(old) != _shape(new):
            if old != "void" and not self.may_widen:
                yield path
        elif _shape(old) == "struct":
            yield from self._ruined_fields(old, new, path)
        elif isinstance(old, dict):
            for key in COLLECTION_PARTS.keys() & old.keys():
                yield from self.ruined(old[key], new[key], (*path, COLLECTION_PARTS[key]))

    def _ruined_fields(
        self, old: Any, new: Any, path: tuple[str, ...]
    ) -> Iterator[tuple[str, ...]]:
        before, after = (
            _by_stored_name(old, self.were_mapped),
            _by_stored_name(new, self.are_mapped),
        )
        added = [field for name, field in after.items() if name not in before]
        yield from ((*path, field["name"]) for field in added if not field["nullable"])
        for name, field in before.items():
            if kept := after.get(name):
                yield from self.ruined(field["type"], kept["type"], (*path, kept["name"]))
            elif not self.are_mapped or any(each["name"] == field["name"] for each in added):
                yield (*path, field["name"])


def ruined_by(request: dict[str, Any]) -> set[str]:
    """The subjects that the gate may deny a ValidateCommit request for, without backticks."""
    lines = map(json.loads, request["commitJson"].rstrip("\n").split("\n"))
    actions = {kind: body for line in lines for kind, body in line.items()}
    operation = actions.get("commitInfo", {}).get("operation", "")
    if "current" not in request or any(each in operation for each in REWRITES):
        return set()
    before, after = request["current"], request["current"] | actions
    old, new = before["metaData"], after["metaData"]
    columns = _Columns(
        were_mapped=_mode(old) != "none",
        are_mapped=_mode(new) != "none",
        may_widen="typeWidening" in str(after["protocol"].get("writerFeatures")),
    )
    paths = columns.ruined(json.loads(old["schemaString"]), json.loads(new["schemaString"]))
    subjects = {".".join(path).replace("`", "") for path in paths}
    # A partition column that is stored under another name leaves the old files without a value.
    if any(name.replace("`", "") in subjects for name in old["partitionColumns"]):
        subjects.add("partitionColumns")
    if (_mode(old) == "id") != (_mode(new) == "id"):
        subjects.add(MODE)
    return subjects
