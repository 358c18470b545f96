"""Follows a table's log on disk, without Spark."""

import json
import os
import pathlib
from collections.abc import Iterator
from typing import Any

# A Table message, as proto3 JSON.
Table = dict[str, Any]

_A_YEAR = 365 * 24 * 3600


def _applied(table: Table | None, version: int, commit: str) -> Table:
    after = {**(table or {}), "version": version}
    after.pop("inCommitTimestamp", None)
    for action in map(json.loads, commit.rstrip("\n").split("\n")):
        if "protocol" in action:
            lists_sorted = action["protocol"].items()
            after["protocol"] = {
                k: sorted(v) if isinstance(v, list) else v for k, v in lists_sorted
            }
        if "metaData" in action:
            after["metaData"] = action["metaData"]
        if "inCommitTimestamp" in action.get("commitInfo", {}):
            after["inCommitTimestamp"] = action["commitInfo"]["inCommitTimestamp"]
    return after


class TableLog:
    def __init__(self, table_folder: pathlib.Path) -> None:
        self.folder = table_folder / "_delta_log"
        self.table: Table | None = None

    def new_commits(self) -> Iterator[tuple[Table | None, str, Table]]:
        """Moves `table` on, giving the state before, the text and the state after each commit."""
        while True:
            version = self.table["version"] + 1 if self.table else 0
            path = self.folder / f"{version:020}.json"
            if not path.exists():
                return
            before, commit = self.table, path.read_text(encoding="utf-8")
            self.table = _applied(before, version, commit)
            yield before, commit, self.table

    def age(self) -> None:
        """Backdates the log's files, as if every retention period had passed."""
        for path in self.folder.rglob("*"):
            earlier = path.stat().st_mtime - _A_YEAR
            os.utime(path, (earlier, earlier))
