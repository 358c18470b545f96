"""Where the server differs from a local Delta Spark on purpose. See docs/spark-agreement.md.

These are counted apart from disagreements. Any answer but the one given here is a disagreement.
"""

import json
import re
from typing import Any

from tests.interop.differential.empty_table import ruined_by
from tests.interop.differential.example_pins import example_difference
from tests.interop.differential.plan_pins import (
    Pin,
    as_committed,
    as_without_void,
    coordinated,
    denied_anyway,
    denied_with,
    error_codes,
    with_formats,
)
from tests.support.cases import Case, ask, faults
from tests.support.tables import errors

RETENTION_WAIT = re.compile(
    r"DELTA_FEATURE_DROP_(\w*WAIT_FOR_RETENTION_PERIOD|HISTORICAL_VERSIONS_EXIST)"
)
# Notes that the recorder gives a case.
AFTER_THE_WAIT = "Spark asked to wait for the retention period; this is its table after the wait."
DOWNGRADE_ALLOWED = "The session let REPLACE downgrade the protocol."

VECTORS_AND_ROW_IDS = {"delta.enableDeletionVectors": "true", "delta.enableRowTracking": "true"}
MANAGED = coordinated(
    "catalogManaged",
    gains={"catalogManaged"},
    may_gain={"deletionVectors", "domainMetadata", "rowTracking", "v2Checkpoint"},
    may_set=VECTORS_AND_ROW_IDS | {"delta.checkpointPolicy": "v2"},
)
ADAPTIVE = coordinated(
    "adaptiveMetadata",
    gains={"adaptiveMetadata-preview", "catalogManaged", "columnMapping"},
    may_gain={"deletionVectors", "domainMetadata", "rowTracking"},
    may_set=VECTORS_AND_ROW_IDS | {"delta.columnMapping.mode": "id"},
)
WITH_COORDINATOR = coordinated(
    r"coordinatedCommits\.",
    gains={"coordinatedCommits-preview"},
    may_gain=set(),
    may_set={},
    keeps=(
        "delta.coordinatedCommits.commitCoordinator-preview",
        "delta.coordinatedCommits.commitCoordinatorConf-preview",
    ),
)

# Each name has a pattern for the case's note, and the answers that the server may give.
DIFFERENCES: dict[str, tuple[str, list[Pin]]] = {
    "no catalog": (
        r"DELTA_UNSUPPORTED_CATALOG_MANAGED_TABLE_CREATION|Couldn't locate commit coordinator",
        [MANAGED, ADAPTIVE, denied_anyway],
    ),
    # Spark's first look-up of a coordinator loads the DynamoDB one, whose jar is not installed.
    # Later look-ups fail on the class that was left half loaded.
    "no commit coordinator": (
        r"Unknown commit.coordinator|NoClassDefFoundError: .*(DynamoDB|CommitCoordinatorProvider)",
        [WITH_COORDINATOR, denied_anyway],
    ),
    # Spark fails an assertion on its links while it builds the error about the Hudi jar.
    "no UniForm converter": (
        r"DELTA_MISSING_ICEBERG_CLASS|errorsWithDocsLinks",
        [as_committed, with_formats],
    ),
    # A REPLACE commits, and then fails on the session catalog's old partition columns.
    "stale catalog entry": (r"Corrupted table metadata detected", [as_committed]),
    # 3.2 cannot resolve İd beside id when a session default maps the columns.
    "unresolved name": (
        r"DELTA_CANNOT_RESOLVE_COLUMN.*[İı]",
        [denied_with("INVALID_COLUMN_MAPPING", "DELTA_ICEBERG_COMPAT_VIOLATION")],
    ),
    # 3.3 and 4.0 crash on moving or renaming a column.
    "void beside type widening": (r"MatchError: \(NullType,NullType\)", [as_without_void]),
    "downgrade by REPLACE": (
        re.escape(DOWNGRADE_ALLOWED),
        [denied_with("DELTA_INVALID_PROTOCOL_DOWNGRADE", "ROW_TRACKING_COLUMN_NAME_MISSING")],
    ),
}


def _keys(stub: Any, release: str) -> set[str]:
    return {p.key for p in ask(stub, "ListProperties", {"deltaVersion": release})[1].properties}


def _allowed_after(stub: Any, request: dict[str, Any], pattern: str, replacement: str) -> bool:
    """Whether the gate allows the commit once a text in it and in its table is replaced."""
    fixed, count = re.subn(pattern, replacement, json.dumps(request))
    return count > 0 and not error_codes(ask(stub, "ValidateCommit", json.loads(fixed))[1])


def _ruins_only_files(stub: Any, case: Case) -> bool:
    """Each error is about a change that the commit does make, and none is left without files."""
    request = case["request"]
    ruined = {("EXISTING_FILES_RUINED", subject) for subject in ruined_by(request)}
    found = errors(ask(stub, case["rpc"], request)[1])
    return {(code, subject.replace("`", "")) for code, subject in found} <= ruined and not faults(
        stub, case | {"request": request | {"currentFileCount": 0}}
    )


def _denied_commit(stub: Any, case: Case) -> str | None:
    """Why the gate denies a commit that Spark made. Without that one cause, it must allow it."""
    request = case["request"]
    release = request.get("deltaVersion", "")
    later = "|".join(map(re.escape, _keys(stub, "") - _keys(stub, release)))
    if later and _allowed_after(stub, request, rf'"({later})(?=\\*")', r'"x.\1'):
        return "key of a later release"
    if release == "4.3" and _allowed_after(stub, request, "delta.enableIcebergCompatV3", "x"):
        return "unenforced IcebergCompatV3"
    preview = r'"variantShredding(?=\\*")', '"variantShredding-preview'
    if release in ("4.1", "4.2") and _allowed_after(stub, request, *preview):
        return "shredding without variants"
    readers = r'(readerFeatures\\":\[)', r'\1\\"columnMapping\\",'
    if release == "3.2" and _allowed_after(stub, request, *readers):
        return "mapping for writers only"
    if _allowed_after(
        stub, request, r'"(interval (?:day|year)[a-z ]*|geo\w+\(.*?\))(?=\\)', '"long'
    ):
        return "unchecked types"
    return "empty table" if _ruins_only_files(stub, case) else None


def explain(stub: Any, case: Case, found: list[str]) -> str | None:
    """The name of the deliberate difference that the case shows, given its faults, if any."""
    note = case.get("note", "")
    if note == AFTER_THE_WAIT:
        # The plan must still be the table that Spark ends up with.
        return None if found else "retention wait"
    if case["rpc"] == "CheckSql":
        return (
            example_difference(stub, case) if found and case["id"].startswith("example") else None
        )
    for name, (in_note, pins) in DIFFERENCES.items():
        if not found or not re.search(in_note, note) or faults(stub, case | {"expect": {}}):
            continue
        response = ask(stub, case["rpc"], case["request"])[1]
        if any(pin(stub, case, response) for pin in pins):
            return name
    if (
        found
        and case["rpc"] == "ValidateCommit"
        and error_codes(ask(stub, case["rpc"], case["request"])[1])
    ):
        return _denied_commit(stub, case)
    return None
