"""Where the server differs from a local Delta Spark on purpose. See docs/spark-agreement.md."""

import re
from typing import Any

from tests.support.cases import Case, faults

RETENTION_WAIT = re.compile(
    r"DELTA_FEATURE_DROP_(\w*WAIT_FOR_RETENTION_PERIOD|HISTORICAL_VERSIONS_EXIST)"
)
# Notes that the recorder gives a case.
AFTER_THE_WAIT = "Spark asked to wait for the retention period; this is its table after the wait."
DOWNGRADE_ALLOWED = "The session let REPLACE downgrade the protocol."

# Each name has a pattern for the case's note, and one for the server's faults.
DIFFERENCES = {
    "no catalog": (
        r"DELTA_UNSUPPORTED_CATALOG_MANAGED_TABLE_CREATION|Couldn't locate commit coordinator",
        "",
    ),
    # Spark's first look-up of a coordinator loads the DynamoDB one, whose jar is not installed.
    "no commit coordinator": (r"Unknown commit.coordinator|NoClassDefFoundError: .*DynamoDB", ""),
    # Spark fails an assertion on its links while it builds the error about the Hudi jar.
    "no UniForm converter": (
        r"DELTA_MISSING_ICEBERG_CLASS|errorsWithDocsLinks",
        "got VERDICT_ALLOWED",
    ),
    "broken clustering domain": (r"None\.get in ClusteringColumnInfo", "got VERDICT_ALLOWED"),
    "stale catalog entry": (r"Corrupted table metadata detected", "got VERDICT_ALLOWED"),
    "downgrade by REPLACE": (
        re.escape(DOWNGRADE_ALLOWED),
        "DELTA_INVALID_PROTOCOL_DOWNGRADE|ROW_TRACKING_COLUMN_NAME_MISSING",
    ),
}


def explain(stub: Any, case: Case, found: list[str]) -> str | None:
    """The name of the deliberate difference that the case shows, given its faults, if any."""
    note = case.get("note", "")
    if note == AFTER_THE_WAIT:
        # The plan must still be the table that Spark ends up with.
        return None if found else "retention wait"
    for name, (in_note, in_faults) in DIFFERENCES.items():
        if found and re.search(in_note, note) and re.search(in_faults, " ".join(found)):
            well_formed = not faults(stub, case | {"expect": {}})
            return name if well_formed else None
    return None
