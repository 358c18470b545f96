"""Builds tables, schemas and commits for tests, as plain JSON values."""

import json

from google.protobuf import json_format

from tests.support.server import api, finding_api

DEFAULTS = "spark.databricks.delta.properties.defaults."
READER_FEATURES = {
    "catalogManaged",
    "columnMapping",
    "deletionVectors",
    "timestampNtz",
    "typeWidening",
    "typeWidening-preview",
    "v2Checkpoint",
    "vacuumProtocolCheck",
    "variantType",
}


def column(name, kind="integer", nullable=True, metadata=None):
    return {"name": name, "type": kind, "nullable": nullable, "metadata": metadata or {}}


def mapped(name, number, kind="integer", physical=None):
    ids = {
        "delta.columnMapping.id": number,
        "delta.columnMapping.physicalName": physical or f"col-{number}",
    }
    return column(name, kind, metadata=ids)


def struct(*columns):
    return {"type": "struct", "fields": list(columns)}


def array(element):
    return {"type": "array", "elementType": element, "containsNull": True}


def schema(*columns):
    return json.dumps(struct(*(columns or [column("id")])))


def versions(reader, writer):
    return {"minReaderVersion": reader, "minWriterVersion": writer}


def listing(*features):
    """The protocol at writer 7 with these features, and at reader 3 if one of them needs it."""
    readers = sorted(READER_FEATURES.intersection(features))
    reader = {"readerFeatures": readers} if readers else {}
    return {**versions(3 if readers else 1, 7), **reader, "writerFeatures": sorted(features)}


def metadata(config=None, columns=(), partition_by=()):
    return {
        "id": "t",
        "format": {"provider": "parquet", "options": {}},
        "schemaString": schema(*columns),
        "partitionColumns": list(partition_by),
        "configuration": config or {},
    }


def table(protocol=None, config=None, columns=(), partition_by=(), **rest):
    state = {
        "protocol": protocol or versions(1, 2),
        "metaData": metadata(config, columns, partition_by),
    }
    return {**state, "version": 4, **rest}


def add(path="a.parquet", **fields):
    required = {"partitionValues": {}, "size": 1, "modificationTime": 1, "dataChange": True}
    return {"add": {"path": path, **required, "stats": '{"numRecords":3}', **fields}}


def remove(path="a.parquet", **fields):
    return {"remove": {"path": path, "dataChange": True, **fields}}


def commit(*actions, operation="WRITE", **info):
    lines = [{"commitInfo": {"operation": operation, **info}}, *actions]
    return "".join(json.dumps(line) + "\n" for line in lines)


def request(rpc, **fields):
    return json_format.ParseDict(fields, getattr(api, f"{rpc}Request")())


def call(stub, rpc, **fields):
    return getattr(stub, rpc)(request(rpc, **fields), timeout=120)


def _with_severity(response, severity):
    return [(each.code, each.subject) for each in response.findings if each.severity == severity]


def errors(response):
    """Each error's code and subject. There is one exactly when the verdict is a denial."""
    found = _with_severity(response, finding_api.SEVERITY_ERROR)
    assert response.verdict == (
        finding_api.VERDICT_DENIED if found else finding_api.VERDICT_ALLOWED
    )
    return found


def warnings(response):
    return _with_severity(response, finding_api.SEVERITY_WARNING)


def notes(response):
    return _with_severity(response, finding_api.SEVERITY_NOTE)
