"""A policy's exceptions in `policy check` and `policy test`."""

import pytest

from tests.cli.harness import cli, write

RULES = "version: 1\nrules:\n  - {name: bi, tables: [bi.*], deny_features: [deletionVectors]}\n"
EXCEPTION = "{rule: bi, tables: [bi.t], reason: Ticket 3, until: 2020-03-31, callers: [job]}"


def policy_with(folder, exception):
    return write(folder / "policy.yaml", f"{RULES}exceptions:\n  - {exception}\n")


@pytest.mark.parametrize("year, expired", [("2020", True), ("9999", False)])
def test_expired_exceptions_are_listed(tmp_path, year, expired):
    run = cli("policy", "check", policy_with(tmp_path, EXCEPTION.replace("2020", year)))
    assert (":5: the exception to 'bi' expired after 2020-03-31" in run.out + run.err) == expired


@pytest.mark.parametrize(
    "old, new, fault",
    [
        ("rule: bi", "rule: b", "no rule is named 'b'"),
        ("Ticket 3", "' '", "needs a reason"),
        ("tables: [bi.t], ", "", "needs `tables` or `locations`"),
        ("03-31", "02-30", "is not a date"),
        ("[job]", "[]", "`callers` has an empty value"),
        ("callers: [job]", "subjects: ['']", "`subjects` has an empty value"),
    ],
)
def test_a_faulty_exception_does_not_load(tmp_path, old, new, fault):
    run = cli("policy", "check", policy_with(tmp_path, EXCEPTION.replace(old, new)), code=1)
    assert fault in run.out + run.err


def test_a_bad_regular_expression_does_not_load(tmp_path):
    text = "version: 1\nrules: [{name: a, match_properties: {team: '[a-'}}]"
    run = cli("policy", "check", write(tmp_path / "policy.yaml", text), code=1)
    assert "is not a valid regular expression" in run.out + run.err


@pytest.mark.parametrize(
    "date, caller, verdict",
    [
        ("2020-03-31", "job", "allowed"),
        ("2020-04-01", "job", "denied"),
        ("2020-03-31", "other", "denied"),
    ],
)
def test_a_policy_test_sets_the_date_and_the_caller(tmp_path, date, caller, verdict):
    text = f"""version: 1
tests:
  - name: vectors
    date: {date}
    caller: {caller}
    plan:
      table_name: bi.t
      create: {{properties: {{delta.enableDeletionVectors: true}}}}
    expect: {{verdict: {verdict}}}
"""
    tests = write(tmp_path / "tests.yaml", text)
    run = cli("policy", "test", tests, "--policy", policy_with(tmp_path, EXCEPTION))
    assert "1 passed, 0 failed" in run.out
