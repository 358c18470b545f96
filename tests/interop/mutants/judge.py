"""Holds the gate's answer on each mutant to what the engines made of it."""

import base64
import collections
import json
import pathlib
from typing import Any

from tests.interop.mutants import forbidden, unseen
from tests.interop.mutants.gate import Mutant, ask_gate, run_cli

OTHER = "spark's other statements"


def outcome_of(stub: Any, mutant: Mutant, harm: dict[str, str | None] | None) -> tuple[bool, str]:
    """Whether the gate did right, and the row of the summary."""
    verdict, codes = ask_gate(stub, mutant)
    engine = next((name for name in ("spark", "delta-rs") if harm and harm[name]), None)
    if verdict == "denied":
        if engine:
            return True, f"breaks {engine}: denied"
        if harm and harm.get(OTHER):
            return True, f"breaks {OTHER}: denied"
        row = "harmless" if harm else "engines not asked"
        if rule := forbidden.rule_for(mutant, codes):
            return True, f"{row}: denied, {rule.damage} ({rule.section})"
        return False, f"{row}: denied by no listed rule, with {', '.join(sorted(codes))}"
    if harm is None:
        return False, f"engines not asked: {verdict}"
    if run_cli("describe", mutant) is None:
        return False, "allowed, and our own reader cannot load it"
    if engine is None:
        return True, f"harmless: {verdict}"
    # What trips only delta-rs needs no more than a warning.
    if (verdict, engine) == ("warned", "delta-rs"):
        return True, f"breaks {engine}: {verdict}"
    kind = unseen.kind_of(mutant, harm[engine] or "", verdict == "warned")
    return kind is not None, f"breaks {engine}: allowed, {kind or 'and the log shows it'}"


def judge(stub: Any, folder: pathlib.Path) -> bool:
    """Prints each failure and a summary, for a folder that record() filled."""
    rows: collections.Counter[str] = collections.Counter()
    failed = 0
    for line in (folder / "mutants.jsonl").read_text().splitlines():
        kept = json.loads(line)
        commit = base64.b64decode(kept.pop("commit"))
        mutant = Mutant.of(folder / kept["table"], kept["version"], commit)
        right, row = outcome_of(stub, mutant, kept["harm"])
        rows[row] += 1
        if not right:
            failed += 1
            print(f"FAILED {row}: {kept}", flush=True)
    for row, count in sorted(rows.items()):
        print(f"{count:6}  {row}")
    print(f"{rows.total() - failed} passed, {failed} failed")
    return bool(rows) and not failed
