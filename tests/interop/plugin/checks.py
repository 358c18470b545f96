"""Runs the fixed checks: each promise in both directions, on tables of its own."""

from tests.interop.plugin import defaults_checks, gate_checks, name_checks, statement_checks
from tests.interop.plugin.common import BI

GROUPS = defaults_checks, name_checks, statement_checks, gate_checks
SHORT_CHECKS = [check for group in GROUPS for check in group.SHORT_CHECKS]
CHECKS = [check for group in GROUPS for check in group.CHECKS]


def run(tally, job, checks):
    job.sql("CREATE SCHEMA bi", "CREATE SCHEMA raw")
    for check in checks:
        with tally.check(check.__name__.replace("_", " ")):
            job.front.enforce([BI])
            check(job)
