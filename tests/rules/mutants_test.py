"""The judge of the mutants suite fails a wrong gate. The harms here are model-labelled."""

import base64
import json

import pytest

from tests.interop.mutants.damage import parse, unparse
from tests.interop.mutants.forbidden import RULES, breaks, rule_for
from tests.interop.mutants.gate import Mutant, ask_gate
from tests.interop.mutants.judge import OTHER, judge, outcome_of
from tests.interop.mutants.written import Written
from tests.support.server import api
from tests.support.tables import add, commit, listing, mapped, metadata, remove

HARMLESS = {"spark": None, "delta-rs": None}
BREAKS_SPARK = {"spark": "read: the log does not load", "delta-rs": None}


def domain(name, **configuration):
    body = {"domain": name, "configuration": json.dumps(configuration), "removed": False}
    return {"domainMetadata": body}


def sound_log():
    """Two commits. The second has each kind of action, and the table each feature of a rule."""
    features = "appendOnly changeDataFeed clustering columnMapping deletionVectors domainMetadata"
    features += " identityColumns inCommitTimestamp rowTracking vacuumProtocolCheck"
    properties = {
        "delta.appendOnly": "true",
        "delta.columnMapping.maxColumnId": "2",
        "delta.columnMapping.mode": "name",
        "delta.enableInCommitTimestamps": "true",
    }
    table = [
        {"protocol": listing(*features.split())},
        {"metaData": metadata(properties, [mapped("id", 1), mapped("v", 2, "string")])},
    ]
    vector = {"storageType": "u", "pathOrInlineDv": "0" * 20, "offset": 1}
    vector |= {"sizeInBytes": 34, "cardinality": 1}
    stats = {"numRecords": 4, "minValues": {"col-1": 1}, "maxValues": {"col-1": 4}}
    first = commit(
        *table,
        add(baseRowId=0, defaultRowCommitVersion=0),
        domain("delta.rowTracking", rowIdHighWaterMark=2),
        inCommitTimestamp=10,
    )
    second = commit(
        *table,
        remove(dataChange=False),
        add("b.parquet", baseRowId=3, defaultRowCommitVersion=1, stats=json.dumps(stats)),
        add("c.parquet", baseRowId=7, defaultRowCommitVersion=1, deletionVector=vector),
        add("d.parquet", baseRowId=10, defaultRowCommitVersion=1, dataChange=False),
        {"cdc": {"path": "e.parquet", "partitionValues": {}, "size": 1, "dataChange": False}},
        {"txn": {"appId": "job", "version": 1}},
        domain("delta.rowTracking", rowIdHighWaterMark=12),
        domain("delta.clustering", clusteringColumns=[["col-1"]]),
        inCommitTimestamp=20,
    )
    return [first.encode(), second.encode()]


LOG = sound_log()


def mutant(path, value):
    """Sets what the path leads to, from the line's number on. None drops it."""
    actions = container = parse(LOG[-1])
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("/"))
    for step in steps:
        container = container[step]
    if value is None:
        del container[last]
    else:
        container[last] = value
    return Mutant(LOG, unparse(actions))


def keeping_files(given):
    return Mutant(LOG, unparse([each for each in parse(given.commit) if "remove" not in each]))


def with_identity_marks(before, after):
    def marked(text, mark):
        actions = parse(text)
        column = actions[2]["metaData"]["schemaString"]["fields"][0]
        identity = {"start": 1, "step": 1, "allowExplicitInsert": False, "highWaterMark": mark}
        column["metadata"] |= {f"delta.identity.{key}": value for key, value in identity.items()}
        column["type"] = "long"
        return unparse([each for each in actions if "remove" not in each])

    log = [marked(LOG[0], before), marked(LOG[1], before)]
    return Mutant(log, marked(LOG[1], after))


COLUMN = "2/metaData/schemaString/fields/1"
HIGHEST_ID = "2/metaData/configuration/delta.columnMapping.maxColumnId"
TIMESTAMP = "0/commitInfo/inCommitTimestamp"
GENERATED = mutant(f"{COLUMN}/metadata/delta.generationExpression", "'x'")
FEED = mutant("2/metaData/configuration/delta.enableChangeDataFeed", "true")
WIDENED = keeping_files(mutant("2/metaData/schemaString/fields/0/type", "long"))
# One for each rule, in the order of the list.
FORBIDDEN = [
    Mutant(LOG, LOG[-1][:-3]),
    Mutant(LOG, LOG[-1].replace(b'"appId"', b'"appId": "other", "appId"')),
    Mutant(LOG, LOG[-1].replace(b'Mark\\": 12', b'Mark\\": 12, \\"rowIdHighWaterMark\\": 13')),
    mutant("2/metaData/name", 7),
    mutant("2/metaData/partitionColumns", None),
    mutant("2/metaData/id", ""),
    keeping_files(mutant("2/metaData/id", "another")),
    mutant("2/metaData/format/provider", 7),
    mutant("2/metaData/format/provider", None),
    mutant("4/add/size", 1.0),
    mutant("4/add/modificationTime", None),
    mutant("3/remove/size", -1),
    mutant("4/add/path", "b b.parquet"),
    mutant("7/cdc/dataChange", "false"),
    mutant("7/cdc/path", None),
    mutant("7/cdc/size", -1),
    mutant("7/cdc/path", "5%"),
    mutant("8/txn/version", "1"),
    mutant("8/txn/appId", None),
    mutant("1/protocol/minReaderVersion", 3.0),
    mutant("1/protocol/minReaderVersion", 2),
    mutant("9/domainMetadata/removed", 0),
    mutant("9/domainMetadata/domain", None),
    mutant("1/protocol/readerFeatures/1", None),
    mutant("1/protocol/writerFeatures/6", None),
    mutant(f"{COLUMN}/metadata/delta.columnMapping.id", 1),
    keeping_files(mutant(f"{COLUMN}/metadata/delta.columnMapping.physicalName", "other")),
    mutant(HIGHEST_ID, ""),
    mutant(HIGHEST_ID, None),
    mutant(HIGHEST_ID, "1"),
    mutant("5/add/deletionVector/offset", "1"),
    mutant("5/add/deletionVector/cardinality", None),
    mutant("5/add/deletionVector/pathOrInlineDv", "x"),
    mutant("5/add/stats", None),
    mutant("5/add/deletionVector/cardinality", 4),
    mutant("4/add/baseRowId", None),
    mutant("4/add/defaultRowCommitVersion", -1),
    mutant("4/add/defaultRowCommitVersion", 2),
    mutant("9/domainMetadata/configuration/rowIdHighWaterMark", "12"),
    mutant("9/domainMetadata/configuration/rowIdHighWaterMark", 11),
    mutant("2/metaData/configuration/delta.enableRowTracking", "true"),
    mutant("10/domainMetadata/configuration/clusteringColumns", None),
    mutant("0", None),
    mutant(TIMESTAMP, None),
    mutant(TIMESTAMP, "20"),
    mutant(TIMESTAMP, 10),
    mutant("3/remove/dataChange", True),
    mutant("2/metaData/configuration/delta.constraints.c", "id > 0"),
    keeping_files(mutant(f"{COLUMN}/type", "long")),
    mutant("4/add/partitionValues/col-2", "x"),
    keeping_files(mutant("2/metaData/partitionColumns", ["v"])),
    Mutant(LOG, WIDENED.commit.replace(b'"deletionVectors"', b'"deletionVectors","typeWidening"')),
    mutant(f"{COLUMN}/metadata/delta.typeChanges", ""),
    Mutant(LOG[:1], FEED.commit.replace(b'"changeDataFeed",', b"")),
    mutant("2/metaData/configuration/delta.enableIcebergCompatV2", "true"),
    GENERATED,
    mutant(f"{COLUMN}/metadata/delta.identity.highWaterMark", "x"),
    with_identity_marks(5, 4),
    mutant("4/add/stats/minValues/col-1", 5),
    mutant(f"{COLUMN}/nullable", "true"),
    mutant(f"{COLUMN}/type", "text"),
    mutant(f"{COLUMN}/type", "char(2)"),
]
# Each lies next to a forbidden one.
LEGAL = [
    Mutant(LOG, LOG[-1][:-1]),
    mutant("0/commitInfo/engineInfo", 7),
    mutant("2/metaData/name", "orders"),
    Mutant(LOG, LOG[-1].replace(b'"appId"', b'"appId": "job", "appId"')),
    Mutant(
        LOG,
        LOG[-1].replace(
            b'"inCommitTimestamp":', b'"txnId": "a", "txnId": "b", "inCommitTimestamp":'
        ),
    ),
    mutant("2/metaData/id", "another"),
    keeping_files(mutant("2/metaData/name", "orders")),
    mutant(f"{COLUMN}/type", "binary"),
    mutant(f"{COLUMN}/metadata/delta.typeChanges", []),
    mutant("4/add/size", 2**63 - 1),
    mutant("4/add/path", "b%20b.parquet"),
    mutant("4/add/unknown", [1]),
    mutant("4/add/stats", None),
    mutant("4/add/stats/minValues/col-1", 4),
    mutant("5/add/deletionVector/cardinality", 3),
    mutant("8/txn/version", -1),
    mutant("9/domainMetadata/configuration/rowIdHighWaterMark", 13),
    mutant("9", None),
    FEED,
    mutant(HIGHEST_ID, "3"),
    with_identity_marks(5, 6),
    mutant(TIMESTAMP, 11),
    mutant(f"{COLUMN}/metadata/comment", "x"),
    Mutant(LOG, GENERATED.commit.replace(b'"appendOnly"', b'"appendOnly","generatedColumns"')),
]
LISTED_CODES = sorted({rule.code for rule in RULES})


class Gate:
    """Denies every commit with these codes, or allows every commit if there are none."""

    def __init__(self, *codes):
        self.response = api.ValidateCommitResponse(
            verdict="VERDICT_DENIED" if codes else "VERDICT_ALLOWED",
            findings=[{"code": code, "severity": "SEVERITY_ERROR"} for code in codes],
        )

    def ValidateCommit(self, request, timeout):
        return self.response


@pytest.fixture
def kept(tmp_path):
    """What a run keeps: a mutant that is legal, one that is only forbidden, and a harmful one."""
    log = tmp_path / "t/_delta_log"
    log.mkdir(parents=True)
    for version, text in enumerate(LOG):
        (log / f"{version:020}.json").write_bytes(text)
    with open(tmp_path / "mutants.jsonl", "w") as out:
        for each, harm in [
            (mutant("2/metaData/name", "orders"), HARMLESS),
            (mutant("4/add/modificationTime", None), HARMLESS),
            (mutant("4/add/path", "b b.parquet"), BREAKS_SPARK),
        ]:
            text = base64.b64encode(each.commit).decode()
            print(json.dumps({"table": "t", "version": 1, "commit": text, "harm": harm}), file=out)
    return tmp_path


def test_the_real_gate_passes(stub, kept):
    assert judge(stub, kept)


def test_a_gate_that_denies_everything_fails_even_with_every_listed_code(kept, capsys):
    assert not judge(Gate(*LISTED_CODES), kept)
    assert "2 passed, 1 failed" in capsys.readouterr().out


def test_a_gate_that_allows_everything_fails(kept, capsys):
    assert not judge(Gate(), kept)
    assert "FAILED breaks spark: allowed" in capsys.readouterr().out


@pytest.mark.parametrize(
    "rule, example",
    list(zip(RULES, FORBIDDEN, strict=True)),
    ids=[f"{rule.section}: {rule.damage}" for rule in RULES],
)
def test_a_rule_backs_the_denial_of_its_damage_with_its_code_only(stub, rule, example):
    assert breaks(rule, Written(example))
    assert rule.code in ask_gate(stub, example)[1]
    assert outcome_of(Gate(rule.code), example, HARMLESS)[0]
    assert not outcome_of(Gate("EMPTY_COMMIT"), example, HARMLESS)[0]


def test_the_code_of_one_rule_and_the_damage_of_another_back_nothing():
    assert not outcome_of(Gate("INVALID_FILE_PATH"), mutant("4/add/size", 1.0), HARMLESS)[0]


@pytest.mark.parametrize("example", [Mutant(LOG, LOG[1]), Mutant(LOG[:1], LOG[0]), *LEGAL])
def test_no_rule_backs_the_denial_of_a_legal_commit(stub, example):
    assert outcome_of(stub, example, HARMLESS)[0]
    assert not outcome_of(Gate(*LISTED_CODES), example, HARMLESS)[0]


def test_a_failure_of_another_statement_backs_a_denial():
    assert outcome_of(Gate("EMPTY_COMMIT"), LEGAL[0], HARMLESS | {OTHER: "DELETE: failed"})[0]
    assert not outcome_of(Gate("EMPTY_COMMIT"), LEGAL[0], HARMLESS | {OTHER: None})[0]


def test_only_a_listed_rule_spares_the_engines(stub):
    assert rule_for(FORBIDDEN[0], ask_gate(stub, FORBIDDEN[0])[1])
    assert outcome_of(stub, FORBIDDEN[0], None)[0]
    for gate in (Gate(*LISTED_CODES), Gate()):
        assert not rule_for(LEGAL[0], ask_gate(gate, LEGAL[0])[1])
        assert not outcome_of(gate, LEGAL[0], None)[0]
