"""Tries one engine on every table. It runs in that engine's own Python environment."""

import dataclasses
import json
import pathlib
from collections.abc import Callable, Iterable
from typing import Any, Protocol

from tests.interop.engines import values
from tests.interop.engines.catalog import TABLES
from tests.interop.engines.tables import Table

NEW_ID = 4
REPORT = "observations.json"


class Driver(Protocol):
    def read(self, path: pathlib.Path) -> Iterable[tuple[Any, Any]]: ...

    def append(self, path: pathlib.Path, kind: str, row_id: int) -> None: ...

    def append_null(self, path: pathlib.Path, row_id: int) -> None: ...


@dataclasses.dataclass(frozen=True)
class Observation:
    """What went wrong on each side; empty if nothing did. A write counts once it is read back."""

    read: str
    write: str


def _fault_of(attempt: Callable[[], str | None]) -> str:
    try:
        return attempt() or ""
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A Rust panic is not an Exception.
        return f"refused: {type(error).__name__}: {' '.join(str(error).split())[:300]}"


def _observe(driver: Driver, table: Table, path: pathlib.Path) -> Observation:
    def check_rows(*ids: int) -> str:
        rows = sorted((str(key), values.as_text(value)) for key, value in driver.read(path))
        expected = values.expected_rows(table.value_type, ids)
        return "" if rows == expected else f"wrong rows: {rows}, not {expected}"

    def check_append() -> str:
        driver.append(path, table.value_type, NEW_ID)
        if table.constrained and not _fault_of(lambda: driver.append_null(path, NEW_ID + 1)):
            return "wrong rows: it appended a row that the table forbids"
        return check_rows(*table.live_ids, NEW_ID)

    read = _fault_of(lambda: check_rows(*table.live_ids))
    return Observation(read, read or _fault_of(check_append))


def probe(driver: Driver, folder: pathlib.Path) -> None:
    seen = {table.name: _observe(driver, table, folder / table.name) for table in TABLES}
    (folder / REPORT).write_text(json.dumps(seen, default=dataclasses.asdict, indent=1))


def load_observations(folder: pathlib.Path) -> dict[str, Observation]:
    seen = json.loads((folder / REPORT).read_text())
    return {name: Observation(**sides) for name, sides in seen.items()}
