"""The kinds of damage that one commit cannot show. docs/commits.md sums them up.

Each is told by what was damaged and by how the engine failed, and never by the gate's silence.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tests.interop.mutants.damage import parse
from tests.interop.mutants.gate import Mutant, run_cli

KNOWN_ACTIONS = {
    "add",
    "cdc",
    "commitInfo",
    "domainMetadata",
    "metaData",
    "protocol",
    "remove",
    "txn",
}
SQL_KEYS = r"delta\.constraints\.|generationExpression|(CURRENT|EXISTS)_DEFAULT|delta\.invariants"
ABSENT = object()


@dataclass
class Evidence:
    mutant: Mutant
    harm: str
    warned: bool
    # For each leaf that differs: its dotted path, and its old and new values.
    changes: dict[str, tuple[Any, Any]]
    lost_actions: bool

    def only(self, pattern: str) -> bool:
        return bool(self.changes) and all(re.search(pattern, path) for path in self.changes)

    def failed_on_data(self) -> bool:
        """Other rows came back, or a data file would not open. The log itself was read."""
        on_a_file = re.search(r"FAILED_READ_FILE|[Pp]arquet|not found|non-nullable", self.harm)
        return self.harm.startswith("rows:") or bool(on_a_file and "_delta_log" not in self.harm)

    def keeps_no_file(self) -> bool:
        actions = self.mutant.actions_before()
        live = sum(("add" in each) - ("remove" in each) for each in actions)
        return live == sum("remove" in each for each in self.mutant.original())


def _leaves(value: Any, path: str) -> dict[str, Any]:
    if not isinstance(value, dict | list) or not value:
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {k: v for key, item in items for k, v in _leaves(item, f"{path}.{key}").items()}


def _by_kind(actions: list[dict[str, Any]]) -> dict[str, list[Any]]:
    return {kind: [each[kind] for each in actions if each.get(kind)] for kind in KNOWN_ACTIONS}


def gather(mutant: Mutant, harm: str, warned: bool) -> Evidence:
    old, new = _by_kind(mutant.original()), _by_kind(parse(mutant.commit))
    if new["metaData"] and not old["metaData"]:
        old["metaData"] = _by_kind(parse(b"".join(mutant.log[:-1])))["metaData"][-1:]
    before, after = _leaves(old, ""), _leaves(new, "")
    pairs = {path: (before.get(path, ABSENT), after.get(path, ABSENT)) for path in before | after}
    changes = {path[1:]: pair for path, pair in pairs.items() if pair[0] != pair[1]}
    lost = any(len(new[kind]) < len(old[kind]) for kind in KNOWN_ACTIONS)
    return Evidence(mutant, harm, warned, changes, lost)


def _audit_finds_it(seen: Evidence) -> bool:
    report = run_cli("audit", seen.mutant) or {}
    codes = {entry["finding"]["code"] for entry in report.get("findings", [])}
    return any(code.startswith(("AUDIT_", "ROW_IDS")) for code in codes)


def _another_partition_value(seen: Evidence) -> bool:
    columns = re.fullmatch(r"rows: column \w+ has (.*), not (.*)", seen.harm)
    if not seen.only(r"^add\.\d+\.partitionValues\.") or not columns:
        return False
    nulls_written = any(new in (None, "") for _, new in seen.changes.values())
    return nulls_written or columns[1].count("None") <= columns[2].count("None")


def _column_dropped_under_mapping(seen: Evidence) -> bool:
    names = [pair for path, pair in seen.changes.items() if path.endswith(".physicalName")]
    before, after = ({pair[side] for pair in names} - {ABSENT} for side in (0, 1))
    return seen.harm.startswith("rows:") and seen.only(r"\.schemaString\.") and after < before


def _unwritable_column(seen: Evidence) -> bool:
    empty = any(
        path.endswith(".type.fields") and new == [] for path, (_, new) in seen.changes.items()
    )
    failures = "EMPTY_SCHEMA|CONTAINS_NULL_TYPE" + ("|TASK_WRITE_FAILED" if empty else "")
    # A first key also changes the empty object that held none.
    if seen.only(r"\.metadata($|\.comment)") and not seen.only(r"\.metadata$"):
        failures = "ClassCastException"
    return seen.warned and bool(re.search(failures, seen.harm))


def _sql_text(seen: Evidence) -> bool:
    if (
        seen.only(r"\.fields\.\d+\.name$")
        and seen.keeps_no_file()
        and "UNRESOLVED_COLUMN" in seen.harm
    ):
        return bool(re.search(SQL_KEYS.encode(), seen.mutant.commit))
    sql = [new for path, (_, new) in seen.changes.items() if re.search(SQL_KEYS, path)]
    texts = all(new is ABSENT or isinstance(new, str) for new in sql)
    return bool(sql) and texts and not seen.harm.startswith("rows:")


KINDS: dict[str, Callable[[Evidence], bool]] = {
    "needs the earlier log": _audit_finds_it,
    "a lost action": lambda seen: seen.lost_actions and seen.harm.startswith("rows:"),
    "another file": lambda seen: (
        seen.only(r"^add\.\d+\.(path|size|deletionVector(\.\w+)?)$") and seen.failed_on_data()
    ),
    "another partition value": _another_partition_value,
    "other statistics": lambda seen: (
        seen.only(r"^add\.\d+\.stats") and seen.harm.startswith("rows:")
    ),
    "a schema that the commit's own files lack": lambda seen: (
        seen.only(r"^metaData\.0\.(schemaString\.fields|configuration\.delta\.columnMapping\.mode)")
        and seen.keeps_no_file()
        # The test's own filter on `id` fails when that has another type.
        and (seen.failed_on_data() or '"(id >= 1)"' in seen.harm or "CAST_INVALID" in seen.harm)
    ),
    "a column dropped under mapping": _column_dropped_under_mapping,
    "nulls in a column made NOT NULL": lambda seen: (
        seen.only(r"\.(nullable|containsNull|valueContainsNull)$") and seen.warned
    ),
    "SQL text": _sql_text,
    "another identity mode": lambda seen: (
        seen.only(r"\.allowExplicitInsert$") and "EXPLICIT_INSERT_NOT_SUPPORTED" in seen.harm
    ),
    "a column that Spark commits and cannot write": _unwritable_column,
    "an unknown feature": lambda seen: (
        seen.only(r"^protocol\.0\.\w+Features")
        and seen.warned
        and "UNSUPPORTED_FEATURES" in seen.harm
    ),
}


def kind_of(mutant: Mutant, harm: str, warned: bool) -> str | None:
    evidence = gather(mutant, harm, warned)
    return next((name for name, fits in KINDS.items() if fits(evidence)), None)
