"""The JSON Schema of policy files, under a real validator."""

import json
import re
import subprocess
import sys

from tests.docs.pages import blocks
from tests.interop import packages
from tests.support.server import ROOT

SCHEMA = ROOT / "docs/policy.schema.json"
MISTAKES = [
    "ruls: []",
    "rules: [{name: a, deny_feature: [x]}]",
    "rules: [{name: a, mode: wran}]",
    "rules: [{name: a, tables: a.b}]",
    "rules: [{name: a, bounds: {delta.checkpointInterval: {maks: 1}}}]",
    "exceptions: [{rule: a, untill: 2027-01-01}]",
    "engines: [{id: a@1, read: {feature: []}}]",
]


def validator():
    return packages.python_with("check-jsonschema==0.35.0").with_name("check-jsonschema")


def _refused(folder, texts):
    files = {str(folder / f"policy-{at}.yaml"): text for at, text in enumerate(texts)}
    for name, text in files.items():
        (folder / name).write_text(
            text if re.search("^version:", text, re.M) else f"version: 1\n{text}"
        )
    command = [validator(), "--output-format=json", "--schemafile", SCHEMA, *files]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
    assert not report.get("parse_errors"), report
    return {files[error["filename"]] for error in report["errors"]}


def check_is_current():
    generated = subprocess.check_output([sys.executable, ROOT / "docs/policy_schema.py"], text=True)
    assert generated == SCHEMA.read_text(), "see docs/policy_schema.py for how to write it again"


def check_examples(folder):
    files = [*ROOT.glob("docs/policies/*.yaml"), *ROOT.glob("tests/interop/*/policy.yaml")]
    pages = [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
    shown = [block for page in pages for block in blocks(page, "yaml")]
    shown = [each for each in shown if re.search("^(rules|names|exceptions|engines):", each, re.M)]
    assert files and shown
    refused = _refused(folder, [*(file.read_text() for file in files), *shown, *MISTAKES])
    assert refused == set(MISTAKES), refused ^ set(MISTAKES)
