"""Answers recorded from Delta Spark, and model-labelled cases from bug reports and PROTOCOL.md."""

import pytest

from tests.support.cases import faults, read_cases
from tests.support.server import ROOT


@pytest.mark.parametrize(
    "path", sorted((ROOT / "tests/cases").glob("*.jsonl")), ids=lambda path: path.stem
)
def test_recorded_cases(stub, path):
    cases = list(read_cases(path))
    assert cases
    assert {case["id"]: found for case in cases if (found := faults(stub, case))} == {}
