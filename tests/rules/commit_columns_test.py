"""What the gate lets a commit do to columns, and to the features that go with them."""

import json

import pytest

from tests.support.commits import MAPPING, VECTOR, meta
from tests.support.tables import (
    add,
    array,
    call,
    column,
    commit,
    errors,
    listing,
    mapped,
    notes,
    remove,
    struct,
    table,
    versions,
    warnings,
)

WIDENING = ("TYPE_WIDENING_VIOLATION", "a")
FALLS = ("IDENTITY_HIGH_WATER_MARK_FALLS", "id")
FUTURE = ("INVALID_ACTION", "defaultRowCommitVersion")
VARIANT = "DELTA_CLUSTERING_COLUMNS_DATATYPE_NOT_SUPPORTED"
DEFAULT = ("WRONG_COLUMN_DEFAULTS_FOR_DELTA_ALTER_TABLE_ADD_COLUMN_NOT_SUPPORTED", "b")
NO_STATISTICS = ("DELTA_CLUSTERING_COLUMN_MISSING_STATS", "a")
ON, OFF = {"delta.enableTypeWidening": "true"}, {"delta.enableTypeWidening": "false"}
OVERWRITE = {"operationParameters": {"mode": "Overwrite"}}
ROW_TRACKING = listing("domainMetadata", "rowTracking")
CLUSTERING = listing("clustering", "columnMapping", "domainMetadata", "variantType")
VARIANTS = [column("a"), column("v", "variant"), column("s", struct(column("v", "variant")))]
CLUSTERED = table(CLUSTERING, columns=VARIANTS, clusteringColumns=["a"])


def change(protocol, config, before, after, *actions, new_config=None, files=None, **info):
    """A request for a commit that gives the table the columns `after`."""
    text = commit(meta(new_config or config, after), *actions, **info)
    count = {} if files is None else {"currentFileCount": files}
    return {"current": table(protocol, config, before), "commitJson": text, **count}


def write(current, *actions, **info):
    return {"current": current, "commitJson": commit(*actions, **info)}


def widened(kind, *steps, **path):
    records = [{"fromType": old, "toType": new, **path} for old, new in steps]
    return column("a", kind, metadata={"delta.typeChanges": records})


def widen(config, after, *actions, before="integer", **rest):
    old = before if "metadata" in before else column("a", before)
    return change(listing("typeWidening"), config, [old], [after], *actions, **rest)


def identity(mark, step=1, start=1):
    keys = {"start": start, "step": step, "allowExplicitInsert": True, "highWaterMark": mark}
    given = {f"delta.identity.{key}": value for key, value in keys.items() if value is not None}
    return column("id", "long", metadata=given)


def renumber(before, after, *actions, **rest):
    return change(versions(1, 6), {}, [before], [after], *actions, **rest)


def dated(version, **fields):
    return add(baseRowId=0, defaultRowCommitVersion=version, **fields)


def cluster_by(*paths, removed=False):
    configuration = json.dumps({"clusteringColumns": paths})
    domain = {"domain": "delta.clustering", "configuration": configuration, "removed": removed}
    return {"domainMetadata": domain}


def counted(path="a.parquet", **statistics):
    return add(path, stats=json.dumps({"numRecords": 3, **statistics}))


def add_default(operation):
    new = column("b", metadata={"CURRENT_DEFAULT": "1"})
    old = [column("a")]
    return change(listing("allowColumnDefaults"), {}, old, [*old, new], operation=operation)


def unmap(physical):
    current = table(CLUSTERING, MAPPING, [mapped("a", 1, physical=physical)])
    request = write(current | {"clusteringColumns": ["a"]}, meta({}, [column("a")]))
    return request | {"currentFileCount": 0}


def with_nested_id(key, highest):
    field = mapped("a", 1, array("integer"))
    field["metadata"]["delta.columnMapping.nested.ids"] = {key: 2}
    config = MAPPING | {
        "delta.enableIcebergCompatV2": "true",
        "delta.columnMapping.maxColumnId": str(highest),
    }
    protocol = {"protocol": listing("columnMapping", "icebergCompatV2")}
    return {"commitJson": commit(protocol, meta(config, [field]))}


def tracking_columns(ids, row_versions):
    config = {
        "delta.enableRowTracking": "true",
        "delta.rowTracking.materializedRowIdColumnName": ids,
        "delta.rowTracking.materializedRowCommitVersionColumnName": row_versions,
    }
    return write(table(ROW_TRACKING), meta(config))


def generated(kind):
    new = column("g", kind, metadata={"delta.generationExpression": "f(a)"})
    return change(listing("generatedColumns", "variantType"), {}, VARIANTS, [*VARIANTS, new])


def drop_beside_constraint(expression):
    config = MAPPING | {"delta.constraints.c": expression}
    return change(versions(2, 5), config, [mapped("a", 1), mapped("b", 2)], [mapped("a", 1)])


def add_mapped(number):
    after = [mapped("a", 1), mapped("b", number)]
    config = MAPPING | {"delta.columnMapping.maxColumnId": str(number)}
    return change(versions(2, 5), MAPPING, after[:1], after, new_config=config)


def change_data(changes):
    cdc = {"path": "c", "partitionValues": {}, "size": 1, "dataChange": changes}
    return write(table(versions(1, 4)), {"cdc": cdc})


def commented(comment, nested=False):
    return adding(column("b", metadata={"comment": comment}), nested)


def with_number_as(key, nested):
    return adding(column("b", metadata={key: 1}), nested)


def adding(new, nested=False):
    return change(
        versions(1, 2),
        {},
        [column("a")],
        [column("a"), column("s", struct(new)) if nested else new],
    )


def with_partition_value(key):
    return write(table(columns=[column("a"), column("b")]), add(partitionValues={key: "1"}))


def with_provider(provider, *features):
    action = meta()
    action["metaData"]["format"]["provider"] = provider
    return write(table(listing(*features)), action)


LONG = widened("long", ("integer", "long"))
LONGS = widened(array("long"), ("integer", "long"), fieldPath="element")

DENIED = {
    "empty type": (adding(column("b", "")), ("MALFORMED_SCHEMA", "b")),
    "empty type of an element": (adding(column("b", array(""))), ("MALFORMED_SCHEMA", "b.element")),
    "number as a char type": (
        with_number_as("__CHAR_VARCHAR_TYPE_STRING", nested=False),
        ("INVALID_COLUMN_METADATA", "b"),
    ),
    "number as a nested existence default": (
        with_number_as("EXISTS_DEFAULT", nested=True),
        ("INVALID_COLUMN_METADATA", "s.b"),
    ),
    "another provider with deletion vectors": (
        with_provider("PARQUET", "deletionVectors"),
        ("INVALID_ACTION", "format.provider"),
    ),
    "partition value of an ordinary column": (
        with_partition_value("b"),
        ("DELTA_INVALID_PARTITIONING_SCHEMA", "b"),
    ),
    "widened while off": (widen(OFF, LONG), WIDENING),
    "widened without the property": (widen({}, LONG), WIDENING),
    "widened without a record": (widen(ON, column("a", "long")), WIDENING),
    "byte widened without a record": (widen(ON, column("a", "short"), before="byte"), WIDENING),
    "record of another change": (widen(ON, widened("long", ("short", "integer"))), WIDENING),
    "record without its path": (
        widen(ON, widened(array("long"), ("integer", "long")), before=array("integer")),
        ("TYPE_WIDENING_VIOLATION", "a.element"),
    ),
    "widened by an overwrite that leaves a file": (
        widen(OFF, LONG, remove(), files=2, **OVERWRITE),
        WIDENING,
    ),
    "mark falls": (renumber(identity(9), identity(8), add()), FALLS),
    "mark of a negative step rises": (renumber(identity(-9, -1), identity(-8, -1)), FALLS),
    "mark vanishes": (renumber(identity(1), identity(None)), FALLS),
    "rows of a version to come": (write(table(ROW_TRACKING), dated(6)), FUTURE),
    "variant clustering column": (write(CLUSTERED, cluster_by(["v"])), (VARIANT, "v")),
    "nested variant": (write(CLUSTERED, cluster_by(["s", "v"])), (VARIANT, "s.v")),
    "struct that holds a variant": (write(CLUSTERED, cluster_by(["s"])), (VARIANT, "s")),
    "generated variant": (generated("variant"), ("INVALID_COLUMN_METADATA", "g")),
    "ADD COLUMNS with a default": (add_default("ADD COLUMNS"), DEFAULT),
    "one name for both tracking columns": (
        tracking_columns("x", "x"),
        (
            "DELTA_DUPLICATE_COLUMNS_FOUND",
            "delta.rowTracking.materializedRowCommitVersionColumnName",
        ),
    ),
}

WARNED = {
    "partition value of no column": (
        with_partition_value("x"),
        ("DELTA_INVALID_PARTITIONING_SCHEMA", "x"),
    ),
    "number as a comment": (commented(5), ("INVALID_COLUMN_METADATA", "b")),
    "widened beside uncounted removes": (widen(OFF, LONG, remove()), WIDENING),
    "record lost": (widen(ON, column("a", "long"), before=LONG), WIDENING),
    "SYNC IDENTITY": (renumber(identity(9), identity(8), operation="CHANGE COLUMN"), FALLS),
    "another step": (renumber(identity(9), identity(9, 2)), ("INVALID_COLUMN_METADATA", "id")),
    "old file with a version to come": (
        write(table(ROW_TRACKING), dated(6, dataChange=False)),
        FUTURE,
    ),
    "rows deleted from such a file": (
        write(
            table(
                listing("deletionVectors", "domainMetadata", "rowTracking"),
                {"delta.enableDeletionVectors": "true"},
            ),
            remove(),
            dated(6, deletionVector=VECTOR),
        ),
        FUTURE,
    ),
    "default that mergeSchema brings": (add_default("WRITE"), ("INVALID_COLUMN_DEFAULT", "b")),
    "id of a dropped column": (add_mapped(2), ("INVALID_COLUMN_MAPPING", "b")),
    "nested id above the highest": (
        with_nested_id("col-1.element", 1),
        ("DELTA_COLUMN_MAPPING_MAX_COLUMN_ID_NOT_SET_CORRECTLY", "delta.columnMapping.maxColumnId"),
    ),
    "nested id under a logical name": (
        with_nested_id("a.element", 2),
        ("DELTA_ICEBERG_COMPAT_VIOLATION", "a"),
    ),
    "nested id of no part": (
        with_nested_id("col-1.key", 2),
        ("DELTA_ICEBERG_COMPAT_VIOLATION", "a"),
    ),
    "clustering left under a physical name": (unmap("col-1"), ("INVALID_DOMAIN", "`col-1`")),
    "clustering domain removed": (
        write(CLUSTERED, cluster_by(["a"], removed=True)),
        ("CLUSTERING_DOMAIN_MISSING", "clustering"),
    ),
    "no clustering statistics": (write(CLUSTERED, add()), NO_STATISTICS),
    "one file of two without them": (
        write(CLUSTERED, counted(nullCount={"a": 0}), add("b")),
        NO_STATISTICS,
    ),
    "variant bounds without shredding": (
        write(table(listing("variantType"), columns=VARIANTS), counted(minValues={"v": "0"})),
        ("INVALID_STATISTICS", "v"),
    ),
    "change data that changes data": (change_data(True), ("INVALID_ACTION", "cdc.dataChange")),
    "extended remove without a size": (
        write(table(), remove(extendedFileMetadata=True, partitionValues={})),
        ("INVALID_ACTION", "remove.extendedFileMetadata"),
    ),
    "rearranged into nothing": (
        write(table(), remove(dataChange=False)),
        ("INVALID_ACTION", "remove.dataChange"),
    ),
    "rearranged into fewer rows": (
        write(
            table(), remove(dataChange=False, stats='{"numRecords":4}'), add("b", dataChange=False)
        ),
        ("INVALID_ACTION", "remove.dataChange"),
    ),
}

CLEAN = {
    "parquet with deletion vectors": with_provider("parquet", "deletionVectors"),
    "another provider without them": with_provider("PARQUET", "appendOnly"),
    "text as a comment": commented("5"),
    "null as a comment": commented(None),
    "number as a nested comment": commented(5, nested=True),
    "number as a nested default": with_number_as("CURRENT_DEFAULT", nested=True),
    "number as a nested expression": with_number_as("delta.generationExpression", nested=True),
    "number as a nested char type": with_number_as("__CHAR_VARCHAR_TYPE_STRING", nested=True),
    "widened and recorded": widen(ON, LONG),
    "switched on in the same commit": widen(OFF, LONG, new_config=ON),
    "recorded in two steps": widen(
        ON, widened("long", ("byte", "short"), ("short", "long")), before="byte"
    ),
    "element widened": widen(ON, LONGS, before=array("integer")),
    "byte widened by mergeSchema": widen(OFF, column("a", "integer"), add(), before="byte"),
    "void given a type": widen(OFF, column("a", "long"), before="void"),
    "widened with every file replaced": widen(OFF, column("a", "long"), remove(), files=1),
    "wider type restored": widen(OFF, LONG, operation="RESTORE"),
    "record dropped with the feature": widen(
        OFF, column("a", "long"), before=LONG, operation="DROP FEATURE"
    ),
    "first mark": renumber(identity(None), identity(1), add()),
    "mark rises": renumber(identity(8), identity(9), add()),
    "mark of a negative step falls": renumber(identity(-8, -1), identity(-9, -1), add()),
    "mark before the start vanishes": renumber(identity(0), identity(None)),
    "numbered afresh": renumber(identity(9), identity(None, 2), remove(), files=1),
    "mark of a clone": renumber(identity(9), identity(8), operation="CLONE"),
    "rows of this version and earlier": write(
        table(ROW_TRACKING), dated(5), add("b", baseRowId=3, defaultRowCommitVersion=2)
    ),
    "version without row tracking": write(table(), dated(6)),
    "clustering beside a variant": write(CLUSTERED, cluster_by(["a"])),
    "clustering statistics": write(
        CLUSTERED, counted(minValues={"a": 1}), add("empty", stats='{"numRecords":0}')
    ),
    "clustering under a name that stays": unmap("a"),
    "generated string": generated("string"),
    "two tracking columns": tracking_columns("x", "y"),
    "fresh id": add_mapped(3),
    "unconstrained column dropped": drop_beside_constraint("a > 0"),
    "nested id": with_nested_id("col-1.element", 2),
    "null count of a variant": write(
        table(listing("variantType"), columns=VARIANTS), counted(nullCount={"v": 0})
    ),
    "change data": change_data(False),
    "extended remove": write(
        table(), remove(extendedFileMetadata=True, partitionValues={}, size=1)
    ),
    "rearranged": write(
        table(), remove(dataChange=False, stats='{"numRecords":3}'), add("b", dataChange=False)
    ),
}


@pytest.mark.parametrize("fields, finding", DENIED.values(), ids=DENIED)
def test_denied(stub, fields, finding):
    assert errors(call(stub, "ValidateCommit", **fields)) == [finding]


@pytest.mark.parametrize("fields, finding", WARNED.values(), ids=WARNED)
def test_allowed_with_a_warning(stub, fields, finding):
    response = call(stub, "ValidateCommit", **fields)
    assert (errors(response), warnings(response)) == ([], [finding])


@pytest.mark.parametrize("fields", CLEAN.values(), ids=CLEAN)
def test_allowed_without_findings(stub, fields):
    assert list(call(stub, "ValidateCommit", **fields).findings) == []


def test_a_replacement_whose_files_cannot_be_counted_gets_a_note(stub):
    fields = renumber(identity(9), identity(None), remove(), operation="REPLACE TABLE")
    response = call(stub, "ValidateCommit", **fields)
    assert (errors(response), warnings(response), notes(response)) == ([], [], [FALLS])


def test_row_versions_go_unchecked_without_the_version_of_the_table(stub):
    current = table(ROW_TRACKING)
    del current["version"]
    response = call(stub, "ValidateCommit", **write(current, dated(6)))
    assert (errors(response), notes(response)) == ([], [("CHECK_SKIPPED", "current.version")])


@pytest.mark.parametrize(
    "recorded, shown", [("col-1", "a"), ("a", "`col-?`"), ("b", "b"), ("B", "B")]
)
def test_a_logical_name_in_the_domain_does_not_pass_for_its_column(stub, recorded, shown):
    current = table(CLUSTERING, MAPPING, [mapped("a", 1), mapped("b", 2, physical="b")])
    response = call(stub, "ValidateCommit", **write(current, cluster_by([recorded])))
    assert list(response.table.clustering_columns) == [shown]
