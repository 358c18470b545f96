"""Where the server differs from a local Delta Spark on purpose. See docs/spark-agreement.md."""

import re
from typing import Any

from tests.support.cases import Case, faults

RETENTION_WAIT = re.compile(
    r"DELTA_FEATURE_DROP_(\w*WAIT_FOR_RETENTION_PERIOD|HISTORICAL_VERSIONS_EXIST)"
)
AFTER_THE_WAIT = "Spark asked to wait for the retention period; this is its table after the wait."

# Refusals that come from what is installed beside Spark, by the exception in the case's note.
SURROUNDINGS = {
    "no catalog": r"DELTA_UNSUPPORTED_CATALOG_MANAGED_TABLE_CREATION",
    "no commit coordinator": r"Unknown commit.coordinator",
    "no UniForm converter": r"DELTA_MISSING_ICEBERG_CLASS|DELTA_MISSING_HUDI_CLASS",
}


def explain(stub: Any, case: Case, found: list[str]) -> str | None:
    """The name of the deliberate difference that the case shows, given its faults, if any."""
    note = case.get("note", "")
    if note == AFTER_THE_WAIT:
        # The plan must still be the table that Spark ends up with.
        return None if found else "retention wait"
    for name, pattern in SURROUNDINGS.items():
        # Spark never reached a verdict of its own, so any well-formed answer will do.
        if found and re.search(pattern, note) and not faults(stub, case | {"expect": {}}):
            return name
    return None
