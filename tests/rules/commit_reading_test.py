"""How the gate reads a commit file's bytes."""

import base64
import json

import pytest

from tests.support.commits import VECTOR, VECTORS, gate
from tests.support.tables import (
    add,
    call,
    column,
    commit,
    errors,
    listing,
    remove,
    table,
    warnings,
)


@pytest.mark.parametrize(
    "line",
    [
        b'{"x":tru}',
        b'{"x":[1 2]}',
        b'{"x":{"a" 1}}',
        b'{"x":"\\q"}',
        b'{"x":"\xff"}',
        b'{"x":1}{"y":2}',
        b'{"x":1}}',
        b'{"x":1,}',
        b'{"x":01}',
        b'{"x":nul}',
        b"[]",
        b"7",
        b'{"add":7}',
        b'{"add":{"path":7}}',
        b'{"add":{"path":"a""b"}}',
        b'{"add":{"path":"a"b}}',
        b'{"add":{"stats":"{\\"numRecords\\":1,\\q}"}}',
        b'{"add":{"stats":"{\\"numRecords\\":1}\\u12"}}',
        b'{"remove":{"path":"a","dataChange":"true"}}',
        b'\xef\xbb\xbf{"x":1}',
        b'{"x":' + b"[" * 5000 + b"]" * 5000 + b"}",
        b'{"txn":{"appId":"a","version":1},"remove":{"path":"a","dataChange":true}}',
    ],
    ids=lambda line: repr(line[:30]),
)
def test_a_malformed_line_is_denied_by_its_number(stub, line):
    text = commit().encode() + b"\n" + line + b"\n" + commit(add()).encode()
    response = call(
        stub, "ValidateCommit", current=table(), commitBytes=base64.b64encode(text).decode()
    )
    assert errors(response) == [("MALFORMED_COMMIT", "line 3")]


@pytest.mark.parametrize("length", range(1, 20))
def test_escapes_and_blanks_hide_no_repeated_path(stub, length):
    path = "a" * length + "/b"
    plain = commit(add(path=path))
    escaped = plain.splitlines()[1].replace(f'{path}"', f'{path[:-2]}\\/b" \t')
    escaped = escaped.replace('"path"', '"pat\\u0068"')
    other = commit(add(path="b")).splitlines()[1].replace('"b"', '"\\u0062"')
    text = "\n".join([plain.splitlines()[0], escaped, other, plain.splitlines()[1]])
    assert errors(gate(stub, table(), text)) == [("DELTA_DUPLICATE_ACTIONS_FOUND", path)]


def test_a_commit_cut_anywhere_in_a_line_is_denied(stub):
    first, line = commit(add(deletionVector=VECTOR)).splitlines()
    for end in range(1, len(line)):
        assert errors(gate(stub, VECTORS, f"{first}\n{line[:end]}")) == [
            ("MALFORMED_COMMIT", "line 2")
        ]


@pytest.mark.parametrize(
    "operations, denied",
    [('"RESTORE"|"WRITE"', True), ('"RESTORE"|null', True), ('"WRITE"|"RESTORE"', False)],
)
def test_the_last_of_two_operations_counts_as_in_spark(stub, operations, denied):
    fields = ",".join(f'"operation":{each}' for each in operations.split("|"))
    text = f'{{"commitInfo":{{{fields}}}}}\n{json.dumps(remove())}'
    response = gate(stub, table(config={"delta.appendOnly": "true"}), text)
    assert ("REPEATED_KEY", "operation") in warnings(response)
    assert bool(errors(response)) == denied


@pytest.mark.parametrize("second, denied", [("x", False), ("y", True), (None, True)])
def test_a_partition_key_twice_is_denied_only_with_two_values(stub, second, denied):
    state = table(columns=[column("id", "long"), column("p", "string"), column("q", "string")])
    state["metaData"]["partitionColumns"] = ["p", "q"]
    text = commit(add(partitionValues={"p": "x", "q": "z", "TWIN": second}))
    response = gate(stub, state, text.replace("TWIN", "p"))
    repeat = [("REPEATED_KEY", "p")]
    assert (errors(response), warnings(response)) == ((repeat, []) if denied else ([], repeat))


@pytest.mark.parametrize(
    "key, value",
    [
        ("delta.typeChanges", [{"fromType": "short", "toType": "integer", "TWIN": None}]),
        ("delta.columnMapping.nested.ids", {"toType": 1, "TWIN": 2}),
        ("__COLLATIONS", {"toType": "spark.UTF8_BINARY", "TWIN": "spark.UTF8_LCASE"}),
    ],
)
def test_a_key_twice_inside_the_metadata_of_a_column_is_denied(stub, key, value):
    state = table(columns=[column("id", "integer", metadata={key: value})])
    text = commit({"protocol": listing("typeWidening")}, {"metaData": state["metaData"]})
    fault = "INVALID_COLUMN_METADATA", "id"
    assert fault not in errors(gate(stub, None, text))
    assert fault in errors(gate(stub, None, text.replace("TWIN", "toType")))
